import { finalizers, withoutWrongValues, type KubeFedConfig, type Scope } from "@fedkit/federation-core/api";
import { InputError, unlessNotFound, type ResourceType } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { ConfigCopy } from "../../client/config-copy.js";
import type { AdminClient } from "../host/admin-client.js";
import { hasAny, type HostSurvey } from "../host/host-survey.js";

interface Options extends Cancellable {
  config?: Pick<KubeFedConfig, "spec"> | undefined;
  scope?: Scope | undefined;
}

async function hasPropagatedAny({ host, signal }: AdminClient, type: ResourceType) {
  for await (const { items } of host.resource(type).pages({ pageSize: 50, signal }))
    if (items.some(({ metadata }) => metadata.finalizers?.includes(finalizers.sync))) return true;
  return false;
}

/** Whether some member may run what was rendered under this control plane's settings. */
async function wasInUse(federation: AdminClient, survey: HostSurvey) {
  const members = (await unlessNotFound(federation.listClusters())) ?? [];
  // A control plane that is being added finds the objects of the one that is there.
  if (members.length === 0 && (await hasAny(federation, federation.configs.type))) return false;
  for (const type of survey.federatedTypes)
    if (await unlessNotFound(hasPropagatedAny(federation, type))) return true;
  return false;
}

/**
 * What a host without a KubeFedConfig is to get: the given one, or the copy of the one that was lost. `undefined`
 * where the defaults can change no member. It throws where they could.
 */
export async function replacementConfig(
  federation: AdminClient,
  survey: HostSurvey,
  options: Options,
): Promise<KubeFedConfig | undefined> {
  const kept = await new ConfigCopy(federation).read(options);
  const known = options.config ?? kept;
  if (known) {
    const { spec } = withoutWrongValues(known.spec);
    const scope = (survey.isNew ? options.scope : undefined) ?? spec.scope;
    return { metadata: kept?.metadata ?? federation.configRef, spec: { ...spec, scope } };
  }
  if (survey.isNew || !(await wasInUse(federation, survey))) return undefined;
  throw new InputError(
    `Nothing was changed. The KubeFedConfig in "${federation.systemNamespace}" is lost, there is no copy of it, and other settings could change what the members run. Take it from a backup, or write it again from the controller's last log line "settings applied". Then run "fedkit install --kubefed-config FILE".`,
  );
}
