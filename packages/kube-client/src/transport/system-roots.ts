import { readFileSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { rootCertificates } from "node:tls";

/** Where Debian, Fedora, SUSE and the BSDs keep their bundle. The first that exists counts. */
const systemBundles = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
const systemFolders = ["/etc/ssl/certs", "/etc/pki/tls/certs"];

export function certificatesIn(pem: string): string[] {
  return pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
}

/** As in Go, a path or a certificate that can't be read adds nothing, so one damaged file does not end all trust. */
export function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const inFile = (path: string) => orNone(() => certificatesIn(readFileSync(path, "utf8")));
const inFolder = (path: string) =>
  orNone(() => readdirSync(path).flatMap((name) => inFile(join(path, name))));

let loaded: { sources: string; roots: string[] } | undefined;

/**
 * What is trusted when no CA is named: the authorities that Node trusts, and those that a Go program finds in files.
 * They are read once, and the same array is returned until a variable changes.
 */
export function systemRoots(): string[] {
  const { SSL_CERT_FILE: file, SSL_CERT_DIR: folders, NODE_EXTRA_CA_CERTS: extra } = process.env;
  const sources = JSON.stringify([file, folders, extra]);
  if (loaded?.sources === sources) return loaded.roots;

  const bundle = (file ? [file] : systemBundles).map(inFile).find((found) => found.length > 0) ?? [];
  const all = [
    ...rootCertificates,
    ...(extra ? inFile(extra) : []),
    ...bundle,
    ...(folders ? folders.split(delimiter) : systemFolders).flatMap(inFolder),
  ];
  // Most are found several times, wrapped at different widths, and parsing each copy is slow.
  loaded = { sources, roots: [...new Map(all.map((pem) => [pem.replace(/\s/g, ""), pem])).values()] };
  return loaded.roots;
}
