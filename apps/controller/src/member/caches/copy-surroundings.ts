import { witnessesFor, type Witness } from "@fedkit/federation-core/health";
import type { ResourceType } from "@fedkit/kube-client";
import type { WorkQueue } from "@fedkit/wait-utils";
import type { CopySurroundings, KnownSurroundings } from "../../fleet/member-copies.js";
import type { LoopParts } from "../../runtime/context.js";
import { startQueue } from "../../runtime/queue.js";
import { Topic } from "../../runtime/topic.js";
import type { Watch } from "../../runtime/watch.js";
import type { ReadyMember } from "../connections/members.js";
import { MemberFacts } from "./member-facts.js";

interface MemberRecord {
  facts: MemberFacts;
  /** When each copy that is not older than the cache appeared in it. A member's clock may differ from ours. */
  arrivals: Map<string, number>;
}

/** What the health of one type's copies depends on, apart from the copies: other objects, and time. */
export class SurroundingsCache implements CopySurroundings {
  readonly changes = new Topic<{ cluster: string; key: string }>();
  readonly #parts: LoopParts & { target: ResourceType };
  readonly #witnesses: readonly Witness[];
  readonly #isFleetWide: boolean;
  readonly #members = new Map<string, MemberRecord>();
  #alarms: WorkQueue | undefined;

  constructor(parts: LoopParts, target: ResourceType) {
    this.#parts = { tasks: parts.tasks, context: parts.context, target };
    this.#witnesses = witnessesFor(target);
    this.#isFleetWide = this.#witnesses.some(({ isFleetWide }) => isFleetWide);
  }

  /** Follows a member until its tasks stop. `keyFor` gives the federated object's key for a copy's. */
  open(member: ReadyMember & { copies: Watch }, keyFor: (copyKey: string) => string): void {
    if (this.#witnesses.length === 0) return;
    const { cluster, tasks, copies } = member;
    const onNews = () => {
      for (const [name, { facts }] of this.#members)
        if (this.#isFleetWide || name === cluster)
          for (const key of [...facts.askers]) this.changes.publish({ cluster: name, key });
    };
    const context = { ...this.#parts.context, log: this.#parts.context.log.child({ cluster }) };
    const facts = new MemberFacts({
      ...this.#parts,
      tasks,
      context,
      member,
      witnesses: this.#witnesses,
      onNews,
    });
    const arrivals = new Map<string, number>();
    this.#members.set(cluster, { facts, arrivals });
    tasks.onStop(() => this.#members.delete(cluster));
    copies.stateChanges.subscribe(tasks, () => facts.learnFrom(copies.objects.values()));
    copies.changes.subscribe(tasks, ({ key: copyKey, object, previous }) => {
      const key = keyFor(copyKey);
      facts.askers.delete(key);
      if (!object) arrivals.delete(key);
      else if (object.metadata.uid !== previous?.metadata.uid)
        arrivals.set(key, this.#parts.context.clock.date());
      facts.learnFrom(object ? [object] : []);
    });
  }

  of(cluster: string, key: string): KnownSurroundings | undefined {
    const record = this.#members.get(cluster);
    if (!record) return undefined;
    const { facts, arrivals } = record;
    const surroundings: KnownSurroundings = {
      createdAtMs: arrivals.get(key),
      isIncomplete: false,
      factOf: (name) => {
        const sources = this.#isFleetWide ? [...this.#members.values()] : [record];
        const fact = sources.map((each) => each.facts.get(name)).find(Boolean);
        facts.follow(key);
        if (!fact && !facts.isListed) surroundings.isIncomplete = true;
        return fact;
      },
    };
    return surroundings;
  }

  wakeAt(cluster: string, key: string, timeMs: number): void {
    const { tasks, context, target } = this.#parts;
    this.#alarms ??= startQueue(tasks, context, {
      name: `grace:${target.plural}.${target.group}`,
      concurrency: 1,
      handle: (id) => {
        const [name = "", of = ""] = id.split(" ");
        this.changes.publish({ cluster: name, key: of });
      },
    });
    this.#alarms.addAfter(`${cluster} ${key}`, Math.max(1, timeMs - context.clock.date()));
  }
}
