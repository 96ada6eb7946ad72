import type { FederatedObject } from "@fedkit/federation-core/api";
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

/** Why the object's current generation has failed in some member. `undefined` if it has not. */
export function failureOf({ metadata, status }: FederatedObject<unknown>): string | undefined {
  if (status?.observedGeneration !== metadata.generation) return undefined;
  const stalled = status?.conditions?.find((each) => each.type === "Stalled" && each.status === "True");
  // KubeFed's CRDs prune the message.
  return stalled && (stalled.message ?? stalled.reason ?? "Stalled");
}
