// What the tracks of a guard script all do, in spite of the faults. An object is given as `{ type, namespace, name }`.
import { approveRemovals, heldRemovals } from "@fedkit/federation-client/admin";
import { builtInTypes, isAlreadyExists, isConflict, unlessNotFound } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import { stormPatienceMs } from "../patience.js";
import { bodyOf, copyRefOf, isLive, refOf, types } from "./kinds.js";

export class Track {
  constructor({ bed, incidents, audit, signal }, script) {
    Object.assign(this, { bed, incidents, audit, signal, script });
  }

  insist(work, { cluster, isExpected = isConflict } = {}) {
    return this.incidents.insist(work, { cluster, isExpected, signal: this.signal });
  }

  /** Resolves with the first truthy answer. */
  until(description, look) {
    return poll(look, { description, intervalMs: 1000, timeoutMs: stormPatienceMs, signal: this.signal });
  }

  objects(type) {
    return this.bed.host.resource(types[type].federated);
  }

  copies(type, member) {
    return this.bed.clients[member].resource(types[type].target);
  }

  find(object) {
    return this.insist(() => this.objects(object.type).find(refOf(object)));
  }

  findCopy(object, member) {
    return this.insist(() => this.copies(object.type, member).find(copyRefOf(object)), { cluster: member });
  }

  addHostNamespace(name) {
    return this.bed.host.resource(builtInTypes.namespaces).create({ metadata: { name } });
  }

  /** Gives a member an object of its own. */
  async plant(object, member) {
    const body = bodyOf(object.type, "theirs");
    const metadata = { ...body.metadata, ...copyRefOf(object) };
    this.audit.protect(object, member, await this.copies(object.type, member).create({ ...body, metadata }));
  }

  /** Creates or updates a federated object. If the last one of its name is still going, it waits. */
  async store(object, mark, placement, metadata = {}) {
    const objects = this.objects(object.type);
    const spec = { template: bodyOf(object.type, mark), placement };
    const tryToStore = async () => {
      const stored = await objects.find(refOf(object));
      if (!stored) return objects.create({ metadata: { ...refOf(object), ...metadata }, spec });
      return isLive(stored) && objects.replace({ ...stored, spec });
    };
    const isExpected = (error) => isConflict(error) || isAlreadyExists(error);
    await this.until(`${object.name} to be stored`, () => this.insist(tryToStore, { isExpected }));
  }

  delete(object) {
    return this.insist(() => unlessNotFound(this.objects(object.type).delete(refOf(object))));
  }

  async held(query) {
    return (await this.insist(() => heldRemovals(this.bed.host, query))).removals;
  }

  approve(removals) {
    return this.insist(() => approveRemovals(this.bed.host, removals));
  }
}
