import fc from "fast-check";
import { expect, it } from "vitest";
import { desiredStateOf } from "../../test/one-object.js";
import { defaultTypes } from "../api/resources/federated-type.js";
import { readSettings } from "../api/resources/settings.js";
import { reportedHolds } from "../safety/reported-holds.js";
import { stopOf } from "../safety/step.js";

const names = ["a", "b", "c"];
const everywhere = { clusterSelector: {} };
const on = (...chosen) => ({ clusters: chosen.map((name) => ({ name })) });
const metadata = { namespace: "shop", name: "shop", finalizers: ["kubefed.io/sync-controller"] };

const planned = (team, input) =>
  desiredStateOf({
    type: defaultTypes.configMaps,
    object: { metadata, spec: { placement: everywhere } },
    clusters: names.map((name) => ({ name, labels: { name }, object: { metadata: {} } })),
    holders: [],
    namespace: { metadata, spec: { placement: everywhere } },
    settings: readSettings({ spec: { scope: "Cluster", teams: [{ namespace: "shop", ...team }] } }).settings,
    systemNamespace: "system",
    ...input,
  });

it("neither writes nor deletes a copy in a cluster that is not allowed, whatever the placements say", () => {
  const some = fc.subarray(names);
  const selecting = (values) => ({
    clusterSelector: { matchExpressions: [{ key: "name", operator: "In", values: ["z", ...values] }] },
  });
  const placement = fc.oneof(
    some.map((each) => on(...each)),
    some.map(selecting),
    fc.constant(everywhere),
  );
  fc.assert(
    fc.property(some, some, placement, placement, (allowed, holders, own, outer) => {
      const { copies } = planned(
        { placement: selecting(allowed) },
        {
          holders,
          object: { metadata, spec: { placement: own } },
          namespace: { metadata, spec: { placement: outer } },
        },
      );
      for (const [name, copy] of copies)
        expect(copy.hold?.cause === "ClusterNotAllowed").toBe(!allowed.includes(name));
    }),
    { seed: 1 },
  );
});

it("reports a hold so that a team can read it back", () => {
  const copy = planned({ placement: on("a") }, { holders: ["b"] }).copies.get("b");
  expect(reportedHolds({ metadata, status: { clusters: [{ name: "b", ...stopOf(copy) }] } })).toEqual([
    { cluster: "b", hold: copy.hold },
  ]);
});

it("touches no copy while the team's selector is invalid", () => {
  const placement = { clusterSelector: { matchExpressions: [{ key: "name", operator: "In" }] } };
  const { intent } = planned({ placement }, { holders: names });
  expect(intent).toMatchObject({
    goal: "blocked",
    problem: { message: expect.stringContaining("team's placement") },
  });
});

it("writes as the account all but the Namespace, and nothing of another namespace", () => {
  const team = { serviceAccount: "deployer" };
  expect(planned(team).writer).toEqual({ namespace: "shop", serviceAccount: "deployer" });
  expect(planned(team, { type: defaultTypes.namespaces }).writer).toBeUndefined();
  expect(planned({ ...team, namespace: "other" }).writer).toBeUndefined();
});

it("refuses a KubeFedConfig whose team is malformed, but only drops a malformed source", () => {
  const read = (spec) => readSettings({ spec: { scope: "Cluster", ...spec } });
  expect(() => read({ teams: [{ namespace: "shop", serviceAccount: "Not valid" }] })).toThrow(
    "teams.0.serviceAccount",
  );
  expect(read({ clusterSources: [{ kind: "Other" }] }).warnings).toEqual([
    expect.stringContaining("clusterSources.0.kind"),
  ]);
});
