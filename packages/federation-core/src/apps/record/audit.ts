// The part of an app's record that says who did what.
import type { AppAction } from "../../api/gates/audit.js";
import type { AppSpec } from "../../api/resources/app.js";

export type RolloutSettings = NonNullable<AppSpec["rollout"]>;

/** What a user has put a name to. */
export interface Signature {
  user: string;
  /** The name of the request's annotation, or else "edit" or "sign". */
  request: string;
  /** The annotation's new values, or the seals of what was edited. */
  values: readonly string[];
  message?: string | undefined;
  commit?: string | undefined;
}

export interface ReceivedSignature extends Signature {
  atMs: number;
  /** Whether the admission policy was in force when the controller first saw it. */
  isVerified: boolean;
}

export interface Authorship {
  users: readonly string[];
  /** Whether some part has no verified author. */
  isUnknown: boolean;
}

export interface Audit {
  /** The oldest comes first. */
  actions?: readonly (AppAction & { revision: number })[] | undefined;
  /** Digests of the signatures that the app has now. Each is taken in once. */
  seen?: readonly string[] | undefined;
  /** Those that have yet to meet their edit or request. */
  inbox?: readonly ReceivedSignature[] | undefined;
  /** By part of the release, who has changed it, and last in which attempt. An unknown author has no `user`. */
  blame?: Readonly<Record<string, readonly { user?: string | undefined; attempt: number }[]>> | undefined;
  /** By revision, the attempt with which the app's objects last became it. */
  madeIn?: Readonly<Record<string, number>> | undefined;
  /** The approvals that have come from someone who is no author, as in the annotation. */
  independent?: readonly string[] | undefined;
  /** The waivers and overrides that have not counted, as in the annotation. */
  refused?: readonly string[] | undefined;
  /** The settings that are in force, if they ask for an independent approval. */
  terms?: RolloutSettings | undefined;
  /** The app's own settings, while they are weaker than `terms`. */
  proposal?: (Authorship & { id: string }) | undefined;
  isPaused?: true | undefined;
}
