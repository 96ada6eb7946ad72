import { builtInKinds } from "../../api/built-in-kinds.js";
import type { FederatedType } from "../../api/federated-type.js";
import type { DeletionGuard } from "../../api/settings.js";
import { namesType } from "../../plan/guard/holds.js";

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
