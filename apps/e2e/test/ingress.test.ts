import { Resolver } from "node:dns/promises";
import { once } from "node:events";
import { createServer } from "node:http";
import { defaultTypes, waitUntilReachable } from "@fedkit/federation-client";
import { dnsEndpoints } from "@fedkit/federation-core/api";
import { addressesOf } from "@fedkit/federation-core/health";
import { reservePort } from "@fedkit/local-clusters";
import { afterAll, afterEach, describe, expect, it } from "vitest";
import { conditionOf, eventually } from "../testbed/observe.js";
import { backend, on, override } from "../testbed/samples.js";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.federated();
const namespace = await bed.namespace();
const ingresses = bed.federation.resource(defaultTypes.ingresses);
const addresses = { a: "127.0.0.2", b: "127.0.0.3" };
const [port, backendPort] = [await reservePort(), await reservePort()];
for (const [name, address] of Object.entries(addresses)) {
  await bed.fleet.cluster(name).addIngressController({ address, port });
  const server = createServer(({ url }, response) => response.end(`${name} ${url}`));
  await once(server.listen(backendPort, address), "listening");
  afterAll(() => server.close().closeAllConnections());
}

const service = (name, spec, more = {}, annotations = {}) =>
  bed.create(defaultTypes.services, { namespace, name, annotations }, { template: { spec }, ...more });
await service(
  "pages",
  { type: "ExternalName", externalName: addresses.a, ports: [{ name: "http", port: backendPort }] },
  { overrides: [override("b", { path: "/spec/externalName", value: addresses.b })] },
);
const pages = { service: { name: "pages", port: { number: backendPort } } };
const rule = (host, ...paths) => ({
  host,
  http: { paths: paths.map((path) => ({ path, pathType: "Prefix", backend: pages })) },
});
const ingress = (spec, annotations = {}) =>
  bed.create(
    defaultTypes.ingresses,
    { namespace, name: bed.uniqueName(), annotations },
    { template: { spec } },
  );
const fixture = { defaultBackend: backend("testingress-service") };
const shardSpecs = (subject) =>
  Promise.all(bed.members.map(async (name) => (await subject.copy(name))?.spec));

afterEach(async () => {
  await ingresses.deleteCollection({ namespace, orphanDependents: false });
  await eventually(() => ingresses.list({ namespace })).toEqual([]);
});

describe("the reference cases", () => {
  it("create and delete, with no member", async () => {
    const subject = await bed.create(
      defaultTypes.ingresses,
      { namespace, name: "alone" },
      { template: { spec: fixture }, placement: on() },
    );
    await ingresses.delete(subject.ref, { orphanDependents: false });
    await subject.gone();
    expect(await ingresses.find(subject.ref)).toBeUndefined();
  });

  it("shards match after a create and after an update", async () => {
    const subject = await ingress(fixture);
    await subject.matching(...bed.members);
    expect(await shardSpecs(subject)).toEqual([fixture, fixture]);
    const updated = { defaultBackend: backend("updated-testingress-service") };
    await ingresses.update(subject.ref, ({ spec }) => (spec.template.spec = updated));
    await subject.matching(...bed.members);
    expect(await shardSpecs(subject)).toEqual([updated, updated]);
  });

  it.for([false, true, undefined])("delete with orphanDependents %s", async (orphanDependents) => {
    const spec = { rules: [rule("orphan.example.com", "/")] };
    const subject = await ingress(spec);
    await ingresses.copies.waitUntilPresent(subject.ref);
    await ingresses.delete(subject.ref, { orphanDependents });
    await subject.gone();
    expect(await shardSpecs(subject)).toEqual(
      orphanDependents === false ? [undefined, undefined] : [spec, spec],
    );
  });

  it.for([
    [
      "rules",
      { rules: [rule("shop.example.com", "/cart", "/search"), { host: "bare.example.com" }] },
      ["/cart", "/search"],
    ],
    ["a default backend", { defaultBackend: pages }, ["/"]],
  ])("connectivity through %s: each address is answered by its own member", async ([, spec, paths]) => {
    const subject = await ingress(spec);
    const reported = await ingresses.waitForAddresses(subject.ref, { count: 2 });
    const object = await ingresses.waitUntilReady(subject.ref);
    const answers = await Promise.all(
      reported.map((address) => waitUntilReachable(object, { address, port })),
    );
    expect(answers.flat().map(({ body }) => body)).toEqual(
      bed.members.flatMap((name) => paths.map((path) => `${name} ${path}`)),
    );
  });

  it("DNS discovery: each member resolves the Service to its own address", async () => {
    const subject = await service("federated-ingress-service", { ports: [{ port: 80 }] });
    for (const [name, copy] of Object.entries(await subject.matching(...bed.members))) {
      const dns = await bed.fleet.cluster(name).addDns();
      const resolver = new Resolver();
      resolver.setServers([`${dns.address}:${dns.port}`]);
      // A pod's search path makes this of the short name too.
      await eventually(() =>
        resolver.resolve4(`federated-ingress-service.${namespace}.svc.cluster.local.`),
      ).toEqual([copy.spec.clusterIP]);
    }
  });
});

