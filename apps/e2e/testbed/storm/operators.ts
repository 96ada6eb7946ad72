// Releases an operator's objects, which the canary's operator refuses in one way after another. Production may be sent
// only a release that the canary's operator has called good.
import { sleep } from "@fedkit/wait-utils";
import { conditionOf } from "../observe.js";
import { addOperatedKind } from "../operated.js";
import { everywhere } from "../samples.js";
import { randomFrom } from "./random.js";
import { members } from "./script.js";
import { Track } from "./track.js";

const namespace = "operated";
const app = { namespace, name: namespace };
const stages = [
  { name: "canary", clusterSelector: { matchLabels: { trial: "first" } } },
  { name: "production", clusterSelector: {} },
];
/** The rules of the app's two objects. */
const rules = { plain: undefined, ruled: { current: "status.lag < 10" } };
const good = { phase: "Running", lag: 0, parents: null };

/** What the operator says of one object, and the words that then show on the host. None is a final failure. */
const refusals = [
  ["plain", { phase: "Degraded" }, "is Degraded"],
  ["plain", { parents: [{ conditions: [{ type: "ResolvedRefs", status: "False" }] }] }, "ResolvedRefs"],
  ["plain", { observedGeneration: "1" }, "not acted"],
  ["ruled", { lag: 60 }, "does not say"],
  ["ruled", { lag: null }, "unknown"],
];

export class Operators extends Track {
  /** The releases that production was sent although the canary had not passed them. */
  untried = [];
  #passed = new Set([0]);
  #type;

  constructor(stage, seed) {
    const { shuffled, between } = randomFrom(seed);
    super(
      stage,
      shuffled(refusals)
        .slice(0, 3)
        .map((refusal) => ({ refusal, pauseMs: between(500, 3000) })),
    );
  }

  async prepare(proxies) {
    const { federation } = this.bed;
    this.#type = await addOperatedKind(this.bed, "Database");
    await this.insist(() =>
      federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { trial: "first" } } }),
    );
    await this.addHostNamespace(namespace);
    await this.store({ type: "namespaces", ...app }, "operated", everywhere);
    for (const member of members)
      await this.until("the operator's namespace", () =>
        this.findCopy({ type: "namespaces", ...app }, member),
      );
    for (const [name, health] of Object.entries(rules)) {
      const metadata = { namespace, name, labels: { "fedkit.io/app": app.name } };
      await this.bed.create(this.#type, metadata, { template: { spec: { release: 0 } }, health });
    }
    await federation.apps.create({ metadata: app, spec: { rollout: { stages } } });
    await this.#complete(0);
    proxies.b.writeListeners.push(({ method, path, text }) => {
      if (method === "DELETE" || !path.includes(`/${namespace}/databases`) || path.includes("dryRun")) return;
      const { release } = JSON.parse(text).spec;
      if (!this.#passed.has(release)) this.untried.push(release);
    });
  }

  async run() {
    for (const [index, { refusal, pauseMs }] of this.script.entries()) {
      const [refused, status, words] = refusal;
      await this.#release(index + 1);
      for (const name of Object.keys(rules))
        await this.#report(name, "a", index + 1, name === refused ? status : {});
      await this.until(`the host to say "${words}"`, async () => {
        const object = await this.insist(() => this.#objects.get({ namespace, name: refused }));
        return conditionOf(object, "Ready")?.message?.includes(words);
      });
      await sleep(pauseMs, this);
    }
    const last = this.script.length + 1;
    this.#passed.add(last);
    await this.#release(last);
    await this.#complete(last);
  }

  get #objects() {
    return this.bed.federation.resource(this.#type);
  }

  async #release(release) {
    const patch = { spec: { template: { spec: { release } } } };
    for (const name of Object.keys(rules))
      await this.insist(() => this.#objects.patch({ namespace, name }, patch));
  }

  /** Writes a copy's status once it has the release. */
  async #report(name, cluster, release, status) {
    const copies = this.bed.clients[cluster].resource(this.#type.target);
    const { metadata } = await this.until(`release ${release} of ${name} in ${cluster}`, async () => {
      const copy = await this.insist(() => copies.find({ namespace, name }), { cluster });
      return copy?.spec.release === release && copy;
    });
    const patch = { status: { ...good, observedGeneration: metadata.generation, ...status } };
    await this.insist(() => copies.patch({ namespace, name }, patch, { subresource: "status" }), { cluster });
  }

  async #complete(release) {
    for (const member of members)
      for (const name of Object.keys(rules)) await this.#report(name, member, release, {});
    await this.until("the operator's app to be complete", async () => {
      const { status } = await this.insist(() => this.bed.federation.apps.get(app));
      return status?.phase === "Complete";
    });
  }
}
