import { endpointRefusal, type Endpoint } from "@fedkit/federation-core/api";
import { KubeError, builtInTypes, jsonEqual } from "@fedkit/kube-client";
import { childController } from "@fedkit/wait-utils";
import type { Context } from "../../runtime/context.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { EndpointError, accessTo, type Access } from "./access.js";
import { Line, type Call, type Reply } from "./line.js";

/** The controller may not watch Secrets, so it reads one again when what it knows is this old. */
const secretLifeMs = 5000;
/** For a whole call, with the wait for its turn. */
const timeoutMs = 10_000;

/** The caller that may use every endpoint. No namespace has this name. */
export const administrator = "*";

interface Request extends Call {
  endpoint: string;
  /** Of the app that the request is for, or `administrator`. */
  namespace: string;
  /** Gives further headers, if the endpoint has a signing key. */
  sign?: (key: string) => Record<string, string>;
  signal?: AbortSignal | undefined;
}

interface Known {
  endpoint: Endpoint;
  readAt: number;
  line: Promise<Line>;
}

/** Calls the KubeFedConfig's endpoints, and no other address. */
export class Endpoints {
  readonly #tasks: TaskGroup;
  readonly #context: Pick<Context, "settings" | "federation" | "clock">;
  readonly #known = new Map<string, Known>();

  constructor(tasks: TaskGroup, context: Pick<Context, "settings" | "federation" | "clock">) {
    this.#tasks = tasks;
    this.#context = context;
  }

  /** Resolves with a reply of any status, and follows no redirect. Rejects with an `EndpointError`, even if aborted. */
  async request(request: Request): Promise<Reply> {
    const { endpoint: name, namespace, sign, signal = this.#tasks.signal } = request;
    const { endpoints } = this.#context.settings.current;
    const endpoint = endpoints?.find((each) => each.name === name);
    const refusal = endpointRefusal(endpoints, name, namespace);
    if (!endpoint || (refusal && namespace !== administrator)) throw new EndpointError(refusal);

    const deadline = childController(signal);
    const cancelTimer = this.#context.clock.startTimer(() => deadline.abort("late"), timeoutMs);
    const call = async () => {
      const line = await this.#lineTo(endpoint);
      const key = line.access.signingKey;
      const signed = key && sign ? { ...request, headers: { ...request.headers, ...sign(key) } } : request;
      deadline.signal.throwIfAborted();
      return line.call(namespace, signed, deadline.signal);
    };
    let giveUp: () => void = () => undefined;
    try {
      return await new Promise<Reply>((resolve, reject) => {
        giveUp = () =>
          reject(new EndpointError(`The endpoint "${name}" did not answer in ${timeoutMs / 1000}s`));
        if (deadline.signal.aborted) giveUp();
        deadline.signal.addEventListener("abort", giveUp);
        call().then(resolve, reject);
      });
    } finally {
      cancelTimer();
      deadline.signal.removeEventListener("abort", giveUp);
      deadline.abort("done");
    }
  }

  #lineTo(endpoint: Endpoint): Promise<Line> {
    const readAt = this.#context.clock.now();
    const known = this.#known.get(endpoint.name);
    const before = known && jsonEqual(known.endpoint, endpoint) ? known : undefined;
    if (before && (!endpoint.secretRef || readAt - before.readAt < secretLifeMs)) return before.line;
    const read = async () => {
      const last = await before?.line.catch(() => undefined);
      const access = await this.#accessTo(endpoint, last?.access);
      return last && jsonEqual(access, last.access)
        ? last
        : new Line(endpoint.name, access, this.#tasks.signal);
    };
    const line = read();
    this.#known.set(endpoint.name, { endpoint, readAt, line });
    return line;
  }

  /** While the host is away, the `last` access serves. */
  async #accessTo(endpoint: Endpoint, last: Access | undefined): Promise<Access> {
    const { name, secretRef } = endpoint;
    if (!secretRef) return accessTo(endpoint, undefined);
    const { federation } = this.#context;
    try {
      const secret = await federation.host
        .resource(builtInTypes.secrets)
        .find(federation.systemRef(secretRef.name), {
          signal: this.#tasks.signal,
          timeoutMs: secretLifeMs / 2,
        });
      if (!secret)
        throw new EndpointError(
          `The Secret of the endpoint "${name}" does not exist. It must be in the namespace ${federation.systemNamespace}`,
        );
      return accessTo(endpoint, secret.data ?? {});
    } catch (error) {
      if (error instanceof EndpointError) throw error;
      if (last && error instanceof KubeError) return last;
      throw new EndpointError(`The Secret of the endpoint "${name}" can't be read`);
    }
  }
}
