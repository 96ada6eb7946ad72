import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { text } from "node:stream/consumers";
import type { Cancellable } from "@fedkit/wait-utils";
import type { Access } from "./kubeconfig.js";

interface Call extends Cancellable {
  method?: "GET" | "POST" | "PATCH" | "DELETE";
  path: string;
  /** For PATCH, a strategic merge patch. */
  body?: object;
  /** For a PATCH without a body, the YAML or JSON to apply on the server's side. */
  manifest?: string;
}

/** One request as the administrator, on a connection of its own. */
export async function send(
  access: Access,
  { method = "GET", path, body, manifest, signal }: Call,
): Promise<IncomingMessage> {
  const content = body ? JSON.stringify(body) : (manifest ?? "");
  const patchType = body ? "application/strategic-merge-patch+json" : "application/apply-patch+yaml";
  const headers = {
    "content-length": Buffer.byteLength(content),
    authorization: `Bearer ${access.token}`,
    "content-type": method === "PATCH" ? patchType : "application/json",
  };
  const options = { method, headers, ca: access.certificateAuthority, agent: false, signal };
  // An error after the answer has begun also reaches its reader.
  const sent = request(access.server + path, options).on("error", () => undefined);
  const [response] = (await once(sent.end(content), "response")) as [IncomingMessage];
  return response;
}

/** As `send`, but rejects with the server's words unless it accepts. */
export async function write(access: Access, call: Call): Promise<void> {
  const response = await send(access, call);
  const answer = await text(response);
  if ((response.statusCode ?? 500) >= 300) throw new Error(`${access.name} refused ${call.path}: ${answer}`);
}
