import { readyCondition } from "@fedkit/federation-core/api";
import { jsonEqual, keyOf } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { eventually, stays } from "../testbed/observe.js";
import { relayTo } from "../testbed/relay.js";
import { holdStarts, schedule, useDefaultDelay } from "../testbed/scheduled.js";
import { Testbed } from "../testbed/testbed.js";

const delayMs = 3000;
const controllerDuration = { unavailableDelay: `${delayMs}ms`, availableDelay: `${delayMs}ms` };
const bed = await Testbed.federated({ members: ["a", "b", "c"], config: { controllerDuration } });
const nodes = {};
for (const name of bed.members) nodes[name] = await bed.fleet.cluster(name).addNode();
const namespace = await bed.namespace();

const transitionOf = (cluster) => Date.parse(readyCondition(cluster).lastTransitionTime);

async function scheduledAt({ ref }, split) {
  const isWanted = (line) => line.key === keyOf(ref) && jsonEqual(line.split, split);
  const { time } = await poll(() => bed.controller.logs.findLast(isWanted), {
    description: "the split in the log",
  });
  return Date.parse(time);
}

describe.each(["KubeFed", "Proportional"])("in %s mode", (mode) => {
  beforeAll(() => bed.configure({ scheduler: { mode } }));

  it("replicas leave a failed member and come back, each time late and step by step", async () => {
    const link = await relayTo(bed, "a");
    const clusters = { a: { weight: 1 }, b: { weight: 1 } };
    const subject = await schedule(bed, namespace, { totalReplicas: 4, rebalance: true, clusters });
    const alone = await schedule(bed, namespace, { totalReplicas: 1, clusters: { a: { weight: 1 } } });
    await subject.splits({ a: 2, b: 2, c: 0 });
    await Promise.all([subject.runs({ a: 2, b: 2 }), alone.runs({ a: 1 })]);
    const { uid } = (await subject.copy("a")).metadata;

    holdStarts(nodes.b);
    const failedAt = transitionOf(await link.cut());
    await subject.splits({ a: 2, b: 4, c: 0 });
    expect(await scheduledAt(subject, { a: 2, b: 4, c: 0 })).toBeGreaterThanOrEqual(failedAt + delayMs);
    await bed.startController();
    nodes.b.allowStarts(1);
    await subject.splits({ a: 1, b: 4, c: 0 });
    nodes.b.allowStarts(1);
    await subject.splits({ a: 0, b: 4, c: 0 });
    expect([await alone.split(), await alone.problems()]).toEqual([{ a: 1, b: 0, c: 0 }, ["NowhereToGo"]]);

    holdStarts(nodes.a);
    const returnedAt = transitionOf(await link.mend());
    await subject.splits({ a: 2, b: 4, c: 0 });
    expect(await scheduledAt(subject, { a: 2, b: 4, c: 0 })).toBeGreaterThanOrEqual(returnedAt + delayMs);
    nodes.a.allowStarts(Infinity);
    await subject.runs({ a: 2, b: 2 });
    expect((await subject.copy("a")).metadata.uid).toBe(uid);
  });
});

describe("when most members fail together", () => {
  const even = { a: 2, b: 2, c: 2 };
  const brakes = async () =>
    /^fedkit_failover_brake_engaged (\d+)$/m.exec((await bed.controller.get("/metrics")).body)[1];

  async function loseTwo() {
    const links = [await relayTo(bed, "a"), await relayTo(bed, "b")];
    const subject = await schedule(bed, namespace, { totalReplicas: 6, rebalance: true });
    await subject.splits(even);
    await subject.runs(even);
    await Promise.all(links.map((link) => link.cut()));
    return subject;
  }

  it("the brake holds the split until an operator drains one", async () => {
    const shortenDelay = await useDefaultDelay(bed, controllerDuration);
    const subject = await loseTwo();
    await eventually(subject.problems).toEqual(["FailoverBraked"]);
    await shortenDelay();
    await stays(subject.split, even, delayMs + 1000);
    expect(await brakes()).toBe("1");

    onTestFinished(() => bed.succeed("undrain", "a"));
    await bed.succeed("drain", "a");
    await subject.splits({ a: 0, b: 0, c: 6 });
    expect(await brakes()).toBe("0");
  });

  it("replicas move with --failover-brake=false", async () => {
    await bed.startController("--failover-brake=false");
    await (await loseTwo()).splits({ a: 0, b: 0, c: 6 });
  });
});
