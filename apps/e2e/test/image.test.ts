import { readFile, readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { defaultTypes } from "@fedkit/federation-client";
import { install } from "@fedkit/federation-client/admin";
import { agentLabel, defaultSystemNamespace } from "@fedkit/federation-core/api";
import { builtInTypes, parseYaml } from "@fedkit/kube-client";
import { generate } from "selfsigned";
import { afterAll, beforeAll, expect, it } from "vitest";
import { binary } from "../testbed/binary.js";
import { helmFor } from "../testbed/helm.js";
import { buildImage, canRunImages, startBuildah } from "../testbed/image.js";
import { eventually } from "../testbed/observe.js";
import { runPod } from "../testbed/pod.js";
import { on } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.bare(["a", "b", "c"]);
const helm = await helmFor(bed);
const chart = join(dirname(dirname(binary)), "chart");
const render = (...args) => helm("template", "fedkit", chart, "-n", defaultSystemNamespace, ...args);
const only = (kind, manifests) => parseYaml(manifests).filter((object) => object.kind === kind);
const gatewayServiceIn = (manifests) =>
  only("Service", manifests).find(({ metadata }) => metadata.name === "fedkit-gateway");
const imageIn = (manifests) => only("Deployment", manifests)[0].spec.template.spec.containers[0].image;

let store, image;
beforeAll(async () => {
  if (!canRunImages()) return;
  store = await startBuildah();
  image = await buildImage(store.buildah);
});
afterAll(() => store?.stop());
const withImage = (name, test) =>
  it(name, ({ skip }) => {
    skip(!image, "This needs buildah, bubblewrap and a user who may make a namespace");
    return test();
  });

await install(bed.host);
await bed.configure(calmHealth);

/** Applies the manifests in a cluster, and runs a pod of their Deployment. */
async function deploy(cluster, manifests, network) {
  await bed.kubectl("--context", cluster, "apply", "-f", await bed.file("manifests.yaml", manifests));
  const [{ metadata, spec }] = only("Deployment", manifests);
  const options = { namespace: metadata.namespace, spec: spec.template.spec, image, ...network };
  const pod = await runPod(bed.fleet.cluster(cluster), options);
  await eventually(pod.passesProbes).toBe(true);
  return pod;
}

async function propagatesTo(member) {
  await bed.federation.waitForCluster(member);
  const ref = { namespace: await bed.namespace(on(member)), name: "greeting" };
  const greeting = await bed.create(defaultTypes.configMaps, ref, {
    placement: on(member),
    template: { data: { text: "hello" } },
  });
  await eventually(() => greeting.copy(member)).toMatchObject({ data: { text: "hello" } });
}

/** Checks what the kernel says of the running pod, and that it ends cleanly although it is process 1. */
async function endsAsConfined(pod) {
  const self = `/proc/${pod.pid()}`;
  const status = await readFile(`${self}/status`, "utf8");
  expect(status).toMatch(RegExp(`^Uid:\\t${process.getuid() || 65532}\\t`, "m"));
  expect(status).toMatch(/^CapEff:\t0+$/m);
  expect(status).toMatch(/^NSpid:.*\t1$/m);
  expect(await readFile(`${self}/mounts`, "utf8")).toMatch(/^\S+ \/ \S+ ro,/m);
  expect((await readdir(`${self}/root/var/run/secrets/kubernetes.io/serviceaccount`)).sort()).toEqual([
    "ca.crt",
    "namespace",
    "token",
  ]);
  expect(await pod.stop()).toBe(0);
  expect(pod.output()).not.toMatch(/forbidden|EROFS|EACCES|"level":"error"/i);
}

withImage("the image runs the controller as the chart's pod", async () => {
  await bed.join("a");
  const controller = await deploy("host", await render(), { reaches: [bed.fleet.cluster("a")] });
  await propagatesTo("a");
  await endsAsConfined(controller);
});

/** Runs both pods. The agent's only way to the host leads through the gateway's Service. */
async function joinsThroughAgent(member, gateway) {
  // A user other than root can't listen at the Service's usual port.
  const values = { gateway: { enabled: true, service: { port: 4443 }, ...gateway } };
  const manifests = await render("--values", await bed.file("values.json", JSON.stringify(values)));
  const controller = await deploy("host", manifests);
  await eventually(controller.output).toContain("control loops starting");

  const [{ port, targetPort }] = gatewayServiceIn(manifests).spec.ports;
  const printed = await bed.succeed("join", member, "--agent", `--gateway-url=https://127.0.0.1:${port}`);
  expect(imageIn(printed)).toBe(imageIn(manifests));
  const agent = await deploy(member, printed, { routes: { [port]: controller.socketOf(targetPort) } });
  await propagatesTo(member);
  await endsAsConfined(agent);
  await endsAsConfined(controller);
}

withImage("the image runs the agent as the pod that join prints", () => joinsThroughAgent("b"));

withImage("the chart's pod serves the gateway with the certificate in a Secret", async () => {
  const extensions = [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }];
  const pems = await generate([{ name: "commonName", value: "mine" }], { algorithm: "sha256", extensions });
  await bed.host.resource(builtInTypes.secrets).create({
    metadata: { namespace: defaultSystemNamespace, name: "mine" },
    type: "kubernetes.io/tls",
    stringData: { "tls.crt": pems.cert, "tls.key": pems.private, "ca.crt": pems.cert },
  });
  await joinsThroughAgent("c", { certificateSecret: "mine" });
  const settings = await bed.clients.c.resource(builtInTypes.configMaps).list({ labelSelector: agentLabel });
  expect(JSON.stringify(settings)).toContain(pems.cert.split(/\r?\n/)[1]);
});

