// Puts the guard's questions to a member. It sends only reads and dry runs.
import { typesIn, unlessError } from "@fedkit/federation-core/api";
import { asTried, type DesiredCopy } from "@fedkit/federation-core/copies";
import {
  isContainer,
  planStep,
  type CopyFacts,
  type Findings,
  type Question,
  type Step,
  type Surroundings,
} from "@fedkit/federation-core/safety";
import {
  InputError,
  apiVersionOf,
  builtInTypes,
  discover,
  discoverGroupVersion,
  parseApiVersion,
  unlessNotFound,
  type CallOptions,
  type CustomResourceDefinition,
  type KubeClient,
  type KubeObject,
  type OwnerReference,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { unlessForbidden } from "../requests/forbidden.js";
import { FreshReads } from "../requests/fresh-reads.js";
import { resourceFor } from "./member-access.js";
import { contentTypesOf, listContents } from "./namespace-contents.js";
import { sendCopy } from "./send-copy.js";

/** Asks one member about the copies of one type. */
export class Inquiry {
  readonly #member: KubeClient;
  readonly #target: ResourceType;
  readonly #limits: CallOptions;
  /** When many copies go at once, each asks about the same namespace. */
  readonly #claims = new FreshReads((namespace) => this.#readClaims(namespace || undefined));

  constructor(member: KubeClient, target: ResourceType, { signal, timeoutMs }: CallOptions) {
    this.#member = member;
    this.#target = target;
    this.#limits = { signal, timeoutMs };
  }

  /** `planStep`, with its questions answered. A takeover is tried with the rights of `writer`. */
  async decide(
    desired: DesiredCopy,
    observed: CopyFacts,
    writer: () => Promise<Pick<KubeClient, "resource">> = () => Promise.resolve(this.#member),
  ): Promise<Exclude<Step, Question>> {
    const step = planStep(desired, observed);
    if (step.action !== "ask") return step;
    const findings =
      step.about === "trial"
        ? await this.#try(step, desired, observed, await writer())
        : { [step.about]: await this[step.about](step.copy) };
    return this.decide(desired, { ...observed, ...findings }, writer);
  }

  claims({ metadata }: KubeObject): Promise<NonNullable<Surroundings["claims"]>> {
    return this.#claims.read((isContainer(this.#target) ? metadata.name : metadata.namespace) ?? "");
  }

  /** For a Namespace or a CRD. */
  async contents(copy: KubeObject): Promise<NonNullable<Surroundings["contents"]>> {
    if (!isContainer(this.#target)) return (await unlessForbidden(this.#objectsOf(copy))) ?? "unknown";
    const discovery = await discover(this.#member, this.#limits);
    if (discovery.failures.length > 0) return "unknown";
    const options = { ...this.#limits, showsClaims: true };
    const listing = listContents(this.#member, copy.metadata.name ?? "", contentTypesOf(discovery), options);
    return (await unlessError(InputError, listing))?.map(({ object }) => object) ?? "unknown";
  }

  async #objectsOf(crd: KubeObject): Promise<Stored[]> {
    const [type] = typesIn(crd as KubeObject & CustomResourceDefinition);
    return (type && (await unlessNotFound(this.#member.resource(type).list(this.#limits)))) ?? [];
  }

  async #readClaims(namespace: string | undefined): Promise<NonNullable<Surroundings["claims"]>> {
    const resource = this.#member.resource(builtInTypes.persistentVolumeClaims);
    const claims = await unlessForbidden(resource.list({ namespace, ...this.#limits }));
    if (!claims) return "unknown";
    const [found, seen] = [[...claims], new Set<string>()];
    // The list grows as owners are found. What a Pod owns is its scratch space.
    for (const { metadata } of found)
      for (const reference of metadata.ownerReferences ?? []) {
        if (reference.kind === "Pod" || seen.has(reference.uid)) continue;
        seen.add(reference.uid);
        found.push(...[(await unlessForbidden(this.#findOwner(reference, metadata.namespace))) ?? []].flat());
      }
    return { claims, owners: found.slice(claims.length) };
  }

  async #findOwner({ apiVersion, kind, name }: OwnerReference, namespace: string | undefined) {
    const groupVersion = parseApiVersion(apiVersion);
    const served = groupVersion ? await discoverGroupVersion(this.#member, groupVersion, this.#limits) : [];
    const type = served.find((each) => each.kind === kind);
    return (
      type &&
      this.#member
        .resource(type)
        .find({ name, namespace: type.namespaced ? namespace : undefined }, this.#limits)
    );
  }

  async #try(
    { copy, write }: Extract<Question, { about: "trial" }>,
    desired: DesiredCopy,
    observed: CopyFacts,
    writer: Pick<KubeClient, "resource">,
  ): Promise<Findings> {
    const tried = desired.goal === "present" ? asTried(write, desired.rendering.inputFor(observed)) : write;
    const options = { strategy: tried.strategy, copy, dryRun: true, ...this.#limits };
    const after = await sendCopy(resourceFor(writer, this.#target, tried.desired), tried.desired, options);
    const isSameVersion = after.apiVersion === apiVersionOf(this.#target);
    const before = isSameVersion
      ? copy
      : await resourceFor(this.#member, this.#target, after).get(after.metadata, this.#limits);
    return { trial: { before, after } };
  }
}
