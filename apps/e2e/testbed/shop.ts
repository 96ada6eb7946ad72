import { defaultTypes } from "@fedkit/federation-client";
import { heldRemovals } from "@fedkit/federation-client/admin";
import { builtInTypes } from "@fedkit/kube-client";
import { entryOf, eventually, stays } from "./observe.js";

export const claimSpec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };

/**
 * A federated namespace that selects the members by a label of its own, so that an accident in one test leaves the
 * others alone. Its label's key is its name.
 */
export async function openShop(bed) {
  const namespace = await bed.hostNamespace();
  const selecting = (value) => ({ clusterSelector: { matchLabels: { [namespace]: value } } });
  const relabel = (cluster, value) =>
    bed.federation.clusters.patch(bed.federation.systemRef(cluster), {
      metadata: { labels: { [namespace]: value } },
    });
  async function add(type, name, spec = {}) {
    const subject = await bed.create(type, { namespace, name }, spec);
    await subject.propagated();
    await subject.matching(...bed.members);
    return subject;
  }
  for (const member of bed.members) await relabel(member, "prod");
  const home = await add(defaultTypes.namespaces, namespace, { placement: selecting("prod") });

  return {
    namespace,
    home,
    selecting,
    relabel,
    add,
    addMap: (name, spec = {}) =>
      add(defaultTypes.configMaps, name, { template: { data: { mark: "1" } }, ...spec }),
    /** One that fedkit does not manage. */
    addClaim: (cluster, metadata = {}) =>
      bed.clients[cluster]
        .resource(builtInTypes.persistentVolumeClaims)
        .create({ metadata: { namespace, name: "data", ...metadata }, spec: claimSpec }),
    held: () => heldIn(bed, namespace),
  };
}

/** Each held removal as `cause cluster Kind/name`. Without a namespace, those of the whole fleet. */
export async function heldIn(bed, namespace?) {
  const { removals } = await heldRemovals(bed.host, { namespace });
  return removals.map(({ cause, cluster, kind, name }) => `${cause} ${cluster} ${kind}/${name}`);
}

/** Waits until the object's entries for these clusters have this status. */
export const reports = (subject, status, ...clusters) =>
  eventually(async () => {
    const object = await subject.get();
    return clusters.map((cluster) => entryOf(object, cluster)?.status);
  }).toEqual(clusters.map(() => status));

/** Returns the function that checks, for a while, that none of these objects' copies has been touched since. */
export async function untouched(subjects, clusters) {
  const versions = () =>
    Promise.all(
      subjects.flatMap((subject) =>
        clusters.map(async (cluster) => (await subject.copy(cluster))?.metadata.resourceVersion),
      ),
    );
  const before = await versions();
  return () => stays(versions, before, 700);
}

/** One series of the running controller, or the sum of all that start so. */
export async function metric(bed, series) {
  const lines = (await bed.controller.get("/metrics")).body.split("\n");
  return lines
    .filter((line) => line.startsWith(series))
    .reduce((sum, line) => sum + Number(line.split(" ")[1]), 0);
}

export const writesSent = (bed) => metric(bed, "dispatch_operation_duration_seconds_count");
