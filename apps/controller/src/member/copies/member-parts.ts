import type { Cluster } from "../../fleet/member-list.js";
import type { OutcomeWriter } from "../../fleet/outcome-store.js";
import type { Pipeline } from "../../fleet/pipeline.js";
import type { CopyCaches, MemberCache } from "../caches/copy-caches.js";
import type { CopyFates } from "./copy-fates.js";

/** What the loop of one type in one member works with. */
export interface MemberParts extends Pick<
  Pipeline,
  "tasks" | "context" | "view" | "versions" | "claims" | "kind"
> {
  caches: CopyCaches;
  member: MemberCache;
  /** The member's cluster as it is now. */
  cluster: () => Cluster;
  /** Whether a revision or a RemovalHold still has an object that the host lacks. */
  isRecorded: (key: string) => boolean;
  fates: CopyFates;
  outcomes: OutcomeWriter;
}
