// Who has made a revision, and who has a hand in what it has over the last good one.
import { pickKeys } from "../../api/lists.js";
import type { Audit, Authorship, ReceivedSignature } from "../record/audit.js";
import { rolloutIdOf, type RolloutRecord } from "../record/record.js";
import type { Revisions } from "../revisions/revision.js";
import { partChanges } from "./changes.js";
import { signersOf, withAction, withAudit, withoutSignatures } from "./log.js";

type Blame = NonNullable<Audit["blame"]>;

const restartPart = "restart";
/** Stands for whatever tells two revisions apart when no part does, or when one of them can't be read. */
const wholePart = "all";

const itemOf = ({ history }: RolloutRecord, number: number) =>
  history.find(({ revision }) => revision === number);

/**
 * An earlier author stays, since the part may still have some of that work. An unknown one goes once someone has signed
 * the part as it is now.
 */
function blaming(known: Blame[string] = [], signers: readonly ReceivedSignature[], attempt: number) {
  const users = new Set<string | undefined>(signers.map(({ user }) => user));
  if (!signers.some(({ isVerified }) => isVerified)) users.add(undefined);
  return [
    ...known.filter(({ user }) => user !== undefined && !users.has(user)),
    ...[...users].map((user) => ({ user, attempt })),
  ];
}

/** Forgets what is in every revision that the app could go back to. */
function withBlame(record: RolloutRecord, blame: Blame, known: Audit["madeIn"]): RolloutRecord {
  const madeIn = pickKeys(known, (number) => itemOf(record, Number(number)) !== undefined);
  const good = record.history.filter(
    ({ revision, wasGood }) => wasGood ?? revision === record.rollout.lastGood,
  );
  const oldest = Math.min(...good.map(({ revision }) => madeIn[revision] ?? 0));
  const kept = Object.entries(blame)
    .map(([part, authors]) => [part, authors.filter(({ attempt }) => attempt > oldest)] as const)
    .filter(([, authors]) => authors.length > 0);
  return withAudit(record, { madeIn, blame: Object.fromEntries(kept) });
}

/** `after` has started another revision than `before`. `seals` has the parts that differ between the two. */
export function withAuthors(
  before: RolloutRecord | undefined,
  after: RolloutRecord,
  seals: ReadonlyMap<string, string | undefined>,
  nowMs: number,
): RolloutRecord {
  const { revision, lastGood, attempt } = after.rollout;
  const edits = (after.audit?.inbox ?? [])
    .filter(({ request }) => request === "edit")
    .map((signer) => ({ signer, sealed: new Set(signer.values) }));
  const signed = new Map(
    [...seals].map(([part, seal]) => [
      part,
      edits.flatMap(({ signer, sealed }) => (seal && sealed.has(seal) ? signer : [])),
    ]),
  );
  const isNew = !before || !itemOf(before, revision);
  if (before && isNew && itemOf(after, revision)?.restartOf !== undefined)
    signed.set(restartPart, signersOf(after, "restart", rolloutIdOf(before)));

  const lists = [...signed.values()];
  const isPartlyUnknown = (isNew && lists.length === 0) || lists.some((signers) => signers.length === 0);
  const noted = [...new Set(lists.flat()), ...(isPartlyUnknown ? [undefined] : [])].reduce(
    (next, signer) => withAction(next, { action: "Made" }, signer, nowMs),
    withoutSignatures(after, ({ request }) => request === "edit" || request === "restart"),
  );
  const { blame = {}, madeIn = {} } = after.audit ?? {};
  const news = [...signed].map(([part, signers]) => [part, blaming(blame[part], signers, attempt)] as const);
  // A baseline takes the place of the last good revision.
  const since = madeIn[lastGood] ?? madeIn[before?.rollout.lastGood ?? 0] ?? 0;
  return withBlame(
    noted,
    { ...blame, ...Object.fromEntries(news) },
    { ...madeIn, [lastGood]: since, [revision]: attempt },
  );
}

/** By part in which the latest revision differs from the last good one, who has changed it since. */
function pendingParts(record: RolloutRecord, revisions: Revisions): [string, (string | undefined)[]][] {
  const { revision, lastGood } = record.rollout;
  if (revision === lastGood) return [];
  const [from, to] = [revisions.get(lastGood), revisions.get(revision)];
  const parts = new Set(from && to ? partChanges(from, to).map(({ part }) => part) : []);
  if (from && to && (itemOf(record, revision)?.restart ?? 0) > (itemOf(record, lastGood)?.restart ?? 0))
    parts.add(restartPart);
  const { blame = {}, madeIn = {} } = record.audit ?? {};
  return (parts.size > 0 ? [...parts] : [wholePart]).map((part) => {
    const authors = blame[part]?.filter(({ attempt }) => attempt > (madeIn[lastGood] ?? 0)) ?? [];
    return [part, authors.length > 0 ? authors.map(({ user }) => user) : [undefined]];
  });
}

/** The authors of what the latest revision has over the last good one. */
export function authorsOf(record: RolloutRecord, revisions: Revisions): Authorship {
  const users = new Set(pendingParts(record, revisions).flatMap(([, authors]) => authors));
  return { users: [...users].filter((user) => user !== undefined).sort(), isUnknown: users.has(undefined) };
}

/** Makes the signer an author of each pending part that has an unknown one. */
export function withUnknownSigned(record: RolloutRecord, revisions: Revisions, signer: ReceivedSignature) {
  const { blame = {} } = record.audit ?? {};
  const news = pendingParts(record, revisions)
    .filter(([, authors]) => authors.includes(undefined))
    .map(([part]) => [part, blaming(blame[part], [signer], record.rollout.attempt)] as const);
  return withAudit(record, { blame: { ...blame, ...Object.fromEntries(news) } });
}