it("the chart has no gateway unless it is asked for", async () => {
  expect(await render()).not.toMatch(/gateway|POD_IP/);
  expect(await render("--set", "gateway.certificateSecret=mine")).not.toMatch(/gateway|POD_IP/);
});

it("the chart exposes the gateway as its values say", async () => {
  const service = {
    type: "LoadBalancer",
    port: 444,
    nodePort: 30443,
    annotations: { "example.com/internal": "true" },
    loadBalancerSourceRanges: ["192.0.2.0/24"],
  };
  const values = {
    gateway: { enabled: true, port: 9443, certificateSecret: "mine", service },
    credentialProviders: [{ name: "cloud", execConfig: { command: "/plugins/login" } }],
  };
  const manifests = await render("--values", await bed.file("values.json", JSON.stringify(values)));
  await bed.kubectl("apply", "--dry-run=server", "-f", await bed.file("manifests.yaml", manifests));

  const { template } = only("Deployment", manifests)[0].spec;
  const [{ args, ports, volumeMounts }] = template.spec.containers;
  const volume = template.spec.volumes.find(({ secret }) => secret?.secretName === "mine");
  const { mountPath } = volumeMounts.find(({ name }) => name === volume.name);
  expect(args).toEqual(expect.arrayContaining(["--gateway-addr=:9443", `--gateway-cert-dir=${mountPath}`]));
  const { name: targetPort } = ports.find(({ containerPort }) => containerPort === 9443);
  const exposed = gatewayServiceIn(manifests);
  const { annotations, port, nodePort, ...rest } = service;
  expect(exposed).toMatchObject({
    metadata: { annotations },
    spec: { ...rest, ports: [{ port, nodePort, targetPort }] },
  });
  expect(template.metadata.labels).toMatchObject(exposed.spec.selector);
});

it.for([
  ["gateway.port=8080", /gateway.port/],
  ["gateway.port=443", /gateway.port/],
  ["gateway.service.nodePort=30443", /needs gateway.service.type/],
  ["gateway.service.loadBalancerSourceRanges={192.0.2.0/24}", /need gateway.service.type/],
])("the chart refuses %s", async ([value, message]) => {
  const failure = await render("--set", `gateway.enabled=true,${value}`).catch(({ stderr }) => stderr);
  expect(failure).toMatch(/^Error/);
  expect(failure).toMatch(message);
});
