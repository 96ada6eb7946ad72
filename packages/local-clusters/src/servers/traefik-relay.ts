// Traefik dials a backend that speaks cleartext HTTP/2 (h2c) without asking a proxy, and so would miss the gate. It
// therefore reads its cluster through this relay, where such a Service asks for plain HTTP unless it is on loopback.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { request as httpsRequest } from "node:https";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import type { Access } from "../access/kubeconfig.js";

interface Service {
  metadata?: { annotations?: Record<string, string> };
  spec?: { type?: string; externalName?: string };
}

const schemeAnnotation = "traefik.ingress.kubernetes.io/service.serversscheme";

const isOnLoopback = ({ spec }: Service) =>
  spec?.type === "ExternalName" && /^(127(\.\d{1,3}){3}|localhost)$/.test(spec.externalName ?? "");

/** Takes a list, or one event of a watch. */
function withoutDirectDials(line: string): string {
  const answer = JSON.parse(line) as { items?: Service[]; object?: Service };
  for (const service of answer.items ?? [answer.object ?? {}]) {
    const annotations = service.metadata?.annotations ?? {};
    for (const [key, scheme] of Object.entries(annotations)) {
      if (key.toLowerCase() !== schemeAnnotation || /^https?$/i.test(scheme)) continue;
      annotations[key] = isOnLoopback(service) && /^h2c$/i.test(scheme) ? scheme : "http";
    }
  }
  return `${JSON.stringify(answer)}\n`;
}

async function relay(cluster: Access, request: IncomingMessage, response: ServerResponse) {
  const { method, url: path = "/" } = request;
  const closed = new AbortController();
  response.once("close", () => closed.abort());
  // The caller's own token goes along, so the relay gives nobody a right. With no other header, the answer is JSON.
  const headers = {
    authorization: request.headers.authorization ?? "",
    "content-type": request.headers["content-type"] ?? "",
  };
  const { certificateAuthority: ca, server } = cluster;
  const sent = httpsRequest(server, { method, path, headers, ca, agent: false, signal: closed.signal });
  request.pipe(sent.on("error", () => response.destroy()));
  const [answer] = (await once(sent, "response")) as [IncomingMessage];
  response.writeHead(answer.statusCode ?? 502, { "content-type": "application/json" }).flushHeaders();
  if (!/\/services(\?|$)/.test(path)) return pipeline(answer, response);
  for await (const line of createInterface({ input: answer, signal: closed.signal }))
    response.write(withoutDirectDials(line));
  response.end();
}

export async function startRelay(cluster: Access): Promise<{ url: string; close: () => void }> {
  const server = createServer((request, response) => {
    relay(cluster, request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}