describe("addresses and global DNS", () => {
  const endpoints = bed.host.resource(dnsEndpoints);
  const endpointOf = ({ ref, type }) =>
    endpoints.find({ namespace, name: `${type.target.kind.toLowerCase()}-${ref.name}` });
  const recordsOf = async (subject) =>
    (await endpointOf(subject))?.spec.endpoints.map(({ dnsName, recordType, targets }) =>
      [dnsName, recordType, ...targets].join(" "),
    );
  const dnsOf = async (subject) => conditionOf(await subject.get(), "DNSPublished");
  const published = () => ingress({ rules: [rule("shop.example.com", "/")] }, { "fedkit.io/dns": "true" });

  it("says that the DNSEndpoint CRD is missing, and publishes once it is there", async () => {
    const subject = await published();
    await eventually(() => dnsOf(subject)).toMatchObject({
      status: "False",
      message: expect.stringContaining("DNSEndpoint CRD"),
    });
    await bed.addDnsEndpointCrd();
    await eventually(() => recordsOf(subject)).toEqual(["shop.example.com A 127.0.0.2 127.0.0.3"]);
    await eventually(() => dnsOf(subject)).toMatchObject({ status: "True" });
    expect((await endpointOf(subject)).metadata.ownerReferences).toMatchObject([
      { uid: (await subject.get()).metadata.uid },
    ]);

    await endpoints.patch((await endpointOf(subject)).metadata, { spec: { endpoints: [] } });
    await eventually(() => recordsOf(subject)).toHaveLength(1);
    await subject.patch({ metadata: { annotations: null } });
    await eventually(() => Promise.all([endpointOf(subject), dnsOf(subject)])).toEqual([
      undefined,
      undefined,
    ]);
  });

  it("follows a Service's load balancers and its placement", async () => {
    const subject = await service(
      "db",
      { type: "LoadBalancer", ports: [{ port: 5432 }] },
      {},
      { "fedkit.io/dns": "db.example.com" },
    );
    await subject.propagated();
    const assign = (name, ...ingress) => subject.editStatus(name, { loadBalancer: { ingress } });
    await assign("b", { ip: "192.0.2.1" }, { ip: "2001:db8::1" });
    await assign("a", { hostname: "a.example.net" });
    await eventually(async () => addressesOf(await subject.get())).toEqual([
      "a.example.net",
      "192.0.2.1",
      "2001:db8::1",
    ]);
    expect(await recordsOf(subject)).toEqual([
      "db.example.com A 192.0.2.1",
      "db.example.com AAAA 2001:db8::1",
    ]);
    expect(await dnsOf(subject)).toMatchObject({
      reason: "MixedAddresses",
      message: expect.stringContaining("a.example.net"),
    });

    await subject.place(on("a"));
    await eventually(async () => addressesOf(await subject.get())).toEqual(["a.example.net"]);
    expect(await recordsOf(subject)).toEqual(["db.example.com CNAME a.example.net"]);
  });

  it("leaves someone else's DNSEndpoint alone", async () => {
    const theirs = await endpoints.create({
      metadata: { namespace, name: "service-taken" },
      spec: { endpoints: [] },
    });
    const subject = await service(
      "taken",
      { ports: [{ port: 80 }] },
      {},
      { "fedkit.io/dns": "taken.example.com" },
    );
    await eventually(() => dnsOf(subject)).toMatchObject({ reason: "AlreadyExists" });
    expect(await endpointOf(subject)).toEqual(theirs);
  });

  it("drops a member that fails, and keeps the last records when all have", async () => {
    const subject = await published();
    await ingresses.waitForAddresses(subject.ref, { count: 2 });
    const startA = await bed.stopMember("a");
    await eventually(async () => addressesOf(await subject.get())).toEqual([addresses.b]);
    const startB = await bed.stopMember("b");
    await eventually(async () => (await subject.get()).status.loadBalancer).toEqual({});
    expect(await dnsOf(subject)).toMatchObject({ reason: "NoAddresses" });
    expect(await recordsOf(subject)).toEqual([`shop.example.com A ${addresses.b}`]);

    await Promise.all([startA(), startB()]);
    await eventually(() => recordsOf(subject)).toEqual(["shop.example.com A 127.0.0.2 127.0.0.3"]);
  });
});
