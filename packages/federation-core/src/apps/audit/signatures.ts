// A signature is a line of five fields with tabs between them: the app's UID, its generation, the user, the request and
// some JSON. The admission policy checks the user of each new line that names the app's present UID and generation. No
// other line counts, so a clone or a restored backup needs no check.
import { createHash } from "node:crypto";
import type { ObjectMeta } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { annotationOf } from "../../api/annotations.js";
import { orError } from "../../api/expected-errors.js";
import type { FleetApp } from "../../api/resources/app.js";
import type { Signature } from "../record/audit.js";

/** What a person may add to an edit or a request. */
export const remarksSchema = z.object({
  message: z.string().max(200).optional(),
  commit: z
    .string()
    .regex(/^[\x21-\x7e]{1,100}$/, "must be at most 100 letters, digits and marks, without a space")
    .optional(),
});
const detailsSchema = remarksSchema.extend({ values: z.array(z.string()) });

const mostLines = 50;
/** All the annotations of an object share 256 KiB. */
const mostBytes = 128 * 1024;

export const digestText = (text: string) =>
  createHash("sha256").update(text).digest("base64url").slice(0, 16);

function presentLines(app: { metadata: ObjectMeta }): string[] {
  const { uid = "", generation = 0 } = app.metadata;
  return annotationOf(app, "signatures").filter((line) => line.startsWith(`${uid}\t${generation}\t`));
}

/** The signatures that count, by a digest of each. */
export function signaturesOn(app: FleetApp): Map<string, Signature> {
  const all = presentLines(app).flatMap((line) => {
    const [, , user, request = "", json = "", ...surplus] = line.split("\t");
    const { data } = detailsSchema.safeParse(orError(SyntaxError, (): unknown => JSON.parse(json)));
    return user && data && surplus.length === 0
      ? [[digestText(line), { user, request, ...data }] as const]
      : [];
  });
  return new Map(all);
}

/** The annotation's lines with one more. `nonce` tells it from an equal one before it. `undefined` if it can't be held. */
export function linesWith(app: FleetApp, signature: Signature, nonce: string): string[] | undefined {
  const { uid, generation } = app.metadata;
  const { user, request, ...details } = signature;
  const line = [uid, generation, user, request, JSON.stringify({ ...details, nonce })].join("\t");
  if (/[\t\n]/.test(user) || Buffer.byteLength(line) > mostBytes) return undefined;
  const lines = [...presentLines(app), line].slice(-mostLines);
  while (Buffer.byteLength(lines.join("\n")) > mostBytes) lines.shift();
  return lines;
}

/** A command about the app, for a message. */
export function commandFor({ metadata: { name = "", namespace = "" } }: FleetApp, verb: string, flags = "") {
  return `"fedkit rollout ${verb} ${name} -n ${namespace}${flags}"`;
}
