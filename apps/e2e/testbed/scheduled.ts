import { defaultTypes } from "@fedkit/federation-client";
import { onTestFinished } from "vitest";
import { eventually } from "./observe.js";
import { on, workload } from "./samples.js";

/** A federated workload and its preference, until the test ends. */
export async function schedule(bed, namespace, spec, options = {}) {
  const { type = defaultTypes.deployments, name = bed.uniqueName(), ...objectSpec } = options;
  const ref = { namespace, name };
  const subject = await bed.create(type, ref, { template: workload(name), placement: on(), ...objectSpec });
  const { preferences } = bed.federation;
  await preferences.create({ metadata: ref, spec: { targetKind: type.federated.kind, ...spec } });
  onTestFinished(async () => {
    await preferences.delete(ref);
    await subject.delete();
  });

  /** The replicas of each cluster in the placement, as the overrides have them. */
  async function split() {
    const { placement, overrides = [] } = (await subject.get()).spec;
    const names = [
      ...(placement.clusters ?? []).map(({ name }) => name),
      ...overrides.map((entry) => entry.clusterName),
    ];
    const replicasIn = (name) =>
      overrides.find(({ clusterName }) => clusterName === name)?.clusterOverrides.at(-1).value;
    return Object.fromEntries(names.map((name) => [name, replicasIn(name)]));
  }
  const status = async () => (await preferences.get(ref)).status;

  return Object.assign(subject, {
    split,
    status,
    problems: async () => (await status())?.problems?.map(({ reason }) => reason),
    prefer: (change) => preferences.patch(ref, { spec: change }),
    splits: (expected) => eventually(split).toEqual(expected),
    /** Waits until the members themselves have this many ready. */
    async runs(expected) {
      const readyIn = async (name) => [name, (await subject.copy(name))?.status.readyReplicas ?? 0];
      await eventually(async () =>
        Object.fromEntries(await Promise.all(Object.keys(expected).map(readyIn))),
      ).toEqual(expected);
    },
  });
}

/** Lets no more pods become ready on a node, until the test allows some or ends. */
export function holdStarts(node) {
  node.allowStarts(0);
  onTestFinished(() => node.allowStarts(Infinity));
}

/**
 * Failures count as together only within `unavailableDelay`, and a busy host can record two of them seconds apart. The
 * returned function goes back to the file's short delays.
 */
export async function useDefaultDelay(bed, controllerDuration) {
  await bed.configureForTest({ controllerDuration: { ...controllerDuration, unavailableDelay: "1m" } });
  return () => bed.configure({ controllerDuration });
}
