import {
  annotationOf,
  isClusterReady,
  isDrained,
  isSuspended,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import { InputError, type Stored } from "@fedkit/kube-client";
import { notJoined } from "../../client/federation-client.js";
import { hiddenClusters } from "../host/hidden-fleet.js";
import { adviceOnCredential } from "./credential-advice.js";
import { clusterProblem, type ClusterReport } from "./object-report.js";

export function clusterNamed(
  name: string,
  joined: Stored<KubeFedCluster>[],
  isHidden: boolean,
): Stored<KubeFedCluster> {
  const cluster = joined.find(({ metadata }) => metadata.name === name);
  if (cluster) return cluster;
  if (isHidden) throw new InputError(`Nothing that you may see is placed in a cluster "${name}".`);
  const names = joined.map(({ metadata }) => metadata.name);
  throw notJoined(name, names);
}

export function reportOnCluster(cluster: Stored<KubeFedCluster>, isHidden: boolean): ClusterReport {
  const { name } = cluster.metadata;
  if (isHidden) return { name, ready: false, drained: false, unknown: true, message: hiddenClusters };
  const { kubernetesVersion: version, room, credential } = cluster.status ?? {};
  // An imported credential is its source's to change.
  const advice = annotationOf(cluster, "source") ? undefined : adviceOnCredential(credential);
  return {
    name,
    ready: isClusterReady(cluster),
    version,
    drained: isDrained(cluster),
    ...(isSuspended(cluster) && { suspended: true }),
    ...(room && { room }),
    ...(credential && { credential }),
    ...(advice && { advice }),
    message: clusterProblem(cluster),
  };
}

/** What will go wrong, or stay half done, if nobody acts. */
export function clusterWarnings(cluster: Stored<KubeFedCluster>): string[] {
  const subject = `Cluster ${cluster.metadata.name}`;
  const problem = annotationOf(cluster, "sourceProblem");
  const { message: renewal, awaitedAgent } = cluster.status?.credential ?? {};
  return [
    problem
      ? `${subject} no longer follows ${annotationOf(cluster, "source") ?? "its source"}: ${problem}.`
      : [],
    renewal ? `${subject}'s token can't be renewed: ${renewal}.` : [],
    awaitedAgent
      ? `${subject} is still reached directly, since ${awaitedAgent}. To keep it so, run "fedkit join ${cluster.metadata.name}".`
      : [],
  ].flat();
}
