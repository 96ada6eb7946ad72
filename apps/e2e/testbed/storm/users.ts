// Carries out a script's steps, and reads what the members hold.
import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes, isAlreadyExists, isConflict, isNotFound, unlessNotFound } from "@fedkit/kube-client";
import { sleep } from "@fedkit/wait-utils";
import { entryOf } from "../observe.js";
import { on, override, workload } from "../samples.js";
import { copyName } from "./model.js";
import { bystanders, isBystander, members, roaming, steady } from "./script.js";

const markPaths = { configMaps: "/data/mark", deployments: "/spec/template/spec/containers/0/image" };
const bodyOf = ({ type, name }, mark) =>
  type === "configMaps" ? { data: { mark } } : workload(name, { image: mark });
const markIn = (copy) => copy.data?.mark ?? copy.spec?.template.spec.containers[0].image;
const refOf = ({ namespace, name }) => ({ namespace, name });

export class Users {
  #unlabelled = [];

  constructor(bed, incidents, accidents, signal) {
    Object.assign(this, { bed, incidents, accidents, signal });
  }

  #copies(type, member) {
    return this.bed.clients[member].resource(defaultTypes[type].target);
  }

  async prepare() {
    for (const name of [steady, roaming]) {
      await this.bed.host.resource(builtInTypes.namespaces).create({ metadata: { name } });
      const subject = await this.bed.create(defaultTypes.namespaces, { namespace: name, name }, {});
      await subject.propagated();
    }
    for (const each of bystanders) {
      const metadata = { ...refOf(each), labels: each.labels };
      await this.#copies(each.type, each.member).create({ metadata, ...bodyOf(each, "theirs") });
    }
  }

  /** Each object's steps keep their order. One that has to wait for a server holds up no other object. */
  async run(steps) {
    const chains = new Map();
    for (const step of steps) {
      await sleep(step.pauseMs, this);
      const chain = Promise.resolve(chains.get(step.slot)).then(() => this.#take(step));
      // It is awaited below.
      chain.catch(() => {});
      chains.set(step.slot, chain);
    }
    await Promise.all(chains.values());
  }

  async #take({ action, slot, state, placed, member, how }) {
    const { host, federation } = this.bed;
    const insist = (work, isExpected?) => this.incidents.insist(work, { isExpected, signal: this.signal });
    if (action === "editByHand") {
      // There may be no copy just now, or no server.
      return this.#editByHand(slot, member, how).catch((error) => {
        if (!isNotFound(error) && !this.incidents.explains(error, member)) throw error;
      });
    }
    if (action === "moveNamespace") {
      const move = ({ spec }) => (spec.placement = on(...placed));
      const ref = { namespace: roaming, name: roaming };
      await insist(() => federation.resource(defaultTypes.namespaces).update(ref, move), isConflict);
      return this.accidents.approveIn(roaming);
    }

    const resource = host.resource(defaultTypes[slot.type].federated);
    if (action === "delete") return insist(() => unlessNotFound(resource.delete(refOf(slot))));
    const spec = {
      template: bodyOf(slot, state.mark),
      placement: on(...state.placed),
      overrides: Object.entries(state.overridden).map(([name, value]) =>
        override(name, { path: markPaths[slot.type], value }),
      ),
    };
    const create = () =>
      resource.create({ metadata: refOf(slot), spec }).catch(async (error) => {
        // Either an earlier try got through, or the last object of this name is still going.
        const found = isAlreadyExists(error) && (await resource.find(refOf(slot)));
        if (!found || found.metadata.deletionTimestamp) throw error;
      });
    const update = () => resource.update(refOf(slot), (object) => (object.spec = spec));
    return action === "create" ? insist(create, isAlreadyExists) : insist(update, isConflict);
  }

  async #editByHand(slot, member, how) {
    if (isBystander(slot, member)) return;
    const copies = this.#copies(slot.type, member);
    const unlabelled = { metadata: { labels: { "kubefed.io/managed": null } } };
    if (how === "unlabel") this.#unlabelled.push({ slot, member });
    if (how === "delete") await copies.delete(refOf(slot));
    else await copies.patch(refOf(slot), how === "unlabel" ? unlabelled : bodyOf(slot, "by-hand"));
  }

  /** A controller that stopped before it had recorded a copy can't tell it, without its label, from a member's own. */
  async agreeToRepairs() {
    for (const { slot, member } of this.#unlabelled) {
      const resource = this.bed.host.resource(defaultTypes[slot.type].federated);
      if (entryOf(await resource.get(refOf(slot)), member)?.status === "AlreadyExists")
        await resource.patch(refOf(slot), { metadata: { annotations: { "fedkit.io/adopt": member } } });
    }
  }

  /** The mark in every copy, and the version of every bystander. */
  async survey() {
    const found = { marks: {}, bystanders: {} };
    for (const member of members) {
      for (const type of Object.keys(markPaths)) {
        for (const object of await this.#copies(type, member).list()) {
          const { metadata } = object;
          if (![steady, roaming].includes(metadata.namespace) || !markIn(object)) continue;
          const slot = { type, ...refOf(metadata) };
          const isManaged = metadata.labels?.["kubefed.io/managed"] === "true";
          const name = copyName(slot, member);
          if (isBystander(slot, member)) found.bystanders[name] = metadata.resourceVersion;
          else found.marks[name] = isManaged ? markIn(object) : `${markIn(object)}, without the label`;
        }
      }
    }
    return found;
  }
}
