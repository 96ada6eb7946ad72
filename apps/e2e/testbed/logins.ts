// Credentials other than the administrator's, for servers that trust them.
import { generateKeyPairSync, sign } from "node:crypto";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { KubeClient, builtInTypes } from "@fedkit/kube-client";
import { generate } from "selfsigned";
import { afterAll } from "vitest";

/** Without a `ca` it signs itself. */
export async function certificateFor(name, ca) {
  const { cert, private: key } = await generate([{ name: "commonName", value: name }], {
    keyType: "ec",
    algorithm: "sha256",
    ca,
    notBeforeDate: new Date(Date.now() - 3_600_000),
    extensions: [ca ? { name: "extKeyUsage", clientAuth: true } : { name: "basicConstraints", cA: true }],
  });
  return { cert, key };
}

/** A CA for client certificates and a key for service accounts' tokens, with the fleet options that use them. */
export async function newIssuer() {
  const authority = await certificateFor("clients");
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const folder = await mkdtemp(join(tmpdir(), "fedkit-issuer-"));
  afterAll(() => rm(folder, { recursive: true }));
  const [caPath, keyPath] = [join(folder, "ca.crt"), join(folder, "accounts.key")];
  await writeFile(caPath, authority.cert);
  await writeFile(keyPath, privateKey.export({ type: "sec1", format: "pem" }));
  return {
    fleetOptions: {
      apiServerFlags: {
        "client-ca-file": caPath,
        "service-account-key-file": keyPath,
        "service-account-signing-key-file": keyPath,
      },
      controllerManagerFlags: { "service-account-private-key-file": keyPath },
    },
    certificateFor: (user) => certificateFor(user, authority),
    /** The same token as if it had been issued earlier, since a server issues none for less than ten minutes. */
    aged(token, seconds) {
      const [header, payload] = token.split(".");
      const claims = JSON.parse(Buffer.from(payload, "base64url"));
      for (const time of ["iat", "nbf", "exp"]) claims[time] -= seconds;
      const signed = `${header}.${Buffer.from(JSON.stringify(claims)).toString("base64url")}`;
      const signature = sign("sha256", Buffer.from(signed), { key: privateKey, dsaEncoding: "ieee-p1363" });
      return `${signed}.${signature.toString("base64url")}`;
    },
  };
}

/** Makes a service account, and resolves with a token for it. */
export async function accountToken(client, { namespace, name }) {
  await client.resource(builtInTypes.serviceAccounts).create({ metadata: { namespace, name } });
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`;
  return (await client.request({ method: "POST", path, body: { spec: {} } })).status.token;
}

/** The status with which a cluster answers a token. */
export async function answerTo({ server, certificateAuthority: ca }, token) {
  const client = new KubeClient({
    server,
    credentials: () => ({ ca, headers: { authorization: `Bearer ${token}` } }),
  });
  return client
    .request({ path: "/api" })
    .then(
      () => 200,
      ({ code }) => code,
    )
    .finally(() => client.close());
}

/** The text of a kubeconfig for the host with another token. */
export async function hostKubeconfigWith(bed, otherToken) {
  const { kubeconfigPath, token } = bed.fleet.cluster("host");
  return (await readFile(kubeconfigPath, "utf8")).replace(token, otherToken);
}
