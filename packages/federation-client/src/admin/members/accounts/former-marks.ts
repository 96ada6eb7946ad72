// A host that leaves a member leaves its marked copies there, and needs the same mark if it returns.
import { annotationOf, configName, withAnnotations } from "@fedkit/federation-core/api";
import { valueAt } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationClient } from "../../../client/federation-client.js";
import type { ChangeSet } from "../../host/changes.js";
import { bareAddress } from "./cluster-clashes.js";

export async function readFormerMark(
  federation: FederationClient,
  endpoint: string,
  { signal }: Cancellable,
): Promise<string | undefined> {
  const config = await federation.configs.find(federation.systemRef(configName), { signal });
  return valueAt(annotationOf(config, "formerMarks"), bareAddress(endpoint)) as string | undefined;
}

/** `undefined` forgets the member. */
export async function storeFormerMark(
  federation: FederationClient,
  endpoint: string,
  mark: string | undefined,
  changes: ChangeSet,
): Promise<void> {
  await changes.edit(federation.configs, federation.systemRef(configName), (config) =>
    withAnnotations(config, {
      formerMarks: { ...annotationOf(config, "formerMarks"), [bareAddress(endpoint)]: mark },
    }),
  );
}
