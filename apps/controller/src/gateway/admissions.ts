import { X509Certificate, createPublicKey, type KeyObject } from "node:crypto";
import type { TLSSocket } from "node:tls";
import { digestOf, settleAgent } from "@fedkit/federation-client/internal";
import {
  judgeApplication,
  unknownAgent,
  type AgentRecord,
  type CertificateRequest,
} from "@fedkit/federation-core/agents";
import { annotationOf, hasAgent, orError, type KubeFedCluster } from "@fedkit/federation-core/api";
import {
  KubeClient,
  KubeError,
  defaultLimits,
  messageOf,
  timestamp,
  valueAt,
  type Stored,
} from "@fedkit/kube-client";
import { agentServerOf } from "../fleet/agent-tunnels.js";
import type { MemberList } from "../fleet/member-list.js";
import type { LoopParts } from "../runtime/context.js";
import { AgentLedger } from "./agent-ledger.js";
import { loadCertificates, type Identity } from "./identity.js";
import { Tunnel, TunnelCarrier } from "./tunnel.js";
import type { Tunnels } from "./tunnels.js";

/** The gateway's own answer, which anyone may read. */
export class Refusal extends KubeError {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

const keyDigestOf = (key: KeyObject) => digestOf(key.export({ type: "spki", format: "der" }));

/** The client certificate of a connection, if the gateway's authority has signed it and it is valid. */
function provenAgent(socket: TLSSocket): Pick<Tunnel, "keyDigest" | "expiresAtMs"> | undefined {
  const cert = socket.authorized ? socket.getPeerX509Certificate() : undefined;
  return cert && { keyDigest: keyDigestOf(cert.publicKey), expiresAtMs: Date.parse(cert.validTo) };
}

function parseRequest(body: Buffer): Omit<CertificateRequest, "publicKey"> & { publicKey: KeyObject } {
  const parsed = orError(Error, () => {
    const fields: unknown = JSON.parse(body.toString());
    const [pem, memberId, invitation] = ["publicKey", "memberId", "invitation"].map((name) =>
      valueAt(fields, name),
    );
    const publicKey = createPublicKey(String(pem));
    const isValid =
      publicKey.asymmetricKeyDetails?.namedCurve === "prime256v1" &&
      typeof memberId === "string" &&
      /^[\w-]{1,64}$/.test(memberId);
    return (
      isValid && { publicKey, memberId, invitation: typeof invitation === "string" ? invitation : undefined }
    );
  });
  if (!parsed || parsed instanceof Error)
    throw new Refusal(400, "This is not an agent's request for a certificate");
  return parsed;
}

/** Decides who may speak for a cluster, and takes that back when the cluster leaves or is joined directly. */
export class Admissions {
  readonly #parts: LoopParts;
  readonly #members: MemberList;
  readonly #tunnels: Tunnels;
  readonly #ledgers = new Map<string, AgentLedger>();

  constructor(parts: LoopParts, members: MemberList, tunnels: Tunnels) {
    this.#parts = parts;
    this.#members = members;
    this.#tunnels = tunnels;
    members.changes.subscribe(parts.tasks, ({ name, before, after }) => {
      if (after && !(before && hasAgent(before.object) && !hasAgent(after.object))) return;
      this.#ledgers.delete(name);
      tunnels.forget(name);
    });
  }

  /** `undefined` unless the cluster is joined. */
  ledgerOf(name: string): AgentLedger | undefined {
    const secretName = () => this.#members.get(name)?.object.spec.secretRef.name;
    const first = secretName();
    if (first === undefined) return undefined;
    const ledger = this.#ledgers.get(name) ?? new AgentLedger(this.#parts, () => secretName() ?? first);
    this.#ledgers.set(name, ledger);
    return ledger;
  }

