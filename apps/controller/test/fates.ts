// Puts what `plan` said and what the controller did in the same words, such as `update, 2 to 3 replicas, image: "2"`.
// Every case in which the two may differ is in this file, with its reason.
import { isManaged } from "@fedkit/federation-core/api";
import { formatYaml, jsonEqual } from "@fedkit/kube-client";
import { clusterNames } from "./scenarios.js";

const clusterOf = (copy) => copy.split(" ")[0];
const kindOf = (copy) => copy.split(" ")[1];
const hasSuspendedCluster = ({ fleet }) => clusterNames.some((name) => fleet[`${name}.isSuspended`]);
const isScheduled = (copy, { fleet }) => fleet["preference.exists"] && /Deployment|Autoscaler/.test(copy);
const isInApp = (copy, { kindsInApp }) => kindsInApp.includes(kindOf(copy));
const isChosen = (copy, { app }) =>
  app?.placement?.clusters.some(({ name, state }) => name === clusterOf(copy) && state !== "Refused");

/** The values that the scenarios vary, from lines of YAML. */
const valuesIn = (lines) =>
  lines.flatMap((line) => /\b(mark|image|storage|minReplicas|maxReplicas): .*/.exec(line)?.[0] ?? []);

function describeWrite({ action, replicas: { from = 0, to = 0 } = {}, values }, { isAutoscaled }) {
  // The controller only starts and stops an autoscaled copy. The number is up to the member's autoscaler.
  const [before, after] = isAutoscaled ? [from, to].map((count) => count && "some") : [from, to];
  const details = [...(before === after ? [] : [`${before} to ${after} replicas`]), ...values.sort()];
  const isOnlyScaled = action === "update" && from !== to && details.length === 0;
  return isOnlyScaled ? undefined : [action, ...details].join(", ");
}

/** For a change that is suspended, the write that waits. Only a Namespace's message does not name that. */
function predictedWrite(change, after) {
  if (!change || change.action === "hold") return undefined;
  const { message, replicas, diff = [] } = change;
  const action =
    change.action === "suspended" ? (/this (\w+) waits/.exec(message)?.[1] ?? "delete") : change.action;
  const values = valuesIn(diff.filter((line) => line.startsWith("+")));
  return describeWrite({ action, replicas, values }, after);
}

function actionBetween(old, now) {
  if (!old || !now) return (old && "delete") ?? (now && "create");
  if (old.metadata.uid !== now.metadata.uid) return "recreate";
  if (isManaged(old) !== isManaged(now)) return isManaged(now) ? "adopt" : "release";
  return jsonEqual([old.spec, old.data], [now.spec, now.data]) ? undefined : "update";
}

/** Takes two snapshots. `undefined` if the copy is as it was. */
function writeBetween(copy, before, after) {
  const [old, now] = [before.copies.get(copy), after.copies.get(copy)];
  const [had, has] = [old, now].map((each) => valuesIn(formatYaml(each ?? {}).split("\n")));
  const action = actionBetween(old, now);
  const replicas = { from: old?.spec?.replicas, to: now?.spec?.replicas };
  const values = has.filter((value) => !had.includes(value));
  return action && describeWrite({ action, replicas, values }, after);
}

/** `plan` speaks of its input, and need not repeat that some other object still waits as it did. */
const isAskedAbout = (copy, { input, changes }) =>
  changes.has(copy) || input.some(({ kind }) => kind === `Federated${kindOf(copy)}`);

/**
 * `plan` shows an app as it will be after its whole rollout and its moves, and those wait for any suspension in their
 * way. So what it says of such a copy is checked only once all is resumed.
 */
function awaitsApp(copy, { changes, rollouts, before, after }) {
  const isStopped = after.app?.conditions.some(({ message = "" }) => message.includes("suspended"));
  const isMoved = rollouts.some(({ moves = [] }) => moves.some(({ cluster }) => cluster === clusterOf(copy)));
  return isStopped && (changes.has(copy) || isMoved) && (isInApp(copy, before) || isInApp(copy, after));
}

/**
 * `plan` shows a rollout and its moves as complete, and warns of what only a person can clear. That is an autoscaler
 * with no workload to divide, or a preference that gives no other chosen cluster a weight.
 */
