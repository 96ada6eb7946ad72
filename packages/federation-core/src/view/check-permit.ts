import type { FleetApp } from "../api/resources/app.js";
import { defaultTypes } from "../api/resources/federated-type.js";
import { describeSuspension, suspensionOf } from "../placement/suspension.js";
import { writerOf, type Writer } from "../placement/teams.js";
import type { FleetView } from "./fleet-view.js";
import { intentIn, writeBarrier } from "./safe-intent.js";

/** Whether a check may write its Job to the cluster, and as whom. It may do just what a copy in the app's namespace may. */
export function checkPermitFor(
  view: FleetView,
  known: FleetApp,
  cluster: string,
): { writer: Writer | undefined } | { refusal: string } {
  const { namespace: home = "", name = "" } = known.metadata;
  const [type, namespace] = [defaultTypes.jobs, view.namespace(home)];
  const object = {
    metadata: { namespace: home, name },
    spec: { placement: { clusters: [{ name: cluster }] } },
  };
  const suspension = suspensionOf({
    app: view.app({ namespace: home, name }) ?? known,
    namespace,
    cluster: view.clusters.find((each) => each.name === cluster)?.object,
  });
  if (suspension) return { refusal: describeSuspension(suspension) };
  const intent =
    writeBarrier(view.settings, type, object, namespace) ?? intentIn(view, type, object, namespace);
  if ("problem" in intent && intent.problem) return { refusal: intent.problem.message };
  const isAllowed = intent.goal === "propagate" && intent.selected.includes(cluster);
  return isAllowed
    ? { writer: writerOf(type, object, view.settings.teams) }
    : { refusal: `Namespace "${home}" may not use the cluster` };
}
