import { timestamp } from "@fedkit/kube-client/offline";
import { annotationOf } from "../../api/annotations.js";
import type { AppAction } from "../../api/gates/audit.js";
import type { FleetApp } from "../../api/resources/app.js";
import type { Audit, ReceivedSignature } from "../record/audit.js";
import { rolloutIdOf, type RolloutRecord } from "../record/record.js";

const mostActions = 300;
const mostWaiting = 100;
/** How long a signature waits for its edit or request, once the app's objects are at rest. */
export const signatureLifeMs = 60_000;

export const withAudit = (record: RolloutRecord, news: Audit): RolloutRecord => ({
  ...record,
  audit: { ...record.audit, ...news },
});

export const signersOf = ({ audit }: RolloutRecord, request: string, value: string) =>
  audit?.inbox?.filter((each) => each.request === request && each.values.includes(value)) ?? [];

export function withoutSignatures(record: RolloutRecord, isSpent: (each: ReceivedSignature) => boolean) {
  const { inbox = [] } = record.audit ?? {};
  return inbox.some(isSpent) ? withAudit(record, { inbox: inbox.filter((each) => !isSpent(each)) }) : record;
}

/** Spends one value of the waiting signatures, or of those for one request. */
export function withoutValue(record: RolloutRecord, value: string, request?: string): RolloutRecord {
  const { inbox = [] } = record.audit ?? {};
  const hasIt = (each: ReceivedSignature) =>
    each.values.includes(value) && each.request === (request ?? each.request);
  if (!inbox.some(hasIt)) return record;
  const rest = inbox.map((each) =>
    hasIt(each) ? { ...each, values: each.values.filter((own) => own !== value) } : each,
  );
  return withAudit(record, { inbox: rest.filter(({ values }) => values.length > 0) });
}

/** `seen` has the digests of all the signatures that the app has now. */
export function withReceived(record: RolloutRecord, seen: string[], fresh: readonly ReceivedSignature[]) {
  return withAudit(record, { seen, inbox: [...(record.audit?.inbox ?? []), ...fresh].slice(-mostWaiting) });
}

type Deed = Pick<AppAction, "action" | "stage" | "toRevision" | "request" | "refusal">;

/** The index of what a full log drops, so that nobody can push an author or an approver out of it by repeating a request. */
function leastTellingAmong(actions: NonNullable<Audit["actions"]>): number {
  const gists = actions.map(({ revision, user, action, stage, refusal }) =>
    [revision, user, action, stage, !refusal].join(),
  );
  return Math.max(
    0,
    gists.findIndex((gist, index) => gists.indexOf(gist) < index),
  );
}

/** Notes an action under the latest revision. */
export function withAction(
  record: RolloutRecord,
  deed: Deed,
  signer: ReceivedSignature | undefined,
  nowMs: number,
): RolloutRecord {
  const { user, message, commit, isVerified = true } = signer ?? {};
  const { revision } = record.rollout;
  const time = timestamp(nowMs);
  const actions = [...(record.audit?.actions ?? [])].filter((each) =>
    record.history.some((item) => item.revision === each.revision),
  );
  if (actions.length >= mostActions) actions.splice(leastTellingAmong(actions), 1);
  actions.push({ revision, time, user, unverified: !isVerified || undefined, message, commit, ...deed });
  return withAudit(record, { actions });
}

/** Notes a request under the name of each who has signed it, or else as an unknown user's. */
function withRequest(
  record: RolloutRecord,
  deed: Deed,
  signers: readonly ReceivedSignature[],
  nowMs: number,
) {
  return (signers.length > 0 ? signers : [undefined]).reduce(
    (next, signer) => withAction(next, deed, signer, nowMs),
    withoutSignatures(record, (each) => signers.includes(each)),
  );
}

/** `after` is what an undo to that revision, or else a retry, has made of `before`. */
export function withTurnNoted(
  before: RolloutRecord,
  after: RolloutRecord,
  toRevision: number | undefined,
  nowMs: number,
): RolloutRecord {
  const id = rolloutIdOf(before);
  const [action, signers] =
    toRevision === undefined
      ? ["Retried", signersOf(before, "retry", id)]
      : ["Undid", signersOf(before, "undo", `${id}/${toRevision}`)];
  const noted = withRequest({ ...after, rollout: before.rollout }, { action, toRevision }, signers, nowMs);
  return { ...noted, rollout: after.rollout };
}

/** Notes the requests that start no rollout. */
export function withStatesNoted(app: FleetApp, stored: RolloutRecord, nowMs: number): RolloutRecord {
  const rebalancers = signersOf(stored, "rebalance", annotationOf(app, "rebalance") ?? "");
  const record =
    rebalancers.length > 0 ? withRequest(stored, { action: "Rebalanced" }, rebalancers, nowMs) : stored;
  const isPaused = annotationOf(app, "paused");
  if (isPaused === (record.audit?.isPaused ?? false)) return record;
  return withRequest(
    withAudit(record, { isPaused: isPaused || undefined }),
    { action: isPaused ? "Paused" : "Resumed" },
    signersOf(record, "paused", String(isPaused)),
    nowMs,
  );
}

export function actionsAt({ audit }: RolloutRecord, number: number): AppAction[] | undefined {
  const own = audit?.actions?.flatMap(({ revision, ...action }) => (revision === number ? action : []));
  return own?.length ? own : undefined;
}
