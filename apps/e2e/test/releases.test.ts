// releases/1 holds what the first release exported, and what it stored for manifests.yaml.
import { readFile } from "node:fs/promises";
import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import stored from "../releases/1/stored.json" with { type: "json" };
import surface from "../releases/1/surface.json" with { type: "json" };
import { restore } from "../testbed/kubefed.js";
import { settled } from "../testbed/observe.js";
import { planning } from "../testbed/planning.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

it.for(Object.entries(surface.exports))("%s still has its exports", async ([entry, names]) => {
  expect(Object.keys(await import(entry))).toEqual(expect.arrayContaining(names.split(" ")));
});

it("every command still has its flags", async () => {
  // "npm run api" checks this page against the code.
  const sections = (await readFile("../../docs/reference/commands.md", "utf8")).split(/^#+ fedkit /m);
  for (const [command, flags] of Object.entries(surface.flags)) {
    const section = sections.find((text) => text.startsWith(`${command}\n`));
    // A flag that is only mentioned in a description does not count.
    const listed = section.match(/^\| `-[^`]*`|^\[Common flags\].*/gm).join();
    expect(listed.split(/[\s,`]+/), command).toEqual(expect.arrayContaining(flags.split(" ")));
  }
});

describe("what format 1 stored", async () => {
  const bed = await Testbed.federated({ config: calmHealth });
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
