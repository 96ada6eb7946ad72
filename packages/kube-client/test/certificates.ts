import { generate } from "selfsigned";

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

/** A certificate and its key. With no issuer, it is a root. */
export async function issue(name, { by, isAuthority = !by, expired, ip = "127.0.0.1" } = {}) {
  const extensions = !isAuthority
    ? [
        {
          name: "subjectAltName",
          altNames: [
            { type: 7, ip },
            { type: 2, value: name },
          ],
        },
      ]
    : [{ name: "basicConstraints", cA: true }];
  const { cert, private: key } = await generate([{ name: "commonName", value: name }], {
    keyType: "ec",
    algorithm: "sha256",
    ca: by,
    extensions,
    notBeforeDate: daysAgo(isAuthority ? 20 : 10),
    notAfterDate: daysAgo(expired ? 5 : -5),
  });
  return { cert, key };
}
