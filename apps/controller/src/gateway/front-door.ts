import { connect, createServer, type Socket } from "node:net";
import { hostname } from "node:os";
import { pipeline } from "node:stream";
import type { FederationClient } from "@fedkit/federation-client";
import { gatewayIn, gatewaySecretName } from "@fedkit/federation-client/internal";
import { builtInTypes } from "@fedkit/kube-client";
import type { TaskGroup } from "../runtime/task-group.js";
import { listen, splitAddress } from "./listen.js";
import { Recent } from "./recent.js";

/** A connection has this long to prove who it is. */
const proofWithinMs = 10_000;
/** The oldest makes room for a new one, so that idle strangers can't keep an agent out. */
const mostUnproven = 512;

/** Call `vouch` once the peer has proved who it is. */
type Reception = (socket: Socket, vouch: () => void) => void;

/** The gateway's port, which every replica listens on. A standby passes connections on to the leader, unread. */
export class FrontDoor {
  readonly certDir: string | undefined;
  readonly #server = createServer(
    { pauseOnConnect: true, noDelay: true, keepAlive: true, keepAliveInitialDelay: 30_000 },
    (socket) => this.#accept(socket),
  );
  readonly #unproven = new Set<Socket>();
  readonly #all = new Set<Socket>();
  readonly #leader: Recent<string | undefined>;
  #reception: Reception | undefined;
  #address = "";

  constructor(federation: FederationClient, certDir: string | undefined) {
    this.certDir = certDir;
    const secrets = federation.host.resource(builtInTypes.secrets);
    this.#leader = new Recent(async () => {
      const reading = secrets.find(federation.systemRef(gatewaySecretName), { timeoutMs: 3000 });
      return gatewayIn(await reading.catch(() => undefined))?.leader;
    });
  }

  /** Where the other replicas reach this one. */
  get address(): string {
    return this.#address;
  }

  /** Resolves with the port. */
  async open(address: string): Promise<number> {
    const { address: bound, port } = await listen(this.#server, "--gateway-addr", address);
    const host = ["::", "0.0.0.0"].includes(bound) ? (process.env.POD_IP ?? hostname()) : bound;
    this.#address = `${host.includes(":") ? `[${host}]` : host}:${port}`;
    return port;
  }

  close(): void {
    this.#server.close();
    this.#hangUp();
  }

  /** Connections go to `reception` until the task group stops, and end then. */
  lead(tasks: TaskGroup, reception: Reception): void {
    this.#hangUp();
    this.#reception = reception;
    tasks.onStop(() => {
      this.#reception = undefined;
      this.#hangUp();
    });
  }

  #hangUp() {
    for (const socket of this.#all) socket.destroy();
  }

  #accept(socket: Socket) {
    const timer = setTimeout(() => socket.destroy(), proofWithinMs);
    const vouch = () => {
      clearTimeout(timer);
      this.#unproven.delete(socket);
    };
    this.#all.add(socket);
    this.#unproven.add(socket);
    socket
      .on("error", () => undefined)
      .on("close", () => {
        vouch();
        this.#all.delete(socket);
      });
    const [oldest] = this.#unproven;
    if (oldest && this.#unproven.size > mostUnproven) {
      this.#unproven.delete(oldest);
      oldest.destroy();
    }
    if (this.#reception) this.#reception(socket, vouch);
    else void this.#passOn(socket, vouch);
  }

  async #passOn(socket: Socket, vouch: () => void) {
    const leader = await this.#leader.get();
    const target = leader && leader !== this.#address ? splitAddress(leader) : undefined;
    if (!target || socket.destroyed) return void socket.destroy();
    // Once the leader answers, its own limits end a stranger's connection.
    const onward = connect({ ...target, noDelay: true, keepAlive: true, keepAliveInitialDelay: 30_000 });
    onward.once("data", vouch);
    socket.once("close", () => onward.destroy());
    pipeline(socket, onward, socket, () => socket.destroy());
  }
}
