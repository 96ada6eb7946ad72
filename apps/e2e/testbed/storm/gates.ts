// An app with a check in its canary, a window that stays closed in production, and a dependency that needs an approval.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { defaultTypes } from "@fedkit/federation-client";
import { configName } from "@fedkit/federation-core/api";
import { sleep } from "@fedkit/wait-utils";
import { expect } from "vitest";
import { everywhere } from "../samples.js";
import { randomFrom } from "./random.js";
import { members } from "./script.js";
import { StagedApp } from "./staged-app.js";

export const gated = "gated";
const refOf = (name) => ({ namespace: gated, name });
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
const canary = { name: "canary", clusterSelector: { matchLabels: { gated: "canary" } } };
const production = { name: "production", clusterSelector: {} };
const check = { name: "up", http: { endpoint: "gated", path: "/${fedkit.cluster.name}" }, interval: "1s" };
const closed = { from: inHours(6).slice(11, 16), to: inHours(7).slice(11, 16), timeZone: "UTC" };
const specs = {
  base: { rollout: { stages: [canary, { ...production, approval: true }] } },
  front: {
    dependsOn: [{ name: "base" }],
    notify: [{ endpoint: "gated" }],
    rollout: {
      stages: [
        { ...canary, checks: [check] },
        { ...production, windows: [closed] },
      ],
    },
  },
};

export class Gates extends StagedApp {
  ref = refOf("front");
  /** The writes that gave production a release while one of its gates was shut. */
  wrongWrites = [];
  checkedWrites = 0;
  #base = Object.assign(new StagedApp(this), { ref: refOf("base") });
  /** By release, the gates that are still shut. */
  #shut = [new Set()];
  /** What the check's endpoint does for each release. */
  #answers = ["good"];
  /** By ID, the notifications that were accepted. */
  #heard = new Map();
  #posts = 0;
  #inCanary = 0;
  #lastGood = 0;

  async prepare(proxies) {
    const { federation } = this.bed;
    const server = createServer((request, response) =>
      request.method === "POST" ? this.#hear(request, response) : this.#answer(request, response),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.signal.addEventListener("abort", () => server.close().closeAllConnections());
    await this.#configure({
      endpoints: [{ name: "gated", url: `http://127.0.0.1:${server.address().port}` }],
    });
    await federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { gated: "canary" } } });
    await this.addHostNamespace(gated);
    await (await this.bed.create(defaultTypes.namespaces, refOf(gated), {})).propagated();
    for (const member of members)
      proxies[member].writeListeners.push(({ method, path, text }) => {
        if (method !== "DELETE" && path.includes(`/${gated}/configmaps`) && !path.includes("dryRun"))
          this.#judge(member, JSON.parse(text));
      });
    for (const name of ["front", "base"]) {
      await this.put(federation.apps, refOf(name), { spec: specs[name] });
      await this.#store(name, 0);
    }
    await this.inPhase("Complete");
  }

  async run() {
    const random = randomFrom(this.script);
    for (const answer of random.shuffled(["bad", "silent", "good"])) {
      await sleep(random.between(200, 2000), this);
      const release = this.#answers.push(answer) - 1;
      this.#shut.push(new Set(["check"]));
      await (answer === "bad" ? this.#fail(release) : this.#pass(release, random));
    }
    const told = this.#answers.flatMap((answer, release) =>
      ["Progressing", ...(answer === "bad" ? ["Failed", "RolledBack"] : ["Complete"])].map(
        (phase) => `${release + 1} ${phase}`,
      ),
    );
    const heard = () =>
      [...this.#heard.values()].filter((event) => /Progressing|Failed|RolledBack|Complete/.test(event));
    await this.until("every notification", () => heard().includes(told.at(-1)));
    expect(heard()).toEqual(told);
  }

  /** It refuses every third. A controller that dies may repeat one, but only under the same ID. */
  async #hear(request, response) {
    const { id, revision, phase } = await json(request).catch(() => ({}));
    const isAccepted = id && ++this.#posts % 3 > 0;
    if (isAccepted) this.#heard.set(id, `${revision} ${phase}`);
    response.writeHead(isAccepted ? 200 : 503).end();
  }

  async #fail(release) {
    await this.#store("front", release);
    await this.reaches(
      ({ phase, conditions }) => phase === "RolledBack" && conditions[0].reason === "CheckFailed",
    );
    await this.#reach(members, this.#lastGood);
  }

  /** Each gate is the last one to open for some seed. */
  async #pass(release, random) {
    const isSilent = this.#answers[release] === "silent";
    await this.#store("base", release);
    const base = await this.#base.inPhase("AwaitingApproval");
    const openers = {
      dependency: () => this.#base.ask("approved", `${base.rollout}/production`),
      window: () => this.ask("approved", `${rollout}/production:window`),
      ...(isSilent
        ? { data: () => (this.#answers[release] = "good") }
        : { freeze: () => this.#configure({ freezes: null }), pause: () => this.ask("paused", null) }),
    };
    for (const gate of Object.keys(openers)) this.#shut[release].add(gate);
    const { revision } = await this.reaches(() => true);
    await this.#store("front", release);
    await this.#reach(["a"], release);
    const { rollout } = await this.reaches((status) => status.revision > revision);
    if (!isSilent) {
      await this.#configure({ freezes: [{ from: inHours(-1), to: inHours(1) }] });
      await this.#base.reaches(({ stages }) => stages[1].opensAt);
      await this.ask("paused", "true");
    }
    await this.#repair();
    for (const gate of random.shuffled(Object.keys(openers))) {
      await sleep(1000, this);
      this.#shut[release].delete(gate);
      await openers[gate]();
    }
    await this.#reach(members, release);
    await this.inPhase("Complete");
    this.#lastGood = release;
    expect(await this.#base.inPhase("Complete")).toMatchObject({ rollout: base.rollout });
  }

  /** No gate may keep a copy from being repaired. */
  async #repair() {
    const copies = this.copies("configMaps", "b");
    await this.insist(() => copies.patch(this.ref, { data: { release: "edited" } }), { cluster: "b" });
    await this.#reach(["b"], this.#lastGood);
  }

  #answer({ url, socket }, response) {
    const answer = url === "/a" ? this.#answers[this.#inCanary] : "bad";
    if (answer === "silent") return socket.destroy();
    if (answer === "good") this.#shut[this.#inCanary].delete("check");
    response.writeHead(answer === "good" ? 200 : 500).end();
  }

  #judge(member, { metadata: { name }, data: { release } }) {
    if (name !== "front") return;
    this.checkedWrites++;
    const shut = [...this.#shut[release]];
    if (member === "a") this.#inCanary = Number(release);
    else if (shut.length > 0) this.wrongWrites.push(`Release ${release} passed the gates ${shut.join(", ")}`);
  }

  async #reach(clusters, release) {
    for (const member of clusters)
      await this.until(`release ${release} to be in ${member}`, async () => {
        const copy = await this.findCopy({ type: "configMaps", ...this.ref }, member);
        return copy?.data.release === String(release);
      });
  }

  #store(name, release) {
    return this.put(this.objects("configMaps"), refOf(name), {
      labels: { "fedkit.io/app": name },
      spec: { placement: everywhere, template: { data: { release: String(release) } } },
    });
  }

  #configure(spec) {
    const { federation } = this.bed;
    return this.insist(() => federation.configs.patch(federation.systemRef(configName), { spec }));
  }
}
