// Changes a Service from both sides, in spite of the faults. After each step, every member has the template's values
// and all that it has added itself, and nothing else. The copies are never made again.
import { isDeepStrictEqual } from "node:util";
import { defaultTypes } from "@fedkit/federation-client";
import { sleep } from "@fedkit/wait-utils";
import { everywhere } from "../samples.js";
import { randomFrom } from "./random.js";
import { members } from "./script.js";
import { Track } from "./track.js";

const { services } = defaultTypes;
const ref = { namespace: "edited", name: "web" };
const port = { name: "http", port: 80 };

export class HandEdits extends Track {
  #selector = { app: "web", tier: "0" };
  #added = Object.fromEntries(members.map((member) => [member, { selector: {}, ports: [] }]));
  #uids = {};

  constructor(stage, seed) {
    const random = randomFrom(seed);
    const actions = ["movePort", "addKey", "addPort", "renameKey"];
    const steps = random
      .shuffled([...actions, ...actions])
      .map((action) => ({ action, member: random.pick(members), pauseMs: random.between(200, 3000) }));
    super(stage, steps);
  }

  async prepare() {
    const { namespace } = ref;
    await this.addHostNamespace(namespace);
    await this.store({ type: "namespaces", namespace, name: namespace }, "ours", everywhere);
    for (const member of members)
      await this.until("the Service's namespace", () =>
        this.findCopy({ type: "namespaces", name: namespace }, member),
      );
    const metadata = { ...ref, annotations: { "fedkit.io/update-strategy": "ServerSideApply" } };
    await this.bed.host.resource(services.federated).create({ metadata, spec: this.#spec() });
    await this.#converge("the install");
  }

  async run() {
    for (const [index, { action, member, pauseMs }] of this.script.entries()) {
      await sleep(pauseMs, this);
      await this[action](index, member);
      await this.#converge(`step ${index}, ${action} in ${member}`);
    }
  }

  movePort(index, member) {
    return this.#edit(
      member,
      ({ ports }) => (ports.find(({ name }) => name === port.name).port = 8000 + index),
    );
  }

  addKey(index, member) {
    this.#added[member].selector.hash = String(index);
    return this.#edit(member, ({ selector }) => (selector.hash = String(index)));
  }

  addPort(index, member) {
    const theirs = { name: `theirs-${index}`, port: 9000 + index };
    this.#added[member].ports.push(theirs);
    return this.#edit(
      member,
      (spec) => (spec.ports = [...spec.ports.filter(({ name }) => name !== theirs.name), theirs]),
    );
  }

  renameKey(index) {
    this.#selector = { app: "web", [`tier-${index}`]: "0" };
    return this.insist(() =>
      this.bed.host.resource(services.federated).update(ref, (object) => void (object.spec = this.#spec())),
    );
  }

  #spec() {
    return { placement: everywhere, template: { spec: { selector: this.#selector, ports: [port] } } };
  }

  #copies(member) {
    return this.bed.clients[member].resource(services.target);
  }

  #edit(member, change) {
    const edit = () =>
      this.#copies(member).update(ref, ({ spec }) => void change(spec), { fieldManager: "someone" });
    return this.insist(edit, { cluster: member });
  }

  async #converge(after) {
    const portsIn = (ports) => ports.map(({ name, port }) => `${name}:${port}`).sort();
    for (const member of members) {
      const { selector, ports } = this.#added[member];
      await this.until(`the Service in ${member} to be right after ${after}`, async () => {
        const copy = await this.insist(() => this.#copies(member).find(ref), { cluster: member });
        if (!copy) return false;
        this.#uids[member] ??= copy.metadata.uid;
        return isDeepStrictEqual(
          [copy.metadata.uid, copy.spec.selector, portsIn(copy.spec.ports)],
          [this.#uids[member], { ...this.#selector, ...selector }, portsIn([port, ...ports])],
        );
      });
    }
  }
}
