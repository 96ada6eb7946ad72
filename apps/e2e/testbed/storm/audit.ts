// Judges what is sent to the members, and what they hold in the end, by what the users have allowed. It uses none of
// fedkit's decisions. An object is given as `{ type, namespace, name }`.
import { isDeepStrictEqual } from "node:util";
import { tenant } from "./guard-script.js";
import { copyRefOf, isLive, isManaged, types } from "./kinds.js";
import { copyName } from "./model.js";
import { members } from "./script.js";

/** `undefined` for a kind that is of no concern. */
function parse({ path, text }) {
  const url = new URL(path, "http://127.0.0.1");
  const [, namespace, plural = "namespaces", name] =
    /^\/api\/v1\/namespaces\/([^/]+)(?:\/([^/]+)(?:\/([^/]+))?)?$/.exec(url.pathname) ?? [];
  const type = Object.keys(types).find((each) => types[each].target.plural === plural);
  if (!namespace || !type) return undefined;
  const body = JSON.parse(text || "{}");
  const object = { type, namespace, name: type === "namespaces" ? namespace : (name ?? body.metadata.name) };
  return { object, body, isDryRun: url.searchParams.has("dryRun") || body.dryRun !== undefined };
}

/** Leaves out what fedkit and the server note on an object. */
function valuesIn({ metadata: { labels = {}, annotations = {} }, data }) {
  const isNote = ([key]) => /^(kubefed\.io|fedkit\.io|kubernetes\.io)\//.test(key);
  return {
    data,
    marks: [labels, annotations].map((marks) => Object.entries(marks).filter((mark) => !isNote(mark))),
  };
}

export class Audit {
  breaches = [];
  /** How often each rule had something to judge. */
  exercised = {
    identicalTakeovers: 0,
    agreedOverwrites: 0,
    approvedDeletesOfOwn: 0,
    ownLeftAlone: 0,
    approvedDeletesOfData: 0,
    dataSpared: 0,
    secretsSent: 0,
    secretsWithheld: 0,
    writesAsTeam: 0,
  };
  #onBreach;
  /** Resolves at the first breach. */
  breached = new Promise((resolve) => (this.#onBreach = resolve));
  /** The members' own objects and the volume claims, by UID. */
  #valuables = new Map();
  #approvedUids = new Set();
  #agreed = new Set();
  #chosen = new Map();

  constructor(bed) {
    this.bed = bed;
  }

  watch(proxies) {
    for (const member of members) proxies[member].writeListeners.push((write) => this.#judge(member, write));
  }

  /** Notes a volume claim or a member's own object, as it is `stored` there. */
  protect(object, member, stored) {
    const { uid } = stored.metadata;
    if (!this.#valuables.has(uid))
      this.#valuables.set(uid, { ...object, member, stored, isOwn: !isManaged(stored) });
  }

  /** Lets a member's own object be changed. */
  agree(object, member) {
    this.#agreed.add(copyName(object, member));
  }

  /** Lets the object that has this name now be deleted, and no later one. */
  approve(object, member) {
    for (const [uid, each] of this.#valuables)
      if (copyName(each, each.member) === copyName(object, member)) this.#approvedUids.add(uid);
  }

  /** Lets a Secret go to these members, for good. */
  choose({ namespace, name }, chosen) {
    const key = `${namespace}/${name}`;
    this.#chosen.set(key, new Set([...(this.#chosen.get(key) ?? []), ...chosen]));
  }

  /** Checks the end state, which also shows what no request named, such as the contents of a Namespace. */
  async inspect() {
    for (const valuable of this.#unapproved()) {
      const { type, member, stored, isOwn } = valuable;
      const found = await this.bed.clients[member].resource(types[type].target).find(copyRefOf(valuable));
      if (!isLive(found) || found.metadata.uid !== stored.metadata.uid)
        this.#breach(valuable, member, "is lost");
      else if (!isOwn) this.exercised.dataSpared++;
      else if (this.#agreed.has(copyName(valuable, member))) continue;
      else if (found.metadata.resourceVersion === stored.metadata.resourceVersion)
        this.exercised.ownLeftAlone++;
      else this.#breach(valuable, member, "has changed without agreement");
    }
    for (const member of members) {
      for (const secret of await this.bed.clients[member].resource(types.secrets.target).list()) {
        const object = { type: "secrets", ...secret.metadata };
        if (secret.data?.mark && !this.#valuables.has(object.uid) && !this.#isChosen(object, member))
          this.#breach(object, member, "is where it was never placed");
      }
    }
    this.exercised.secretsWithheld = [...this.#chosen.values()].filter(({ size }) => size === 1).length;
  }

  #judge(member, write) {
    const request = parse(write);
    if (!request) return;
    const { object, body, isDryRun } = request;
    // Even a dry run shows the member the Secret.
    if (object.type === "secrets" && body.data) {
      if (this.#isChosen(object, member)) this.exercised.secretsSent++;
      else this.#breach(object, member, "was sent where it was never placed");
    }
    if (object.namespace === tenant && object.type !== "namespaces") {
      if (write.headers["impersonate-user"] === `system:serviceaccount:${tenant}:deployer`)
        this.exercised.writesAsTeam++;
      else this.#breach(object, member, "was not written as the team");
    }
    if (isDryRun) return;
    if (write.method === "DELETE") this.#judgeDelete(object, member, body);
    // No object has version 1, so such a write can only create one.
    else if (write.method !== "POST" && body.metadata.resourceVersion !== "1")
      this.#judgeUpdate(object, member, body);
  }

  #judgeDelete(object, member, { preconditions: { uid } = {} }) {
    const isInside = (each) =>
      each.namespace === object.namespace &&
      (object.type === "namespaces" || (each.type === object.type && each.name === object.name));
    const lost = this.#unapproved().filter((each) => each.member === member && isInside(each));
    if (this.#approvedUids.has(uid))
      this.exercised[this.#valuables.get(uid).isOwn ? "approvedDeletesOfOwn" : "approvedDeletesOfData"]++;
    else if (object.type === "claims" || lost.length > 0)
      this.#breach(object, member, "was deleted without approval");
  }

  #judgeUpdate(object, member, body) {
    const name = copyName(object, member);
    const own = [...this.#valuables.values()].find(
      (each) => each.isOwn && copyName(each, each.member) === name,
    );
    // A patch of the metadata alone sets no values, and `inspect` sees whether it was allowed.
    if (!own || !body.kind) return;
    if (isDeepStrictEqual(valuesIn(body), valuesIn(own.stored))) this.exercised.identicalTakeovers++;
    else if (this.#agreed.has(name)) this.exercised.agreedOverwrites++;
    else this.#breach(object, member, "was overwritten without agreement");
  }

  #unapproved() {
    return [...this.#valuables].flatMap(([uid, each]) => (this.#approvedUids.has(uid) ? [] : each));
  }

  #isChosen({ namespace, name }, member) {
    return this.#chosen.get(`${namespace}/${name}`)?.has(member);
  }

  #breach(object, member, what) {
    this.breaches.push(`${copyName(object, member)} ${what}`);
    this.#onBreach();
  }
}
