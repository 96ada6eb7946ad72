// Carries out a guard script's steps for a team: its Secrets' placements, its limit, and the labels that both go by.
import { setTeam } from "@fedkit/federation-client/admin";
import { sleep } from "@fedkit/wait-utils";
import { chosenFor } from "./guard-model.js";
import { tenant } from "./guard-script.js";
import { markIn } from "./kinds.js";
import { members } from "./script.js";
import { Track } from "./track.js";

const secretNamed = (name) => ({ type: "secrets", namespace: tenant, name });
const account = { namespace: tenant, serviceAccount: "deployer", clusterRole: "edit" };

export class Team extends Track {
  async prepare() {
    const { tiers, limit } = this.script.start;
    for (const member of members) await this.#relabel(member, tiers[member]);
    await setTeam(this.bed.host, { ...account, placement: limit });
    const namespace = { type: "namespaces", name: tenant };
    for (const member of members)
      await this.until("the team's namespace", () => this.findCopy(namespace, member));
  }

  /** No step waits for the controller to have seen the one before. */
  async run() {
    for (const [index, { pauseMs, action, name, member, reaches, state }] of this.script.steps.entries()) {
      await sleep(pauseMs, this);
      for (const each of Object.keys(state.secrets))
        this.audit.choose(secretNamed(each), chosenFor(each, state));
      const secret = secretNamed(name);
      await {
        place: () => this.store(secret, `step ${index}`, state.secrets[name]),
        delete: () => this.delete(secret),
        relabel: () => this.#relabel(member, state.tiers[member]),
        limit: () => this.#limit(state.limit),
        approve: () => this.#approveAll(),
      }[action]();
      if (reaches) await this.#awaitCopies(secret, reaches);
    }
  }

  /** The mark in each copy. The team meant every step, so it first approves what is held. */
  async survey() {
    await this.#approveAll();
    const found = {};
    for (const member of members) {
      for (const copy of await this.copies("secrets", member).list({ namespace: tenant }))
        found[`${member} ${copy.metadata.name}`] = markIn("secrets", copy);
    }
    return found;
  }

  /** It waits for every copy that the controller means to make, so that a wrong one is not called off in time. */
  #awaitCopies(secret, member) {
    return this.until(`${secret.name} to reach ${member}`, async () => {
      const { clusters = [] } = (await this.find(secret)).status ?? {};
      return clusters.some(({ name }) => name === member) && clusters.every(({ status }) => !status);
    });
  }

  async #approveAll() {
    await this.approve(await this.held({ type: "secrets", namespace: tenant }));
  }

  #relabel(member, tier) {
    const { federation } = this.bed;
    return this.insist(() =>
      federation.clusters.patch(federation.systemRef(member), { metadata: { labels: { tier } } }),
    );
  }

  /** As an entry that is kept in Git is written, since `setTeam` refuses a limit that allows no cluster. */
  #limit(placement) {
    const { federation } = this.bed;
    const spec = { teams: [{ ...account, placement }] };
    return this.insist(() => federation.configs.patch(federation.systemRef("kubefed"), { spec }));
  }
}
