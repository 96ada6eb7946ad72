import { randomBytes } from "node:crypto";
import { annotationPatch, validate, type AnnotationValues, type FleetApp } from "@fedkit/federation-core/api";
import { linesWith, remarksSchema, type Signature } from "@fedkit/federation-core/apps";
import { keyOf, type ObjectRef, type Stored } from "@fedkit/kube-client";
import { retryOnConflict } from "@fedkit/wait-utils";
import { ifVisible } from "../../client/requests/forbidden.js";
import type { AdminClient } from "./admin-client.js";

/** What an app's history shows beside the user's name. */
export interface Remarks {
  /** At most 200 characters. Whoever may read the app can see it. */
  message?: string | undefined;
  /** The source commit. */
  commit?: string | undefined;
}

type Signer = Omit<Signature, "request" | "values">;

export const checkRemarks = ({ message, commit }: Remarks): Remarks =>
  validate(remarksSchema, { message, commit }, "What you gave for the history");

/** The user, as the API server names it. `undefined` if the server won't say. */
export async function signerOf({ host, signal }: AdminClient, options: Remarks): Promise<Signer | undefined> {
  const remarks = checkRemarks(options);
  const review = await ifVisible(
    host.request<{ status?: { userInfo?: { username?: string } } }>({
      method: "POST",
      path: "/apis/authentication.k8s.io/v1/selfsubjectreviews",
      body: {},
      signal,
    }),
  );
  const user = review?.status?.userInfo?.username;
  return user ? { user, ...remarks } : undefined;
}

export const unsigned = (app: ObjectRef) =>
  `Your name could not be recorded in app ${keyOf(app)}, so its history shows an unknown user.`;

/**
 * Sets an app's annotations and adds a signature, in one patch. A user who may only approve can't send an update.
 * Resolves with whether anything changed, and whether the signature is among that.
 */
export function annotateApp(
  { apps, dryRun, signal }: AdminClient,
  ref: ObjectRef,
  editOf: (app: Stored<FleetApp>) => { values: AnnotationValues; signature: Signature | undefined },
): Promise<{ isChanged: boolean; isSigned: boolean }> {
  const nonce = randomBytes(6).toString("hex");
  async function attempt() {
    const app = await apps.get(ref, { signal });
    const { values, signature } = editOf(app);
    const signatures = signature && linesWith(app, signature, nonce);
    const annotations = annotationPatch({ ...values, ...(signatures && { signatures }) }, app);
    const isChanged = Object.keys(annotations).length > 0;
    const { resourceVersion } = app.metadata;
    if (isChanged && !dryRun)
      await apps.patch(ref, { metadata: { resourceVersion, annotations } }, { signal });
    return { isChanged, isSigned: signatures !== undefined };
  }
  return retryOnConflict(attempt, { signal, attempts: 20 });
}
