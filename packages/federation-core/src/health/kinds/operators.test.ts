import { describe, expect, it } from "vitest";
import { federatedTypeFor } from "../../api/resources/federated-type.js";
import { planDns } from "../dns.js";
import { healthOfMember } from "../readiness.js";
import { healthOfCopy, witnessesFor } from "../rules.js";

const group = "gateway.networking.k8s.io";
const object = (kind, spec, status, apiVersion = `${group}/v1`) => ({
  apiVersion,
  kind,
  metadata: { namespace: "shop", name: "edge", generation: 2 },
  spec,
  status,
});
const saying = (statuses, more = {}) => ({
  conditions: Object.entries(statuses).map(([type, status]) => ({
    type,
    status,
    observedGeneration: 2,
    ...more,
  })),
});
const stateOf = ({ problem, failed }) => (failed ? "Failed" : problem ? "InProgress" : "Current");

const edge = { name: "edge" };
const answer = (parentRef, statuses, more?) => ({ parentRef, ...saying(statuses, more) });
const accepted = answer(
  { kind: "Gateway", namespace: "shop", ...edge },
  { Accepted: "True", ResolvedRefs: "True" },
);
const route = (parentRefs, ...parents) => object("HTTPRoute", { parentRefs }, { parents });
const programmed = saying({ Accepted: "True", Programmed: "True" });

describe("Gateway API", () => {
  it.for([
    ["Current", route([edge], accepted)],
    ["Current", route([{ sectionName: "https", ...edge }], accepted)],
    ["Current", route([edge], accepted, answer({ name: "former" }, { Accepted: "False" }))],
    ["Current", route([edge], answer(edge, { Accepted: "False" }, { observedGeneration: 1 }), accepted)],
    ["Current", route([])],
    ["InProgress", object("HTTPRoute", { parentRefs: [edge] })],
    ["InProgress", route([edge, { name: "inner" }], accepted)],
    ["InProgress", route([{ namespace: "infra", ...edge }], accepted)],
    ["InProgress", route([edge], answer(edge, { Accepted: "True" }, { observedGeneration: 1 }))],
    ["InProgress", route([edge], answer(edge, { Accepted: "True", ResolvedRefs: "False" }))],
    ["InProgress", route([edge], answer(edge, { Accepted: "True", PartiallyInvalid: "True" }))],
    ["Failed", route([edge], answer(edge, { Accepted: "False" }))],
    ["Current", object("Gateway", {}, { listeners: [saying({ Conflicted: "False" })], ...programmed })],
    ["InProgress", object("Gateway", {})],
    ["InProgress", object("Gateway", {}, saying({ Accepted: "True", Programmed: "False" }))],
    ["InProgress", object("Gateway", {}, { listeners: [saying({ ResolvedRefs: "False" })], ...programmed })],
    ["InProgress", object("GatewayClass", {}, saying({ Accepted: "Unknown" }))],
    ["Current", object("GatewayClass", {}, saying({ Accepted: "True" }))],
    ["Current", object("ReferenceGrant", {})],
    ["Current", object("BackendTLSPolicy", {})],
  ])("says %s in case %#", ([state, copy]) => expect(stateOf(healthOfCopy(copy))).toBe(state));

  it("lets a refusal stand for a moment, since the Gateway may be in the same release", () => {
    const more = { reason: "NoMatchingParent", lastTransitionTime: "1970-01-01T00:00:01Z" };
    const at = (nowMs) =>
      healthOfCopy(route([edge], answer(edge, { Accepted: "False" }, more)), undefined, 1, nowMs);
    expect(at(15_999)).toEqual({ problem: "parent edge: NoMatchingParent", changesAtMs: 16_000 });
    expect(at(16_000)).toMatchObject({ reason: "NoMatchingParent", failed: true });
  });

  const typeOf = (kind) =>
    federatedTypeFor({ group, version: "v1", kind, plural: `${kind.toLowerCase()}s`, namespaced: true });
  const addresses = [
    { value: "192.0.2.1" },
    { type: "Hostname", value: "lb.example.net" },
    { type: "Named", value: "x" },
  ];
  const gateway = object("Gateway", {}, { addresses });

  it("gives a route the addresses of the Gateways that have accepted it", () => {
    const facts = witnessesFor(typeOf("HTTPRoute").target)[0].factsIn(gateway);
    const addressesOf = (copy) =>
      healthOfMember(
        { name: "a" },
        copy,
        { object: { spec: {} }, rules: typeOf(copy.kind) },
        { factOf: (name) => facts[name] },
      ).addresses;
    expect(addressesOf(gateway)).toEqual([{ ip: "192.0.2.1" }, { hostname: "lb.example.net" }]);
    expect(addressesOf(route([edge], accepted))).toEqual(addressesOf(gateway));
    expect(addressesOf(route([edge], answer(edge, { Accepted: "False" })))).toBeUndefined();
  });

  it.for([
    ["Gateway", { listeners: [{ hostname: "shop.example.com" }, {}] }],
    ["HTTPRoute", { hostnames: ["shop.example.com"] }],
  ])("publishes the host names of a %s", ([kind, spec]) => {
    const { records } = planDns({
      type: typeOf(kind),
      object: {
        metadata: { name: "edge", annotations: { "fedkit.io/dns": "true" } },
        spec: { template: { spec } },
      },
      clusters: [{ name: "a", addresses: [{ ip: "192.0.2.1" }] }],
      previous: [],
    });
    expect(records).toMatchObject([{ dnsName: "shop.example.com", targets: ["192.0.2.1"] }]);
  });
});

it.for([
  ["InProgress", "cert-manager.io", "Certificate", { revision: 1 }],
  ["Current", "cert-manager.io", "Certificate", saying({ Ready: "True", Issuing: "True" })],
  ["InProgress", "argoproj.io", "Rollout", { phase: "Paused" }],
  ["Current", "keda.sh", "ScaledObject", saying({ Ready: "True", Active: "False" })],
  ["InProgress", "keda.sh", "ScaledObject", saying({ Ready: "True", Fallback: "True" })],
  ["InProgress", "postgresql.cnpg.io", "Cluster", { phase: "Setting up primary" }],
  ["InProgress", "gloo.solo.io", "Upstream", { state: 2 }],
  ["Current", "gloo.solo.io", "Upstream", { state: 1 }],
  ["Current", "monitoring.coreos.com", "ServiceMonitor", undefined],
  ["InProgress", "monitoring.coreos.com", "Prometheus", undefined],
])("the table says %s for %s's %s with the status %j", ([state, group, kind, status]) => {
  expect(stateOf(healthOfCopy(object(kind, {}, status, `${group}/v1`)))).toBe(state);
});
