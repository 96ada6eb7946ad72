import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { InputError, messageOf } from "@fedkit/kube-client";

export interface Reply {
  status: number;
  body: string;
  contentType?: string;
}

export type Routes = Record<string, () => Reply | Promise<Reply>>;

/** Serves `routes` at `host:port`, or at `:port` on every interface. `flag` is for messages. */
export async function serve(
  flag: string,
  address: string,
  routes: Routes,
): Promise<{ server: Server; port: number }> {
  const [, host = "", port] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
  if (!port)
    throw new InputError(`${flag} "${address}" is not an address. Give host:port, or 0 to turn it off.`);

  const handlers = new Map(Object.entries(routes));
  const server = createServer((request, response) => {
    const handler =
      handlers.get(request.url?.split("?")[0] ?? "") ?? (() => ({ status: 404, body: "Not found" }));
    const send = ({ status, body, contentType = "text/plain" }: Reply) =>
      response.writeHead(status, { "content-type": contentType }).end(body);
    Promise.resolve(handler()).then(send, (error: unknown) => send({ status: 500, body: messageOf(error) }));
  });
  try {
    await once(server.listen({ port: Number(port), ...(host && { host }) }), "listening");
  } catch (cause) {
    throw new InputError(`Can't listen on ${address} (${messageOf(cause)}). Choose another ${flag}.`, {
      cause,
    });
  }
  return { server, port: (server.address() as AddressInfo).port };
}
