// The measured work. With `floor`, this process also does the controller's part, as directly as it can be done.
import { setMaxListeners } from "node:events";
import { annotations, defaultTypes } from "@fedkit/federation-client";
import { apiVersionOf } from "@fedkit/kube-client";
import { sleep } from "@fedkit/wait-utils";
import { namespace } from "./rig.js";

const { configMaps, deployments } = defaultTypes;
const atOnce = 16;
/** Between single edits, so that each finds the fleet at rest. */
const pauseMs = 50;

const typeOf = (index) => (index % 2 === 0 ? configMaps : deployments);
const refOf = (index) => ({ namespace, name: `object-${index}` });
const markIn = (copy) => copy.data?.mark ?? copy.spec.template.metadata.labels.mark;

function bodyOf(index, mark) {
  if (typeOf(index) === configMaps) return { data: { mark, filler: "x".repeat(1024) } };
  const app = refOf(index).name;
  const template = {
    metadata: { labels: { app, mark } },
    spec: { containers: [{ name: "app", image: "app:1" }] },
  };
  return { spec: { replicas: 0, selector: { matchLabels: { app } }, template } };
}

export async function forEachIndex(from, count, work) {
  let next = from;
  const worker = async () => {
    while (next < from + count) await work(next++);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
}

export class Work {
  #stop = new AbortController();
  #expected = new Map();

  /** With `applies`, copies are written by server-side apply, as those from manifests are. */
  constructor(rig, { floor = false, applies = false, members = rig.members } = {}) {
    Object.assign(this, { rig, floor, applies, members });
    setMaxListeners(0, this.#stop.signal);
  }

  /** Runs `work` while watches on the members tell when each copy arrives. */
  async watching(work) {
    const watches = [];
    for (const member of this.members) {
      for (const { target } of [configMaps, deployments]) {
        const resource = this.rig.clients[member].resource(target);
        const { value } = await resource.pages({ namespace, pageSize: 1 }).next();
        watches.push(this.#follow(member, resource, value.resourceVersion));
      }
    }
    try {
      return await Promise.race([work(this), ...watches]);
    } finally {
      this.#stop.abort();
      await Promise.allSettled(watches);
    }
  }

  async #follow(member, resource, resourceVersion) {
    for (;;) {
      for await (const { type, object } of resource.watch({
        namespace,
        resourceVersion,
        signal: this.#stop.signal,
      })) {
        resourceVersion = object.metadata.resourceVersion;
        if (!object.metadata.name?.startsWith("object-")) continue;
        this.#expected.get(
          `${member} ${object.metadata.name} ${type === "DELETED" ? "gone" : markIn(object)}`,
        )?.();
      }
    }
  }

  #arrival(index, mark, members = this.members) {
    const keys = members.map((member) => `${member} ${refOf(index).name} ${mark}`);
    return Promise.all(
      keys.map((key) =>
        new Promise((resolve) => this.#expected.set(key, resolve)).then(() => this.#expected.delete(key)),
      ),
    );
  }

  #inMembers(index, verb, template) {
    const { target } = typeOf(index);
    const copy = { apiVersion: apiVersionOf(target), kind: target.kind, metadata: refOf(index), ...template };
    const write = (copies) =>
      this.applies
        ? copies.patch(refOf(index), copy, { type: "apply", fieldManager: "floor", force: true })
        : copies[verb](copy);
    return (
      this.floor &&
      Promise.all(this.members.map((member) => write(this.rig.clients[member].resource(target))))
    );
  }

  #onHost(index) {
    return this.rig.clients.host.resource(typeOf(index).federated);
  }

  /** The seconds until every copy exists. */
  async burst(count, from = 0) {
    const arrivals = [];
    const startedAt = performance.now();
    await forEachIndex(from, count, async (index) => {
      const template = bodyOf(index, "created");
      arrivals.push(this.#arrival(index, "created"));
      await this.#onHost(index).create({
        metadata: {
          annotations: this.applies ? { [annotations.updateStrategy]: "ServerSideApply" } : undefined,
          ...refOf(index),
        },
        spec: { placement: { clusterSelector: {} }, template },
      });
      await this.#inMembers(index, "create", template);
    });
    await Promise.all(arrivals);
    return (performance.now() - startedAt) / 1000;
  }

  /** The milliseconds until one edit has reached every member. */
  async edit(index, mark = "edited") {
    const [template, arrival, startedAt] = [
      bodyOf(index, mark),
      this.#arrival(index, mark),
      performance.now(),
    ];
    const written = this.#onHost(index)
      .patch(refOf(index), { spec: { template } })
      .then(() => this.#inMembers(index, "replace", template));
    const [arrivedAt] = await Promise.all([arrival.then(() => performance.now()), written]);
    return arrivedAt - startedAt;
  }

  /** The milliseconds from sending a hand edit until the copy is right again. */
  async drift(index) {
    const member = this.members[index % this.members.length];
    const [arrival, startedAt] = [this.#arrival(index, "created", [member]), performance.now()];
    await this.rig.clients[member]
      .resource(typeOf(index).target)
      .patch(refOf(index), bodyOf(index, "by-hand"));
    await arrival;
    return performance.now() - startedAt;
  }

  async remove(count, from) {
    const arrivals = [];
    await forEachIndex(from, count, (index) => {
      arrivals.push(this.#arrival(index, "gone"));
      return this.#onHost(index).delete(refOf(index));
    });
    await Promise.all(arrivals);
  }
}

export async function oneByOne(count, from, measure) {
  const times = [];
  for (let index = from; index < from + count; index++) {
    times.push(await measure(index));
    await sleep(pauseMs);
  }
  return times;
}
