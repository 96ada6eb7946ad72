import { RolloutStore, checksSignatures } from "@fedkit/federation-client/internal";
import { groupBy, type FleetApp } from "@fedkit/federation-core/api";
import {
  formerAppOf,
  isProtected,
  needsReview,
  partChanges,
  reviewsOf,
  sealsOf,
  signatureLifeMs,
  signaturesOn,
  usableStrategy,
  withAuthors,
  withReceived,
  withSettings,
  withSettingsApprovals,
  withStatesNoted,
  withoutSignatures,
  type Reviews,
  type RolloutRecord,
} from "@fedkit/federation-core/apps";
import { jsonEqual, keyOf, refOf, type Stored } from "@fedkit/kube-client";
import type { AppParts } from "./app-parts.js";
import type { StoredRollout } from "./stored-rollout.js";

/** No event tells that the admission policy has come or gone. */
const policyRecheckMs = 10_000;

/** Notes in one app's record who has made its revisions and requests. */
export class Notary {
  readonly #parts: AppParts;
  readonly #stored: StoredRollout;
  #policy = { isInForce: false, atMs: -Infinity };

  constructor(parts: AppParts, stored: StoredRollout) {
    this.#parts = parts;
    this.#stored = stored;
  }

  /** Takes in the app's new signatures and its settings. Store the result at once, since the next edit voids them. */
  async receive(app: Stored<FleetApp>, stored: RolloutRecord): Promise<RolloutRecord> {
    const nowMs = this.#parts.context.clock.date();
    const [signatures, { seen = [] } = {}] = [signaturesOn(app), stored.audit];
    const fresh = [...signatures].filter(([digest]) => !seen.includes(digest));
    const isVerified = fresh.length > 0 && (await this.#probe(app));
    const received = fresh.map(([, signature]) => ({ atMs: nowMs, isVerified, ...signature }));
    const digests = [...signatures.keys()];
    const record = withStatesNoted(
      app,
      jsonEqual(digests, seen) ? stored : withReceived(stored, digests, received),
      nowMs,
    );
    if (!isProtected(record.audit?.terms ?? app.spec?.rollout) || usableStrategy(app).fault) return record;
    const look = { app, revisions: this.#stored.revisions, nowMs };
    return withSettingsApprovals(withSettings(app, record, nowMs), look);
  }

  /** Gives the authors to a revision that `revised` has started. Otherwise it drops the signatures that nothing has met. */
  async attribute(app: Stored<FleetApp>, revised: RolloutRecord): Promise<RolloutRecord> {
    const { record: before, revisions } = this.#stored;
    const nowMs = this.#parts.context.clock.date();
    const [from, to] = [before, revised].map((each) => revisions.get(each?.rollout.revision ?? 0));
    if (!to || from === to) return withoutSignatures(revised, ({ atMs }) => atMs + signatureLifeMs <= nowMs);
    const terms = before?.audit?.terms ?? (await this.#formerTerms(app));
    const record = await this.receive(
      app,
      terms ? { ...revised, audit: { ...revised.audit, terms } } : revised,
    );
    const changes = partChanges(from, to);
    const seals = record.audit?.inbox?.some(({ request }) => request === "edit")
      ? await sealsOf(changes)
      : new Map(changes.map(({ part }) => [part, undefined]));
    return withAuthors(before, record, seals, nowMs);
  }

  /** What status says of the independent approvals, and how soon to look again. */
  async review(app: Stored<FleetApp>): Promise<{ reviews?: Reviews; recheckInMs: number }> {
    const { clock } = this.#parts.context;
    const { record, revisions } = this.#stored;
    const recheckInMs = record?.audit?.inbox?.length ? signatureLifeMs : Infinity;
    if (!record || !needsReview(record)) return { recheckInMs };
    if (this.#policy.atMs + policyRecheckMs <= clock.now()) await this.#probe(app);
    const reviews = reviewsOf(record, { app, revisions }, this.#policy.isInForce);
    return { reviews, recheckInMs: this.#policy.atMs + policyRecheckMs - clock.now() };
  }

  /** Objects that come from another app bring its protected settings along, so that a new name ends no protection. */
  async #formerTerms({ metadata }: Stored<FleetApp>) {
    const { context, tasks, objects, room } = this.#parts;
    for (const [former, [first]] of groupBy(objects.onHost(keyOf(metadata)), ({ object }) =>
      formerAppOf(object),
    )) {
      if (!former || !first) continue;
      const store = new RolloutStore(context.federation, refOf(former), tasks);
      const { terms } = (await store.readRecord())?.record.audit ?? {};
      // Anyone can write the annotation that names the former app.
      if (terms && (await store.goodEntryFinder(room.mostBytes)(first.entry.id))) return terms;
    }
    return undefined;
  }

  async #probe({ metadata }: Stored<FleetApp>): Promise<boolean> {
    const { context, tasks } = this.#parts;
    const isInForce = await checksSignatures(context.federation, metadata, tasks);
    this.#policy = { isInForce, atMs: context.clock.now() };
    return isInForce;
  }
}
