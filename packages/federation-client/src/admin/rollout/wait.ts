import { ConnectionError, jsonEqual, keyOf, type ResourceType, type Stored } from "@fedkit/kube-client";
import { childController, waitFor, type Cancellable } from "@fedkit/wait-utils";
import type { FederatedObject } from "../../api/federated.js";
import type { ReplicaSchedulingPreference } from "../../api/preference.js";
import { kubefedTypes, qualifiedName } from "../../api/resource-types.js";
import { directLister, watchingLister, type Lister } from "../lister.js";
import { reportOn } from "../object-report.js";
import type { Affected, Forecast } from "./forecast.js";
import { idOf, type Rollout } from "./host-edits.js";

export interface Progress {
  kind: string;
  key: string;
  /** Absent once it is ready, or gone if it was pruned. */
  waitingFor?: string | undefined;
}

export interface WaitingOptions extends Cancellable {
  /** Default five minutes. */
  timeoutMs?: number | undefined;
  /** Called a few times a second. */
  onProgress?: ((objects: Progress[]) => void) | undefined;
}

const unreported = "The controller has not reported on the latest change";

export async function waitForRollout(
  { federation, edits }: Pick<Rollout, "federation" | "edits">,
  future: Forecast,
  options: WaitingOptions,
): Promise<void> {
  const { timeoutMs = 300_000, onProgress } = options;
  const ids = new Set(edits.map(({ type, ref }) => idOf(type, ref)));
  const awaited = future.affected.filter(
    ({ type, ref }) => ids.has(idOf(type.federated, ref)) || ids.has(idOf(kubefedTypes.preferences, ref)),
  );

  function waitingFor(
    affected: Affected,
    object: Stored<FederatedObject> | undefined,
    preference: Stored<ReplicaSchedulingPreference> | undefined,
  ) {
    if (affected.object.metadata.deletionTimestamp) return object && "It is being deleted";
    if (!object) return "It does not exist";
    const { ready, message } = reportOn(object);
    if (!ready) return message ?? unreported;
    // A change to a preference, a namespace or a cluster moves no generation of the object's own.
    if (affected.preference)
      return (preference?.status?.observedGeneration ?? Infinity) < (preference?.metadata.generation ?? 0)
        ? unreported
        : undefined;
    const intent = future.intentOf(affected);
    const placed = object.status?.clusters?.map(({ name }) => name).sort() ?? [];
    return intent.goal === "propagate" && !jsonEqual(placed, intent.selected)
      ? "Its placement is changing"
      : undefined;
  }

  async function look(list: Lister): Promise<Progress[]> {
    const lists = new Map<string, Map<string, Stored>>();
    const find = async <T>(type: ResourceType, { namespace, name }: Affected["ref"]) => {
      const key = `${qualifiedName(type)} ${namespace ?? ""}`;
      const byName =
        lists.get(key) ??
        new Map(
          (await list(federation.host.resource(type), { namespace })).map((each) => [
            each.metadata.name,
            each,
          ]),
        );
      lists.set(key, byName);
      return byName.get(name) as Stored<T> | undefined;
    };
    const objects: Progress[] = [];
    for (const affected of awaited) {
      const { type, ref } = affected;
      // The scheduler writes the object first, so the preference is read first.
      const preference =
        affected.preference && (await find<ReplicaSchedulingPreference>(kubefedTypes.preferences, ref));
      const object = await find<FederatedObject>(type.federated, ref);
      objects.push({
        kind: type.federated.kind,
        key: keyOf(ref),
        waitingFor: waitingFor(affected, object, preference),
      });
    }
    return objects;
  }

  const watching = childController(options.signal);
  const watched = watchingLister(watching.signal);
  const pending = (objects: Progress[]) => objects.filter((object) => object.waitingFor);
  const check = async (signal: AbortSignal) => {
    const seen = await look(watched);
    // Caches can disagree for a moment, so the host has the last word.
    const objects = pending(seen).length > 0 ? seen : await look(directLister({ signal }));
    onProgress?.(objects);
    return pending(objects);
  };
  await waitFor(check, ({ length }) => length === 0, {
    description: "everything to be ready",
    describe: (objects) =>
      objects
        .slice(0, 5)
        .map(({ kind, key, waitingFor = "" }) => `${kind} ${key} (${waitingFor})`)
        .join(", "),
    tolerate: (error) => error instanceof ConnectionError,
    intervalMs: 250,
    timeoutMs,
    signal: options.signal,
  }).finally(() => watching.abort());
}
