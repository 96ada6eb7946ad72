import { PassThrough, type Writable } from "node:stream";
import { CancelledError, jitter, tokenBucket, type RateLimiter } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import type { KubeConfig } from "@kubernetes/client-node";
import type { ClusterAccess, Credentials, RawRequest, ReplyHandler } from "../auth/access.js";
import { parseAnswer, parseRefusal } from "../limits/bounded-json.js";
import { Call } from "../transport/call.js";
import { Connection, loadPools, type Channel } from "../transport/connection.js";
import {
  ApiError,
  ConnectionError,
  IncompleteAnswerError,
  KubeError,
  LimitError,
  messageOf,
  notAnApiServer,
} from "../errors/errors.js";
import { Exchange, type Reply, type ReplyLimits } from "../transport/exchange.js";
import { jsonEqual, jsonOrText, parseJson, stringifyJson } from "../json/json.js";
import { accessOf } from "../auth/kubeconfig-access.js";
import type { Limits } from "../limits/limits.js";
import { linesOf } from "../transport/lines.js";
import type { KubeObject, ObjectLike, ResourceType } from "../objects/objects.js";
import { BufferBudget } from "../transport/reply-buffer.js";
import type { Request, Requester } from "../transport/request.js";
import { ResourceClient, type ResourceOptions } from "./resource-client.js";
import { pauseAfterFailure, pauseAfterRefusal } from "../transport/retry-policy.js";
import { warningsIn } from "../transport/warnings.js";

export interface ClientOptions {
  /** Deadline of each request, retries included. Default 30,000. */
  timeoutMs?: number;
  /** Default: none. The server's 429 answers are honoured either way. */
  rateLimit?: { perSecond: number; burst: number } | undefined;
  /** Pass `defaultLimits` to bound what the server can make this client hold. Default: none. */
  limits?: Limits | undefined;
}

/** What every fedkit package takes to reach a cluster. */
export type Connectable = KubeClient | KubeConfig | ClusterAccess;

export function clientFor(cluster: Connectable): KubeClient {
  checkArguments({ cluster }, { cluster: {} });
  return "resource" in cluster ? cluster : new KubeClient(cluster);
}

/** A shorter one would blank out ordinary words. */
const shortestToken = 8;

/** Each time undici resumes, it reads up to 64 KiB and copies all that it holds. With less room, that would keep growing. */
const streamBufferBytes = 2 ** 18;

/** Raw-JSON requests to one cluster. Idle connections don't keep a process alive. */
export class KubeClient {
  readonly limits: Limits | undefined;
  readonly #access: ClusterAccess;
  readonly #connection: Connection;
  readonly #pathPrefix: string;
  readonly #timeoutMs: number;
  readonly #limiter: RateLimiter | undefined;
  readonly #buffers: BufferBudget;
  #date: unknown;

  constructor(cluster: KubeConfig | ClusterAccess, options: ClientOptions = {}) {
    checkArguments({ cluster, options }, { cluster: {}, options: { "timeoutMs?": "number" } });
    if (!("getCurrentCluster" in cluster)) checkArguments({ cluster }, { cluster: { server: "string" } });
    this.#access = "getCurrentCluster" in cluster ? accessOf(cluster) : cluster;
    this.#connection = new Connection(this.#access);
    this.#pathPrefix = this.#connection.server.pathname.replace(/\/$/, "");
    this.#timeoutMs = options.timeoutMs ?? 30_000;
    this.#limiter = options.rateLimit && tokenBucket(options.rateLimit);
    // The copy's identity tells this client's caches from those of others.
    this.limits = options.limits && { ...options.limits };
    this.#buffers = new BufferBudget(this.server, this.limits?.maxBufferedBytes ?? Infinity);
  }

  get server(): string {
    return this.#connection.server.origin + this.#pathPrefix;
  }

