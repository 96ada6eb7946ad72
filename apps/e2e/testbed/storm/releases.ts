// Carries out a script's releases of one app, and checks every write of theirs against the member's stored pin.
import { defaultTypes } from "@fedkit/federation-client";
import { RolloutStore } from "@fedkit/federation-client/internal";
import { builtInTypes, isConflict, unlessNotFound } from "@fedkit/kube-client";
import { poll, sleep } from "@fedkit/wait-utils";
import { expect } from "vitest";
import { everywhere, override } from "../samples.js";
import { members, staged, stagedMaps } from "./script.js";

const app = { namespace: staged, name: staged };
const refOf = (name) => ({ namespace: staged, name });
const stages = [
  { name: "canary", clusterSelector: { matchLabels: { ring: "canary" } }, soak: "500ms" },
  { name: "production", clusterSelector: {}, approval: true },
];

export class Releases {
  /** How many writes could be compared with a pin. The host may be away just then. */
  checkedWrites = 0;
  #findings = [];
  #approved = new Set([0]);

  constructor(bed, incidents, signal) {
    Object.assign(this, { bed, incidents, signal });
  }

  #insist(work, cluster?) {
    return this.incidents.insist(work, { cluster, isExpected: isConflict, signal: this.signal });
  }

  async prepare(proxies) {
    const { host, federation } = this.bed;
    await federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { ring: "canary" } } });
    await host.resource(builtInTypes.namespaces).create({ metadata: { name: staged } });
    await (await this.bed.create(defaultTypes.namespaces, app, {})).propagated();
    await federation.apps.create({ metadata: app, spec: { rollout: { stages } } });
    for (const name of stagedMaps) {
      const metadata = { ...refOf(name), labels: { "fedkit.io/app": staged } };
      await this.bed.create(defaultTypes.configMaps, metadata, {
        placement: everywhere,
        template: { data: { release: "0" } },
      });
    }
    await this.#until(({ phase }) => phase === "Complete");
    for (const member of members) {
      proxies[member].writeListeners.push(({ method, path, text }) => {
        if (method !== "DELETE" && path.includes(`/${staged}/configmaps`) && !path.includes("dryRun"))
          this.#findings.push(this.#check(member, Number(JSON.parse(text).data.release)));
      });
    }
  }

  async run(steps) {
    let approved = 0;
    for (const [index, { fate, pauseMs, lostMap }] of steps.entries()) {
      const release = index + 1;
      await this.#store(release, fate === "fails");
      await sleep(pauseMs, this);
      if (fate === "isOvertaken") continue;
      const { rollout, lastGoodRevision } = await this.#until(
        ({ phase }) => phase === (fate === "fails" ? "RolledBack" : "AwaitingApproval"),
      );

      // Production must be repaired from its own pin.
      await this.#insist(() => unlessNotFound(this.#copies("b").delete(refOf(lostMap))), "b");
      await this.#until(async () => !(await this.held()).includes(undefined));
      expect((await this.held()).slice(-stagedMaps.length)).toEqual(stagedMaps.map(() => approved));

      if (fate === "isApproved") {
        this.#approved.add((approved = release));
        await this.#annotate("approved", `${rollout}/production`);
        await this.#until(({ phase }) => phase === "Complete");
      } else if (fate === "isUndone") {
        await this.#annotate("undo", `${rollout}/${lastGoodRevision}`);
        await this.#until(({ phase }) => phase === "RolledBack");
      }
    }
  }

  /** The release in each copy, member by member. */
  held() {
    const read = async (member, name) => {
      const copy = await this.#insist(() => this.#copies(member).find(refOf(name)), member);
      return copy && Number(copy.data.release);
    };
    return Promise.all(members.flatMap((member) => stagedMaps.map((name) => read(member, name))));
  }

  async aheadOfPin() {
    return (await Promise.all(this.#findings)).flat();
  }

  /** A write may be overtaken by a rollback, so what the member was returned from counts as pinned. */
  async #check(member, release) {
    if (member === "b" && !this.#approved.has(release))
      return `b was given release ${release} without an approval`;
    const store = new RolloutStore(this.bed.federation, app);
    try {
      const { record } = await store.readRecord();
      const { layers } = record.clusters.find(({ name }) => name === member);
      const newest = Math.max(...layers.flatMap(({ revision, undone = [] }) => [revision, ...undone]));
      const { entries } = await store.readRevision(
        record.history.find(({ revision }) => revision === newest),
      );
      const pinned = [...entries.values()].map(({ content }) => Number(content.template.data.release));
      this.checkedWrites++;
      if (new Set(pinned).size > 1) return `revision ${newest} is half of two releases`;
      return release > pinned[0] ? `${member} was given release ${release} while pinned to ${pinned[0]}` : [];
    } catch (error) {
      if (this.incidents.explains(error, "host")) return [];
      throw error;
    }
  }

  #copies(member) {
    return this.bed.clients[member].resource(builtInTypes.configMaps);
  }

  /** As a tool would store converted manifests: one by one, each with its digest. A bad release can't be rendered for a. */
  async #store(release, isBad) {
    const { federation } = this.bed;
    const digestOf = (name) => `${name}-${release}`;
    await this.#insist(() => federation.apps.patch(app, { spec: { input: stagedMaps.map(digestOf) } }));
    for (const name of stagedMaps) {
      const overrides =
        isBad && name === stagedMaps[0] ? [override("a", { path: "/no/such/field", value: 1 })] : null;
      const patch = {
        metadata: { annotations: { "fedkit.io/input": digestOf(name) } },
        spec: { template: { data: { release: String(release) } }, overrides },
      };
      await this.#insist(() => federation.resource(defaultTypes.configMaps).patch(refOf(name), patch));
    }
  }

  #annotate(name, value) {
    const patch = { metadata: { annotations: { [`fedkit.io/${name}`]: value } } };
    return this.#insist(() => this.bed.federation.apps.patch(app, patch));
  }

  /** Resolves with a status of the app's present generation that passes the test. */
  async #until(holds) {
    let status;
    const look = async () => {
      const stored = await this.#insist(() => this.bed.federation.apps.get(app));
      ({ status } = stored);
      return status.observedGeneration === stored.metadata.generation && holds(status);
    };
    const describe = () => JSON.stringify(status);
    await poll(look, {
      description: `${holds}`,
      describe,
      intervalMs: 200,
      timeoutMs: 150_000,
      signal: this.signal,
    });
    return status;
  }
}
