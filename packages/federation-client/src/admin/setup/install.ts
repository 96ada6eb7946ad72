import {
  appCrd,
  configName,
  coreCrds,
  defaultFederatedCrds,
  defaultTypes,
  dnsLabel,
  explaining,
  federatedCrd,
  qualifiedName,
  removalHoldCrd,
  typeConfigFor,
  uniqueBy,
  validate,
  withDefaults,
  type KubeFedConfig,
  type Scope,
} from "@fedkit/federation-core/api";
import {
  InputError,
  builtInTypes,
  customResourceDefinitions,
  messageOf,
  waitUntilServed,
  type Connectable,
  type CustomResourceDefinition,
} from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import { ConfigCopy } from "../../client/config-copy.js";
import { AdminClient } from "../host/admin-client.js";
import type { AdminOptions, AdminResult, ChangeSet } from "../host/changes.js";
import { scopeOf, surveyHost, type HostSurvey } from "../host/host-survey.js";
import { ensureApprovalPolicy } from "../safety/approval-policy.js";
import { ensureHeartbeatRole } from "./heartbeat-role.js";
import { replacementConfig } from "./lost-config.js";
import { ensureSignaturePolicy } from "./signature-policy.js";
import { findTakeoverBlockers } from "./takeover-blockers.js";
import { ensureTeamRoles } from "./team-roles.js";
import { upgradeCrd } from "./upgrade-crd.js";
import { ensureValuesPolicy } from "./values-policy.js";

export interface InstallOptions extends AdminOptions {
  /** Default: the host's present scope, else "Cluster". */
  scope?: Scope | undefined;
  /** The settings for a host that has no KubeFedConfig. Default: the copy of one that was lost, else the defaults. */
  config?: Pick<KubeFedConfig, "spec"> | undefined;
  /** Deletes KubeFed's webhook configurations, and makes its Helm release safe to uninstall. Otherwise they are warnings. */
  takeOver?: boolean | undefined;
  /** Turns the deletion guard off, or on again. Without this it stays as it is, which at first is on. */
  deletionGuard?: boolean | undefined;
}

export interface InstallResult extends AdminResult {
  /** Whether the deletion guard is on afterwards. */
  deletionGuard: boolean;
}

/** Makes a cluster a host, or upgrades one of KubeFed's or fedkit's. Resolves once the types are usable. */
export async function install(host: Connectable, options: InstallOptions = {}): Promise<InstallResult> {
  const federation = new AdminClient(host, options);
  const { systemNamespace, changes } = federation;
  validate(dnsLabel, systemNamespace, `Namespace "${systemNamespace}"`);
  const survey = await surveyHost(federation);
  if (survey.config && options.config)
    throw new InputError("This host has a KubeFedConfig. Edit that, and leave out --kubefed-config.");
  const replacement = survey.config ? undefined : await replacementConfig(federation, survey, options);
  const known = survey.config ?? replacement;
  const scope = known?.spec.scope ?? scopeOf(survey, options.scope);
  if (options.scope && options.scope !== scope) {
    throw new InputError(
      `This host's scope is ${scope}, and can't become ${options.scope}. Leave out --scope.`,
    );
  }

  if (replacement && !options.config)
    changes.warnings.push("The KubeFedConfig was missing, and gets the settings that it last had.");
  for (const blocker of await findTakeoverBlockers(federation, survey)) {
    if (options.takeOver) await blocker.clear();
    else changes.warnings.push(`${blocker.description}. "fedkit install --take-over" deals with it.`);
  }

  await changes.ensure(federation.host.resource(builtInTypes.namespaces), {
    metadata: { name: systemNamespace },
  });
  await Promise.all(crdsFor(survey).map((crd) => ensureCrd(federation, crd)));
  const federated = [...Object.values(defaultTypes).map((type) => type.federated), ...survey.federatedTypes];
  await ensureTeamRoles(federation.host, federated, changes, {
    storesValues: await ensureValuesPolicy(federation),
  });
  await ensureHeartbeatRole(federation);
  const groups = federated.map(({ group }) => group);
  await ensureApprovalPolicy(federation, groups);
  await ensureSignaturePolicy(federation, scope);
  const wasGuarded = known?.spec.deletionGuard?.enabled ?? true;
  const { deletionGuard = wasGuarded } = options;

  const config = replacement ?? { metadata: federation.configRef, spec: withDefaults({ scope }) };
  const settle = (stored: KubeFedConfig): KubeFedConfig => {
    const { spec, ...rest } = survey.isNew ? withBetterDefaults(stored) : stored;
    if (deletionGuard === wasGuarded) return { ...rest, spec };
    return { ...rest, spec: { ...spec, deletionGuard: { ...spec.deletionGuard, enabled: deletionGuard } } };
  };
  const needsOurFields =
    deletionGuard !== wasGuarded ||
    (survey.isNew && survey.config !== undefined) ||
    replacement !== undefined;
  if (needsOurFields && !options.dryRun)
    await waitForOurFields(federation, survey.config ?? config).catch(blameWebhook);
  await Promise.all([
    changes.ensure(federation.configs, settle(config), settle),
    ...typesToEnable(survey, changes).map((type) =>
      changes.ensure(federation.typeConfigs, {
        ...typeConfigFor(type),
        metadata: federation.systemRef(type.name),
      }),
    ),
  ]).catch(blameWebhook);
  await keepCopyOf(federation, settle(survey.config ?? config));
  return { ...changes.result, deletionGuard };
}