  /** The server's time at its latest answer, in milliseconds since 1970 but exact only to a second. */
  get serverTimeMs(): number | undefined {
    return Date.parse(String(this.#date)) || undefined;
  }

  resource<T extends ObjectLike = KubeObject>(
    type: ResourceType,
    options?: ResourceOptions,
  ): ResourceClient<T> {
    return new ResourceClient(this, type, options);
  }

  /** Resources whose requests impersonate a user, over this client's connections. */
  as(user: string): Pick<KubeClient, "resource"> {
    const requester: Requester = {
      server: this.server,
      limits: this.limits,
      request: (request) => this.request({ ...request, as: user }),
      text: (request) => this.text({ ...request, as: user }),
      stream: (request) => this.stream({ ...request, as: user }),
    };
    return { resource: (type, options) => new ResourceClient(requester, type, options) };
  }

  /** The answer as JSON. `T` is taken on trust. */
  async request<T = unknown>(request: Request): Promise<T> {
    return this.#parse(await this.text(request), request) as T;
  }

  async text(request: Request): Promise<string> {
    const call = this.#begin(request);
    try {
      return await this.#send(request, call);
    } catch (error) {
      throw this.#explain(error, call);
    } finally {
      call.end();
    }
  }

  /** Each line of the answer as JSON, as it arrives. The deadline covers the whole stream. */
  async *stream(request: Request & { onOpen?: (() => void) | undefined }): AsyncGenerator {
    const call = this.#begin(request);
    // Reading reports an error too, even one that came before it began.
    const body = new PassThrough({ highWaterMark: streamBufferBytes }).on("error", () => undefined);
    try {
      await this.#send(request, call, body);
      request.onOpen?.();
      for await (const lines of linesOf(body, this.#buffers, this.#maxBytes(request, "maxObjectBytes"))) {
        for (const line of lines) yield this.#parse(line, request);
      }
    } catch (error) {
      throw this.#explain(error, call);
    } finally {
      call.end();
    }
  }

  /** For a proxy. It adds the client's address and credentials to a request, and neither limits nor repeats it. */
  async forward({ method, path, body, ...request }: RawRequest, handler: ReplyHandler): Promise<void> {
    const { pool, credentials } = this.#connection.current ?? (await this.#connection.open());
    const headers = { ...(request.headers as Credentials["headers"]), ...credentials.headers };
    const { origin } = this.#connection.server;
    pool.dispatch({ origin, method, path: this.#pathPrefix + path, headers, body }, handler);
  }

  /** Makes the next request ask for credentials again, for a caller who knows that they have changed. */
  forgetCredentials(): void {
    this.#connection.forgetCredentials();
  }

  /** Fails running requests and closes every connection. */
  close(): Promise<void> {
    return this.#connection.close();
  }

  #begin(request: Request): Call {
    checkArguments({ request }, { request: { path: "string" } });
    const timeoutMs = request.timeoutMs ?? this.#timeoutMs;
    return new Call(request.signal, timeoutMs, () => {
      this.#connection.distrustIdle();
      return new ConnectionError(`${this.#destination} did not answer within ${timeoutMs / 1000} s`, {
        timedOut: true,
      });
    });
  }

  #explain(cause: unknown, { failure }: Call): Error {
    if (failure instanceof CancelledError) return failure;
    if (cause instanceof KubeError) return cause;
    return failure ?? new ConnectionError(`Can't reach ${this.#destination}: ${messageOf(cause)}`, { cause });
  }

  /** A proxy is named, since one from the environment is easily forgotten. */
  get #destination(): string {
    const { proxy } = this.#connection;
    return proxy ? `${this.server} through the proxy ${proxy.host}` : this.server;
  }

  async #openChannel(call: Call, rejected?: Channel): Promise<Channel> {
    // The time that it takes to load code says nothing about the server.
    if (!this.#connection.hasOpened) await call.untimedStep(loadPools);
    const open = () => this.#connection.open(rejected);
    return this.#access.waitsForLogin ? call.untimedStep(open) : call.step(open);
  }

  #maxBytes({ maxBytes = Infinity }: Request, limit: "maxReplyBytes" | "maxObjectBytes"): number {
    return Math.min(maxBytes, this.limits?.[limit] ?? Infinity);
  }

  async #send(request: Request, call: Call, stream?: Writable): Promise<string> {
    const replyLimits: ReplyLimits = {
      budget: this.#buffers,
      maxBytes: this.#maxBytes(request, "maxReplyBytes"),
      maxRefusalBytes: this.#maxBytes(request, "maxObjectBytes"),
    };
    let hasRenewed = false;
    for (let attempt = 1; ; attempt++) {
      const queuedMs = this.#limiter?.delay(undefined);
      if (queuedMs) await call.pause(queuedMs);
      const channel = this.#connection.current ?? (await this.#openChannel(call));
      const exchange = new Exchange(replyLimits, stream);
      let reply: Reply;
      try {
        reply = await call.step(
          () =>
            exchange.send(channel.pool, this.#message(request, channel.credentials, stream !== undefined)),
          (failure) => exchange.abort(failure),
        );
      } catch (cause) {
        if (cause instanceof LimitError) throw cause;
        if (exchange.hasReplyBegun) throw this.#incomplete(cause);
        const pauseMs = pauseAfterFailure(cause, request.method ?? "GET", attempt);
        if (pauseMs === undefined) throw cause;
        await call.pause(pauseMs);
        continue;
      }

      const { statusCode, headers, text } = reply;
      if (statusCode < 300) {
        this.#date = headers.date;
        if (headers.warning) for (const warning of warningsIn(headers.warning)) request.onWarning?.(warning);
        return text;
      }
      const body = withoutToken(text, channel.credentials);
      const refusal = new ApiError(
        statusCode,
        this.limits ? parseRefusal(body, this.limits) : jsonOrText(body),
      );

      if (statusCode === 401 && !hasRenewed) {
        hasRenewed = true;
        const renewed = await this.#openChannel(call, channel);
        if (!jsonEqual(renewed.credentials, channel.credentials)) continue;
      }
      const pauseMs = pauseAfterRefusal(reply, attempt);
      if (pauseMs === undefined) throw refusal;
      await call.pause(jitter(pauseMs, 0.2)).catch(() => Promise.reject(refusal));
    }
  }

  #incomplete(cause: unknown): IncompleteAnswerError {
    const timedOut = cause instanceof ConnectionError && cause.timedOut;
    const problem = timedOut ? "did not end in time" : `can't be read: ${messageOf(cause)}`;
    return new IncompleteAnswerError(`The answer of ${this.#destination} ${problem}`, { cause, timedOut });
  }

