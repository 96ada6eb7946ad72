import { unescape } from "node:querystring";
import type { Endpoint } from "@fedkit/federation-core/api";

/** Its message may be shown to anyone. It has no address, no credential and nothing of a reply. */
export class EndpointError extends Error {}

/** What it takes to call an endpoint. Any of it may be secret. */
export interface Access {
  url: string;
  authorization: string | undefined;
  ca: string | undefined;
  signingKey: string | undefined;
}

const keys = ["url", "token", "username", "password", "signingKey", "ca.crt"] as const;
const decode = (base64: string) => Buffer.from(base64, "base64").toString();

/** `data` is that of the endpoint's Secret. Throws an `EndpointError`. */
export function accessTo(endpoint: Endpoint, data: Partial<Record<string, string>> | undefined): Access {
  const wrong = (problem: string) => new EndpointError(`The endpoint "${endpoint.name}" ${problem}`);
  // `echo` and editors end a value with a line break. Only a password can rightly end with a space.
  const [secretUrl, token, username, password, signingKey, secretCa] = keys.map((key) => {
    const text = decode(data?.[key] ?? "").replace(/^\uFEFF/, "");
    return (key === "password" ? text.replace(/[\r\n]+$/, "") : text.trim()) || undefined;
  });
  if (data && !(secretUrl ?? token ?? username ?? password ?? signingKey ?? secretCa))
    throw wrong(`has a Secret with none of the keys ${keys.join(", ")}`);

  const plainly = (key: string) => key.toLowerCase().replace(/\W|_/g, "");
  const misspelt = keys.find((key) =>
    Object.keys(data ?? {}).some((each) => each !== key && plainly(each) === plainly(key) && !data?.[key]),
  );
  if (misspelt) throw wrong(`has a Secret whose key ${misspelt} is spelt differently`);

  const text = secretUrl ?? endpoint.url;
  if (!text) throw wrong("has no url, in the KubeFedConfig or in its Secret");
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text))
    throw wrong("has a url that is not HTTP or HTTPS");
  const url = new URL(text);

  const login = `${username ?? unescape(url.username)}:${password ?? unescape(url.password)}`;
  if (token && login !== ":") throw wrong("has both a token and a user name or password");
  if (token && !/^[ -~]+$/.test(token)) throw wrong("has a token with characters that no header can hold");
  const basic = login === ":" ? undefined : `Basic ${Buffer.from(login).toString("base64")}`;

  if (signingKey?.startsWith("whsec_") && !/^whsec_[A-Za-z0-9+/]{2,}=*$/.test(signingKey))
    throw wrong("has a signingKey that is not base64 after whsec_");

  const authorities = [endpoint.caBundle && decode(endpoint.caBundle), secretCa].filter(Boolean);
  if (authorities.some((pem) => !pem?.includes("-----BEGIN CERTIFICATE-----")))
    throw wrong("has a CA that is not a certificate in PEM");
  return {
    url: url.origin + url.pathname + url.search,
    authorization: token ? `Bearer ${token.replace(/^Bearer +/i, "")}` : basic,
    ca: authorities.join("\n") || undefined,
    signingKey,
  };
}
