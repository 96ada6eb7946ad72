import type { Cluster, User } from "@kubernetes/client-node";
import type { Dispatcher } from "undici";

export type RawRequest = Dispatcher.DispatchOptions;
export type ReplyHandler = Dispatcher.DispatchHandler;

/** The part of an undici pool that a client uses. */
export interface Carrier {
  dispatch(request: RawRequest, handler: ReplyHandler): unknown;
  /** The client has a new carrier, as it does after a timeout. `done` is called when no request is left on this one. */
  close(done: () => void): void;
  /** Fails the running requests. */
  destroy(): Promise<void>;
}

export interface Credentials {
  headers?: Record<string, string | string[]>;
  /** PEM. Without it the system's roots are trusted. */
  ca?: string | undefined;
  cert?: string | undefined;
  key?: string | undefined;
  /** Takes the place of the access's `proxyUrl`, for a proxy whose password is kept with the credentials. */
  proxyUrl?: string | undefined;
  /** When to ask again, if that is sooner than in a minute. In milliseconds since 1970. */
  expiresAtMs?: number | undefined;
}

export interface CredentialRequest {
  /** What the server has just answered with a 401. A source that caches should not give these again. */
  rejected?: Credentials | undefined;
  /** Aborts when the client is closed. */
  signal?: AbortSignal | undefined;
}

/** `*` is every check. */
export type TlsCheck = "*" | "SubjectName" | "ValidityPeriod";

/** How to reach one cluster. */
export interface ClusterAccess {
  server: string;
  /** Asked once a minute, when they expire, and again after a 401. Calls never overlap. */
  credentials?: (request?: CredentialRequest) => Credentials | Promise<Credentials>;
  /** `credentials` may wait for someone to log in, so a request's deadline starts once they have come. */
  waitsForLogin?: boolean | undefined;
  /** The name to expect in the server's certificate, if not the one in `server`. */
  serverName?: string | undefined;
  skipTlsChecks?: readonly TlsCheck[] | undefined;
  /** An `http`, `https` or `socks5` URL. Default: what `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` say. */
  proxyUrl?: string | undefined;
  /** Don't ask for gzip. */
  disableCompression?: boolean | undefined;
  /** Makes what carries the requests, such as a tunnel, in place of connections to `server`. */
  createCarrier?: (() => Carrier) | undefined;
}

/** Kubeconfig fields that @kubernetes/client-node drops, and `loadKubeConfig` keeps. */
export interface FullUser extends User {
  tokenFile?: string | undefined;
  impersonateGroups?: string[] | undefined;
  impersonateUid?: string | undefined;
  impersonateExtra?: Record<string, string[]> | undefined;
}

/** As `FullUser`, for a cluster. */
export interface FullCluster extends Cluster {
  disableCompression?: boolean | undefined;
  /** The extension that is meant for exec plugins. */
  execConfig?: unknown;
}
