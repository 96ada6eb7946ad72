import { keyOf } from "@fedkit/kube-client";
import { appLabel } from "../src/api/names.js";
import { defaultTypes } from "../src/api/resources/federated-type.js";
import { readSettings } from "../src/api/resources/settings.js";
import { planDesiredState } from "../src/view/desired-state.js";
import { viewOf } from "../src/view/listed-view.js";

const { settings: defaults } = readSettings({ spec: { scope: "Cluster" } });

/** The desired state of one object, in a view that has only what the test names. */
export function desiredStateOf({
  type,
  object,
  clusters,
  holders = [],
  app,
  settings,
  systemNamespace,
  namespace,
  preference,
  ...facts
}) {
  const named = app
    ? { ...object, metadata: { ...object.metadata, labels: { [appLabel]: "shop" } } }
    : object;
  const view = {
    ...viewOf({ settings: defaults, systemNamespace, clusters: [], objects: [{ type, object: named }] }),
    settings,
    clusters,
    holders: () => holders,
    preference: () => preference,
    types: [{ type: defaultTypes.deployments, paths: {} }],
    facts: () => ({ namespace, ...facts }),
    ...(app && { app: () => app.app, pins: () => app }),
  };
  return planDesiredState(view, { type, key: keyOf(object.metadata) });
}
