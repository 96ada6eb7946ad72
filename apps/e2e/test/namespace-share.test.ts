// One namespace's objects can fill only their own share of the controller's memory.
import { defaultTypes } from "@fedkit/federation-client";
import { appLabel } from "@fedkit/federation-core/api";
import { describe, expect, it } from "vitest";
import { ControllerRun } from "../testbed/binary.js";
import { conditionOf, eventually, settled } from "../testbed/observe.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ members: ["a"], config: calmHealth });
const { configMaps, secrets } = defaultTypes;
const [heapMiB, count] = [160, 150];
const limit = /has used up its share of the limit of \d+ MiB/;
const bulk = (seed) => `${seed}-`.padEnd(200 * 1024, "x");

async function restart() {
  await bed.stopController();
  const env = { ...bed.env, NODE_OPTIONS: `--max-old-space-size=${heapMiB}` };
  bed.controller = new ControllerRun([], { env });
  await bed.controller.ready();
}

const inTurn = async (items, work) => {
  const results = [];
  for (const item of items) results.push(await work(item));
  return results;
};
const reasonOf = async (subject) => conditionOf(await subject.get())?.reason;

describe("a namespace that passes its share", async () => {
  const [namespace, elsewhere] = [await bed.namespace(), await bed.namespace()];
  const other = await bed.create(configMaps, { namespace: elsewhere, name: "other" }, { template: {} });
  const app = { namespace, name: "app" };
  await bed.federation.apps.create({ metadata: app, spec: {} });
  const inApp = await bed.create(
    configMaps,
    { namespace, name: "z-in-app", labels: { [appLabel]: app.name } },
    { template: { data: { bulk: bulk("in-app") } } },
  );
  const orphaned = await bed.create(
    configMaps,
    { namespace, name: "z-orphaned", annotations: { "kubefed.io/orphan": "true", bulk: bulk("note") } },
    { template: {} },
  );
  const deleted = await bed.create(
    configMaps,
    { namespace, name: "z-deleted" },
    { template: { data: { bulk: bulk("deleted") } } },
  );
  const early = [inApp, orphaned, deleted];
  let flood;

  async function expectOthersToWork() {
    const data = { edit: bed.uniqueName() };
    await other.patch({ spec: { template: { data } } });
    await other.propagated();
    expect((await other.copy("a")).data).toEqual(data);
  }

  it("fails alone, whatever the types, and status names the limit", async () => {
    await restart();
    await inTurn(early, (subject) => subject.propagated());
    // Half of the bulk is in an annotation, as with "kubectl apply". The last is last in a list too.
    flood = await inTurn(Array(count).keys(), (index) =>
      bed.create(
        index % 10 === 0 ? secrets : configMaps,
        { namespace, name: `flood-${1000 + index}`, annotations: { bulk: bulk(index) } },
        { template: { [index % 10 === 0 ? "stringData" : "data"]: { bulk: bulk(index) } } },
      ),
    );
    await expectOthersToWork();
    await eventually(async () => conditionOf(await flood.at(-1).get())).toMatchObject({
      reason: "TooLarge",
      message: expect.stringMatching(limit),
    });
    await flood[0].propagated();
    expect((await bed.fedkit("status", "-n", namespace)).stdout).toMatch(limit);
  });

  it("keeps its copies and its revision across a restart that cuts other objects", async () => {
    await bed.stopController();
    // These are listed just before the early objects, and are as large, so they leave no gap that one would fit.
    const late = await inTurn(Array(count / 2).keys(), (index) =>
      bed.create(
        configMaps,
        { namespace, name: `late-${index}` },
        { template: { data: { bulk: bulk(index) } } },
      ),
    );
    flood.push(...late);
    const copies = () => inTurn(early, async (subject) => (await subject.copy("a")).metadata);
    const before = await copies();
    await restart();
    await expectOthersToWork();
    await inTurn(late, (subject) => eventually(async () => conditionOf(await subject.get())).toBeDefined());
    await inTurn(early, (subject) => eventually(() => reasonOf(subject)).toBe("TooLarge"));
    await eventually(async () => JSON.stringify((await bed.federation.apps.get(app)).status)).toMatch(limit);
    await settled(() => bed.hostWrites(), 3000);
    expect(await copies()).toEqual(before);
    expect((await orphaned.get()).metadata.annotations.bulk).toBe(bulk("note"));
  });

  it("can delete or orphan the objects that have no room", async () => {
    await inTurn([orphaned, deleted], (subject) => subject.delete());
    await inTurn([orphaned, deleted], (subject) => subject.gone());
    expect(await deleted.copy("a")).toBeUndefined();
    expect(await orphaned.copy("a")).toBeDefined();
  });

  it("recovers by itself once it is back within its share", async () => {
    const [last] = flood.splice(count - 1, 1);
    const { metadata } = await inApp.copy("a");
    await inTurn(flood, (subject) => subject.delete());
    await inTurn([last, inApp], (subject) => eventually(() => reasonOf(subject)).toBeUndefined());
    await last.matching("a");
    await inTurn(flood, (subject) => subject.gone());
    expect((await inApp.copy("a")).metadata).toEqual(metadata);
    await eventually(async () => (await bed.federation.apps.get(app)).status).toMatchObject({
      phase: "Complete",
      rollout: expect.stringMatching(/^1-/),
    });
  });
});

it("makes no revision for which the namespace has no room", async () => {
  await restart();
  const app = { namespace: await bed.namespace(), name: "large" };
  const subjects = await inTurn(Array(150).keys(), (index) =>
    bed.create(
      configMaps,
      { namespace: app.namespace, name: `part-${index}`, labels: { [appLabel]: app.name } },
      { template: { data: { bulk: bulk(index) } } },
    ),
  );
  await bed.federation.apps.create({ metadata: app, spec: {} });
  await eventually(async () => JSON.stringify((await bed.federation.apps.get(app)).status ?? {})).toMatch(
    /share of the limit of \d+ MiB for all apps' revisions/,
  );
  await inTurn(subjects.slice(1), (subject) => subject.delete());
  await subjects[0].propagated();
});
