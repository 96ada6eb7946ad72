import {
  ApiError,
  InputError,
  KubeClient,
  KubeError,
  discover,
  keyOf,
  type Stored,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { isClusterReady } from "../../api/cluster.js";
import { isNamespaceType } from "../../api/federated-type.js";
import { memberAccess, readMemberToken } from "../../client/member-access.js";
import { locateCopies } from "../../plan/copy-name.js";
import { planStep, type DesiredCopy } from "../../plan/desired-state.js";
import { jobRunsOf } from "../../plan/job-runs.js";
import { asCount, valueAtPointer } from "../../plan/scheduling/paths.js";
import { contentTypesOf, listContents } from "../namespace-contents.js";
import { clusterProblem } from "../object-report.js";
import type { Affected, Forecast } from "./forecast.js";
import type { Proposal } from "./host-edits.js";
import { previewWrite } from "./write-preview.js";

export interface CopyChange {
  /** "release" leaves the object, without our label. "fail" is a write that the member would refuse. */
  action: "create" | "update" | "recreate" | "adopt" | "delete" | "release" | "fail" | "unknown";
  kind: string;
  namespace?: string | undefined;
  name: string;
  /** The lines of a unified diff. */
  diff?: string[];
  replicas?: { from: number; to: number } | undefined;
  /** What a Namespace's deletion takes with it, each as `Kind/name`. */
  contents?: string[];
  message?: string | undefined;
  /** Marks a "fail" that is no fault of the input: the copy is terminating, or someone has opted it out. */
  isOnHold?: boolean;
  /** Marks a write that the member could not judge, since the same input changes its type or the cluster's rules. */
  isUnchecked?: boolean;
}

type Outcome = Omit<CopyChange, "kind" | "namespace" | "name">;

/** Asks one member what would become of its copies. It sends only reads and dry runs. */
export class MemberPreview {
  readonly name: string;
  /** Why nothing is known of it. */
  problem: string | undefined;
  /** What it says about writes that it would take. */
  readonly warnings: string[] = [];
  readonly #cluster: Forecast["clusters"][number];
  readonly #proposal: Proposal;
  readonly #options: Cancellable & { timeoutMs: number };
  #client: KubeClient | undefined;
  #connecting: Promise<void> | undefined;

  constructor(cluster: Forecast["clusters"][number], proposal: Proposal, { signal }: Cancellable) {
    this.name = cluster.name;
    this.#cluster = cluster;
    this.#proposal = proposal;
    this.#options = { signal, timeoutMs: 10_000 };
  }

  /** The first question does this too. */
  connect(): Promise<void> {
    return (this.#connecting ??= this.#connect());
  }

  async #connect() {
    const { object } = this.#cluster;
    // The controller writes nothing to a cluster that it has found not ready.
    if (object.status && !isClusterReady(object)) this.problem = clusterProblem(object);
    else {
      await this.#unlessLost(async () => {
        const token = await readMemberToken(this.#proposal.federation.host, object, this.#options);
        const client = new KubeClient(memberAccess(object, () => token));
        await client.text({ path: "/api", ...this.#options, timeoutMs: 5000 });
        this.#client = client;
      });
    }
  }

  /** `undefined` if the member does not answer. */
  async read({ type, object }: Affected): Promise<{ copy: Stored | undefined } | undefined> {
    await this.connect();
    const client = this.#client;
    if (!client) return undefined;
    return this.#unlessLost(async () => ({
      copy: await client.resource(type.target).find(locateCopies(type, object), this.#options),
    }));
  }

  async preview(
    affected: Affected,
    desired: DesiredCopy,
    replicasPath = "/spec/replicas",
  ): Promise<CopyChange | undefined> {
    const { type, object } = affected;
    await this.connect();
    const client = this.#client;
    const found =
      client &&
      (await this.#unlessLost(async () => ({
        outcome: await this.#outcome(client, affected, desired, replicasPath),
      })));
    const outcome = found ? found.outcome : { action: "unknown" as const };
    return outcome && { ...outcome, kind: type.target.kind, ...locateCopies(type, object) };
  }

  async #outcome(
    client: KubeClient,
    affected: Affected,
    desired: DesiredCopy,
    replicasPath: string,
  ): Promise<Outcome | undefined> {
    const { type, object, ref } = affected;
    const { federation } = this.#proposal;
    const replicasOf = (held: object | undefined) => asCount(valueAtPointer(held, replicasPath)) ?? 0;
    let copy: Stored | undefined;
    try {
      copy = await client.resource(type.target).find(locateCopies(type, object), this.#options);
    } catch (error) {
      if (error instanceof ApiError) return { action: "unknown", message: error.message };
      throw error;
    }
    const moving = (next?: object) =>
      replicasOf(copy) === replicasOf(next) ? undefined : { from: replicasOf(copy), to: replicasOf(next) };
    const onHost =
      copy && isNamespaceType(type)
        ? await federation.host.resource(type.target).find(copy.metadata, this.#options)
        : undefined;
    const isHostNamespace = onHost !== undefined && onHost.metadata.uid === copy?.metadata.uid;

    const observed = { copy, isHostNamespace, run: jobRunsOf(object)[this.name] };
    const step = planStep(desired, observed);
    if (desired.goal !== "present") {
      const { action } = step;
      if (action === "unlabel") return { action: "release" };
      if (action !== "delete") return undefined;
      return {
        action,
        replicas: moving(),
        ...(isNamespaceType(type) && (await this.#contentsOf(client, ref.name))),
      };
    }

    const input = { ...desired.rendering.inputFor(observed), copy };
    if (step.action === "wait") {
      const isOnHold = ["ManagedLabelFalse", "WaitingForRemoval"].includes(step.status);
      return this.#failure(affected, step.message ?? step.status, isOnHold);
    }
    if (step.action !== "recreate" && !("desired" in step)) return undefined;
    const {
      change,
      result,
      warnings = [],
    } = await previewWrite(this.#proposal, { member: client, input, step }, this.#options);
    for (const warning of warnings) this.#warn(affected, warning);
    if (change?.action === "fail") return this.#failure(affected, change.message ?? "");
    return change && { ...change, replicas: result && moving(result) };
  }

  /** The controller sends no write for a copy that it has settled, so nothing can fail. */
  #failure(affected: Affected, message: string, isOnHold = false): Outcome | undefined {
    if (isOnHold || !affected.settledIn.includes(this.name))
      return { action: "fail", message, ...(isOnHold && { isOnHold }) };
    this.#warn(affected, `A change to it would be refused: ${message}`);
    return undefined;
  }

  #warn({ type, object }: Affected, text: string) {
    this.warnings.push(`${type.target.kind} ${keyOf(locateCopies(type, object))}: ${text}`);
  }

  async #contentsOf(client: KubeClient, namespace: string): Promise<Pick<Outcome, "contents" | "message">> {
    const discovery = await discover(client, this.#options);
    try {
      const contents = await listContents(client, namespace, contentTypesOf(discovery), this.#options);
      const message =
        discovery.failures.length > 0 ? `${discovery.failures.join(", ")} could not be listed` : undefined;
      return {
        contents: contents.map(({ object }) => `${object.kind}/${object.metadata.name}`).sort(),
        message,
      };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { message: `Its contents are unknown: ${error.message}` };
    }
  }

  /** After one failure the member is not asked again, so that a silent one costs a single timeout. */
  async #unlessLost<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      this.problem ??= error.message;
      this.#client = undefined;
      return undefined;
    }
  }
}
