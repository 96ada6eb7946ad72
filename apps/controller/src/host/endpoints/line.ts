import { entryIn, leavesEndpoint } from "@fedkit/federation-core/api";
import { openPool, type Pool } from "@fedkit/kube-client";
import { EndpointError, type Access } from "./access.js";

export interface Call {
  /** Below the endpoint's URL, and escaped already. It may end in a query. */
  path?: string | undefined;
  /** With a body the request is a POST, and otherwise a GET. */
  body?: string | undefined;
  headers?: Record<string, string> | undefined;
  /** The reply's body is dropped, so it may have any size. */
  ignoresBody?: boolean | undefined;
}

export interface Reply {
  status: number;
  /** Never to be shown. */
  text: string;
  retryAfter: string | undefined;
}

const longestReplyBytes = 2 ** 20;
const longestDropMs = 500;
/** For each namespace, so that one team's slow queries leave the endpoint to the others. */
const callsAtOnce = 32;

/** The connections to one endpoint, for as long as the access to it stays the same. */
export class Line {
  readonly access: Access;
  readonly #name: string;
  readonly #url: URL;
  readonly #closing: AbortSignal;
  #pool: Promise<Pool> | undefined;
  readonly #turns = new Map<string, { running: number; waiting: Set<() => void> }>();

  constructor(name: string, access: Access, closing: AbortSignal) {
    this.access = access;
    this.#name = name;
    this.#url = new URL(access.url);
    this.#closing = closing;
  }

  /** Rejects with an `EndpointError`. After an abort, it may take until the connection is made to do so. */
  async call(namespace: string, call: Call, signal: AbortSignal): Promise<Reply> {
    const path = this.#pathFor(call.path);
    const turns = entryIn(this.#turns, namespace, () => ({ running: 0, waiting: new Set<() => void>() }));
    if (turns.running < callsAtOnce) turns.running++;
    else
      await new Promise<void>((resolve, reject) => {
        turns.waiting.add(resolve);
        signal.addEventListener(
          "abort",
          () => turns.waiting.delete(resolve) && reject(this.#failure("is busy")),
        );
      });
    try {
      return await this.#exchange(path, call, signal);
    } catch (error) {
      if (error instanceof EndpointError) throw error;
      // A message can name the host or quote the reply, and a code can't.
      const { code } = error as { code?: unknown };
      throw this.#failure(`can't be reached${typeof code === "string" ? ` (${code})` : ""}`);
    } finally {
      const [next] = turns.waiting;
      if (next && turns.waiting.delete(next)) next();
      else if (--turns.running === 0) this.#turns.delete(namespace);
    }
  }

  async #exchange(path: string, { body, headers, ignoresBody }: Call, signal: AbortSignal): Promise<Reply> {
    const { authorization, ca } = this.access;
    const pool = await (this.#pool ??= openPool(new URL(this.#url.origin), { ca }, this.#closing));
    const reply = await pool.request({
      origin: this.#url.origin,
      path,
      method: body === undefined ? "GET" : "POST",
      headers: { "user-agent": "fedkit", ...headers, ...(authorization && { authorization }) },
      body: body ?? null,
      signal,
    });
    const chunks: Buffer[] = [];
    let bytes = 0;
    if (ignoresBody) {
      // It is read only to keep the connection. The status stands even if the body never ends.
      const timer = setTimeout(() => reply.body.destroy(), longestDropMs);
      await reply.body.dump({ limit: longestReplyBytes });
      clearTimeout(timer);
    } else
      for await (const chunk of reply.body as AsyncIterable<Buffer>) {
        if ((bytes += chunk.length) > longestReplyBytes) throw this.#failure("sent a reply of over 1 MiB");
        chunks.push(chunk);
      }
    const retryAfter = reply.headers["retry-after"]?.toString();
    return { status: reply.statusCode, text: Buffer.concat(chunks).toString(), retryAfter };
  }

  #pathFor(below = ""): string {
    const { pathname, search, searchParams } = this.#url;
    if (leavesEndpoint(below)) throw this.#failure("has no such path below its URL");
    const [, path = "", query = ""] = /^\/?([^?]*)\??(.*)$/s.exec(below) ?? [];
    if (search && [...new URLSearchParams(query).keys()].some((key) => searchParams.has(key)))
      throw this.#failure("sets a parameter that the request would replace");
    const whole = /^(\?|$)/.test(below) ? pathname : `${pathname.replace(/\/$/, "")}/${path}`;
    const parameters = [search.slice(1), query].filter(Boolean).join("&");
    return (parameters ? `${whole}?${parameters}` : whole).replace(/[^!-~]+/g, (text) =>
      Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&"),
    );
  }

  #failure(problem: string): EndpointError {
    return new EndpointError(`The endpoint "${this.#name}" ${problem}`);
  }
}
