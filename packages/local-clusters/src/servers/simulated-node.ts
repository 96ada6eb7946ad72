import { createInterface } from "node:readline";
import { repeat } from "@fedkit/wait-utils";
import { send, write } from "../access/api-access.js";
import type { Access } from "../access/kubeconfig.js";

/** Kubernetes quantities. */
export interface NodeResources {
  /** Default "8". */
  cpu?: string;
  /** Default "32Gi". */
  memory?: string;
  /** Default "110". */
  pods?: string;
}

export interface NodeOptions extends NodeResources {
  /** Default `node1`, `node2` and so on. */
  name?: string;
  labels?: Record<string, string>;
}

export interface SimulatedNode {
  readonly name: string;
  /** Changes what the scheduler may put on it. Pods that are there stay. */
  resize(resources: NodeResources): Promise<void>;
  /** Lets only this many more pods become ready. `Infinity`, the default, lifts the limit. */
  allowStarts(count: number): void;
}

interface Pod {
  metadata: { namespace: string; name: string; uid: string; deletionTimestamp?: string };
  spec: { containers: { name: string; image: string }[] };
  status: { phase: string };
}

/** The domain `.invalid` is reserved never to exist, so no kubelet could pull from it. */
const isUnpullable = ({ image }: Pod["spec"]["containers"][number]) => /^[^/]*\.invalid(:\d+)?\//.test(image);

/** Stands in for a kubelet: it reports bound pods as ready, and confirms their deletion. No container runs. */
export class Kubelet implements SimulatedNode {
  readonly name: string;
  readonly #access: Access;
  readonly #path: string;
  #allowedStarts = Infinity;
  #started = 0;
  #pass = new AbortController();

  constructor(access: Access, name: string) {
    this.name = name;
    this.#access = access;
    this.#path = `/api/v1/nodes/${encodeURIComponent(name)}`;
  }

  async register({ labels, cpu = "8", memory = "32Gi", pods = "110" }: NodeOptions): Promise<void> {
    const room = { cpu, memory, pods };
    const status = { capacity: room, allocatable: room, conditions: [{ type: "Ready", status: "True" }] };
    const body = { metadata: { name: this.name, labels }, status };
    await write(this.#access, { method: "POST", path: "/api/v1/nodes", body });
    // The server taints each new node as not ready, and no controller here lifts that.
    await write(this.#access, { method: "PATCH", path: this.#path, body: { spec: { taints: null } } });
  }

  resize(room: NodeResources): Promise<void> {
    return this.#patchStatus(this.#path, { capacity: room, allocatable: room });
  }

  allowStarts(count: number): void {
    this.#allowedStarts = count;
    this.#pass.abort();
  }

  /** Any failure, such as a stopped cluster or a pod that has gone, only starts another pass. */
  run(signal: AbortSignal): Promise<void> {
    signal.addEventListener("abort", () => this.#pass.abort());
    return repeat(() => this.#follow().catch(() => undefined), { periodMs: 100, signal });
  }

  /** A watch from version 0 begins with every pod that is there. */
  async #follow() {
    const pass = (this.#pass = new AbortController());
    const { signal } = pass;
    const seen = new Set<string>();
    try {
      const path = `/api/v1/pods?watch=true&resourceVersion=0&fieldSelector=spec.nodeName=${this.name}`;
      const input = (await send(this.#access, { path, signal })).on("error", () => pass.abort());
      for await (const line of createInterface({ input, signal })) {
        const { type, object } = JSON.parse(line) as { type: string; object: Pod };
        if (type !== "DELETED") await this.#tend(object, seen, signal);
      }
    } finally {
      pass.abort();
    }
  }

  async #tend({ metadata, spec, status: { phase } }: Pod, seen: Set<string>, signal: AbortSignal) {
    const path = `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;
    if (metadata.deletionTimestamp) {
      // The uid spares a StatefulSet's new pod of the same name.
      const body = { gracePeriodSeconds: 0, preconditions: { uid: metadata.uid } };
      (await send(this.#access, { method: "DELETE", path, body, signal })).resume();
    } else if (spec.containers.some(isUnpullable)) {
      const state = { waiting: { reason: "ImagePullBackOff" } };
      const containerStatuses = spec.containers
        .filter(isUnpullable)
        .map(({ name, image }) => ({ name, image, state }));
      await this.#patchStatus(path, { containerStatuses }, signal);
    } else if (phase === "Pending" && this.#allowedStarts > 0 && !seen.has(metadata.uid)) {
      seen.add(metadata.uid);
      this.#allowedStarts--;
      const number = ++this.#started;
      const podIP = `10.244.${(number >> 8) % 256}.${number % 256}`;
      const conditions = [{ type: "Ready", status: "True", lastTransitionTime: new Date() }];
      const status = { phase: "Running", conditions, podIP, podIPs: [{ ip: podIP }] };
      await this.#patchStatus(path, status, signal);
    }
  }

  #patchStatus(path: string, status: object, signal?: AbortSignal) {
    return write(this.#access, { method: "PATCH", path: `${path}/status`, body: { status }, signal });
  }
}
