// Carries out a guard script's lives, all at once: the takeover of a member's own object, the ending, and the answer.
import { RefusalError, apply, keepCopies } from "@fedkit/federation-client/admin";
import { isAlreadyExists, isConflict } from "@fedkit/kube-client";
import { sleep } from "@fedkit/wait-utils";
import { entryOf } from "../observe.js";
import { everywhere, manifest, on } from "../samples.js";
import { heldFor, isTakenOver } from "./guard-model.js";
import { otherThan, shared } from "./guard-script.js";
import { bodyOf, isLive, isManaged, markIn, refOf, types } from "./kinds.js";
import { members } from "./script.js";
import { Track } from "./track.js";

export class Lives extends Track {
  async prepare() {
    await this.addHostNamespace(shared);
    const ref = { namespace: shared, name: shared };
    await (await this.bed.create(types.namespaces, ref, { placement: everywhere })).matching(...members);
    await Promise.all(this.script.map((life) => (life.own ? this.#plantOwn(life) : this.#addData(life))));
  }

  async run() {
    await Promise.all(this.script.map((life) => this.#live(life)));
  }

  /** What each member has under each life's name. */
  async survey() {
    const found = this.script.flatMap((life) =>
      members.map(async (member) => {
        const copy = await this.findCopy(life, member);
        const state = isLive(copy)
          ? markIn(life.type, copy) + (isManaged(copy) ? "" : ", unmanaged")
          : "gone";
        return [`${member} ${life.name}`, state];
      }),
    );
    return Object.fromEntries(await Promise.all(found));
  }

  async #plantOwn(life) {
    const { type, namespace, member } = life;
    await this.plant(life, member);
    if (type !== "namespaces") return;
    await this.addHostNamespace(namespace);
    for (const type of ["configMaps", "claims"]) await this.plant({ type, namespace, name: "local" }, member);
  }

  async #addData(life) {
    await this.#federate(life, "ours");
    for (const member of members) this.audit.protect(life, member, await this.#shows(life, member, "ours"));
  }

  async #live(life) {
    const { member, cause, answer, pausesMs } = life;
    await sleep(pausesMs[0], this);
    if (life.own) await this.#meetOwn(life);
    if (!cause) return;

    await sleep(pausesMs[1], this);
    const mark = isTakenOver(life) ? "edited" : "ours";
    await (cause === "delete" ? this.delete(life) : this.store(life, mark, on(otherThan(member))));
    if (life.type === "namespaces") return this.#leaveNamespace(life);
    if (!answer) return;

    // A hasty answer meets the controller while it is still making the hold.
    if (!life.isHasty) {
      await (cause === "delete"
        ? this.until(`${life.name} to leave the host`, async () => !(await this.find(life)))
        : this.#reports(life, "RemovalHeld"));
      await sleep(pausesMs[2], this);
    }
    await (answer === "restore" ? this.#federate(life, mark) : this.#settle(life));
  }

  /** Ends with the member's object refused, or taken over and then edited. */
  async #meetOwn(life) {
    const { member, own, agreement } = life;
    const mark = own === "identical" ? "theirs" : "ours";
    await this.#federate(life, mark);
    if (own === "different") await this.#reports(life, "AlreadyExists");
    if (!isTakenOver(life)) return;

    if (agreement) this.audit.agree(life, member);
    if (agreement === "adopt") await this.#apply(life, mark, true);
    else if (agreement) {
      const annotations = { "fedkit.io/adopt": agreement === "cluster" ? member : agreement };
      await this.insist(() => this.objects(life.type).patch(refOf(life), { metadata: { annotations } }));
    }
    await this.#shows(life, member, mark);
    // What fedkit has taken over, it may update.
    this.audit.agree(life, member);
    await this.#federate(life, "edited");
    await this.#shows(life, member, "edited");
  }

  /** No approval lets a member's own Namespace go, so the audit hears of none. */
  async #leaveNamespace(life) {
    await this.until(`${life.name} to be let go`, async () => {
      const stored = await this.find(life);
      const held = await this.held({ namespace: life.namespace });
      await this.approve(held);
      return life.cause === "delete"
        ? !stored && held.length === 0
        : !isManaged(await this.findCopy(life, life.member));
    });
  }

  async #settle(life) {
    const clusters = heldFor(life);
    const removals = await this.until(`the holds of ${life.name}`, async () => {
      const held = await this.held({ type: types[life.type].name, ...refOf(life) });
      return clusters.every((name) => held.some(({ cluster }) => cluster === name)) && held;
    });
    if (life.answer === "keep") return this.insist(() => keepCopies(this.bed.host, removals));
    for (const member of clusters) this.audit.approve(life, member);
    await this.approve(removals);
  }

  #federate(life, mark) {
    if (life.type === "secrets") this.audit.choose(life, members);
    return life.usesApply ? this.#apply(life, mark, false) : this.store(life, mark, life.placement);
  }

  #apply({ type, namespace, name, placement }, mark, adopt) {
    const manifests = [manifest(types[type].target.kind, name, bodyOf(type, mark))];
    // As the command does, it stores an object whose takeover has to wait.
    const review = ({ refusals }) => refusals.length === 0;
    const input = { manifests, namespace, adopt, review, policy: { rules: [{ placement }] } };
    // A fault that strikes a dry run looks like the member's refusal.
    const isExpected = (error) =>
      error instanceof RefusalError ||
      isConflict(error) ||
      isAlreadyExists(error) ||
      this.incidents.explainsInMembers(error);
    return this.until(`${name} to be applied`, (signal) =>
      this.insist(() => apply(this.bed.host, { ...input, signal }), { isExpected }),
    );
  }

  #reports(life, status) {
    const look = async () => entryOf(await this.find(life), life.member)?.status === status;
    return this.until(`${life.name} to report ${status}`, look);
  }

  #shows(life, member, mark) {
    return this.until(`${life.name} to be ${mark} in ${member}`, async () => {
      const copy = await this.findCopy(life, member);
      return isManaged(copy) && markIn(life.type, copy) === mark && copy;
    });
  }
}
