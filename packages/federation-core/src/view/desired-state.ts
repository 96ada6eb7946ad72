import { excessOf } from "@fedkit/kube-client/offline";
import type { Hashes } from "@fedkit/version-manager/offline";
import { annotationOf } from "../api/annotations.js";
import { collecting } from "../api/input-problems.js";
import type { Problem } from "../api/messages.js";
import { isSuspended } from "../api/metadata.js";
import type { ChosenClusters } from "../api/resources/app-placement.js";
import { hostMarkOf, type JoinedCluster } from "../api/resources/joined-cluster.js";
import { pinnedCopies, type AppPins, type AppProblem, type PinnedCopy } from "../apps/pinned-copies.js";
import type { DesiredCopy } from "../copies/goal.js";
import type { Intent } from "../placement/intent.js";
import { suspensionOf } from "../placement/suspension.js";
import { clustersAllowedFor, namesForeignApp, writerOf, type Writer } from "../placement/teams.js";
import { renderHashes } from "../render/render-inputs.js";
import { Renderings, type Content, type Rendering } from "../render/renderings.js";
import { copyGuardOf, guardFor, planHolds, type GuardState } from "../safety/holds.js";
import { boundsDivider } from "../scheduling/autoscaler.js";
import { intentOf, type SafeIntentInput } from "./safe-intent.js";

interface DesiredStateInput extends SafeIntentInput {
  /** What one cluster's copy is rendered from. Default: the object's own spec. */
  contentOf?: ((cluster: string) => Content) | undefined;
  /** Where the object's app stands, if it is in one. Each cluster's pin then takes the place of `contentOf`. */
  app?: AppPins | AppProblem | undefined;
  /** The clusters that its app has chosen, for a caller that does not know where the app stands. */
  chosen?: ChosenClusters | undefined;
}

/** How an object's app bears on its copies. */
export interface Staging {
  /** The clusters that the placement selects, even while the object is being deleted. */
  readonly placed: ReadonlySet<string>;
  /** By cluster, why its copy is not to be as the object says. */
  readonly lags: ReadonlyMap<string, string>;
  /** Whether a rollback may yet need the deleted object. */
  readonly keepsFinalizer: boolean;
  /** Why waiting will not make the object ready, if it is not. */
  readonly stall: Problem | undefined;
}

export interface DesiredState {
  /** Why, for the object as a whole. */
  readonly intent: Intent;
  /** For the selected clusters and the holders, in the order of `clusters`. Every other cluster is untouched. */
  readonly copies: ReadonlyMap<string, DesiredCopy>;
  /** For the version record. Absent unless the intent is to propagate. */
  readonly hashes: Hashes | undefined;
  /** For `guardAnnotations`. Absent if no removal of this object's can be held. */
  readonly guard?: GuardState | undefined;
  /** Whether its app is suspended, or was when it was deleted. Absent if that is not known. */
  readonly isAppSuspended?: boolean | undefined;
  /** Present if a rollout decides what the selected clusters hold. */
  readonly staging?: Staging | undefined;
  /** Whom every write is made as. Default: the controller itself. */
  readonly writer?: Writer | undefined;
}

const foreignApp: AppProblem = {
  problem: { reason: "AppNotAllowed", message: "A team's object can only be in an app of its own namespace" },
  isMissing: true,
};