function awaitsRepair(copy, { after }) {
  const { conditions = [], placement } = after.app ?? {};
  const isLeft = placement?.clusters.some(
    ({ name, state }) => name === clusterOf(copy) && state === "Leaving",
  );
  const isStuck = isLeft && after.fleet["preference.exists"] && !hasSuspendedCluster(after);
  return isInApp(copy, after) && (isStuck || conditions.some(({ reason }) => reason === "Scheduling"));
}

/** Whatever `plan` says of a copy itself, it also lists it among what the removal of its Namespace takes along. */
function goesWithNamespace(copy, { changes }) {
  const { action, contents = [] } = changes.get(`${clusterOf(copy)} Namespace`) ?? {};
  return action === "delete" && contents.some((each) => each.startsWith(`${kindOf(copy)}/`));
}

/** In these cases the outcome depends on which of two of the controller's loops comes first. */
function isRacedFor(copy, { before, after }) {
  // If a new workload is claimed before it is divided, a suspended cluster is its holder and so keeps a share.
  const mayKeepShare =
    isScheduled(copy, after) && !before.kinds.includes("Deployment") && hasSuspendedCluster(after);
  // An object may lose its copy just before its app chooses that cluster.
  const mayBeMadeAgain =
    !(isInApp(copy, before) && isChosen(copy, before)) &&
    writeBetween(copy, before, after)?.startsWith("recreate") &&
    isChosen(copy, after);
  // Until an app has left a cluster its rollout goes on there, and what is then held stays as it was last written.
  const mayBeWrittenLast =
    isChosen(copy, before) &&
    !isChosen(copy, after) &&
    after.held.includes(copy) &&
    writeBetween(copy, before, after);
  return mayKeepShare || mayBeMadeAgain || mayBeWrittenLast;
}

/**
 * While they are suspended, the scheduler leaves a share as it is and an app passes over a cluster. They decide anew
 * after a resume, and it is the plan of that resume which says how.
 */
function isDecidedOnResume(copy, snapshot) {
  const mayMove = snapshot.fleet["app.group"] && isInApp(copy, snapshot) && hasSuspendedCluster(snapshot);
  return isScheduled(copy, snapshot) || mayMove;
}

function tabulate(copies, fatesOfCopy) {
  const table = { predicted: {}, happened: {} };
  for (const copy of new Set(copies))
    for (const [side, fate] of Object.entries(fatesOfCopy(copy))) if (fate) table[side][copy] = fate;
  return table;
}

/** By copy, the two accounts of one edit, once the controller has settled. */
export function fatesOf(outcome) {
  const { changes, before, after } = outcome;
  const all = [...changes.keys(), ...before.copies.keys(), ...after.copies.keys(), ...after.held];
  const copies = all.filter((copy) => !isRacedFor(copy, outcome) && !awaitsRepair(copy, outcome));
  return tabulate(copies, (copy) => {
    const [change, write] = [changes.get(copy), writeBetween(copy, before, after)];
    if (goesWithNamespace(copy, outcome) && write?.startsWith("delete")) return {};
    const wait = ["hold", "suspended"].find((action) => action === change?.action);
    if (awaitsApp(copy, outcome) && !((wait || !change) && write)) return {};
    const isHeld = after.held.includes(copy) && (isAskedAbout(copy, outcome) || !before.held.includes(copy));
    // Status says "Suspended" whether or not a change waits. `fatesOnResume` tells the two apart.
    const isSuspended = wait === "suspended" && after.suspended.includes(copy);
    return {
      predicted: wait ?? predictedWrite(change, after),
      happened: write ?? ((isSuspended && "suspended") || (isHeld && "hold")),
    };
  });
}

/** The two accounts of the copies that had to wait, given a snapshot from after every suspension has ended. */
export function fatesOnResume(outcome, resumed) {
  const { changes, before, after } = outcome;
  const isReleasedInVain = (copy) =>
    predictedWrite(changes.get(copy), resumed) === "release" &&
    !resumed.copies.has(`${clusterOf(copy)} Namespace`);
  const waiting = [...after.suspended, ...[...changes.keys()].filter((copy) => awaitsApp(copy, outcome))];
  const copies = waiting
    .filter((copy) => !isReleasedInVain(copy))
    .filter((copy) => isAskedAbout(copy, outcome) && !isDecidedOnResume(copy, after))
    .filter(
      (copy) => !isRacedFor(copy, { before, after: resumed }) && !awaitsRepair(copy, { after: resumed }),
    );
  return tabulate(copies, (copy) => ({
    predicted: predictedWrite(changes.get(copy), resumed),
    happened: writeBetween(copy, before, resumed),
  }));
}
