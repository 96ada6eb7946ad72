// How much CPU and memory a member has left, going by what its pods request.
import { valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { conditionIf, itemsAt } from "../api/fields.js";
import { parseQuantity } from "../api/quantity.js";
import type { ClusterRoom } from "../api/resources/cluster.js";

/** Cores and bytes. */
interface Amount {
  cpu: number;
  memory: number;
}

interface Pod {
  spec?: unknown;
  status?: unknown;
}

const mebibyte = 2 ** 20;
const nothing: Amount = { cpu: 0, memory: 0 };
/** Stands for a pod that requests nothing. It has the proportions of a common node. */
const nominalPod: Amount = { cpu: 0.1, memory: 400 * mebibyte };
/** The part of the allocatable amount by which the room must change to be worth a write. */
const notableChange = 0.05;

const each = (compute: (name: keyof Amount) => number): Amount => ({
  cpu: compute("cpu"),
  memory: compute("memory"),
});
const amountIn = (quantities: unknown) => each((name) => parseQuantity(valueAt(quantities, name)) ?? 0);
const sumOf = (amounts: readonly Amount[]) =>
  each((name) => amounts.reduce((sum, one) => sum + one[name], 0));
const quantitiesOf = ({ cpu, memory }: Amount) => ({
  cpu: `${Math.round(cpu * 1000)}m`,
  memory: `${Math.round(memory / mebibyte)}Mi`,
});

const stated = (holder: unknown, field: "requests" | "limits", name: keyof Amount) =>
  parseQuantity(valueAt(holder, "resources", field, name));

/**
 * The most that a pod's containers request at one time, or `undefined` if none asks for the resource. An init container
 * runs beside the sidecars that start before it.
 */
function peakOf({ spec, status }: Pod, name: keyof Amount): number | undefined {
  const states = [...itemsAt(status, "containerStatuses"), ...itemsAt(status, "initContainerStatuses")];
  // As in Kubernetes, a limit stands for a missing request.
  const asked = (container: JsonObject) =>
    stated(container, "requests", name) ?? stated(container, "limits", name);
  // A container that is being resized holds the larger of its two sizes.
  const held = (container: JsonObject) => {
    const state = states.find((each) => each.name === container.name);
    return Math.max(asked(container) ?? 0, stated(state, "requests", name) ?? 0);
  };
  const [starters, containers] = [itemsAt(spec, "initContainers"), itemsAt(spec, "containers")];
  if ([...starters, ...containers].every((container) => asked(container) === undefined)) return undefined;

  let [running, peak] = [0, 0];
  for (const container of [...starters, ...containers]) {
    const total = running + held(container);
    peak = Math.max(peak, total);
    if (container.restartPolicy === "Always" || containers.includes(container)) running = total;
  }
  return peak;
}

/** What kube-scheduler reserves for a pod. The pod's own limit counts only where no container asks for anything. */
function requestsOf(pod: Pod): Amount {
  const { spec } = pod;
  const own = each(
    (name) => stated(spec, "requests", name) ?? peakOf(pod, name) ?? stated(spec, "limits", name) ?? 0,
  );
  return sumOf([own, amountIn(valueAt(spec, "overhead"))]);
}

const takesAnyPod = (node: KubeObject) =>
  conditionIf(node, "Ready") &&
  !valueAt(node, "spec", "unschedulable") &&
  itemsAt(node, "spec", "taints").every(({ effect }) => effect === "PreferNoSchedule");

/** Adds up a member's room a page at a time, so that no list is ever held whole. Give it the nodes first. */
export class RoomTally {
  readonly #nodes = new Map<unknown, { allocatable: Amount; requested: Amount }>();

  addNodes(nodes: readonly KubeObject[]): void {
    for (const node of nodes.filter(takesAnyPod)) {
      const allocatable = amountIn(valueAt(node, "status", "allocatable"));
      this.#nodes.set(node.metadata.name, { allocatable, requested: nothing });
    }
  }

  /** For pods that have not finished. */
  addPods(pods: readonly KubeObject[]): void {
    for (const { spec, status } of pods) {
      const node = this.#nodes.get(valueAt(spec, "nodeName"));
      if (node) node.requested = sumOf([node.requested, requestsOf({ spec, status })]);
    }
  }

  get room(): ClusterRoom {
    const nodes = [...this.#nodes.values()];
    const free = nodes.map(({ allocatable, requested }) =>
      each((name) => Math.max(0, allocatable[name] - requested[name])),
    );
    return {
      allocatable: quantitiesOf(sumOf(nodes.map(({ allocatable }) => allocatable))),
      free: quantitiesOf(sumOf(free)),
    };
  }
}

/** Whether a measurement is far enough from the stored room to replace it. */
export function isNewRoom(stored: ClusterRoom | undefined, measured: ClusterRoom | undefined): boolean {
  if (!stored || !measured) return stored !== measured;
  const size = amountIn(stored.allocatable);
  return (["allocatable", "free"] as const).some((field) => {
    const [before, after] = [amountIn(stored[field]), amountIn(measured[field])];
    return (["cpu", "memory"] as const).some(
      (name) => Math.abs(after[name] - before[name]) > notableChange * size[name],
    );
  });
}

/** How many more pods with this spec the free CPU and memory would take, if they were all on one node. */
export function podsThatFit({ free }: ClusterRoom, podSpec?: unknown): number {
  const requests = requestsOf({ spec: podSpec });
  const pod = requests.cpu > 0 || requests.memory > 0 ? requests : nominalPod;
  const left = amountIn(free);
  // Thousandths of a core are not exact in binary.
  const { cpu, memory } = each((name) => (pod[name] > 0 ? left[name] / pod[name] + 1e-9 : Infinity));
  return Math.floor(Math.min(cpu, memory));
}