/** What each cluster should hold of one object, and why. The controller and `plan` both act on this alone. */
export function planDesiredState(given: DesiredStateInput): DesiredState {
  const input = namesForeignApp(given.object, given.settings.teams) ? { ...given, app: foreignApp } : given;
  const { type, object, clusters, settings, contentOf = () => object.spec } = input;
  const { intent, unchosen } = withinChoice(withinApp(intentOf(input), input), input);
  const standing = standingIn(input);
  const selected = new Set(intent.goal === "propagate" ? intent.selected : []);
  const holders = new Set(intent.goal === "ignore" ? [] : input.holders);
  const source = { type, object, templateAnnotations: settings.templateAnnotations };
  const hashes = intent.goal === "propagate" ? renderHashes(source, clusters) : undefined;
  const renderings = new Renderings({ adoptResources: settings.adoptResources, ...source }, hashes);
  const withBounds = boundsDivider(type, object);
  const present = new Map<Rendering, DesiredCopy>();
  const namespace =
    type.target.namespaced && typeof input.namespace === "object" ? input.namespace : undefined;
  const copyGuard = copyGuardOf(type, object, settings.deletionGuard);
  const removalGuard = guardFor(object, settings);
  const pins =
    standing && ["propagate", "delete"].includes(intent.goal)
      ? pinnedCopies(standing, type, object)
      : undefined;
  const placed = pins && intent.goal === "delete" ? placedIfAlive(input) : selected;
  const lags = new Map<string, string>();

  function copyIn(cluster: JoinedCluster): DesiredCopy {
    if (intent.goal === "blocked") return { goal: "untouched" };
    const copy = placed.has(cluster.name)
      ? placedIn(cluster, pins?.copyIn(cluster.name))
      : absentFrom(cluster);
    const suspension = suspensionOf({ object, app: standing?.app, namespace, cluster: cluster.object });
    return suspension ? { ...copy, suspension } : copy;
  }

  function placedIn(cluster: JoinedCluster, pinned: PinnedCopy | undefined): DesiredCopy {
    if (!pinned) return presentIn(cluster, contentOf(cluster.name));
    if (pinned.lag) lags.set(cluster.name, pinned.lag);
    if (pinned.goal === "present") return presentIn(cluster, pinned.content);
    if (pinned.goal === "untouched") return { goal: "untouched" };
    return { ...absentFrom(cluster), ...(pinned.madeSince && { madeSince: pinned.madeSince }) };
  }

  function absentFrom(cluster: JoinedCluster): Extract<DesiredCopy, { goal: "absent" }> {
    return {
      goal: "absent",
      target: type.target,
      isGuarded: removalGuard !== undefined,
      orphan: intent.goal === "orphan",
      options: intent.goal === "delete" ? intent.options : {},
      hostMark: hostMarkOf(cluster),
    };
  }

  function presentIn(cluster: JoinedCluster, content: Content): DesiredCopy {
    // A deleted object keeps its pinned copies for a while, and their replicas come from the spec that was cut.
    if (excessOf(object)) return { goal: "untouched" };
    const rendering = renderings.of(withBounds(content), cluster);
    const copy = present.get(rendering) ?? { goal: "present", rendering, guard: copyGuard };
    present.set(rendering, copy);
    return copy;
  }

  const copies = new Map<string, DesiredCopy>();
  for (const cluster of clusters)
    if (placed.has(cluster.name) || holders.has(cluster.name)) copies.set(cluster.name, copyIn(cluster));
  const isAppSuspended = appSuspensionOf(input);
  const guard =
    intent.goal === "propagate" || intent.goal === "delete"
      ? planHolds({
          ...input,
          namespace,
          intent,
          unchosen,
          copies,
          teams: settings.teams,
          guard: removalGuard,
          wasAppSuspended: isAppSuspended === true && !standing,
        })
      : undefined;
  for (const [name, { hold }] of guard?.removals ?? []) {
    const copy = copies.get(name);
    if (hold && copy?.goal === "absent") copies.set(name, { ...copy, hold });
  }
  const keepsFinalizer = intent.goal === "delete" && placed.size > 0 && pins?.isInLastGood === true;
  const writer = writerOf(type, object, settings.teams);
  return {
    intent,
    copies,
    hashes,
    guard,
    isAppSuspended,
    ...(writer && { writer }),
    ...(pins && { staging: { placed, lags, keepsFinalizer, stall: pins.stall } }),
  };
}

/** Without its app an object changes no copy, but its deletion still cascades. */
function withinApp(intent: Intent, { app }: DesiredStateInput): Intent {
  if (!app || !("problem" in app)) return intent;
  const isStopped = intent.goal === "propagate" || (intent.goal === "delete" && !app.isMissing);
  return isStopped ? { goal: "blocked", problem: app.problem } : intent;
}

const standingIn = ({ app }: DesiredStateInput) => (app && "app" in app ? app : undefined);

function appSuspensionOf({ object, app }: DesiredStateInput): boolean | undefined {
  if (!app) return false;
  if ("app" in app) return isSuspended(app.app);
  return app.isMissing && (app.wasSuspended ?? annotationOf(object, "appSuspended"));
}

/** Until an app with a placement has chosen, its objects stay where they are and go nowhere else. */
function withinChoice(intent: Intent, input: DesiredStateInput): { intent: Intent; unchosen?: Set<string> } {
  const standing = standingIn(input);
  const allowed =
    input.chosen ?? standing?.chosen ?? (standing?.app.spec?.placement && new Set(input.holders));
  if (!allowed || intent.goal !== "propagate") return { intent };
  return {
    intent: { ...intent, selected: intent.selected.filter((name) => allowed.has(name)) },
    unchosen: new Set(intent.selected.filter((name) => !allowed.has(name))),
  };
}

/** The clusters that keep a deleted object's copy until their stage. */
function placedIfAlive(input: DesiredStateInput): Set<string> {
  const metadata = { ...input.object.metadata, deletionTimestamp: undefined };
  const { intent } = withinChoice(intentOf({ ...input, object: { ...input.object, metadata } }), input);
  if (intent.goal === "propagate") return new Set(intent.selected);
  // The holders come from an annotation, which a team can write.
  const allowed = collecting([], () =>
    clustersAllowedFor(input.object, input.clusters, input.settings.teams),
  );
  return new Set(input.holders.filter((name) => allowed?.some((cluster) => cluster.name === name)));
}
