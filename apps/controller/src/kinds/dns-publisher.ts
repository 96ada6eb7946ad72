import {
  dnsEndpoints,
  withCondition,
  type Condition,
  type FederatedObject,
  type FederatedStatus,
  type MemberHealth,
  type Problem,
} from "@fedkit/federation-core/api";
import { planDns, wantsDns, type DnsRecord } from "@fedkit/federation-core/health";
import type { Intent } from "@fedkit/federation-core/placement";
import {
  KubeError,
  isAlreadyExists,
  isConflict,
  isNotFound,
  unlessNotFound,
  type KubeObject,
  type Stored,
} from "@fedkit/kube-client";
import { hashJson } from "@fedkit/version-manager";
import type { KindHooks, KindParts } from "../fleet/kind-hooks.js";
import { watchedNamespace } from "../runtime/context.js";
import { Watch } from "../runtime/watch.js";
import { withMetadataOf } from "./dns-metadata.js";

type DnsEndpoint = KubeObject & { spec?: { endpoints?: DnsRecord[] } };
type DnsCondition = Pick<Condition, "type" | "status" | "reason" | "message">;

const dnsCondition = "DNSPublished";
const conditionFor = (problem?: Problem): DnsCondition => ({
  type: dnsCondition,
  status: problem ? "False" : "True",
  ...problem,
});

/** Keeps the DNSEndpoint of each object that asks for one. */
export class DnsPublisher implements KindHooks {
  readonly #parts: KindParts;
  /** The keys of the objects that ask for a record, or did. */
  readonly #concerned = new Set<string>();
  #endpoints: Watch<DnsEndpoint> | undefined;

  constructor(parts: KindParts) {
    this.#parts = parts;
  }

  /** Publishes the records, and adds the DNS condition. */
  async amendStatus(
    key: string,
    object: Stored<FederatedObject>,
    intent: Intent,
    status: FederatedStatus,
  ): Promise<{ status: FederatedStatus; failure?: KubeError }> {
    const { conditions = [], health = [] } = status;
    const previous = conditions.find(({ type }) => type === dnsCondition);
    if (!wantsDns(object) && !previous) {
      this.forget(key);
      return { status };
    }
    this.#concerned.add(key);
    const saying = (next: DnsCondition | undefined) => ({
      ...status,
      conditions: next
        ? withCondition(conditions, next, { nowMs: this.#parts.context.clock.date() })
        : conditions.filter((other) => other !== previous),
    });
    try {
      return { status: saying(await this.#converge(object, intent, health, previous)) };
    } catch (failure) {
      if (!(failure instanceof KubeError)) throw failure;
      const isStale = isConflict(failure) || isAlreadyExists(failure);
      return {
        status: isStale
          ? status
          : saying(conditionFor({ reason: "PublishFailed", message: failure.message })),
        failure,
      };
    }
  }

  forget(key: string): void {
    this.#concerned.delete(key);
  }

  async #converge(
    object: Stored<FederatedObject>,
    intent: Intent,
    clusters: readonly MemberHealth[],
    previous: Condition | undefined,
  ): Promise<DnsCondition | undefined> {
    const endpoints = (this.#endpoints ??= this.#watch());
    const { tasks, caches, members } = this.#parts;
    if (isNotFound(endpoints.error)) {
      const message =
        "The host has no DNSEndpoint CRD. Install external-dns's dnsendpoints.externaldns.k8s.io";
      return wantsDns(object) ? conditionFor({ reason: "CRDMissing", message }) : undefined;
    }
    if (!endpoints.synced)
      return endpoints.error
        ? conditionFor({ reason: "PublishFailed", message: endpoints.error.message })
        : previous;
    if (intent.goal !== "propagate") return previous;

    const { apiVersion, kind } = object;
    const { namespace, name, uid } = object.metadata;
    const ref = { namespace, name: this.#nameFor(name) };
    const stored = endpoints.get(ref);
    const isOurs = stored?.metadata.ownerReferences?.some(
      (owner) => owner.kind === kind && owner.name === name,
    );
    if (!wantsDns(object)) {
      const preconditions = { uid: stored?.metadata.uid };
      if (isOurs)
        await unlessNotFound(endpoints.resource.delete(ref, { preconditions, signal: tasks.signal }));
      return undefined;
    }
    if (stored && !isOurs)
      return conditionFor({
        reason: "AlreadyExists",
        message: `DNSEndpoint ${ref.name} is not ours. Delete it`,
      });

    const { records, problem } = planDns({
      type: caches.type,
      object,
      clusters: clusters.map((health) => ({ ...members.get(health.name), ...health })),
      previous: stored?.spec?.endpoints ?? [],
    });
    const metadata = withMetadataOf(object, {
      ...stored?.metadata,
      ...ref,
      ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
    });
    const wanted = { ...stored, metadata, spec: { endpoints: records } };
    if (stored || records.length > 0) await endpoints.store(wanted, stored, tasks);
    return conditionFor(problem);
  }

  #nameFor(objectName: string): string {
    const name = `${this.#parts.caches.type.target.kind.toLowerCase()}-${objectName}`;
    return name.length <= 253 ? name : name.slice(0, 220) + hashJson(name);
  }

  /** Started on first need, since most hosts have no such type. */
  #watch() {
    const { tasks, context, wakes } = this.#parts;
    const resource = context.federation.host.resource<DnsEndpoint>(dnsEndpoints);
    const endpoints = new Watch(tasks, context, resource, { namespace: watchedNamespace(context) });
    const recheck = (namespace?: string) => {
      for (const key of this.#concerned)
        if (!namespace || key.startsWith(`${namespace}/`)) wakes.reports.publish(key);
    };
    endpoints.stateChanges.subscribe(tasks, () => recheck());
    endpoints.changes.subscribe(tasks, ({ object, previous }) =>
      recheck((object ?? previous)?.metadata.namespace),
    );
    return endpoints;
  }
}
