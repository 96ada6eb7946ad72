import { BlockList, isIP } from "node:net";
import { hostOf, parseAddress, portOf } from "./address.js";

const schemes = ["https", "http", "socks5", "socks5h"];
const neverProxied = ["127.0.0.0/8", "::1"];

/**
 * The proxy that kubectl would use for `server`: `proxyUrl` if there is one, else the environment's. The rules are
 * Go's. npm's libraries for this know no CIDR ranges, and prefer the lower-case variables.
 */
export function chooseProxy(
  server: URL,
  proxyUrl: string | undefined,
  env: NodeJS.ProcessEnv = process.env,
): URL | undefined {
  if (proxyUrl) return parseAddress(proxyUrl, "Proxy address", schemes);

  const variable = (name: string) => [env[name], env[name.toLowerCase()]].find(Boolean) ?? "";
  const name = server.protocol === "http:" ? "HTTP_PROXY" : "HTTPS_PROXY";
  const proxy = variable(name);
  if (!proxy || server.hostname === "localhost") return undefined;
  const exceptions = [...neverProxied, ...variable("NO_PROXY").toLowerCase().split(",")];
  if (exceptions.some((entry) => covers(entry.trim(), server))) return undefined;
  return parseAddress(proxy.includes("://") ? proxy : `http://${proxy}`, name, schemes);
}

/** Whether one entry of `NO_PROXY` names the server. Names are never resolved, and a malformed entry names nothing. */
function covers(entry: string, server: URL): boolean {
  if (entry === "*") return true;
  const host = hostOf(server);
  const [, network, prefix] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (network) return isInSubnet(host, network, Number(prefix));

  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]+))(?::(\d+))?$/.exec(entry) ?? [];
  if (port && Number(port) !== portOf(server)) return false;
  const pattern = bracketed ?? plain ?? entry;
  if (isIP(host)) return isInSubnet(host, pattern);
  const domain = pattern.replace(/^\*\./, ".");
  if (domain.startsWith(".")) return host.endsWith(domain);
  return domain !== "" && `.${host}`.endsWith(`.${domain}`);
}

/** With no `prefix`, the subnet is that one address. */
function isInSubnet(host: string, network: string, prefix?: number): boolean {
  const familyOf = (address: string) => (isIP(address) === 6 ? "ipv6" : "ipv4");
  const bits = familyOf(network) === "ipv6" ? 128 : 32;
  if (!isIP(host) || !isIP(network) || (prefix ?? bits) > bits) return false;
  const subnet = new BlockList();
  subnet.addSubnet(network, prefix ?? bits, familyOf(network));
  return subnet.check(host, familyOf(host));
}
