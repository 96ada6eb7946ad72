// Which approvals, waivers and overrides count, and what status says of those that are still needed.
import { lastStageName } from "@fedkit/rollout-planner";
import { annotationOf } from "../../api/annotations.js";
import type { AppReview } from "../../api/gates/audit.js";
import type { Problem } from "../../api/problem.js";
import type { AppStatus, FleetApp } from "../../api/resources/app.js";
import type { Authorship, ReceivedSignature } from "../record/audit.js";
import { rolloutIdOf, type RolloutRecord } from "../record/record.js";
import { valuesIn } from "../record/requests.js";
import type { Revisions } from "../revisions/revision.js";
import { authorsOf, withUnknownSigned } from "./authors.js";
import { signersOf, withAction, withAudit, withoutValue } from "./log.js";
import { commandFor } from "./signatures.js";
import { settingsSealOf, weakeningsOf, withTermsOf } from "./terms.js";

/** The ValidatingAdmissionPolicy that checks signatures. It refuses a dry run that gives an app the phase `probe`, with `answer`. */
export const signaturePolicy = {
  name: "fedkit-signatures",
  probe: "PolicyProbe",
  answer: "The policy is in force",
};

const policyMissing: Problem = {
  reason: "PolicyMissing",
  message: `The host does not enforce the admission policy ${signaturePolicy.name}, so no name can be trusted. An administrator's "fedkit install" sets it up, from Kubernetes 1.30`,
};

const authorUnknown = (app: FleetApp): Problem => ({
  reason: "AuthorUnknown",
  message: `The author of some of the change is unknown, as after an edit with kubectl, Helm or Flux. Its author can run ${commandFor(app, "sign")}, and someone else can then approve`,
});

/** Why this is not the approval of someone else than the authors. */
function refusalOf(app: FleetApp, signer: ReceivedSignature | undefined, { users, isUnknown }: Authorship) {
  if (!signer) return "It has no name. Only fedkit's commands record one";
  if (!signer.isVerified) return policyMissing.message;
  if (users.includes(signer.user))
    return `${signer.user} is an author of the change, so someone else has to approve`;
  return isUnknown ? authorUnknown(app).message : undefined;
}

const actionsByKind: Partial<Record<string, string>> = {
  "": "Approved",
  untested: "Waived",
  window: "OverrodeWindow",
  freeze: "OverrodeFreeze",
};

interface Look {
  app: FleetApp;
  revisions: Revisions;
  nowMs: number;
}

/** Takes up one value of the annotation. A waiver or an override weakens the stages, and lifting a freeze has its own right. */
function withApproval(stored: RolloutRecord, value: string, { app, revisions, nowMs }: Look): RolloutRecord {
  const request = `${rolloutIdOf(stored)}/${value}`;
  const [stage, kind = "", ...surplus] = value.split(":");
  const [action, signers] = [actionsByKind[kind], signersOf(stored, "approved", request)];
  const isKnown = [stored.approved, stored.audit?.refused].some((list) => list?.includes(request));
  if (typeof action !== "string" || surplus.length > 0 || (isKnown && signers.length === 0)) return stored;

  const { terms } = stored.audit ?? {};
  const { stages = [] } = terms ?? app.spec?.rollout ?? {};
  if (stage !== lastStageName && !stages.some(({ name }) => name === stage)) return stored;
  const authors = terms && authorsOf(stored, revisions);
  // Only status knows what a stage has inherited. The planner decides for itself which approval a stage needs.
  const isJudged = kind
    ? kind !== "freeze"
    : [...stages, ...(app.status?.stages ?? [])].some(
        ({ name, independentApproval }) => name === stage && independentApproval,
      );
  const adding = (list: readonly string[] = []) => [
    ...list.filter((each) => each !== request && valuesIn([each], stored).length > 0),
    request,
  ];
  return (signers.length > 0 ? signers : [undefined]).reduce(
    (record, signer) => {
      const fault = authors && refusalOf(app, signer, authors);
      const refusal = isJudged ? fault : undefined;
      const next = withAction(record, { action, stage, request, refusal }, signer, nowMs);
      if (refusal) return withAudit(next, { refused: adding(next.audit?.refused) });
      const approved = { ...next, approved: adding(next.approved) };
      return authors && !fault
        ? withAudit(approved, { independent: adding(next.audit?.independent) })
        : approved;
    },
    withoutValue(stored, request),
  );
}

