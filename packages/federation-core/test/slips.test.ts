import { expect, it } from "vitest";
import * as core from "../src/index.js";

const { annotationOf, planDesiredState, planSchedule, planStep, viewOf, withAnnotations } = core;
const type = core.defaultTypes.deployments;
const object = { metadata: { namespace: "shop", name: "web" }, spec: { template: {} } };
const read = core.readSettings({ spec: { scope: "Cluster" } });
const lists = { settings: read.settings, clusters: [], objects: [{ type, object }] };
const view = viewOf(lists);

it.each([
  [() => viewOf({ ...lists, settings: read }), '"lists.settings.scope" must be a string'],
  [() => viewOf({ ...lists, clusters: [{ name: "east" }] }), '"lists.clusters[0].metadata" must be'],
  [() => viewOf({ ...lists, objects: [object] }), '"lists.objects[0].type" must be'],
  [() => planDesiredState(lists, { type, key: "shop/web" }), '"view.object" must be a function'],
  [() => planDesiredState(view, "shop/web"), '"key" must be an object, but it is a string'],
  [() => planDesiredState(view, { type, key: "web" }), "There is no FederatedDeployment web in the view"],
  [() => planSchedule(view, { type, key: "shop/web" }), '"nowMs" must be a number'],
  [() => planStep({ goal: "untouched" }, {}), '"facts.cluster" must be a string'],
  [() => annotationOf(object, "fedkit.io/holders"), 'No annotation is named "fedkit.io/holders"'],
  [() => withAnnotations(object, { suspend: true }), 'No annotation is named "suspend"'],
  [() => withAnnotations(object, { suspended: "false" }), "must be a boolean, but it is a string"],
  [() => withAnnotations(object, { holders: "east" }), "must be an array, but it is a string"],
])("names the cause of a caller's slip (%#)", (call, message) => {
  expect(call).toThrow(message);
});
