// A host that leaves a member leaves its marked copies there, and needs the same mark if it returns.
import { annotationOf, withAnnotations } from "@fedkit/federation-core/api";
import { valueAt } from "@fedkit/kube-client";
import type { AdminClient } from "../../host/admin-client.js";
import { bareAddress } from "./cluster-clashes.js";

/** Stands in for the address of a member with an agent. */
export const agentEndpoint = (cluster: string): string => `agent/${cluster}`;

export async function readFormerMark(federation: AdminClient, endpoint: string): Promise<string | undefined> {
  const config = await federation.findConfig();
  return valueAt(annotationOf(config, "formerMarks"), bareAddress(endpoint)) as string | undefined;
}

/** `undefined` forgets the member. */
export async function storeFormerMark(
  { configs, configRef, changes }: AdminClient,
  endpoint: string,
  mark: string | undefined,
): Promise<void> {
  await changes.edit(configs, configRef, (config) =>
    withAnnotations(config, {
      formerMarks: { ...annotationOf(config, "formerMarks"), [bareAddress(endpoint)]: mark },
    }),
  );
}
