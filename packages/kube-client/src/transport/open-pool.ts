import type { Dispatcher } from "undici";
import type { Credentials } from "../auth/access.js";
import { chooseProxy } from "./proxy-choice.js";

export type Pool = Pick<Dispatcher, "request" | "dispatch" | "destroy">;

/**
 * Keep-alive connections to a server that is no API server, with the same proxies and trust as a cluster's. Idle
 * connections close by themselves. Deadlines are the caller's.
 */
export async function openPool(
  server: URL,
  tls: Pick<Credentials, "ca" | "cert" | "key">,
  closing: AbortSignal,
): Promise<Pool> {
  const { createPool } = await import("./connection-pool.js");
  return createPool({ server, proxy: chooseProxy(server, undefined) }, tls, closing);
}
