import { X509Certificate } from "node:crypto";
import type { DetailedPeerCertificate } from "node:tls";
import { certificatesIn, orNone, systemRoots } from "./system-roots.js";

/**
 * Whether the peer's chain led to a trusted root when its own certificate was new. OpenSSL can't be asked: it reports
 * only its last complaint, so "expired" can hide "untrusted".
 */
export function wasTrustedWhenIssued(
  peer: DetailedPeerCertificate,
  authorities: string | undefined,
): boolean {
  const trusted = authorities ? certificatesIn(authorities) : systemRoots();
  const roots = trusted.flatMap((pem) => orNone(() => [new X509Certificate(pem)]));

  const links = new Set<DetailedPeerCertificate>();
  for (
    let link = peer as DetailedPeerCertificate | undefined;
    link && !links.has(link);
    link = link.issuerCertificate
  ) {
    links.add(link);
  }
  const chain = [...links].map(({ raw }) => new X509Certificate(raw));

  const at = Date.parse(peer.valid_from) + 1000;
  const signed = (certificate: X509Certificate, issuer: X509Certificate) =>
    issuer.ca &&
    Date.parse(issuer.validFrom) <= at &&
    at <= Date.parse(issuer.validTo) &&
    certificate.checkIssued(issuer) &&
    certificate.verify(issuer.publicKey);

  for (const [index, certificate] of chain.entries()) {
    if (roots.some((root) => root.raw.equals(certificate.raw) || signed(certificate, root))) return true;
    const issuer = chain[index + 1];
    if (!issuer || !signed(certificate, issuer)) break;
  }
  return false;
}
