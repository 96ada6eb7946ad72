import { expect, it } from "vitest";
import { typeConfigsIn } from "./hidden-fleet.js";

const served = (group, kind, version = "v1") => ({
  group,
  version,
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced: true,
});
const typesIn = (...resources) =>
  typeConfigsIn({ resources }).map(({ metadata, spec }) => `${metadata.name} in ${spec.federatedType.group}`);

it("tells apart two kinds of one name by the groups that they are federated in", () => {
  const knative = "serving.knative.dev";
  const federated = ["types.kubefed.io", `${knative}.types.kubefed.io`].map((group) =>
    served(group, "FederatedService"),
  );
  expect(typesIn(served(knative, "Service"), served("", "Service"), ...federated)).toEqual([
    "services in types.kubefed.io",
    `services.${knative} in ${knative}.types.kubefed.io`,
  ]);
});

it("guesses no target where two could be meant, or for another project's kind", () => {
  const widgets = [served("a.example.com", "Widget"), served("a.example.com", "Widget", "v2")];
  const federated = served("types.kubefed.io", "FederatedWidget");
  expect(typesIn(...widgets, federated)).toEqual(["widgets.a.example.com in types.kubefed.io"]);
  expect(typesIn(...widgets, served("b.example.com", "Widget"), federated)).toEqual([]);
  expect(typesIn(...widgets, served("other.example.com", "FederatedWidget"))).toEqual([]);
});

it("knows a built-in target that only the members serve", () => {
  expect(typesIn(served("types.kubefed.io", "FederatedWorkload"))).toEqual([
    "workloads.scheduling.k8s.io in types.kubefed.io",
  ]);
});
