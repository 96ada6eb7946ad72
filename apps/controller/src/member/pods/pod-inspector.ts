import { isForbidden } from "@fedkit/federation-client/internal";
import { catching } from "@fedkit/federation-core/api";
import { causeInWorkload, needsEvents, type PodCause, type PodOwner } from "@fedkit/federation-core/health";
import {
  KubeError,
  builtInTypes,
  formatSelector,
  isJsonObject,
  jsonEqual,
  valueAt,
  type Stored,
} from "@fedkit/kube-client";
import { sleep, type Priority, type WorkQueue } from "@fedkit/wait-utils";
import type { DiagnosisTerms } from "../../fleet/member-copies.js";
import type { LoopParts } from "../../runtime/context.js";
import { eventsAbout } from "../../runtime/events.js";
import { startQueue } from "../../runtime/queue.js";
import type { CopyCaches, MemberCache } from "../caches/copy-caches.js";
import { removeStuckPods } from "./pod-remover.js";

/** A workload that is ready sooner costs no request. */
const firstLookMs = 2000;
/** The time between two looks at one workload doubles up to this, while its pods say the same. */
const longestPeriodMs = 10_000;
/** The least time between two looks in one member, at any workloads of the type. */
const pauseMs = 200;
/** Within one period, this many newly unhealthy workloads go ahead of those that are known. */
const mostOvertakers = 10;

interface Inspection {
  /** The copy's UID and generation. What was found for another says nothing about this one. */
  revision: string;
  periodMs: number;
  isLastLook: boolean;
  finding?: { cause: PodCause | undefined };
  removed: Set<string>;
}

export interface InspectorParts extends LoopParts, DiagnosisTerms {
  caches: CopyCaches;
}

const revisionOf = ({ metadata }: Stored) => `${metadata.uid} ${metadata.generation ?? 0}`;

/**
 * Finds out why one type's unhealthy workloads in one member are short of pods. It looks at one at a time, in a queue
 * of its own, so more of them make its news older and delay no copy.
 */
export class PodInspector {
  readonly #parts: InspectorParts & { member: MemberCache; owner: PodOwner };
  readonly #queue: WorkQueue;
  readonly #inspections = new Map<string, Inspection>();
  #overtakers = { sinceMs: -Infinity, count: 0 };

  constructor(parts: InspectorParts, member: MemberCache, owner: PodOwner) {
    const tasks = parts.tasks.childWithin(member.tasks);
    this.#parts = { ...parts, tasks, member, owner };
    this.#queue = startQueue(tasks, parts.context, {
      name: `pods:${parts.caches.type.name}:${member.cluster}`,
      concurrency: 1,
      handle: (key, priority) => this.#inspect(key, priority),
    });
  }

  /** What is known now, or `undefined` before the first look. The pods are followed until `forget`. */
  read(
    key: string,
    copy: Stored,
    { failed = false }: { failed?: boolean | undefined },
  ): Inspection["finding"] {
    const revision = revisionOf(copy);
    const isLastLook = failed && this.#parts.owner.failsForGood === true;
    const known = this.#inspections.get(key);
    const finding = known?.revision === revision ? known.finding : undefined;
    if (known?.revision !== revision || known.isLastLook !== isLastLook) {
      this.#inspections.set(key, {
        revision,
        periodMs: firstLookMs,
        isLastLook,
        finding,
        removed: new Set(),
      });
      this.#queue.addAfter(key, firstLookMs, this.#priorityOfNews());
    }
    return finding;
  }

  forget(key: string): void {
    this.#inspections.delete(key);
  }

  /** A workload that breaks after a burst must not wait for the whole burst to be looked at. */
  #priorityOfNews(): Priority {
    const nowMs = this.#parts.context.clock.now();
    if (nowMs - this.#overtakers.sinceMs > longestPeriodMs) this.#overtakers = { sinceMs: nowMs, count: 0 };
    return ++this.#overtakers.count <= mostOvertakers ? "normal" : "background";
  }

  async #inspect(key: string, priority: Priority) {
    const { tasks, context, caches, member, onNews } = this.#parts;
    const timing = { signal: tasks.signal, clock: context.clock };
    if (context.burst.isOn) {
      this.#queue.add(key, priority);
      await sleep(pauseMs, timing);
      return;
    }
    const [inspection, copy] = [this.#inspections.get(key), caches.copy(member.cluster, key)];
    if (!inspection || !copy) {
      this.forget(key);
      return;
    }

    const startedAt = context.clock.now();
    const finding = await this.#look(key, copy, inspection).catch(catching(KubeError, findingAfter));
    if (this.#inspections.get(key) === inspection) {
      const isNews = finding !== undefined && !jsonEqual(finding, inspection.finding);
      inspection.periodMs = isNews ? firstLookMs : Math.min(longestPeriodMs, inspection.periodMs * 2);
      if (!inspection.isLastLook || !finding) this.#queue.addAfter(key, inspection.periodMs, "background");
      if (isNews) {
        inspection.finding = finding;
        onNews(key, 0);
      }
    }
    // A member that is slow to answer, or has long lists, is asked less often.
    const tookMs = context.clock.now() - startedAt;
    await sleep(Math.min(longestPeriodMs, Math.max(pauseMs, 4 * tookMs)), timing);
  }

  async #look(key: string, copy: Stored, { removed }: Inspection): Promise<Inspection["finding"]> {
    const { tasks, context, caches, member, owner, permitFor } = this.#parts;
    const selector = valueAt(copy, "spec", "selector");
    if (!isJsonObject(selector)) return { cause: undefined };
    const matching = await member.client.resource(builtInTypes.pods).list({
      namespace: copy.metadata.namespace,
      signal: tasks.signal,
      labelSelector: formatSelector(selector),
      fieldSelector: "status.phase!=Succeeded",
    });
    const pods = matching.filter((pod) => owner.owns(copy, pod));
    const permit = permitFor(key, member.cluster);
    const isAsSeen = caches.copy(member.cluster, key)?.metadata.generation === copy.metadata.generation;
    if (permit && isAsSeen) await removeStuckPods(this.#parts, permit, { copy, pods, removed });
    const events = needsEvents(owner, copy, pods)
      ? await eventsAbout(member.client, copy.metadata, tasks, "FailedCreate")
      : [];
    return { cause: causeInWorkload({ pods, events }, context.clock.date()) };
  }
}

/** `undefined` if the member did not answer, so that the last finding stands. */
function findingAfter(error: KubeError): Inspection["finding"] {
  const message = "PodsUnknown: the member does not let fedkit list pods and events";
  return isForbidden(error) ? { cause: { reason: "PodsUnknown", message } } : undefined;
}
