import { isJsonObject, jsonOrText, valueAt } from "../json/json.js";

/** Every expected failure. Its message is fit to show to a user. */
export class KubeError extends Error {
  override readonly name: string = "KubeError";
}

/** A file, name or option is wrong. Trying again can't help. */
export class InputError extends KubeError {
  override readonly name: string = "InputError";
}

/** No usable answer came, so a write may or may not have happened. */
export class ConnectionError extends KubeError {
  override readonly name = "ConnectionError";
  readonly timedOut: boolean;

  constructor(message: string, { cause, timedOut = false }: { cause?: unknown; timedOut?: boolean } = {}) {
    super(message, { cause });
    this.timedOut = timedOut;
  }
}

/** Credentials could not be had, so nothing was sent. */
export class CredentialsError extends ConnectionError {}

/** An answer began, but was cut off or did not end in time. A request for less may succeed. */
export class IncompleteAnswerError extends ConnectionError {}

/** A reply, line, list or cache is past the limit that the message names. A write may or may not have happened. */
export class LimitError extends KubeError {
  override readonly name = "LimitError";
}

export function notAnApiServer(server: string, expected: string): ConnectionError {
  return new ConnectionError(`${server} did not answer with ${expected}. Is it a Kubernetes API server?`);
}

const reasonOfCode: Record<number, string> = {
  400: "BadRequest",
  401: "Unauthorized",
  403: "Forbidden",
  404: "NotFound",
  409: "Conflict",
  410: "Gone",
  429: "TooManyRequests",
};

/** The server refused. */
export class ApiError extends KubeError {
  override readonly name = "ApiError";
  readonly code: number;
  /** Such as `NotFound`, `Conflict`, `AlreadyExists` or `Invalid`. */
  readonly reason: string;
  /** The Status's `details`. */
  readonly details: unknown;

  /** `body` is a Status, or the text that something other than an API server sent. */
  constructor(code: number, body: unknown) {
    const message = isJsonObject(body) ? body.message : undefined;
    const excerpt = typeof body === "string" ? body.trim().replace(/\s+/g, " ").slice(0, 200) : "";
    super(typeof message === "string" ? message : `HTTP ${code}${excerpt && `: ${excerpt}`}`);
    const reason = valueAt(body, "reason");
    this.code = code;
    this.reason = typeof reason === "string" && reason ? reason : (reasonOfCode[code] ?? "Unknown");
    this.details = valueAt(body, "details");
  }
}

/** client-node's `ApiException` has a `code`, and the Status as its `body`, usually still as text. */
function asApiError(error: unknown): ApiError | undefined {
  if (error instanceof ApiError) return error;
  if (!(error instanceof Error && "body" in error && "code" in error && typeof error.code === "number"))
    return undefined;
  return new ApiError(error.code, typeof error.body === "string" ? jsonOrText(error.body) : error.body);
}

const hasReason = (reason: string) => (error: unknown) => asApiError(error)?.reason === reason;
export const isNotFound = hasReason("NotFound");
export const isConflict = hasReason("Conflict");
export const isAlreadyExists = hasReason("AlreadyExists");

/** Turns a 404 into `undefined`. */
export function unlessNotFound<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => {
    if (isNotFound(error)) return undefined;
    throw error;
  });
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join("; ");
  if (!(error instanceof Error)) return String(error);
  // OpenSSL's own words for this name a line of its source, and not the cause.
  return error.message.includes(":wrong version number:")
    ? "the server there does not speak TLS"
    : error.message;
}
