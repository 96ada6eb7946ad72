import { isKept, uniqueBy } from "@fedkit/federation-core/api";
import { builtInTypes } from "@fedkit/kube-client";
import type { AdminClient } from "../host/admin-client.js";
import type { HostSurvey } from "../host/host-survey.js";
import { kept, withFleetKept } from "./helm-release.js";

/** Something of KubeFed's that would harm the fleet once KubeFed is stopped. */
interface TakeoverBlocker {
  description: string;
  clear(): Promise<void>;
}

async function webhooksOf(federation: AdminClient): Promise<TakeoverBlocker[]> {
  const { host, systemNamespace, changes, signal } = federation;
  const suspects = [
    { type: builtInTypes.validatingWebhooks, base: "validations.core.kubefed.io" },
    { type: builtInTypes.mutatingWebhooks, base: "mutation.core.kubefed.io" },
  ].flatMap(({ type, base }) => [base, `${base}-${systemNamespace}`].map((name) => ({ type, name })));

  const blockers: TakeoverBlocker[] = [];
  for (const { type, name } of suspects) {
    if (!(await host.resource(type).find({ name }, { signal }))) continue;
    blockers.push({
      description: `${type.kind} ${name} will refuse every write to clusters, types and the config once KubeFed's webhook stops`,
      clear: () => changes.remove(host.resource(type), { name }),
    });
  }
  return blockers;
}

async function helmReleasesOf(federation: AdminClient, survey: HostSurvey): Promise<TakeoverBlocker[]> {
  const owned = [
    ...(survey.config ? [{ type: federation.configs.type, object: survey.config }] : []),
    ...survey.typeConfigs.map((object) => ({ type: federation.typeConfigs.type, object })),
  ].flatMap(({ type, object }) => {
    const marks = object.metadata.annotations ?? {};
    const release = marks["meta.helm.sh/release-name"];
    const namespace = marks["meta.helm.sh/release-namespace"] ?? federation.systemNamespace;
    return release === undefined ? [] : { type, object, release, namespace };
  });

  const { secrets, changes, signal } = federation;
  const blockers: TakeoverBlocker[] = [];
  for (const { release, namespace } of uniqueBy(owned, (item) => item.release)) {
    const labelSelector = { matchLabels: { owner: "helm", name: release } };
    const revisions = await secrets.list({ namespace, labelSelector, signal });
    const unsafe = revisions.filter((secret) => withFleetKept(secret) !== secret);
    const exposed = owned.filter((item) => item.release === release && !isKept(item.object));
    if (unsafe.length + exposed.length === 0) continue;
    blockers.push({
      description: `Uninstalling Helm release ${release} would delete the KubeFedConfig and type configs that it made`,
      async clear() {
        for (const { metadata } of unsafe) await changes.edit(secrets, metadata, withFleetKept);
        for (const { type, object } of exposed)
          await changes.edit(federation.host.resource(type), object.metadata, kept);
      },
    });
  }
  return blockers;
}

/** The webhooks come first, since they can refuse the writes that clear the rest. */
export async function findTakeoverBlockers(
  federation: AdminClient,
  survey: HostSurvey,
): Promise<TakeoverBlocker[]> {
  return [...(await webhooksOf(federation)), ...(await helmReleasesOf(federation, survey))];
}
