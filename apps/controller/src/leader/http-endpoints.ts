import { createServer, type Server } from "node:http";
import { messageOf } from "@fedkit/kube-client";
import { listen } from "../gateway/listen.js";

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
  const handlers = new Map(Object.entries(routes));
  const server = createServer((request, response) => {
    const handler =
      handlers.get(request.url?.split("?")[0] ?? "") ?? (() => ({ status: 404, body: "Not found" }));
    const send = ({ status, body, contentType = "text/plain" }: Reply) =>
      response.writeHead(status, { "content-type": contentType }).end(body);
    Promise.resolve(handler()).then(send, (error: unknown) => send({ status: 500, body: messageOf(error) }));
  });
  return { server, port: (await listen(server, flag, address)).port };
}
