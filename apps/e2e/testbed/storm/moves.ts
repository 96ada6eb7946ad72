// Carries out a guard script's drains of an app that chooses one cluster, and has a Namespace, a Secret and a claim.
import { drain, undrain } from "@fedkit/federation-client/admin";
import { isConflict } from "@fedkit/kube-client";
import { sleep } from "@fedkit/wait-utils";
import { everywhere } from "../samples.js";
import { nomad, otherThan } from "./guard-script.js";
import { isLive, refOf, types } from "./kinds.js";
import { members } from "./script.js";
import { Track } from "./track.js";

const parts = ["namespaces", "secrets", "claims"].map((type) => ({ type, namespace: nomad, name: nomad }));
const [namespace, secret, claim] = parts;

export class Moves extends Track {
  async prepare() {
    const { host, federation } = this.bed;
    const { home } = this.script;
    const away = { clusterName: otherThan(home) };
    await this.#drain(away.clusterName);
    await this.addHostNamespace(nomad);
    const placement = { groups: [{ name: "one", clusterSelector: {}, count: 1 }] };
    await federation.apps.create({ metadata: refOf(namespace), spec: { placement } });
    this.audit.choose(secret, [home]);
    for (const part of parts)
      await this.store(part, "ours", everywhere, { labels: { "fedkit.io/app": nomad } });
    await this.#arrive(home);
    await undrain(host, away);
  }

  async run() {
    for (const { from, approves, pauseMs } of this.script.drains) {
      await sleep(pauseMs, this);
      const to = otherThan(from);
      this.audit.choose(secret, [to]);
      await Promise.all([this.#drain(from), this.#arrive(to)]);
      await this.#awaitHold(claim, from);
      if (approves) await this.#clear(from);
      await this.insist(() => undrain(this.bed.host, { clusterName: from }));
    }
  }

  /** The types of the parts that each member has. */
  async survey() {
    const found = members.map(async (member) => {
      const copies = await Promise.all(parts.map((part) => this.findCopy(part, member)));
      return [member, parts.filter((_, index) => isLive(copies[index])).map(({ type }) => type)];
    });
    return Object.fromEntries(await Promise.all(found));
  }

  #drain(clusterName) {
    const isExpected = (error) => isConflict(error) || this.incidents.explainsInMembers(error);
    return this.until(`${clusterName} to be drained`, (signal) =>
      this.insist(() => drain(this.bed.host, { clusterName, signal }), { isExpected }),
    );
  }

  /** Binds the claim as a provisioner would. Only then is the app healthy, and free to leave its last cluster. */
  async #arrive(member) {
    const stored = await this.until(`the claim to reach ${member}`, async () => {
      const copy = await this.findCopy(claim, member);
      return isLive(copy) && copy;
    });
    this.audit.protect(claim, member, stored);
    if (member === this.script.squatter) await this.#squat(member);
    const bound = { status: { phase: "Bound" } };
    const bind = () => this.copies("claims", member).patch(refOf(claim), bound, { subresource: "status" });
    await this.insist(bind, { cluster: member });
  }

  #squat(member) {
    const local = { type: "configMaps", namespace: nomad, name: "local" };
    const plantOnce = async () => {
      const found = await this.findCopy(local, member);
      return found ? this.audit.protect(local, member, found) : this.plant(local, member);
    };
    return this.insist(plantOnce, { cluster: member });
  }

  #awaitHold(part, cluster) {
    return this.until(`the app's ${part.type} to be held in ${cluster}`, async () => {
      const held = await this.held({ type: types[part.type].name, cluster, ...refOf(part) });
      return held.length > 0 && held;
    });
  }

  /** Approves the loss of the claim, and of the Namespace unless the member has something of its own in it. */
  async #clear(member) {
    const going = member === this.script.squatter ? [claim] : [claim, namespace];
    const holds = await Promise.all(going.map((part) => this.#awaitHold(part, member)));
    this.audit.approve(claim, member);
    await this.approve(holds.flat());
    for (const part of going)
      await this.until(
        `the app's ${part.type} to leave ${member}`,
        async () => !isLive(await this.findCopy(part, member)),
      );
  }
}
