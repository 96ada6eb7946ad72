import { finalizers, withFinalizer } from "@fedkit/federation-core/api";
import { redacting } from "@fedkit/federation-core/render";
import { jsonEqual, unlessNotFound } from "@fedkit/kube-client";
import { retryOnConflict } from "@fedkit/wait-utils";
import { inParallel } from "../../client/requests/in-parallel.js";
import type { AdminClient } from "../host/admin-client.js";
import type { AdminOptions, Change } from "../host/changes.js";
import { changeOf, type Edit } from "../host/edit.js";

export interface WritingOptions extends AdminOptions {
  onChange?: ((change: Change) => void) | undefined;
}

async function write({ host, signal }: AdminClient, edit: Edit) {
  const { type, ref, next, stored, rebase } = edit;
  const resource = host.resource(type);
  if (stored && edit.revives) {
    const metadata = {
      uid: stored.metadata.uid,
      finalizers: withFinalizer(stored.metadata, finalizers.sync, false),
    };
    await unlessNotFound(resource.patch(ref, { metadata }, { signal }));
  }
  if (!next)
    await unlessNotFound(resource.delete(ref, { preconditions: { uid: stored?.metadata.uid }, signal }));
  else if (!stored || !rebase) await resource.create(next, { signal });
  else {
    const attempt = async (count: number) => {
      const latest = count === 1 ? stored : await resource.get(ref, { signal });
      const wanted = rebase(latest);
      if (!jsonEqual(wanted, latest)) await resource.replace(wanted, { signal });
    };
    await retryOnConflict(attempt, { signal, attempts: 10 });
  }
}

/** Makes the edits on the host, a few at a time, unless it is a dry run. */
export function writeEdits(
  federation: AdminClient,
  edits: readonly Edit[],
  options: WritingOptions,
): Promise<Change[]> {
  return inParallel(edits, async (edit) => {
    if (!options.dryRun) await redacting(write(federation, edit), edit.type, edit.next, edit.stored);
    options.onChange?.(changeOf(edit));
    return changeOf(edit);
  });
}
