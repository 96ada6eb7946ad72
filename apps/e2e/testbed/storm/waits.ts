// Each time the controller is killed, takes a copy away and begins a wait, which must not pass while the copy is missing.
import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes, unlessNotFound } from "@fedkit/kube-client";
import { stormPatienceMs } from "../patience.js";
import { everywhere } from "../samples.js";
import { members, steady } from "./script.js";
import { Track } from "./track.js";

const ref = { namespace: steady, name: "awaited" };

export class Waits extends Track {
  /** What was wrong when a wait passed. */
  falseReports = [];
  #objects = this.bed.federation.resource(defaultTypes.serviceAccounts);

  async prepare() {
    for (const member of members)
      await this.until("the steady namespace", () =>
        this.findCopy({ type: "namespaces", name: steady }, member),
      );
    await this.#objects.create({ metadata: ref, spec: { template: {}, placement: everywhere } });
    await this.#wait();
  }

  /** `runs` gains a controller after each kill. */
  run(runs) {
    const afterKill = async (_, index) => {
      const { ended } = await this.until("the controller to start", () => runs[index]);
      await ended;
      const cluster = members[index % members.length];
      const copies = this.bed.clients[cluster].resource(builtInTypes.serviceAccounts);
      await this.insist(() => unlessNotFound(copies.delete(ref)), { cluster });
      // A controller that runs already may be kept from seeing the deletion by a silent watch.
      const wasUnwatched = runs.length === index + 1;
      await this.#wait();
      if (runs.length === index + 1) this.falseReports.push("A wait passed while no controller ran");
      if (wasUnwatched && !(await this.insist(() => copies.find(ref), { cluster })))
        this.falseReports.push(`A wait passed while ${cluster} had no copy`);
    };
    return Promise.all(this.script.map(afterKill));
  }

  #wait() {
    const limits = { timeoutMs: stormPatienceMs, intervalMs: 250, signal: this.signal };
    return this.insist(() => this.#objects.waitUntilReady(ref, limits));
  }
}
