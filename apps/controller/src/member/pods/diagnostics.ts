import { entryIn, type MemberHealth } from "@fedkit/federation-core/api";
import {
  failureAtEdit,
  isStillInherited,
  podOwnerOf,
  recallPodCause,
  rulesForObject,
  unknownHealth,
  withPodCause,
  type InheritedFailure,
} from "@fedkit/federation-core/health";
import type { Stored } from "@fedkit/kube-client";
import type { Diagnostics, ReportedObject } from "../../fleet/member-copies.js";
import type { MemberCache } from "../caches/copy-caches.js";
import { PodInspector, type InspectorParts } from "./pod-inspector.js";

/** What is remembered of the copies in one member that are not ready. */
interface MemberRecord {
  generations: Map<string, { generation: number | undefined; inherited: InheritedFailure | undefined }>;
  inspector?: PodInspector;
}

export class CopyDiagnostics implements Diagnostics {
  readonly #parts: InspectorParts;
  readonly #records = new WeakMap<MemberCache, MemberRecord>();

  constructor(parts: InspectorParts) {
    this.#parts = parts;
  }

  refine(health: MemberHealth, reported: ReportedObject): MemberHealth {
    const { caches } = this.#parts;
    const member = caches.members.get(health.name);
    if (!member || health.reason === unknownHealth) return health;
    const copy = health.ready ? undefined : caches.copy(health.name, reported.key);
    if (!copy) {
      this.#forgetIn(member, reported.key);
      return health;
    }
    const record = entryIn(this.#records, member, () => ({ generations: new Map() }));

    const inheritedUntilMs = this.#inheritedUntil(record, copy, reported);
    if (inheritedUntilMs) caches.surroundings.wakeAt(health.name, reported.key, inheritedUntilMs);
    const judged = inheritedUntilMs ? { ...health, failed: undefined, reason: undefined } : health;
    return this.#withPods(judged, { member, record, copy }, reported);
  }

  forget(key: string): void {
    for (const member of this.#parts.caches.members.values()) this.#forgetIn(member, key);
  }

  #forgetIn(member: MemberCache, key: string) {
    const record = this.#records.get(member);
    record?.generations.delete(key);
    record?.inspector?.forget(key);
  }

  #inheritedUntil(
    { generations }: MemberRecord,
    copy: Stored,
    { key, object, previous, nowMs }: ReportedObject,
  ) {
    const rules = rulesForObject(this.#parts.rules, object);
    // Pods have no generation before Kubernetes 1.33.
    const generation = copy.metadata.generation ?? object.metadata.generation;
    const known = generations.get(key);
    const isEdited = known
      ? known.generation !== generation
      : generation !== 1 && previous?.observedGeneration !== object.metadata.generation;
    const candidate = isEdited ? failureAtEdit(copy, rules, nowMs) : known?.inherited;
    const inherited = candidate && isStillInherited(candidate, copy, rules, nowMs) ? candidate : undefined;
    generations.set(key, { generation, inherited });
    return inherited?.untilMs;
  }

  #withPods(
    health: MemberHealth,
    { member, record, copy }: { member: MemberCache; record: MemberRecord; copy: Stored },
    { key, object, previous }: ReportedObject,
  ): MemberHealth {
    const owner = podOwnerOf(this.#parts.rules);
    // Without a message the copy is not current, and its pods are beside the point.
    if (!owner || !health.message) {
      record.inspector?.forget(key);
      return health;
    }
    record.inspector ??= new PodInspector(this.#parts, member, owner);
    // What was said before a restart stands until the pods have been looked at again.
    const earlier =
      previous?.observedGeneration === object.metadata.generation ? previous?.health : undefined;
    const { cause } = record.inspector.read(key, copy, health) ?? {
      cause: recallPodCause(
        health,
        earlier?.find(({ name }) => name === health.name),
      ),
    };
    return cause ? withPodCause(health, cause) : health;
  }
}
