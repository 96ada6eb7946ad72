import { STATUS_CODES, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { Socket } from "node:net";
import { TLSSocket, type SecureContextOptions } from "node:tls";
import { parseGatewayPath, tunnelProtocol } from "@fedkit/federation-core/agents";
import { KubeError, jsonEqual, messageOf } from "@fedkit/kube-client";
import type { MemberList } from "../fleet/member-list.js";
import type { LoopParts } from "../runtime/context.js";
import { readBody, refuse, relay, type Caller } from "../tunnel/relay.js";
import { Admissions, Refusal } from "./admissions.js";
import type { FrontDoor } from "./front-door.js";
import { GatewayIdentity, type Identity } from "./identity.js";
import { TunnelCarrier } from "./tunnel.js";
import type { Tunnels } from "./tunnels.js";

const longestApplicationBytes = 4096;
/** A request that began in time may outlast its pass by this much. */
const overtimeMs = 60_000;

/** One connection. */
interface Visit {
  identity: Identity;
  vouch: () => void;
  /** A stranger has one request. */
  state: "new" | "asking" | "proven";
}

/** The same for a TCP connection and for the TLS connection on it. */
const peerOf = ({ localAddress, remoteAddress, remotePort }: Socket) =>
  [localAddress, remoteAddress, remotePort].join(" ");

function callerOf(request: IncomingMessage, response: ServerResponse): Caller {
  return {
    body: request,
    reply: response,
    beginReply: (status, headers) => response.writeHead(status, headers).flushHeaders(),
    hasLeft: () => response.destroyed,
    breakOff: () => response.destroy(),
  };
}

/** The leader's gateway. It gives agents certificates, takes their tunnels, and passes commands' requests into those. */
export class Gateway {
  readonly #parts: LoopParts;
  readonly #tunnels: Tunnels;
  readonly #admissions: Admissions;
  readonly #identity: GatewayIdentity;
  /** An agent that has only an invitation, and a command, show no certificate. */
  readonly #server = createServer({ requestCert: true, rejectUnauthorized: false, keepAliveTimeout: 30_000 });
  readonly #visits = new Map<string, Visit>();
  #served: SecureContextOptions | undefined;

  constructor(parts: LoopParts, door: FrontDoor, members: MemberList, tunnels: Tunnels) {
    this.#parts = parts;
    this.#tunnels = tunnels;
    this.#admissions = new Admissions(parts, members, tunnels);
    this.#identity = new GatewayIdentity(parts, { leader: door.address, certDir: door.certDir });
    this.#server.on("request", (request, response) => this.#answer(request, response));
    this.#server.on("upgrade", (request) => this.#upgrade(request));
    door.lead(parts.tasks, (socket, vouch) => parts.tasks.spawn(() => this.#greet(socket, vouch)));
  }

  async #greet(socket: Socket, vouch: () => void) {
    const identity = await this.#identity.get();
    if (!identity || socket.destroyed) return void socket.destroy();
    const tls = { ...identity.server, ca: identity.authority.cert };
    if (!jsonEqual(tls, this.#served)) this.#server.setSecureContext({ ...tls, minVersion: "TLSv1.3" });
    this.#served = tls;
    const peer = peerOf(socket);
    this.#visits.set(peer, { identity, vouch, state: "new" });
    socket.once("close", () => this.#visits.get(peer)?.vouch === vouch && this.#visits.delete(peer));
    this.#server.emit("connection", socket);
  }

  /** The visit, if it may make this request. */
  #visitOf(socket: Socket): Visit | undefined {
    const visit = this.#visits.get(peerOf(socket));
    if (visit?.state === "new") visit.state = "asking";
    else if (visit?.state !== "proven") return void socket.destroy();
    return visit;
  }

  /** A failure goes to the peer. Nothing that a peer sends may stop the controller, so not even a bug is thrown on. */
  #attempt(work: () => Promise<void>, tell: (error: Refusal) => void) {
    this.#parts.tasks.spawn((signal) =>
      work().catch((error: unknown) => {
        if (signal.aborted) return;
        if (!(error instanceof Refusal))
          this.#parts.context.log[error instanceof KubeError ? "warn" : "error"](
            { error: messageOf(error) },
            "the gateway failed to answer",
          );
        // What the host says is not for strangers to read.
        tell(
          error instanceof Refusal
            ? error
            : new Refusal(503, "The gateway can't answer now. The controller's log says why"),
        );
      }),
    );
  }

  #answer(request: IncomingMessage, response: ServerResponse) {
    const { socket } = request;
    const visit = this.#visitOf(socket);
    if (!visit || !(socket instanceof TLSSocket)) return;
    const caller = callerOf(request, response);
    const tell = ({ code, message }: Refusal) => {
      response.shouldKeepAlive = false;
      refuse(caller, code, message);
    };
    const { route, cluster = "", rest = "" } = parseGatewayPath(request.url ?? "") ?? {};
    if (route === "api")
      this.#attempt(() => this.#passOn(visit, request, caller, { cluster, path: rest }), tell);
    else if (route !== "certificate" || request.method !== "POST")
      tell(new Refusal(404, "This is fedkit's gateway for agents"));
    else {
      response.shouldKeepAlive = false;
      const certify = async (body: Buffer) => {
        const cert = await this.#admissions.certify(cluster, socket, body, visit.identity);
        response.writeHead(200, { "content-type": "application/x-pem-file" }).end(cert);
      };
      readBody(caller, longestApplicationBytes, (body) => this.#attempt(() => certify(body), tell));
    }
  }

  async #passOn(
    visit: Visit,
    request: IncomingMessage,
    caller: Caller,
    { cluster, path }: Record<"cluster" | "path", string>,
  ) {
    const [, pass] = /^Bearer (.+)$/.exec(request.headers.authorization ?? "") ?? [];
    const leftMs = pass ? await this.#admissions.ledgerOf(cluster)?.timeLeftOn(pass) : 0;
    if (!leftMs) throw new Refusal(401, "The gateway does not accept the pass from the cluster's Secret");
    visit.state = "proven";
    visit.vouch();
    const stopTimer = this.#parts.context.clock.startTimer(() => caller.breakOff(), leftMs + overtimeMs);
    if (caller.hasLeft()) stopTimer();
    else caller.reply.on("close", stopTimer);
    const carrier = new TunnelCarrier(this.#tunnels.routeTo(cluster));
    relay(
      caller,
      { method: request.method ?? "GET", path, headers: request.headers },
      {
        send: (message, handler) => carrier.dispatch(message, handler),
        explain: ({ message }) => `The gateway can't reach ${cluster}, since ${message}`,
      },
    );
  }

  #upgrade(request: IncomingMessage) {
    const socket = request.socket.on("error", () => undefined);
    const visit = this.#visitOf(socket);
    if (!visit || !(socket instanceof TLSSocket)) return;
    const { route, cluster = "" } = parseGatewayPath(request.url ?? "") ?? {};
    const head = (code: number, headers: string) =>
      `HTTP/1.1 ${code} ${STATUS_CODES[code] ?? ""}\r\n${headers}\r\n\r\n`;
    const open = async () => {
      if (route !== "tunnel" || request.headers.upgrade !== tunnelProtocol)
        throw new Refusal(400, `The gateway upgrades only to ${tunnelProtocol}`);
      const takeOver = await this.#admissions.admitTunnel(cluster, socket, visit.identity);
      visit.vouch();
      await new Promise((resolve) =>
        socket.write(head(101, `connection: upgrade\r\nupgrade: ${tunnelProtocol}`), resolve),
      );
      if (!socket.destroyed) await takeOver();
    };
    this.#attempt(open, ({ code, message }) =>
      socket.end(head(code, "connection: close") + JSON.stringify({ message })),
    );
  }
}