  /** Trades an invitation, or a certificate that is still valid, for a new certificate. */
  async certify(cluster: string, socket: TLSSocket, body: Buffer, { authority }: Identity): Promise<string> {
    const { clock, log } = this.#parts.context;
    const { publicKey, memberId, invitation } = parseRequest(body);
    const application = {
      keyDigest: keyDigestOf(publicKey),
      memberId,
      invitationDigest: invitation === undefined ? undefined : digestOf(invitation),
      provenKeyDigest: provenAgent(socket)?.keyDigest,
    };
    const judge = (record: AgentRecord | undefined) => {
      const verdict = judgeApplication(application, {
        cluster,
        record,
        memberIds: this.#memberIds(),
        nowMs: clock.date(),
      });
      if ("record" in verdict) return verdict.record;
      // What a stranger sends gets into neither status nor the log.
      if (record && record.invitation.digest === application.invitationDigest)
        this.#tunnels.noteRefusal(cluster, verdict.refusal);
      throw new Refusal(403, verdict.refusal);
    };
    const ledger = this.ledgerOf(cluster);
    judge(await ledger?.record());

    const cert = await (await loadCertificates()).signForAgent(authority, cluster, publicKey, clock.date());
    const expiresAt = timestamp(Date.parse(new X509Certificate(cert).validTo));
    await ledger?.update((stored) => {
      const { agent, ...record } = judge(stored);
      return { ...record, agent: agent && { ...agent, expiresAt } };
    });
    this.#tunnels.cut(cluster, application.keyDigest);
    log.info({ cluster, expiresAt }, invitation ? "agent admitted" : "agent's certificate renewed");
    return cert;
  }

  /** Rejects unless the connection is the cluster's own agent's. Call the result once the connection speaks HTTP/2. */
  async admitTunnel(cluster: string, socket: TLSSocket, identity: Identity): Promise<() => Promise<void>> {
    const proven = provenAgent(socket);
    const ledger = proven && this.ledgerOf(cluster);
    const isAdmitted = (record: AgentRecord | undefined): record is AgentRecord =>
      this.#ledgers.get(cluster) === ledger &&
      record?.agent !== undefined &&
      record.agent.keyDigest === proven?.keyDigest;
    const record = await ledger?.record();
    const { object } = this.#members.get(cluster) ?? {};
    // A settled agent of a direct member is one that has been dismissed.
    if (
      !proven ||
      !ledger ||
      !object ||
      !isAdmitted(record) ||
      (record.agent?.isSettled && !hasAgent(object))
    )
      throw new Refusal(403, unknownAgent(cluster));

    return async () => {
      const { log } = this.#parts.context;
      const tunnel = new Tunnel(socket, proven);
      const open = async () => {
        // It may have been unjoined or replaced meanwhile.
        if (!isAdmitted(await ledger.record())) throw new Refusal(403, unknownAgent(cluster));
        if (tunnel.isOpen) this.#tunnels.add(cluster, tunnel);
      };
      const settle = async () =>
        record.agent?.isSettled ?? this.#settle(object, tunnel, { ledger, record, identity });
      try {
        // A new cluster must have its mark before its first copy. One that is in use must never be without a way in.
        const isNew = hasAgent(object) && annotationOf(object, "memberId") !== record.agent?.memberId;
        for (const step of isNew ? [settle, open] : [open, settle]) await step();
      } catch (error) {
        tunnel.hangUp();
        this.#tunnels.noteRefusal(cluster, messageOf(error));
        log.warn({ cluster, error: messageOf(error) }, "agent can't be put to use");
        return;
      }
      log.info({ cluster }, "agent connected");
      void tunnel.ended.then(() => log.info({ cluster }, "agent disconnected"));
    };
  }

  async #settle(
    cluster: Stored<KubeFedCluster>,
    tunnel: Tunnel,
    { ledger, record, identity }: { ledger: AgentLedger; record: AgentRecord; identity: Identity },
  ) {
    const { federation, settings, events, log } = this.#parts.context;
    const { name } = cluster.metadata;
    const route = { current: () => tunnel, whenOpen: () => () => undefined };
    const access = { server: agentServerOf(name), createCarrier: () => new TunnelCarrier(route) };
    const warnings = await settleAgent(federation, {
      member: new KubeClient(access, { limits: defaultLimits }),
      cluster,
      record,
      joined: this.#members.clusters.map(({ object }) => object),
      scope: settings.current.scope,
      trustedCa: identity.trustedCa,
      signal: this.#parts.tasks.signal,
    });
    for (const message of warnings) {
      events.warn(cluster, { reason: "AgentJoined", message });
      log.warn({ cluster: name, warning: message }, "agent joined with a warning");
    }
    await ledger.update((stored) =>
      stored?.agent?.keyDigest === tunnel.keyDigest
        ? { ...stored, agent: { ...stored.agent, isSettled: true } }
        : undefined,
    );
  }

  #memberIds() {
    return new Map(
      this.#members.clusters.map(({ name, object }) => [
        name,
        object.status?.memberId ?? annotationOf(object, "memberId"),
      ]),
    );
  }
}
