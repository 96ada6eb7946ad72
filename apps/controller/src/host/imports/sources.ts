import { importClusters } from "@fedkit/federation-client/admin";
import { annotationOf } from "@fedkit/federation-core/api";
import type { KubeError } from "@fedkit/kube-client";
import type { MemberList } from "../../fleet/member-list.js";
import type { LoopParts } from "../../runtime/context.js";
import { startPeriodic } from "../../runtime/periodic.js";

/** The pause between two rounds, in periods of the health check. Listing needs no right to watch others' Secrets. */
const healthPeriods = 3;

/** Imports clusters from the KubeFedConfig's sources, again and again. */
export function followSources({ tasks, context }: LoopParts, members: MemberList): void {
  const { federation, settings, metrics, events, log } = context;
  const { host, systemNamespace, credentialProviders } = federation;
  let reported = new Map<string, string>();

  async function round(signal: AbortSignal) {
    const isNeeded =
      Boolean(settings.current.clusterSources?.length) ||
      members.clusters.some(({ object }) => annotationOf(object, "source"));
    const { changes = [], problems = [] } = isNeeded
      ? await importClusters(host, {
          systemNamespace,
          credentialProviders,
          settings: settings.current,
          signal,
        })
      : {};
    for (const { type, name, action } of changes)
      log.info({ kind: type.kind, name, action }, "cluster imported");
    for (const { source, message, object } of problems) {
      if (reported.get(source) !== message) log.warn({ source, error: message }, "source can't be followed");
      if (object) events.warn(object, { reason: "ClusterImportFailed", message });
    }
    reported = new Map(problems.map(({ source, message }) => [source, message]));
    metrics.importProblems.set(problems.length);
  }

  const onFailure = ({ message }: KubeError) => log.warn({ error: message }, "clusters were not imported");
  const periodMs = () => healthPeriods * settings.current.health.periodMs;
  tasks.onStop(() => metrics.importProblems.set(0));
  settings.restartOn(
    tasks,
    ({ clusterSources }) => clusterSources,
    (following) => startPeriodic(following, context, { run: round, onFailure, periodMs }),
  );
}
