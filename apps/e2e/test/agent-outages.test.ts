import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { connect as connectTls } from "node:tls";
import { readyCondition } from "@fedkit/federation-core/api";
import { generate } from "selfsigned";
import { expect, it, onTestFinished } from "vitest";
import { ControllerRun, Run } from "../testbed/binary.js";
import { certificateFor } from "../testbed/logins.js";
import { eventually, stays } from "../testbed/observe.js";
import { schedule, useDefaultDelay } from "../testbed/scheduled.js";
import { Testbed } from "../testbed/testbed.js";

// A probe that is under way at an outage fails only after its 5 s. As by default, the delay outlasts that.
const controllerDuration = { unavailableDelay: "7s", availableDelay: "1s" };
const bed = await Testbed.federated({
  members: ["a", "b", "c"],
  agents: ["b", "c"],
  config: { controllerDuration },
});
const { agents, federation } = bed;
for (const name of bed.members) await bed.fleet.cluster(name).addNode();
const namespace = await bed.namespace();
const even = { a: 2, b: 2, c: 0 };

async function workload() {
  const clusters = { a: { weight: 1 }, b: { weight: 1 } };
  const subject = await schedule(bed, namespace, { totalReplicas: 4, rebalance: true, clusters });
  await subject.splits(even);
  await subject.runs({ a: 2, b: 2 });
  return subject;
}

it("moves no replica when a leader is replaced, and reaches the leader through a standby", async () => {
  const subject = await workload();
  const standby = await new ControllerRun(["--gateway-addr=127.0.0.1:0"], { env: bed.env }).ready();
  await agents.balancer.leadTo(standby);
  const arrivals = () => bed.controller.logs.filter(({ msg }) => msg === "agent connected").length;
  const earlier = arrivals();
  agents.balancer.drop();
  await eventually(arrivals).toBe(earlier + 2);
  await federation.waitForCluster("b");
  const before = [await subject.copy("b"), readyCondition(await federation.cluster("b"))];

  // The agents take longer to come back than a failover does.
  await bed.controller.stop();
  const mend = agents.balancer.fail();
  bed.controller = standby;
  await standby.printed(/"leading"/);
  await stays(subject.split, even, 9000);
  mend();
  await agents.connected("b");
  expect([await subject.copy("b"), readyCondition(await federation.cluster("b"))]).toEqual(before);
});

it("moves no replica when an agent restarts", async () => {
  const subject = await workload();
  const before = await subject.copy("b");
  await agents.stop("b", "SIGKILL");
  await (await agents.start("b")).printed(/"msg":"connected"/);
  await stays(subject.split, even, 9000);
  expect(await subject.copy("b")).toEqual(before);
});

it("fails over from an agent that stays away, and takes it back", async () => {
  await agents.connected("c");
  const subject = await workload();
  await agents.stop("b", "SIGKILL");
  await subject.splits({ a: 4, b: 0, c: 0 });
  expect(readyCondition(await federation.cluster("b")).message).toMatch(/its agent is not connected/);
  expect((await subject.copy("b")).status.readyReplicas).toBe(2);
  await agents.start("b");
  await subject.splits(even);
});

it("brakes when the gateway is lost, though most of the workload's clusters are not", async () => {
  const shortenDelay = await useDefaultDelay(bed, controllerDuration);
  const subject = await workload();
  const mend = agents.balancer.fail();
  onTestFinished(mend);
  await eventually(subject.problems).toEqual(["FailoverBraked"]);
  await shortenDelay();
  await stays(subject.split, even, 8000);
  mend();
  await Promise.all(["b", "c"].map((name) => federation.waitForCluster(name)));
});

it("serves a given certificate, follows its files, and is reached through HTTPS_PROXY", async () => {
  const ca = await certificateFor("issuer");
  const issue = async () => {
    const extensions = [{ name: "subjectAltName", altNames: [{ type: 2, value: "gateway.invalid" }] }];
    const options = {
      keyType: "ec",
      algorithm: "sha256",
      ca,
      extensions,
      notBeforeDate: new Date(Date.now() - 3_600_000),
    };
    const { cert, private: key } = await generate([{ name: "commonName", value: "gateway" }], options);
    return { "tls.crt": cert, "tls.key": key };
  };
  const folder = await bed.folder({ ...(await issue()), "ca.crt": ca.cert });
  await Promise.all(["b", "c"].map((name) => agents.stop(name)));
  await bed.startController(`--gateway-cert-dir=${folder}`);
  await (await agents.start("b")).printed(/Can't reach the gateway.*certificate/);

  const { port } = new URL(agents.balancer.url);
  const targets = [];
  const proxy = createServer().on("connect", ({ url }, client) => {
    targets.push(url);
    const onward = connect(port, "127.0.0.1").on("error", () => client.destroy());
    client.on("error", () => onward.destroy()).write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(onward).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close());
  const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`, NO_PROXY: "other.invalid" };
  const invited = await new Run(["join", "b", "--agent", "--gateway-url=gateway.invalid:8443"], {
    env: { ...bed.env, ...env },
  }).ended;
  expect(invited.stderr).not.toMatch(/Check --gateway-url/);
  await bed.kubectl("--context=b", "apply", "-f", await bed.file("agent.yaml", invited.stdout));
  await agents.start("b", env);
  await agents.connected("b");
  await federation.waitForCluster("b");
  expect(new Set(targets)).toEqual(new Set(["gateway.invalid:8443"]));
  expect((await federation.cluster("b")).spec.apiEndpoint).toBe("https://gateway.invalid:8443/clusters/b");

  const next = await issue();
  for (const [name, text] of Object.entries(next)) await writeFile(join(folder, name), text);
  await eventually(async () => {
    const socket = connectTls({ port, host: "127.0.0.1", servername: "gateway.invalid", ca: ca.cert });
    await once(socket, "secureConnect");
    const served = socket.getPeerX509Certificate().toString();
    return socket.destroy() && served.trim();
  }).toBe(next["tls.crt"].trim());
});
