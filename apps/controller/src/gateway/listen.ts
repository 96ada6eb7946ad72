import { once } from "node:events";
import type { AddressInfo, Server } from "node:net";
import { InputError, messageOf } from "@fedkit/kube-client";

/** `host:port`, or `:port` for every interface. */
export function splitAddress(address: string): { host?: string; port: number } | undefined {
  const [, host, port] = /^\[?([^/]*?)\]?:(\d+)$/.exec(address) ?? [];
  return port ? { port: Number(port), ...(host && { host }) } : undefined;
}

/** `flag` is for messages. */
export async function listen(server: Server, flag: string, address: string): Promise<AddressInfo> {
  const parts = splitAddress(address);
  if (!parts)
    throw new InputError(`${flag} "${address}" is not an address. Give host:port, or 0 to turn it off.`);
  try {
    await once(server.listen(parts), "listening");
  } catch (cause) {
    throw new InputError(`Can't listen on ${address} (${messageOf(cause)}). Choose another ${flag}.`, {
      cause,
    });
  }
  return server.address() as AddressInfo;
}
