import { InputError, unlessNotFound, type Connectable } from "@fedkit/kube-client";
import type { KubeFedConfig } from "../api/config.js";
import { configName } from "../api/names.js";
import { readSettings, withDefaults, withoutWrongValues } from "../api/settings.js";
import { ConfigCopy } from "../client/config-copy.js";
import type { FederationClient } from "../client/federation-client.js";
import { unlessForbidden } from "../client/forbidden.js";
import { currentLeader } from "../client/leadership.js";
import { findMemberCredential } from "../client/member-access.js";
import { inParallel } from "./apply/in-parallel.js";
import { ChangeSet, type AdminOptions, type AdminResult } from "./changes.js";
import { differencesOf, type Difference } from "./differences.js";
import { takeInventory } from "./inventory.js";
import { openFederation } from "./open-federation.js";
import { scopeOf, surveyHost } from "./survey.js";

export interface RollbackResult extends AdminResult {
  differences: Difference[];
  /** False if there are differences that block, or that were not accepted. Nothing is written then. */
  prepared: boolean;
}

const asKubeFedDemands = <T extends KubeFedConfig>(config: T): T => ({
  ...config,
  spec: withDefaults(withoutWrongValues(config.spec).spec),
});

/** Makes the host fit for KubeFed v0.10 again. It keeps fedkit's fields, and reaches no member. */
export async function rollback(
  host: Connectable,
  options: AdminOptions & { acceptDifferences?: boolean | undefined } = {},
): Promise<RollbackResult> {
  const { signal } = options;
  const federation = openFederation(host, options);
  const { systemNamespace: namespace } = federation;
  const survey = await surveyHost(federation, options);
  if (!survey.config && survey.typeConfigs.length === 0) {
    throw new InputError(
      `Namespace "${namespace}" holds no control plane. Check --kubefed-namespace and the context.`,
    );
  }
  const copy = new ConfigCopy(federation);
  const kept = await unlessForbidden(copy.read(options));
  const config = survey.config ??
    kept ?? {
      metadata: federation.systemRef(configName),
      spec: { scope: scopeOf(survey) },
    };
  const { settings, warnings } = readSettings(config);
  const clusters = await federation.clusters.list({ namespace, signal });
  const credentials = await inParallel(clusters, async (cluster) => {
    const credential = await unlessForbidden(findMemberCredential(federation.host, cluster, { signal }));
    return [cluster.metadata.name, credential] as const;
  });
  const differences = differencesOf({
    settings,
    typeConfigs: survey.typeConfigs,
    clusters,
    credentials: new Map(credentials),
    inventory: await takeInventory(federation, settings, { signal }),
    apps: await unlessNotFound(
      federation.apps.list({ namespace: settings.scope === "Namespaced" ? namespace : undefined, signal }),
    ),
  });
  // Only a running controller can clear what blocks, so nobody is told to stop it first.
  const isBlocked = differences.some(({ isBlocking }) => isBlocking);
  const leading = isBlocked ? undefined : await describeLeader(federation, options);
  if (leading && !options.dryRun) throw new InputError(leading);
  if (leading) warnings.push(leading);

  const prepared = !isBlocked && (differences.length === 0 || options.acceptDifferences === true);
  const changes = new ChangeSet({ ...options, dryRun: options.dryRun === true || !prepared });
  await changes.ensure<KubeFedConfig>(federation.configs, asKubeFedDemands(config), asKubeFedDemands);
  // KubeFed would not keep it up to date.
  if (kept) await changes.remove(copy.secrets, copy.ref);
  return { changes: changes.changes, warnings, differences, prepared };
}

async function describeLeader(federation: FederationClient, { signal }: AdminOptions) {
  const record = await currentLeader(federation, { signal });
  if (!record) return undefined;
  return `fedkit still leads, as ${record.holderIdentity}. To take back a release, use "fedkit rollout undo" instead. To go back to KubeFed, stop every replica; one that was killed counts for ${record.leaseDurationSeconds} s more.`;
}
