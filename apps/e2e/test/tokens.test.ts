// The tokens that a plain join stores, from the join to the way back to KubeFed.
import { readFile, rename, writeFile } from "node:fs/promises";
import { join as joinMember, status } from "@fedkit/federation-client/admin";
import { readMemberCredential } from "@fedkit/federation-client/internal";
import { builtInTypes, customResourceDefinitions, loadKubeConfig } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { ControllerRun } from "../testbed/binary.js";
import { answerTo } from "../testbed/logins.js";
import { eventually, stays } from "../testbed/observe.js";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.federated();
const { federation, host, clients } = bed;
const system = federation.systemNamespace;
const tokenOf = async (name) => (await readMemberCredential(host, await federation.cluster(name))).token;
const claimsOf = (token) => JSON.parse(Buffer.from(token.split(".")[1], "base64url"));
const credentialOf = async (name) => (await federation.cluster(name)).status?.credential;
const answer = (name, token) => answerTo(bed.fleet.cluster(name), token);
const secretTypesIn = async (name) =>
  (await clients[name].resource(builtInTypes.secrets).list({ namespace: system })).map(({ type }) => type);
const [binding, permanent] = ["fedkit.io/token-binding", "kubernetes.io/service-account-token"];

it("lasts 30 days, with no permanent token in the member and nothing to advise", async () => {
  const { iat, exp } = claimsOf(await tokenOf("a"));
  expect([exp - iat, await secretTypesIn("a")]).toEqual([30 * 86_400, [binding]]);
  expect(await credentialOf("a")).toMatchObject({ kind: "RenewedToken", lifeSeconds: 30 * 86_400 });
  expect(await bed.fedkit("status")).toMatchObject({
    stderr: "",
    stdout: expect.not.stringContaining("fedkit join"),
  });
});

it("is replaced by a repeated join only if it no longer works", async () => {
  const token = await tokenOf("a");
  await bed.join("a");
  expect(await tokenOf("a")).toBe(token);

  const unsigned = token.replace(/[^.]+$/, "AAAA");
  await host
    .resource(builtInTypes.secrets)
    .patch(federation.systemRef("a-credentials"), { stringData: { token: unsigned } });
  await bed.join("a");
  expect(await answer("a", await tokenOf("a"))).toBe(200);
});

it("takes the place of a permanent token by the command that status gives, whatever the host was called", async () => {
  await bed.succeed("unjoin", "b");
  const member = await loadKubeConfig({ path: bed.fleet.kubeconfigPath, context: "b" });
  await joinMember(host, { clusterName: "b", member, hostClusterName: "earlier", tokenTtlMs: 0 });
  const old = await tokenOf("b");
  await federation.waitForCluster("b");

  const [, command] = /Cluster b: The token never expires\. "fedkit (.*?)"/.exec(await bed.succeed("status"));
  expect(await bed.fedkit(...command.replace("NAME", "b").split(" "))).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("--host-cluster-name earlier"),
  });
  expect(await secretTypesIn("b")).toEqual([binding]);
  await eventually(() => answer("b", old)).toBe(401);
  await eventually(() => credentialOf("b")).toMatchObject({ kind: "RenewedToken" });
  expect((await status(host)).clusters.filter(({ ready, advice }) => !ready || advice)).toEqual([]);
});

it("causes no write loop on a CRD that has no field for its life", async () => {
  const crds = host.resource(customResourceDefinitions);
  const ref = { name: "kubefedclusters.core.kubefed.io" };
  const path =
    "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/credential/properties/lifeSeconds";
  await crds.patch(ref, [{ op: "remove", path }], { type: "json" });
  await eventually(() => credentialOf("a")).not.toHaveProperty("lifeSeconds");
  await bed.startController();
  await eventually(async () => {
    const writes = await bed.hostWrites();
    return stays(() => bed.hostWrites(), writes, 1500).then(
      () => true,
      () => false,
    );
  }).toBe(true);
  await bed.succeed("install");
});

it("is renewed after the controller's clock jumps, either way", async () => {
  await bed.succeed("join", "a", "--token-ttl=10m");
  await bed.stopController();
  const file = await bed.file("offset", "0");
  const preload = new URL("../testbed/shifted-date.js", import.meta.url);
  const env = { ...bed.env, FEDKIT_DATE_FILE: file, NODE_OPTIONS: `--import=${preload}` };
  bed.controller = await new ControllerRun([], { env }).ready();
  const renewals = () =>
    bed.controller.logs.filter(({ msg, cluster }) => msg === "token renewed" && cluster === "a").length;
  await stays(renewals, 0, 1000);

  for (const [index, hours] of [2, 0, -2, 0].entries()) {
    await writeFile(`${file}.next`, String(hours * 3_600_000));
    await rename(`${file}.next`, file);
    await eventually(renewals).toBe(index + 1);
  }
  await stays(renewals, 4, 1000);
  expect(await answer("a", await tokenOf("a"))).toBe(200);
});

describe("return-to-kubefed", () => {
  it("writes nothing in a dry run, and says what it would do", async () => {
    await bed.stopController();
    await bed.succeed("join", "b", "--cluster-role=view");
    const { code, stdout } = await bed.withoutWrites("return-to-kubefed", "--dry-run");
    expect([code, stdout]).toEqual([0, expect.not.stringContaining("would not renew")]);
    expect(stdout).toMatch(/secret\/a-host-\w+ created in namespace \S+ in member a \(dry run\)/);
    expect(stdout).toMatch(
      /Cluster a would get a token that never expires.*\nCluster b would get .*\nThis was a dry run/,
    );
  });

  it("stops for a member whose token may not make a permanent one, if you can't reach it either", async () => {
    const text = await readFile(bed.fleet.kubeconfigPath, "utf8");
    // The context of that name leads to another cluster.
    const path = await bed.file(
      "config",
      text.replace(bed.fleet.cluster("b").server, bed.fleet.cluster("a").server),
    );
    expect(await bed.withoutWrites("return-to-kubefed", "--kubeconfig", path)).toMatchObject({
      code: 255,
      stdout: expect.stringMatching(/KubeFedCluster \S+\/b: KubeFed would not renew its token/),
      stderr: expect.stringContaining('"fedkit join b --token-ttl 0"'),
    });
  });

  it("gives each member a permanent token, and revokes the renewed ones", async () => {
    const old = { a: await tokenOf("a"), b: await tokenOf("b") };
    expect(await bed.succeed("return-to-kubefed", "--yes")).toContain(
      "Cluster b now has a token that never expires",
    );
    for (const name of bed.members) {
      const token = await tokenOf(name);
      const { data } = await host
        .resource(builtInTypes.secrets)
        .get(federation.systemRef(`${name}-credentials`));
      expect([Object.keys(data), claimsOf(token).exp, await answer(name, token)]).toEqual([
        ["token"],
        undefined,
        200,
      ]);
      expect(await secretTypesIn(name)).toEqual([permanent]);
      await eventually(() => answer(name, old[name])).toBe(401);
    }
    expect(await bed.withoutWrites("return-to-kubefed", "--yes")).toMatchObject({ code: 0 });
  });
});
