import { expect, it } from "vitest";
import { defaultTypes } from "../api/resources/federated-type.js";
import { planDns } from "./dns.js";

const ip = (ip) => ({ ip });
const host = (hostname) => ({ hostname });
const record = (recordType, targets, dnsName = "shop.example.com") => ({
  dnsName,
  recordType,
  targets,
  recordTTL: 60,
});

function plan(
  addresses,
  { names = "true", ttl, overrides, previous = [], rules = [{ host: "shop.example.com" }, {}] } = {},
) {
  const annotations = { "fedkit.io/dns": names, "fedkit.io/dns-ttl": ttl };
  const { records, problem } = planDns({
    type: defaultTypes.ingresses,
    object: {
      metadata: { namespace: "shop", name: "web", annotations },
      spec: { template: { spec: { rules } }, overrides },
    },
    clusters: Object.entries(addresses).map(([name, held]) => ({ name, addresses: held })),
    previous,
  });
  return [records, problem?.reason];
}

it("publishes A and AAAA apart", () => {
  expect(
    plan({ a: [ip("10.0.0.2"), ip("2001:db8::1")], b: [{ ip: "10.0.0.1", hostname: "b.example.com" }] }),
  ).toEqual([[record("A", ["10.0.0.1", "10.0.0.2"]), record("AAAA", ["2001:db8::1"])], undefined]);
});

it("publishes one host name as a CNAME, and reports a mix", () => {
  const [a, b] = [[host("a.example.com")], [host("b.example.com")]];
  expect(plan({ a, b: a })).toEqual([[record("CNAME", ["a.example.com"])], undefined]);
  expect(plan({ a, b: [ip("10.0.0.1")] })).toEqual([[record("A", ["10.0.0.1"])], "MixedAddresses"]);
  const previous = [record("CNAME", ["b.example.com"])];
  expect(plan({ a, b }, { previous })).toEqual([previous, "MixedAddresses"]);
});

it("points a host only at the clusters that serve it", () => {
  const overrides = [
    { clusterName: "b", clusterOverrides: [{ path: "/spec/rules/0/host", value: "*.us.example.com" }] },
  ];
  expect(plan({ a: [ip("10.0.0.1")], b: [ip("10.0.0.2")] }, { overrides })[0]).toEqual([
    record("A", ["10.0.0.2"], "*.us.example.com"),
    record("A", ["10.0.0.1"]),
  ]);
});

it("keeps the records of a name that no member answers for, and drops a name that is withdrawn", () => {
  const previous = [record("A", ["10.0.0.1"]), record("A", ["10.0.0.1"], "old.example.com")];
  expect(plan({ a: undefined }, { previous })).toEqual([[previous[0]], "NoAddresses"]);
  expect(plan({}, { previous })).toEqual([[], "NoAddresses"]);
});

it("takes names as people type them", () => {
  expect(plan({ a: [ip("10.0.0.1")] }, { names: " Shop.Example.com., ", ttl: "30" })).toEqual([
    [{ ...record("A", ["10.0.0.1"]), recordTTL: 30 }],
    undefined,
  ]);
});

it.for([{ names: "yes" }, { names: "a b.example.com" }, { ttl: "1m" }, { rules: [] }])(
  "changes nothing given %j",
  (options) => {
    const previous = [record("A", ["10.0.0.9"])];
    expect(plan({ a: [ip("10.0.0.1")] }, { ...options, previous })).toEqual([previous, "InvalidDNS"]);
  },
);
