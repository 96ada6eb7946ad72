import { builtInTypes } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { memoryFleet } from "../../../test/memory-fleet.js";
import { monitorRoom } from "./room.js";

const minute = 60_000;

/** A member with one node of 100 cores. */
async function monitored({ prunesRoom = false } = {}) {
  const { tasks, context, clock, servers } = await memoryFleet();
  const allocatable = { cpu: "100", memory: "100Gi" };
  const conditions = [{ type: "Ready", status: "True" }];
  servers.a
    .resource(builtInTypes.nodes)
    .put({ metadata: { name: "one" }, status: { allocatable, conditions } });
  let cluster = { metadata: { name: "a" }, status: { conditions } };
  const written = [];
  async function replace(next) {
    written.push(next.status.room.free.cpu);
    return prunesRoom ? cluster : next;
  }
  const clusters = { get: () => cluster, remember: (stored) => (cluster = stored), resource: { replace } };
  monitorRoom({ tasks, context, clusters, name: "a" }, servers.a);
  let pods = 0;
  function addPod(cpu) {
    const spec = { nodeName: "one", containers: [{ resources: { requests: { cpu } } }] };
    servers.a.resource(builtInTypes.pods).put({ metadata: { name: `pod-${pods++}` }, spec });
  }
  const podLists = () => servers.a.requests.splice(0).filter((request) => request === "list pods").length;
  return { clock, written, addPod, podLists };
}

it.for([false, true])(
  "writes once small changes have added up, whether or not the CRD prunes it (%s)",
  async (prunesRoom) => {
    const { clock, written, addPod } = await monitored({ prunesRoom });
    for (let step = 0; step < 8; step++) {
      await clock.advance(2 * minute);
      addPod("2");
    }
    expect(written).toEqual(["100000m", "94000m", "88000m"]);
  },
);

it("lists a large member less often", async () => {
  const { clock, addPod, podLists } = await monitored();
  await clock.advance(10 * minute);
  expect(podLists()).toBeGreaterThan(7);
  for (let count = 0; count < 15_000; count++) addPod("1m");
  await clock.advance(10 * minute);
  expect(podLists()).toBeLessThan(4);
});
