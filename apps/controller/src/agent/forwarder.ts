import { performServerHandshake, type ServerHttp2Session, type ServerHttp2Stream } from "node:http2";
import type { Duplex } from "node:stream";
import { withoutOwnSecret } from "@fedkit/federation-core/agents";
import type { KubeClient, ObjectRef } from "@fedkit/kube-client";
import { refuse, relay, type Caller, type Destination } from "../tunnel/relay.js";
import { breakOff, sessionOptions, widenWindow } from "../tunnel/session.js";

/** The controller has a watch for each type, and a few requests besides. */
const maxConcurrentStreams = 1000;

function apiServerOf(member: KubeClient, onUnauthorized: () => void): Destination {
  return {
    send: (request, handler) => {
      const watched: typeof handler = {
        ...handler,
        onResponseStart(exchange, status, headers) {
          if (status === 401) onUnauthorized();
          handler.onResponseStart?.(exchange, status, headers);
        },
      };
      return member.forward(request, watched);
    },
    // The message would tell the host the member's address.
    explain: ({ code }: NodeJS.ErrnoException) =>
      `its agent can't reach the API server${code ? ` (${code})` : ""}`,
  };
}

/** Serves the gateway's requests on the connection. Whatever host they name, they go to `member` alone. */
export function serveTunnel(socket: Duplex, member: KubeClient, ownSecret: ObjectRef): ServerHttp2Session {
  const apiServer = apiServerOf(member, () => member.forgetCredentials());
  const settings = { ...sessionOptions.settings, maxConcurrentStreams };
  const session = performServerHandshake(socket, { ...sessionOptions, settings });
  return session.once("connect", widenWindow).on("stream", (stream: ServerHttp2Stream, headers) => {
    stream.on("error", () => undefined);
    const caller: Caller = {
      body: stream,
      reply: stream,
      beginReply: (status, replyHeaders) => stream.respond({ ":status": status, ...replyHeaders }),
      hasLeft: () => stream.closed || stream.destroyed,
      breakOff: () => breakOff(stream),
    };
    const path = withoutOwnSecret(headers[":path"] ?? "", ownSecret);
    if (path === undefined) refuse(caller, 403, "The agent refuses requests that could reach its own Secret");
    else relay(caller, { method: headers[":method"] ?? "GET", path, headers }, apiServer);
  });
}
