// Load this with `import()`, since only a leader with a gateway needs the library.
import "reflect-metadata";
import { KeyObject, createPrivateKey, webcrypto } from "node:crypto";
import { isIP } from "node:net";
import * as x509 from "@peculiar/x509";

export interface KeyPair {
  cert: string;
  key: string;
}

const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
const dayMs = 24 * 3_600_000;
/** A replacement would need new manifests in every member. */
const authorityLifeMs = 30 * 365 * dayMs;
const leafLifeMs = 90 * dayMs;

/** It starts a day early, for a peer whose clock is behind. */
const validity = (nowMs: number, lifeMs: number) => ({
  notBefore: new Date(nowMs - dayMs),
  notAfter: new Date(nowMs + lifeMs),
});

const newKeys = () => webcrypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
const pemOf = (key: webcrypto.CryptoKey) =>
  KeyObject.from(key).export({ type: "pkcs8", format: "pem" }).toString();

export async function makeAuthority(nowMs: number): Promise<KeyPair> {
  const keys = await newKeys();
  const cert = await x509.X509CertificateGenerator.createSelfSigned({
    name: "CN=fedkit gateway authority",
    keys,
    signingAlgorithm: algorithm,
    ...validity(nowMs, authorityLifeMs),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ],
  });
  return { cert: cert.toString("pem"), key: pemOf(keys.privateKey) };
}

interface Leaf {
  commonName: string;
  publicKey: KeyObject;
  /** It keeps an agent from posing as the gateway. */
  usage: x509.ExtendedKeyUsage;
  extensions?: x509.Extension[];
}

async function sign(
  authority: KeyPair,
  { commonName, usage, extensions = [], ...leaf }: Leaf,
  nowMs: number,
) {
  const issuer = new x509.X509Certificate(authority.cert);
  const der = createPrivateKey(authority.key).export({ type: "pkcs8", format: "der" });
  const cert = await x509.X509CertificateGenerator.create({
    subject: [{ CN: [commonName] }],
    issuer: issuer.subjectName,
    publicKey: new x509.PublicKey(leaf.publicKey.export({ type: "spki", format: "der" })),
    signingKey: await webcrypto.subtle.importKey("pkcs8", der, algorithm, false, ["sign"]),
    signingAlgorithm: algorithm,
    ...validity(nowMs, leafLifeMs),
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([usage]),
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
      ...extensions,
    ],
  });
  return cert.toString("pem");
}

export function signForAgent(
  authority: KeyPair,
  cluster: string,
  publicKey: KeyObject,
  nowMs: number,
): Promise<string> {
  return sign(authority, { commonName: cluster, publicKey, usage: x509.ExtendedKeyUsage.clientAuth }, nowMs);
}

export async function makeServerPair(
  authority: KeyPair,
  hostnames: readonly string[],
  nowMs: number,
): Promise<KeyPair> {
  const keys = await newKeys();
  const names = hostnames.map((value): x509.JsonGeneralName => ({ type: isIP(value) ? "ip" : "dns", value }));
  const leaf = {
    commonName: "fedkit gateway",
    publicKey: KeyObject.from(keys.publicKey),
    usage: x509.ExtendedKeyUsage.serverAuth,
    extensions: names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names)] : [],
  };
  return { cert: await sign(authority, leaf, nowMs), key: pemOf(keys.privateKey) };
}
