// The agent's two requests to the gateway. Each has a connection of its own, through HTTPS_PROXY if that is set.
import { Socket } from "node:net";
import type { Duplex } from "node:stream";
import {
  gatewayPaths,
  tunnelProtocol,
  type AgentSettings,
  type CertificateRequest,
} from "@fedkit/federation-core/agents";
import {
  ApiError,
  ConnectionError,
  jsonOrText,
  messageOf,
  openPool,
  type RawRequest,
} from "@fedkit/kube-client";

export interface ClientCertificate {
  cert: string;
  key: string;
}

const answerWithinMs = 15_000;
const longestAnswerLength = 16_384;

/** Resolves with the answer's text, or with the connection if the gateway upgrades it. */
async function call(
  { gatewayUrl, gatewayCa }: AgentSettings,
  identity: ClientCertificate | undefined,
  request: Omit<RawRequest, "origin">,
  signal: AbortSignal,
): Promise<string | Duplex> {
  const url = new URL(gatewayUrl);
  const pool = await openPool(url, { ca: gatewayCa, ...identity }, signal);
  const giveUp = () => void pool.destroy(new Error("it did not answer in time"));
  const timer = setTimeout(giveUp, answerWithinMs);
  signal.addEventListener("abort", giveUp);
  try {
    return await new Promise((resolve, reject) => {
      let [status, text] = [0, ""];
      pool.dispatch(
        { origin: url.origin, ...request },
        {
          onRequestStart: () => undefined,
          onRequestUpgrade: (_exchange, _status, _headers, socket) =>
            resolve(socket.on("error", () => undefined)),
          onResponseStart: (_, code) => void (status = code),
          onResponseData: (_, chunk) => void (text = (text + chunk.toString()).slice(0, longestAnswerLength)),
          onResponseEnd: () =>
            status === 200 ? resolve(text) : reject(new ApiError(status, jsonOrText(text))),
          onResponseError: (_, cause) =>
            reject(
              new ConnectionError(`Can't reach the gateway at ${url.origin}: ${messageOf(cause)}`, { cause }),
            ),
        },
      );
    });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", giveUp);
    void pool.destroy();
  }
}

export async function requestCertificate(
  settings: AgentSettings,
  request: CertificateRequest,
  identity: ClientCertificate | undefined,
  signal: AbortSignal,
): Promise<string> {
  const path = gatewayPaths.certificate(settings.cluster);
  const answer = await call(
    settings,
    identity,
    { method: "POST", path, body: JSON.stringify(request) },
    signal,
  );
  if (typeof answer === "string" && answer.startsWith("-----BEGIN CERTIFICATE-----")) return answer;
  throw new ConnectionError(`${settings.gatewayUrl} did not answer with a certificate`);
}

export async function dialTunnel(
  settings: AgentSettings,
  identity: ClientCertificate,
  signal: AbortSignal,
): Promise<Socket> {
  const path = gatewayPaths.tunnel(settings.cluster);
  const answer = await call(settings, identity, { method: "GET", path, upgrade: tunnelProtocol }, signal);
  if (answer instanceof Socket) return answer;
  throw new ConnectionError(`${settings.gatewayUrl} opened no tunnel`);
}