  #message(request: Request, credentials: Credentials, isStream: boolean): RawRequest {
    const { method = "GET", body, contentType = "application/json" } = request;
    let path = this.#pathPrefix + request.path;
    let separator = "?";
    for (const [name, value] of Object.entries(request.query ?? {})) {
      if (value === undefined) continue;
      path += `${separator}${encodeURIComponent(name)}=${encodeURIComponent(value)}`;
      separator = "&";
    }
    const headers = {
      accept: "application/json, */*",
      // An API server compresses only large answers.
      "accept-encoding": isStream || this.#access.disableCompression ? undefined : "gzip",
      // Servers also name the field manager after it.
      "user-agent": "fedkit",
      "content-type": body === undefined ? undefined : contentType,
      ...credentials.headers,
      ...(request.as !== undefined && { "Impersonate-User": request.as }),
    };
    const json = body === undefined ? null : stringifyJson(body);
    return {
      origin: this.#connection.server.origin,
      method,
      path,
      headers,
      body: json && contentType.endsWith("yaml") ? escapedForYaml(json) : json,
    };
  }

  #parse(text: string, { parse }: Request): unknown {
    try {
      if (parse) return parse(text);
      return this.limits ? parseAnswer(text, this.limits, this.#buffers.server) : parseJson(text);
    } catch (error) {
      throw error instanceof LimitError ? error : notAnApiServer(this.server, "JSON");
    }
  }
}

/** JSON may hold these characters as they are. A YAML parser refuses them, or takes them for line breaks. */
function escapedForYaml(json: string): string {
  return json.replace(
    /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A gateway's error page may quote the request's headers. */
function withoutToken(text: string, { headers = {} }: Credentials): string {
  const authorization = String(headers.authorization ?? headers.Authorization ?? "");
  const token = authorization.slice(authorization.indexOf(" ") + 1);
  return token.length >= shortestToken ? text.replaceAll(token, "[redacted]") : text;
}
