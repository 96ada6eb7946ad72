// releases/1 holds the first format's flags, and what it stored for manifests.yaml. releases/2 holds the names that its
// READMEs showed, and a fleet in the middle of a rollout, with one copy held for a mistyped label and one deleted object
// held for its data. Its apps.json holds three apps: one that chooses its cluster and restarts its pods, a scheduled one
// that is half way through a change of a Secret, and one that was rolled back.
import { readFile } from "node:fs/promises";
import { defaultTypes } from "@fedkit/federation-client";
import { enable, rolloutStatus } from "@fedkit/federation-client/admin";
import { builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import stored from "../releases/1/stored.json" with { type: "json" };
import stored2 from "../releases/2/stored.json" with { type: "json" };
import storedApps from "../releases/2/apps.json" with { type: "json" };
import documented from "../releases/2/documented-exports.json" with { type: "json" };
import releasedFlags from "../releases/1/flags.json" with { type: "json" };
import { restore } from "../testbed/kubefed.js";
import { comesToMatch, eventually, settled } from "../testbed/observe.js";
import { planning } from "../testbed/planning.js";
import { heldIn } from "../testbed/shop.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

it.for(Object.entries(documented))(
  "%s still has the names that its README showed",
  async ([entry, names]) => {
    expect(Object.keys(await import(entry))).toEqual(expect.arrayContaining(names.split(" ")));
  },
);

it("every command still has its flags", async () => {
  // "npm run api" checks this page against the code.
  const sections = (await readFile("../../docs/reference/commands.md", "utf8")).split(/^#+ fedkit /m);
  for (const [command, flags] of Object.entries(releasedFlags)) {
    const section = sections.find((text) => text.startsWith(`${command}\n`));
    // A flag that is only mentioned in a description does not count.
    const listed = section.match(/^\| `-[^`]*`|^\[Common flags\].*/gm).join();
    expect(listed.split(/[\s,`]+/), command).toEqual(expect.arrayContaining(flags.split(" ")));
  }
});

const bed = await Testbed.federated({ config: calmHealth });

describe("what format 1 stored", async () => {
  const namespace = "format-1";
  const { configMaps, deployments, jobs, namespaces, secrets, serviceAccounts, services } = defaultTypes;
  const subject = (type, name) => new Subject(bed, type, { namespace, name });
  const manifests = await readFile("releases/1/manifests.yaml", "utf8");
  const flagsFor = async (text) => [
    "-f",
    await bed.file("app.yaml", text),
    "-n",
    namespace,
    "--name=shop",
    "--prune",
  ];
  const all = [
    [deployments, "web"],
    [services, "web"],
    [jobs, "migrate"],
    [secrets, "login"],
    [serviceAccounts, "web"],
  ];
  const held = () =>
    Promise.all(
      all.map(async ([type, name]) => {
        await subject(type, name).propagated();
        const { metadata, spec, data, imagePullSecrets } = await subject(type, name).copy("a");
        return { uid: metadata.uid, generation: metadata.generation, spec, data, imagePullSecrets };
      }),
    );

  it("costs no write to a member", async () => {
    await bed.stopController();
    await bed.host.resource(builtInTypes.namespaces).create({ metadata: { name: namespace } });
    for (const { copy, ...entry } of stored) await restore(bed, { ...entry, copies: { a: copy, b: copy } });
    const writes = () => bed.memberWrites(configMaps, namespaces, ...all.map(([type]) => type));
    const before = await settled(writes);
    await bed.startController();
    expect(await settled(writes, 4000)).toBe(before);
  });

  it("switches to server-side apply with no change to any copy, and then loses a withdrawn field", async () => {
    const before = await held();
    const flags = await flagsFor(manifests.replace(", args: [--old]", ""));
    expect((await planning(bed).plan(...flags)).changes[0].diff).toContainEqual(
      expect.stringMatching(/^-.*--old/),
    );

    await bed.succeed("apply", ...(await flagsFor(manifests)));
    await settled(() => bed.memberWrites(...all.map(([type]) => type)));
    expect(await held()).toEqual(before);
    const { managedFields } = (await subject(jobs, "migrate").copy("a")).metadata;
    expect(managedFields).toMatchObject([{ manager: "fedkit", operation: "Apply" }]);

    await bed.succeed(
      "apply",
      ...(await flagsFor(manifests.replace(", old: stale", "").replace(/imagePull.*/, ""))),
    );
    expect((await held()).slice(3)).toMatchObject([
      { data: { user: btoa("shop") } },
      { imagePullSecrets: undefined },
    ]);
    expect((await subject(secrets, "login").copy("a")).data).not.toHaveProperty("old");
  });
});

