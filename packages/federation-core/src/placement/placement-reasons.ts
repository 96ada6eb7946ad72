import { formatSelector } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { hasAnnotation } from "../api/annotations.js";
import { matchesNoGroup, type PlacementStatus } from "../api/resources/app-placement.js";
import { planIntent, type IntentInput } from "./intent.js";
import { selectClusters } from "./placement.js";
import { clustersAllowedFor } from "./teams.js";

interface Explanation {
  placed: boolean;
  why: string;
}

/** Why one cluster does or doesn't get a copy. `appPlacement` is from the status of the object's app. */
export function explainPlacement(
  input: IntentInput & { appPlacement?: PlacementStatus | undefined },
  cluster: string,
): Explanation {
  checkArguments({ input, cluster }, { input: { object: {} }, cluster: "string" });
  const { object, appPlacement } = input;
  const own = explainOwnPlacement(input, cluster);
  const isScheduled = hasAnnotation(object, "split") && !object.metadata.deletionTimestamp;
  if (!appPlacement || !(own.placed || isScheduled)) return own;
  const {
    state = "Refused",
    group,
    why = matchesNoGroup,
  } = appPlacement.clusters.find(({ name }) => name === cluster) ?? {};
  if (state === "Refused") return { placed: false, why: `Its app has not chosen it: ${why}` };
  return own.placed ? { placed: true, why: `${state}${group ? ` (group ${group})` : ""}: ${why}` } : own;
}

function explainOwnPlacement(input: IntentInput, cluster: string): Explanation {
  const intent = planIntent(input);
  if (intent.goal === "ignore") return { placed: false, why: "This namespace is never copied" };
  if (intent.goal === "blocked") return { placed: false, why: intent.problem.message };
  if (intent.goal !== "propagate") return { placed: false, why: "It is being deleted" };

  const { placement } = input.object.spec;
  const placed = intent.selected.includes(cluster);
  if (!placed && selectClusters(placement, input.clusters).includes(cluster)) {
    const isAllowed = clustersAllowedFor(input.object, input.clusters, input.teams).some(
      ({ name }) => name === cluster,
    );
    const why = isAllowed ? "The FederatedNamespace leaves it out" : "The namespace may not use it";
    return { placed, why: intent.problem?.message ?? why };
  }
  if (placement?.clusters)
    return { placed, why: placed ? "Named in the placement" : "Not named in the placement" };
  if (!placement?.clusterSelector) return { placed, why: "There is no placement" };
  const selector = formatSelector(placement.clusterSelector);
  if (!selector) return { placed, why: "The placement selects every cluster" };
  return { placed, why: `${placed ? "Matches" : "Does not match"} ${selector}` };
}
