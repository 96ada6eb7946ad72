import { defaultTypes, fleetApps } from "@fedkit/federation-core/api";
import { expect, it } from "vitest";
import { Backlog } from "./backlog.js";

const { federated } = defaultTypes.secrets;
const object = (uid, { app, observedGeneration = 1 } = {}) => ({
  kind: federated.kind,
  metadata: { namespace: "shop", uid, generation: 1, labels: app && { "fedkit.io/app": app } },
  status: { observedGeneration },
});
const cacheOf = (type, objects, error) => ({
  resource: { type },
  objects: new Map(objects.map((each) => [`shop/${each.metadata.uid}`, each])),
  error,
});
const keys = (uids) => uids?.map((uid) => `shop/${uid}`);

/** The objects and the apps that are behind. */
function behind({ due, dueApps = [], error, more = [] }) {
  const inApp = object("in-app", { app: "web" });
  const objects = [object("plain"), object("edited", { observedGeneration: 0 }), inApp, ...more];
  const backlog = new Backlog({
    objects: cacheOf(fleetApps, [object("web")]),
    due: () => keys(dueApps),
    objectsOf: () => [{ object: inApp }],
  });
  const tasks = { keepIn: (set, item) => set.add(item) };
  backlog.add(tasks, { objects: cacheOf(federated, objects, error), due: () => keys(due) });
  return Object.values(backlog.behind());
}

it.for([
  ["nothing at rest", { due: [] }, [[], []]],
  ["an object only if its status looks current", { due: ["plain", "edited", "gone"] }, [["plain"], []]],
  ["an object's app with it", { due: ["in-app"] }, [["in-app"], ["web"]]],
  ["an app's objects with it", { due: [], dueApps: ["web"] }, [["in-app"], ["web"]]],
  ["all of a type that is starting", { due: undefined }, ["all", ["web"]]],
  ["all of a type whose watch fails", { due: [], error: new Error() }, ["all", ["web"]]],
])("names %s", ([, state, expected]) => {
  expect(behind(state)).toEqual(expected);
});

it("stays small however much is due", () => {
  const due = Array.from({ length: 501 }, (_, index) => `n${index}`);
  expect(behind({ due, more: due.map((uid) => object(uid)) })).toEqual(["all", []]);
});
