// A host that leaves a member leaves its marked copies there, and needs the same mark if it returns.
import { configName, noteOn, withNotes, type KubeFedConfig } from "@fedkit/federation-core/api";
import { valueAt } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import * as z from "zod";
import type { FederationClient } from "../../../client/federation-client.js";
import type { ChangeSet } from "../../host/changes.js";
import { bareAddress } from "./cluster-clashes.js";
import { joinNotes } from "./join-notes.js";

function marksIn(config: KubeFedConfig | undefined): Record<string, string> {
  try {
    return z.record(z.string(), z.string()).parse(JSON.parse(noteOn(config, joinNotes.formerMarks) ?? "{}"));
  } catch {
    return {};
  }
}

export async function readFormerMark(
  federation: FederationClient,
  endpoint: string,
  { signal }: Cancellable,
): Promise<string | undefined> {
  const config = await federation.configs.find(federation.systemRef(configName), { signal });
  return valueAt(marksIn(config), bareAddress(endpoint)) as string | undefined;
}

/** `undefined` forgets the member. */
export async function storeFormerMark(
  federation: FederationClient,
  endpoint: string,
  mark: string | undefined,
  changes: ChangeSet,
): Promise<void> {
  await changes.edit(federation.configs, federation.systemRef(configName), (config) => {
    const text = JSON.stringify({ ...marksIn(config), [bareAddress(endpoint)]: mark });
    return withNotes(config, { [joinNotes.formerMarks]: text === "{}" ? undefined : text });
  });
}