/** The stored config counts, since the controller goes by what the host has kept of it. */
async function keepCopyOf(federation: AdminClient, planned: KubeFedConfig) {
  const { configs, configRef, changes, dryRun, signal } = federation;
  const config = dryRun ? planned : await configs.get(configRef, { signal });
  const copy = new ConfigCopy(federation);
  await changes.ensure(copy.secrets, copy.secretFor(config), (stored) => copy.secretFor(config, stored));
}

const blameWebhook = explaining(
  (cause) => /failed calling webhook "[^"]*kubefed\.io"/.test(messageOf(cause)),
  () =>
    "KubeFed's webhook is stopped, and its webhook configurations (validations.core.kubefed.io, mutation.core.kubefed.io) refuse every write. Pass --take-over to delete them.",
);

export async function ensureCrd(
  { host, changes, dryRun, signal }: AdminClient,
  crd: CustomResourceDefinition,
) {
  const crds = host.resource<CustomResourceDefinition>(customResourceDefinitions);
  await changes.ensure(crds, crd, (stored) => upgradeCrd(stored, crd));
  if (!dryRun) await waitUntilServed(host, crd.metadata.name, { signal, timeoutMs: 60_000 });
}

function crdsFor({ federatedTypes }: HostSurvey): CustomResourceDefinition[] {
  const crds = [
    ...federatedTypes.map((type) => federatedCrd(type, type)),
    ...coreCrds(),
    appCrd(),
    removalHoldCrd(),
    ...defaultFederatedCrds(),
  ];
  return uniqueBy(crds, ({ metadata }) => metadata.name);
}

/** The fixes that would alter an existing workload, and so are for new hosts alone. */
function withBetterDefaults({ spec, ...config }: KubeFedConfig): KubeFedConfig {
  const syncController = { templateAnnotations: "Propagate" as const, ...spec.syncController };
  return {
    ...config,
    spec: { ...spec, syncController, scheduler: { mode: "Proportional", ...spec.scheduler } },
  };
}

/** For a moment after a CRD is upgraded, the server still prunes by the old schema. */
async function waitForOurFields({ configs, signal }: AdminClient, config: KubeFedConfig) {
  const newest = { deletionGuard: { enabled: true } };
  const kept = async () => {
    const { namespace, uid } = config.metadata;
    const { spec } = await (uid
      ? configs.patch({ namespace, name: configName }, { spec: newest }, { dryRun: true, signal })
      : configs.create({ ...config, spec: { ...config.spec, ...newest } }, { dryRun: true, signal }));
    return spec.deletionGuard?.enabled !== undefined;
  };
  await poll(kept, { description: "the upgraded KubeFedConfig CRD to take effect", signal });
}

/** On a host in use, a default type that has a CRD and no type config was disabled on purpose. */
function typesToEnable({ isNew, typeConfigs, federatedTypes }: HostSurvey, { warnings }: ChangeSet) {
  return Object.values(defaultTypes).filter(({ name, federated }) => {
    if (isNew || typeConfigs.length === 0 || typeConfigs.some(({ metadata }) => metadata.name === name))
      return true;
    if (!federatedTypes.map(qualifiedName).includes(qualifiedName(federated))) return true;
    warnings.push(`Type ${name} stays disabled. "fedkit enable ${name}" enables it.`);
    return false;
  });
}
