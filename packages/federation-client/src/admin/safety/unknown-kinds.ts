import type { DeletionGuard, FederatedType } from "@fedkit/federation-core/api";
import { builtInKinds } from "@fedkit/federation-core/manifests";
import { namesType } from "@fedkit/federation-core/safety";

/** A misspelt entry of `kinds` would otherwise leave its kind unguarded without a word. */
export function unknownKindWarnings(
  guard: DeletionGuard | undefined,
  enabled: readonly FederatedType[],
): string[] {
  const known = [...enabled.map(({ target }) => target), ...builtInKinds];
  return (guard?.kinds ?? [])
    .filter((name) => !known.some((type) => namesType(name, type)))
    .map(
      (name) =>
        `The deletion guard lists "${name}", which is neither an enabled kind nor one of Kubernetes's own.`,
    );
}
