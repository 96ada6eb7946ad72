import { expect, it } from "vitest";
import { parseQuantity } from "../api/quantity.js";
import { RoomTally, isNewRoom, podsThatFit } from "./room.js";

const node = (name, spec = {}, status = "True") => ({
  metadata: { name },
  spec,
  status: { allocatable: { cpu: "4", memory: "8Gi" }, conditions: [{ type: "Ready", status }] },
});
const asking = (cpu, memory?) => ({ resources: { requests: { cpu, memory } } });
const roomOf = (cpu, memory = "100Gi") => ({
  allocatable: { cpu: "100", memory: "100Gi" },
  free: { cpu: String(cpu), memory },
});

function roomWith(nodes, podSpecs) {
  const tally = new RoomTally();
  tally.addNodes(nodes);
  tally.addPods(podSpecs.map((spec) => ({ metadata: {}, spec: { nodeName: "one", ...spec } })));
  return tally.room;
}

it.for([
  ["250m", 0.25],
  ["1.5Gi", 1.5 * 2 ** 30],
  ["129e6", 129e6],
  ["2E", 2e18],
  ["500k", 5e5],
  ["100000n", 1e-4],
  [".5", 0.5],
  [2, 2],
  ["1 Gi", undefined],
  ["1K", undefined],
  [null, undefined],
])("reads the quantity %j as %j", ([text, value]) => expect(parseQuantity(text)).toBe(value));

it("counts only the nodes that would take any pod, and the pods on them", () => {
  const nodes = [
    node("one", { taints: [{ effect: "PreferNoSchedule" }] }),
    node("cordoned", { unschedulable: true }),
    node("tainted", { taints: [{ effect: "NoSchedule" }] }),
    node("lost", {}, "Unknown"),
  ];
  const pods = ["one", "cordoned", undefined].map((nodeName) => ({
    nodeName,
    containers: [asking("1", "1Gi")],
  }));
  expect(roomWith(nodes, pods)).toEqual({
    allocatable: { cpu: "4000m", memory: "8192Mi" },
    free: { cpu: "3000m", memory: "7168Mi" },
  });
});

it.for([
  [{ containers: [asking("1"), asking("500m")] }, "2500m"],
  [{ containers: [asking("1")], initContainers: [asking("2")] }, "2000m"],
  [{ containers: [asking("1")], initContainers: [{ ...asking("2"), restartPolicy: "Always" }] }, "1000m"],
  [{ containers: [asking("1")], overhead: { cpu: "250m" } }, "2750m"],
  [{ containers: [asking("1")], ...asking("3") }, "1000m"],
  [{ containers: [{ resources: { limits: { cpu: "2" } } }] }, "2000m"],
  [{ containers: [asking("9")] }, "0m"],
])("a pod with %j leaves %s of four cores", ([spec, cpu]) =>
  expect(roomWith([node("one")], [spec]).free.cpu).toBe(cpu),
);

it("takes only a change of more than a twentieth for new", () => {
  const others = [roomOf(45), roomOf(55), roomOf(44), roomOf(50, "90Gi"), undefined];
  expect(others.map((room) => isNewRoom(roomOf(50), room))).toEqual([false, false, true, true, true]);
  expect(isNewRoom(undefined, undefined)).toBe(false);
});

it("fits as many pods as the scarcer resource allows", () => {
  const specs = [asking("100m"), asking("100m", "2Gi"), {}].map((container) => ({ containers: [container] }));
  expect(specs.map((spec) => podsThatFit(roomOf("700m", "4Gi"), spec))).toEqual([7, 2, 7]);
});

const sidecar = (cpu) => ({ ...asking(cpu), restartPolicy: "Always" });
const limitedTo = (cpu) => ({ resources: { limits: { cpu } } });

it.for([
  ["a pod-level limit over a request", { ...limitedTo("4"), containers: [asking("250m")] }, 64],
  ["a pod-level limit over a container's limit", { ...limitedTo("4"), containers: [limitedTo("1")] }, 16],
  ["a pod-level limit alone", { ...limitedTo("4"), containers: [{}] }, 4],
  ["a pod-level request", { ...asking("2"), containers: [asking("250m")], overhead: { cpu: "2" } }, 4],
  ["a sidecar first", { initContainers: [sidecar("1"), asking("1")], containers: [asking("100m")] }, 8],
  ["a sidecar last", { initContainers: [asking("1"), sidecar("1")], containers: [asking("100m")] }, 14],
  ["two init containers", { initContainers: [asking("2"), asking("1")], containers: [asking("1")] }, 8],
])("counts a pod with %s as kube-scheduler does", ([, spec, pods]) =>
  expect(podsThatFit(roomOf(16), spec)).toBe(pods),
);

it("counts a container that is being made smaller at its old size", () => {
  const tally = new RoomTally();
  tally.addNodes([node("one")]);
  const spec = { nodeName: "one", containers: [{ name: "app", ...asking("1") }] };
  tally.addPods([{ metadata: {}, spec, status: { containerStatuses: [{ name: "app", ...asking("3") }] } }]);
  expect(tally.room.free.cpu).toBe("1000m");
});
