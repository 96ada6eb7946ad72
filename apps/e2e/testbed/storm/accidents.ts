// Carries out a script's accidents in a namespace of their own, and notes every delete there that nobody approved.
import { defaultTypes } from "@fedkit/federation-client";
import { approveRemovals, heldRemovals } from "@fedkit/federation-client/admin";
import { builtInTypes, isConflict } from "@fedkit/kube-client";
import { poll, sleep } from "@fedkit/wait-utils";
import { expect } from "vitest";
import { stormPatienceMs } from "../patience.js";
import { guarded, guardedMaps, members } from "./script.js";

const selecting = (env) => ({ clusterSelector: { matchLabels: { env } } });
const names = [guarded, ...guardedMaps];
const typeOf = (name) => (name === guarded ? defaultTypes.namespaces : defaultTypes.configMaps);
const refOf = (name) => ({ namespace: guarded, name });

export class Accidents {
  /** Each as `member name`. */
  unapprovedDeletes = [];
  /** How many approved removals were seen through. */
  removed = 0;
  #approved = new Set();
  /** The members and objects whose label or selector is mistyped now. */
  #mistyped = new Set();

  constructor(bed, incidents, signal) {
    Object.assign(this, { bed, incidents, signal });
  }

  #insist(work, cluster?) {
    return this.incidents.insist(work, { cluster, isExpected: isConflict, signal: this.signal });
  }

  async prepare(proxies) {
    for (const member of members) {
      await this.#type(member, false);
      proxies[member].onRequest = ({ method, url }) => {
        const copy = `${member} ${url.split("/").at(-1)}`;
        if (method === "DELETE" && url.includes(`/${guarded}`) && !this.#approved.has(copy))
          this.unapprovedDeletes.push(copy);
      };
    }
    await this.bed.host.resource(builtInTypes.namespaces).create({ metadata: { name: guarded } });
    for (const name of names) {
      const subject = await this.bed.create(typeOf(name), refOf(name), {
        placement: selecting("prod"),
        template: {},
      });
      await subject.matching(...members);
    }
  }

  /** Ends with every cause put right. */
  async run(steps) {
    for (const { pauseMs, action, target, isWrong, member, retracts } of steps) {
      await sleep(pauseMs, this);
      if (action === "type") await this.#type(target, isWrong);
      else await this.#approve(member, retracts);
    }
    await this.#correctAll();
  }

  /** Approves whatever is held in another namespace. */
  async approveIn(namespace) {
    await this.#insist(async () => {
      const { removals } = await heldRemovals(this.bed.host, { namespace });
      await approveRemovals(this.bed.host, removals);
    });
  }

  /** The copies that exist and are not being deleted, each as `member name`. */
  async copies() {
    const found = members.flatMap((member) =>
      names.map(async (name) => {
        const copies = this.bed.clients[member].resource(typeOf(name).target);
        const copy = await this.#insist(() => copies.find(refOf(name)), member);
        return copy && !copy.metadata.deletionTimestamp ? `${member} ${name}` : [];
      }),
    );
    return (await Promise.all(found)).flat();
  }

  /** Sets a member's label or an object's selector. No mistyped selector matches a mistyped label. */
  async #type(target, isWrong) {
    const { federation } = this.bed;
    if (isWrong) this.#mistyped.add(target);
    else this.#mistyped.delete(target);
    await this.#insist(() =>
      members.includes(target)
        ? federation.clusters.patch(federation.systemRef(target), {
            metadata: { labels: { env: isWrong ? "prdo" : "prod" } },
          })
        : federation
            .resource(typeOf(target))
            .patch(refOf(target), { spec: { placement: selecting(isWrong ? "pord" : "prod") } }),
    );
  }

  async #correctAll() {
    for (const target of [...this.#mistyped]) await this.#type(target, false);
  }

  /** If the user retracts it by putting the cause right at once, the removal may or may not happen. */
  async #approve(member, retracts) {
    const { host, federation } = this.bed;
    const { removals } = await this.#insist(() =>
      heldRemovals(host, { namespace: guarded, cluster: member }),
    );
    const isUnwanted = ({ name }) => [member, guarded, name].some((target) => this.#mistyped.has(target));
    expect(removals.filter((removal) => !isUnwanted(removal))).toEqual([]);
    for (const { name } of removals) this.#approved.add(`${member} ${name}`);
    await this.#insist(() => approveRemovals(host, removals));
    if (retracts) await this.#correctAll();

    const isSpent = async ({ name }) => {
      const { metadata } = await this.#insist(() => federation.resource(typeOf(name)).get(refOf(name)));
      return !metadata.annotations["fedkit.io/approved-removals"];
    };
    for (const removal of removals)
      await poll(() => isSpent(removal), {
        description: "the approval to be used",
        intervalMs: 200,
        timeoutMs: stormPatienceMs,
        signal: this.signal,
      });
    if (!retracts) {
      expect((await this.copies()).filter((copy) => this.#approved.has(copy))).toEqual([]);
      this.removed += removals.length;
    }
    this.#approved.clear();
  }
}
