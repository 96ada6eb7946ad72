import type { Dispatcher } from "undici";
import { chooseProxy } from "./proxy-choice.js";

export type Pool = Pick<Dispatcher, "request">;

/**
 * Keep-alive connections to a server that is no API server, with the same proxies and trust as a cluster's. Idle
 * connections close by themselves. Deadlines are the caller's.
 */
export async function openPool(server: URL, ca: string | undefined, closing: AbortSignal): Promise<Pool> {
  const { createPool } = await import("./connection-pool.js");
  return createPool({ server, proxy: chooseProxy(server, undefined) }, { ca }, closing);
}
