import type { HealthRules, Split } from "@fedkit/federation-core/health";
import type { FleetView } from "@fedkit/federation-core/view";
import type { Stored } from "@fedkit/kube-client";
import type { VersionManager } from "@fedkit/version-manager";
import type { Topic } from "../runtime/topic.js";
import type { Claims } from "./claim-store.js";
import type { FederatedObjects } from "./federated-objects.js";
import type { KindHooks, KindParts } from "./kind-hooks.js";
import type { Outcomes } from "./outcome-store.js";

/** What the scheduler has made of the objects that preferences govern. */
export interface Splits {
  splitOf(object: Stored<object>): Split | "pending" | undefined;
  /** The key of an object whose split has changed, or nothing if any may have. */
  readonly splitChanges: Topic<string | undefined>;
}

/** What the stages of one type's pipeline work with. */
export interface Pipeline extends KindParts {
  view: FleetView;
  /** Present if FederatedNamespaces govern the type. */
  namespaces: FederatedObjects | undefined;
  versions: VersionManager;
  claims: Claims;
  outcomes: Outcomes;
  /** Present if preferences can govern the type. */
  splits: Splits | undefined;
  kind: KindHooks;
  rules: HealthRules;
  remoteStatus: boolean;
}