it("what format 2 stored costs no write to a member, and its rollout and its holds go on", async () => {
  const namespace = "format-2";
  const { configMaps, namespaces, secrets, services } = defaultTypes;
  const { federation } = bed;
  await bed.stopController();
  await enable(bed.host, { name: "persistentvolumeclaims" });
  const claims = await federation.type("persistentvolumeclaims");
  for (const [name, labels] of Object.entries({ a: { ring: "canary", env: "prod" }, b: { env: "prdo" } }))
    await federation.clusters.patch(federation.systemRef(name), { metadata: { labels } });
  await bed.host.resource(builtInTypes.namespaces).create({ metadata: { name: namespace } });
  for (const secret of stored2.secrets) await bed.host.resource(builtInTypes.secrets).create(secret);
  await federation.apps.create(stored2.app);
  for (const entry of stored2.objects) await restore(bed, entry, [claims]);
  const data = new Subject(bed, claims, { namespace, name: "data" });
  await data.delete();

  const writes = () => bed.memberWrites(configMaps, namespaces, secrets, services, claims);
  const before = await settled(writes);
  await bed.startController();
  await data.gone();
  const report = () => rolloutStatus(bed.host, { namespace, name: "shop" });
  await comesToMatch(report, { phase: "AwaitingApproval", revision: 2, lastGoodRevision: 1 });
  expect(await heldIn(bed, namespace)).toEqual([
    "ClusterRelabelled b ConfigMap/relabelled",
    "Deleted a PersistentVolumeClaim/data",
    "Deleted b PersistentVolumeClaim/data",
  ]);
  expect(await settled(writes, 4000)).toBe(before);

  await bed.succeed("rollout", "approve", "shop", "-n", namespace);
  const settings = new Subject(bed, configMaps, { namespace, name: "settings" });
  await eventually(async () => (await settings.copy("b")).data).toEqual({ version: "2" });
});

describe("the apps that format 2 stored", () => {
  const { configMaps, deployments, namespaces, secrets } = defaultTypes;
  const reaches = (name, expected) =>
    comesToMatch(() => rolloutStatus(bed.host, { namespace: name, name }), expected);
  const ask = (verb, name) => bed.succeed("rollout", verb, name, "-n", name);
  const inEach = (type, namespace, read) =>
    Promise.all(
      bed.members.map(async (member) =>
        (await bed.clients[member].resource(type.target).list({ namespace })).map(read).join(),
      ),
    );
  const mapsIn = (namespace) =>
    inEach(configMaps, namespace, ({ metadata, data }) => `${metadata.name}=${data.v}`);
  const generationsIn = (namespace) => inEach(deployments, namespace, ({ metadata }) => metadata.generation);

  it("cost no write to a member, so no pod restarts", async () => {
    const { federation } = bed;
    await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
    await federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { ring: "canary" } } });
    for (const { name } of storedApps.apps.map(({ metadata }) => metadata)) {
      await bed.host.resource(builtInTypes.namespaces).create({ metadata: { name } });
      await (await bed.create(namespaces, { namespace: name, name }, {})).propagated();
    }
    await bed.stopController();
    for (const secret of storedApps.secrets) await bed.host.resource(builtInTypes.secrets).create(secret);
    for (const app of storedApps.apps) await federation.apps.create(app);
    for (const preference of storedApps.preferences) await federation.preferences.create(preference);
    for (const entry of storedApps.objects) {
      await restore(bed, entry);
      if (entry.isPruned) await bed.host.resource(configMaps.federated).delete(entry.federated.metadata);
    }

    const writes = () => bed.memberWrites(configMaps, deployments, secrets);
    const before = await settled(writes);
    await bed.startController();
    await reaches("chosen", { phase: "Complete", revision: 2 });
    await reaches("halfway", { phase: "AwaitingApproval", revision: 2, lastGoodRevision: 1 });
    await reaches("failed", { phase: "RolledBack", revision: 2, lastGoodRevision: 1 });
    expect(await settled(writes, 4000)).toBe(before);
  });

  it("go on after an approval as they began, with no restart", async () => {
    expect(await mapsIn("halfway")).toEqual(["added=1,hook=1", "hook=1,pruned=1"]);
    await ask("approve", "halfway");
    await reaches("halfway", { phase: "Complete", revision: 2 });
    expect([
      await mapsIn("halfway"),
      await inEach(secrets, "halfway", ({ data }) => atob(data.v)),
      await generationsIn("halfway"),
    ]).toEqual([
      ["added=1,hook=1", "added=1"],
      ["2", "2"],
      ["1", "1"],
    ]);
  });

  it("get back what was pruned before the upgrade, in the chosen cluster alone", async () => {
    await ask("undo", "chosen");
    await reaches("chosen", { phase: "RolledBack", lastGoodRevision: 1 });
    expect([await mapsIn("chosen"), await generationsIn("chosen")]).toEqual([
      ["pruned=1,settings=1", ""],
      ["2", ""],
    ]);
  });

  it("try a failed revision again in the canary alone", async () => {
    await ask("retry", "failed");
    await eventually(() => generationsIn("failed")).toEqual(["2", "1"]);
  });
});
