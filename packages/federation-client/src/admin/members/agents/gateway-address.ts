import { gatewayPaths } from "@fedkit/federation-core/agents";
import { orError, unlessError, type KubeFedCluster } from "@fedkit/federation-core/api";
import { ApiError, InputError, KubeClient, KubeError } from "@fedkit/kube-client";
import { WaitTimeoutError, poll, retry } from "@fedkit/wait-utils";
import { gatewayIn, gatewaySecretName, withGateway } from "../../../client/members/agent-secrets.js";
import type { AdminClient } from "../../host/admin-client.js";

/** An address with no scheme is https. */
export function parseGatewayUrl(text: string): URL {
  const url = orError(TypeError, () => new URL(text.includes("://") ? text : `https://${text}`));
  const isBare = url instanceof URL && url.href === `https://${url.host}/`;
  if (isBare && /^([a-z0-9_.-]+|\[.*\])$/.test(url.hostname) && !["0.0.0.0", "[::]"].includes(url.hostname))
    return url;
  throw new InputError(
    "--gateway-url must be the address at which the member reaches the gateway, such as https://fleet.example.com:8443, with no user or path.",
  );
}

/** The part of a KubeFedCluster's spec that leads a command through the gateway. */
export function routeThrough(
  gatewayUrl: string,
  trustedCa: string,
  cluster: string,
): Omit<KubeFedCluster["spec"], "secretRef"> {
  return {
    apiEndpoint: gatewayUrl + gatewayPaths.api(cluster),
    caBundle: Buffer.from(trustedCa).toString("base64"),
  };
}

/** Has the gateway's certificate cover the URL, and resolves with the CA to trust for it. */
export async function announceGatewayUrl(federation: AdminClient, url: URL): Promise<string> {
  const { secrets, signal, changes } = federation;
  const ref = federation.systemRef(gatewaySecretName);
  const read = async () => gatewayIn(await secrets.find(ref, { signal }));
  // A controller that has only just started is about to write it. The last read is for a host that answers slowly.
  const waiting = poll(read, { timeoutMs: 5000, signal });
  const gateway = (await unlessError(WaitTimeoutError, waiting)) ?? (await read());
  if (!gateway)
    throw new InputError(
      "This host has no gateway. Start the controller with --gateway-addr, or with the chart's gateway.enabled.",
    );
  const hostname = url.hostname.replace(/^\[|\]$/g, "");
  if (!gateway.hostnames.includes(hostname))
    await changes.edit(secrets, ref, (secret) => {
      const stored = gatewayIn(secret) ?? gateway;
      return withGateway(secret, { ...stored, hostnames: [...new Set([...stored.hostnames, hostname])] });
    });
  return gateway.trustedCa;
}

/** Why the gateway can't be reached from here, if it can't. */
export async function gatewayProblem(
  { origin }: URL,
  ca: string,
  signal: AbortSignal | undefined,
): Promise<string | undefined> {
  const gateway = new KubeClient({ server: origin, credentials: () => ({ ca }) });
  try {
    // The gateway can take a second to cover a new host name.
    await retry(() => unlessError(ApiError, gateway.text({ path: "/", timeoutMs: 3000, signal })), {
      retriable: () => true,
      attempts: 2,
      initialMs: 1100,
      signal,
    });
    return undefined;
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    return error.message;
  } finally {
    await gateway.close();
  }
}
