import fc from "fast-check";
import { expect, it } from "vitest";
import { dnsSubdomain } from "../api/schema.js";
import { federateObject } from "../manifests/federate.js";
import { copyNameOf, federatedNameOf } from "./copy-name.js";

const role = (name) => ({
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind: "ClusterRole",
  metadata: { name },
});
const names = fc.oneof(
  fc.string({ unit: "binary", minLength: 1 }),
  fc.string({ unit: fc.constantFrom(..."aA:.-_"), minLength: 1, maxLength: 300, size: "max" }),
);

it("keeps a name that a custom resource can have", () => {
  expect(["web", "v1beta1.metrics.k8s.io"].map(federatedNameOf)).toEqual(["web", "v1beta1.metrics.k8s.io"]);
});

it("derives the name that stored objects have", () => {
  expect(federatedNameOf("system:metrics-server")).toBe("system-metrics-server.xd3781c7fddb844cb");
});

it("gives any name a valid federated name that leads back to it, and that no other name gets", () => {
  const property = fc.property(names, names, (name, other) => {
    const { object } = federateObject(role(name));
    expect(dnsSubdomain.safeParse(object.metadata.name).success).toBe(true);
    expect(copyNameOf(object)).toBe(name);
    for (const rival of [other, object.metadata.name].filter((each) => each !== name))
      expect(federatedNameOf(rival)).not.toBe(object.metadata.name);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

it("ignores a template's name in a renamed clone", () => {
  const { object } = federateObject(role("shop:reader"));
  const name = federatedNameOf("shop:writer");
  expect(copyNameOf({ ...object, metadata: { name } })).toBe(name);
});
