import type { Cancellable } from "@fedkit/wait-utils";
import type { Limits } from "../limits/limits.js";

export interface Request extends Cancellable {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Already escaped. */
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  contentType?: string;
  /** The user to impersonate. */
  as?: string | undefined;
  timeoutMs?: number | undefined;
  /** A longer reply, refusal or line of a stream is a `LimitError`. It can only lower the client's limits. */
  maxBytes?: number | undefined;
  /** Reads the answer, or each line of a stream, in place of `parseJson` and the limits on depth and values. */
  parse?: ((text: string) => unknown) | undefined;
  /** Called with each warning of a server that accepts the request, such as `unknown field "spec.replica"`. */
  onWarning?: ((text: string) => void) | undefined;
}

/** What a `ResourceClient` needs of a `KubeClient`. */
export interface Requester {
  readonly server: string;
  readonly limits: Limits | undefined;
  request(request: Request): Promise<unknown>;
  text(request: Request): Promise<string>;
  stream(request: Request & { onOpen?: (() => void) | undefined }): AsyncGenerator;
}