/** Takes up a signature by which someone stands in for the unknown authors of the revision, or of the held settings. */
function withSigned(
  record: RolloutRecord,
  request: string,
  signer: ReceivedSignature,
  { revisions, nowMs }: Look,
) {
  const { proposal } = record.audit ?? {};
  const note = (next: RolloutRecord) => {
    const refusal = signer.isVerified ? undefined : policyMissing.message;
    return withAction(refusal ? record : next, { action: "Signed", request, refusal }, signer, nowMs);
  };
  if (request === rolloutIdOf(record)) return note(withUnknownSigned(record, revisions, signer));
  if (request !== proposal?.id) return record;
  const users = [...new Set([...proposal.users, signer.user])].sort();
  return note(withAudit(record, { proposal: { id: request, users, isUnknown: false } }));
}

/** Weaker settings can release the revision that waits, so its authors may not approve them either. */
function settingsAuthorsOf(record: RolloutRecord, proposal: Authorship, revisions: Revisions): Authorship {
  const pending = authorsOf(record, revisions);
  return {
    users: [...new Set([...proposal.users, ...pending.users])].sort(),
    isUnknown: proposal.isUnknown || pending.isUnknown,
  };
}

function withSettingsApproval(
  record: RolloutRecord,
  signer: ReceivedSignature,
  { app, revisions, nowMs }: Look,
) {
  const { proposal } = record.audit ?? {};
  if (!proposal || !signer.values.includes(proposal.id)) return record;
  const refusal = refusalOf(app, signer, settingsAuthorsOf(record, proposal, revisions));
  const noted = withAction(
    record,
    { action: "ApprovedSettings", request: proposal.id, refusal },
    signer,
    nowMs,
  );
  return refusal ? noted : withTermsOf(app, noted);
}

/** Takes up what people have said of the held settings. Call it after `withSettings`. */
export function withSettingsApprovals(stored: RolloutRecord, look: Look): RolloutRecord {
  const { id = "" } = stored.audit?.proposal ?? {};
  const [signers, approvers] = [signersOf(stored, "sign", id), signersOf(stored, "approved", id)];
  const signed = signers.reduce((record, signer) => withSigned(record, id, signer, look), stored);
  const judged = approvers.reduce((record, signer) => withSettingsApproval(record, signer, look), signed);
  return withoutValue(judged, id);
}

/** The same record if the app has no approval that is new. */
export function withApprovals(stored: RolloutRecord, look: Look): RolloutRecord {
  const signers = signersOf(stored, "sign", rolloutIdOf(stored));
  const signed = signers.reduce(
    (record, signer) => withSigned(record, rolloutIdOf(stored), signer, look),
    stored,
  );
  const values = new Set(valuesIn(annotationOf(look.app, "approved"), stored));
  const judged = [...values].reduce((record, value) => withApproval(record, value, look), signed);
  return withoutValue(judged, rolloutIdOf(stored), "sign");
}

export type Reviews = Pick<AppStatus, "review" | "heldSettings">;

/** Whether `reviewsOf` has anything to say. */
export const needsReview = ({ audit, rollout }: RolloutRecord) =>
  audit?.proposal !== undefined ||
  (audit?.terms !== undefined && rollout.revision !== rollout.lastGood && !rollout.halt);

/** Who may not give the independent approvals, and what keeps everyone from it. */
export function reviewsOf(
  record: RolloutRecord,
  { app, revisions }: Omit<Look, "nowMs">,
  hasPolicy: boolean,
): Reviews {
  const { terms, proposal } = record.audit ?? {};
  if (!terms || !needsReview(record)) return {};
  const reviewOf = ({ users, isUnknown }: Authorship): AppReview => ({
    authors: [...users],
    ...(hasPolicy ? isUnknown && authorUnknown(app) : policyMissing),
  });
  const { revision, lastGood } = record.rollout;
  const isValid = proposal && proposal.id === settingsSealOf(app.spec?.rollout);
  return {
    review: revision === lastGood ? undefined : reviewOf(authorsOf(record, revisions)),
    heldSettings: isValid
      ? {
          id: proposal.id,
          changes: weakeningsOf(terms, app.spec?.rollout),
          ...reviewOf(settingsAuthorsOf(record, proposal, revisions)),
        }
      : undefined,
  };
}

/** The end of a sentence that says whose approval is awaited. */
export function describeReview({ authors, message }: AppReview): string {
  if (message) return `an independent approval, which nobody can give yet. ${message}`;
  return `an approval by someone other than ${authors.join(" and ")}`;
}

export function heldSettingsWarnings(app: FleetApp, { heldSettings: held }: Reviews = {}): string[] {
  if (!held) return [];
  const command = commandFor(app, "approve", ` --settings ${held.id}`);
  return [
    `A change to the rollout settings is held, so the earlier ones stay in force. The change says: "${held.changes.join(". ")}". It waits for ${describeReview(held)}${held.message ? "" : ","} with ${command}`,
  ];
}
