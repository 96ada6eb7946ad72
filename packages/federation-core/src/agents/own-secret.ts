import type { ObjectRef } from "@fedkit/kube-client/offline";

/** The path's segments as an API server routes them. `undefined` if a server or a proxy might read it in another way. */
function segmentsOf(path: string): string[] | undefined {
  if (!/^\/[^#\\]*$/.test(path)) return undefined;
  try {
    const segments = decodeURIComponent(path).replace(/\/$/, "").split("/").slice(1);
    return segments.some((segment) => /^\.{0,2}$/.test(segment)) ? undefined : segments;
  } catch {
    return undefined;
  }
}

/**
 * The path and query to forward in place of `target`, so that the request can't reach the agent's own Secret. A list,
 * a watch or a deletion of many leaves that Secret out. `undefined` means that the request is refused.
 */
export function withoutOwnSecret(target: string, secret: ObjectRef): string | undefined {
  const [path = "", query] = target.split(/\?(.*)/s);
  const segments = segmentsOf(path);
  if (!segments) return undefined;
  const [root, , ...rest] = segments;
  if (rest[0] === "watch") rest.shift();
  const [, namespace = secret.namespace] = rest[0] === "namespaces" ? rest.splice(0, 2) : [];
  const [resource, name] = rest;
  if (root !== "api" || resource !== "secrets" || namespace !== secret.namespace) return target;
  if (name !== undefined) return name === secret.name ? undefined : target;

  // It is written anew, so that the server sees the one selector that was meant.
  const parameters = new URLSearchParams(query);
  const selectors = [`metadata.name!=${secret.name}`, ...parameters.getAll("fieldSelector").filter(Boolean)];
  parameters.set("fieldSelector", selectors.join(","));
  return `${path}?${parameters.toString()}`;
}
