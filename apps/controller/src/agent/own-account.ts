import { KubeClient, jsonOrText, valueAt, type ClusterAccess, type Credentials } from "@fedkit/kube-client";
import type { FoundSettings } from "./settings.js";

/** The shortest that an API server grants. */
const tokenLifeSeconds = 600;

/** The user of a service account's token, if that is all there is. */
function accountIn({ cert, headers = {} }: Credentials): unknown {
  const [only, ...others] = Object.values(headers);
  const [, claims = ""] = String(only).split(".");
  return (
    !cert && others.length === 0 && valueAt(jsonOrText(Buffer.from(claims, "base64url").toString()), "sub")
  );
}

/**
 * A client that acts as the agent's service account. A kubeconfig with other rights is used only to get that account's
 * tokens, so that the host never gains those rights.
 */
export async function asOwnAccount(
  given: KubeClient,
  access: ClusterAccess,
  { namespace, name }: FoundSettings["ref"],
  signal: AbortSignal,
): Promise<KubeClient> {
  const { ca, ...login } = (await access.credentials?.({ signal })) ?? {};
  if (accountIn(login) === `system:serviceaccount:${namespace}:${name}`) return given;

  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
  const body = { spec: { expirationSeconds: tokenLifeSeconds } };
  async function credentials(): Promise<Credentials> {
    const token = valueAt(await given.request({ method: "POST", path, body, signal }), "status", "token");
    return { ca, headers: { authorization: `Bearer ${String(token)}` } };
  }
  // A user who may not ask for a token learns it now.
  await credentials();
  return new KubeClient({ ...access, credentials });
}
