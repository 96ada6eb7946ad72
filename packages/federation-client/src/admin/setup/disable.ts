import {
  federatedTypeFor,
  finalizers,
  namespacesTypeName,
  qualifiedName,
  resolveTypeConfig,
  unlessError,
  withFinalizer,
  type FederatedTypeConfig,
} from "@fedkit/federation-core/api";
import {
  InputError,
  customResourceDefinitions,
  discover,
  findResource,
  unlessNotFound,
  type Connectable,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { WaitTimeoutError, poll } from "@fedkit/wait-utils";
import { AdminClient, managedNamespace } from "../host/admin-client.js";
import { ChangeSet, type AdminOptions, type AdminResult } from "../host/changes.js";
import { hasAny } from "../host/host-survey.js";
import type { TypeChoice } from "./enable.js";

export interface DisableOptions extends AdminOptions, Omit<TypeChoice, "federatedVersion"> {
  /** Also deletes the federated CRD. It is refused while any object of the type exists. */
  deleteCrd?: boolean | undefined;
  /** Lets the type's objects be deleted while it is disabled. Their copies then stay. */
  releaseFinalizers?: boolean | undefined;
  onProgress?: ((message: string) => void) | undefined;
}

function withoutFinalizer<T>(object: Stored<T>, finalizer: string): Stored<T> {
  return {
    ...object,
    metadata: { ...object.metadata, finalizers: withFinalizer(object.metadata, finalizer, false) },
  };
}

/** Stops a type's propagation and deletes its type config. Copies and federated objects stay. */
export async function disable(host: Connectable, options: DisableOptions): Promise<AdminResult> {
  const federation = new AdminClient(host, options, { name: "string" });
  const { signal, deleteCrd, releaseFinalizers } = options;
  const { changes } = federation;
  const lookUp = async () => {
    const discovery = await discover(federation.host, { signal });
    return federatedTypeFor(
      findResource(discovery, options.name, { version: options.targetVersion }),
      options,
    );
  };
  const name = options.name.includes(".") ? options.name.toLowerCase() : (await lookUp()).name;
  const configs = await federation.listTypeConfigs();
  const config = configs.find(({ metadata }) => metadata.name === name);
  if (!config) changes.warnings.push(`Type ${name} is not enabled.`);
  if (!config && !deleteCrd && !releaseFinalizers) return changes.result;

  const { federated } = config ? resolveTypeConfig(config) : await lookUp();
  const crdName = qualifiedName(federated);
  const user = configs.find(
    (other) => other !== config && qualifiedName(resolveTypeConfig(other).federated) === crdName,
  );
  if (user) throw new InputError(`Type ${user.metadata.name} uses ${crdName}. Check --federated-group.`);
  const checkIsEmpty = async () => {
    if (!(await hasAny(federation, federated))) return;
    throw new InputError(`Objects of ${crdName} exist. Delete them first, or leave out --delete-crd.`);
  };

  if (deleteCrd) await checkIsEmpty();
  if (config) await stopPropagation(federation, config, options);
  if (deleteCrd) {
    await checkIsEmpty();
    await changes.remove(federation.host.resource(customResourceDefinitions), { name: crdName });
  } else await tendFinalizers(federation, federated, options);
  if (config) {
    await changes.remove(federation.typeConfigs, config.metadata);
    // A controller that is down can't take its finalizer off.
    await new ChangeSet(options).edit(federation.typeConfigs, config.metadata, (stored) =>
      withoutFinalizer(stored, finalizers.typeConfig),
    );
    if (name === namespacesTypeName)
      changes.warnings.push("No namespaced type propagates while namespaces is disabled.");
  }
  return changes.result;
}

async function stopPropagation(
  { typeConfigs, changes, dryRun, signal }: AdminClient,
  { metadata }: Stored<FederatedTypeConfig>,
  { onProgress }: DisableOptions,
) {
  if (dryRun) return;
  const named = `FederatedTypeConfig "${metadata.namespace ?? ""}/${metadata.name}"`;
  await typeConfigs.patch(metadata, { spec: { propagation: "Disabled" } }, { signal });
  onProgress?.(`Disabled propagation for ${named}`);
  onProgress?.(`Verifying propagation controller is stopped for ${named}`);
  const isStopped = async () =>
    (await typeConfigs.find(metadata, { signal }))?.status?.propagationController !== "Running";
  if (await unlessError(WaitTimeoutError, poll(isStopped, { timeoutMs: 10_000, signal })))
    onProgress?.(`Propagation controller for ${named} is stopped`);
  else changes.warnings.push("The controller did not confirm the stop within 10 s. It may be down.");
}

async function tendFinalizers(federation: AdminClient, federated: ResourceType, options: DisableOptions) {
  const { changes, signal } = federation;
  const { scope } = await federation.settings({ signal });
  const objects = federation.host.resource(federated);
  const namespace = managedNamespace(federation, scope);
  const all = (await unlessNotFound(objects.list({ namespace, signal }))) ?? [];
  const finalized = all.filter(({ metadata }) => metadata.finalizers?.includes(finalizers.sync));
  if (options.releaseFinalizers) {
    for (const { metadata } of finalized)
      await changes.edit(objects, metadata, (stored) => withoutFinalizer(stored, finalizers.sync));
  } else if (finalized.length > 0) {
    changes.warnings.push(
      `Finalizers keep ${finalized.length} of ${federated.plural} from being deleted. Enable the type again, or repeat this with --release-finalizers.`,
    );
  }
}
