import type { FederatedObject, FleetApp } from "@fedkit/federation-core/api";
import { KubeError } from "@fedkit/kube-client";

/** A wait has ended early, because a copy has failed in a way that more waiting is unlikely to cure. */
export class StalledError extends KubeError {
  override readonly name = "StalledError";
  readonly failures: readonly { kind: string; key: string; message: string }[];

  constructor(failures: StalledError["failures"]) {
    const shown = failures
      .slice(0, 5)
      .map(({ kind, key, message }) => `${kind} ${key} has failed (${message})`);
    const more = failures.length - shown.length;
    super(shown.join(", ") + (more > 0 ? `, and so have ${more} more` : ""));
    this.failures = failures;
  }
}

/** None until the controller has reported on the object's current generation. */
export function currentConditions(object: Pick<FederatedObject<unknown> | FleetApp, "metadata" | "status">) {
  const { observedGeneration, conditions } = object.status ?? {};
  return observedGeneration === object.metadata.generation ? (conditions ?? []) : [];
}

/** Why the object's current generation has failed in some member. `undefined` if it has not. */
export function failureOf(object: FederatedObject<unknown>): string | undefined {
  const stalled = currentConditions(object).find((each) => each.type === "Stalled" && each.status === "True");
  // KubeFed's CRDs prune the message.
  return stalled && (stalled.message ?? stalled.reason ?? "Stalled");
}
