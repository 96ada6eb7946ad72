import type { FederationClient } from "@fedkit/federation-client";
import { ConfigCopy } from "@fedkit/federation-client/internal";
import {
  configName,
  orError,
  readSettings,
  type KubeFedConfig,
  type Scope,
  type Settings,
} from "@fedkit/federation-core/api";
import { InputError, unlessNotFound } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { LoopParts } from "../runtime/context.js";
import { startQueue } from "../runtime/queue.js";
import type { Topic } from "../runtime/topic.js";

/** The chart lets the controller list KubeFedConfigs, and not get one. */
export const configSelection = ({ systemNamespace }: FederationClient) => ({
  namespace: systemNamespace,
  fieldSelector: `metadata.name=${configName}`,
});

/** Keeps the copy of the config that is in force up to date, and makes it again if it went with the config. */
export function keepConfigCopy(
  { tasks, context }: LoopParts,
  config: { current: () => KubeFedConfig | undefined; changes: Topic },
): void {
  const copy = new ConfigCopy(context.federation);
  const queue = startQueue(tasks, context, {
    name: "kubefedconfig",
    concurrency: 1,
    async handle() {
      const current = config.current();
      if (current) await copy.write(current, tasks);
    },
  });
  const add = () => queue.add(copy.ref.name, "urgent");
  config.changes.subscribe(tasks, add);
  add();
}

/** What to run on while the host has no KubeFedConfig. Defaults will do only while no member could be changed by them. */
export async function standInConfig(
  federation: FederationClient,
  defaultScope: Scope | undefined,
  { signal }: Cancellable,
): Promise<KubeFedConfig | undefined> {
  const kept = await new ConfigCopy(federation).read({ signal });
  if (kept || !defaultScope) return kept;
  const members = await unlessNotFound(federation.clusterNames({ signal }));
  return members?.length ? undefined : { metadata: {}, spec: { scope: defaultScope } };
}

/** `undefined` if the KubeFedConfig is missing or broken, which leaves the last one in force. */
export async function usableSettings(
  federation: FederationClient,
  { signal }: Cancellable,
): Promise<Settings | undefined> {
  const [config] = await federation.configs.list({ ...configSelection(federation), signal });
  const read = config && orError(InputError, () => readSettings(config));
  return read instanceof InputError ? undefined : read?.settings;
}
