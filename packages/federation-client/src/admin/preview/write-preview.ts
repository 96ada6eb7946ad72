import { isManaged } from "@fedkit/federation-core/api";
import { asTried } from "@fedkit/federation-core/copies";
import { redact, type CopyInput } from "@fedkit/federation-core/render";
import { customResourceDefinitions, isConflict, keyOf } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { resourceFor } from "../../client/members/member-access.js";
import type { EditedHost } from "../host/host.js";
import type { CopyEffect } from "./copy-change.js";
import { diffCopies } from "./diff-copies.js";
import { dryRunWrite, type TriedWrite } from "./dry-run.js";
import { changesDefinition, editThatMayCure } from "./refusals.js";

interface WritePreview {
  /** Absent if the write would change nothing. */
  change?: CopyEffect;
  /** The copy as it would be. */
  result?: object;
  warnings?: string[];
}

async function isDefinedByFleet(
  { federation, catalog, edits }: EditedHost,
  { type }: CopyInput,
  options: Cancellable,
) {
  if (changesDefinition(edits, type)) return true;
  const crds = catalog.enabled.find(({ target }) => target.kind === customResourceDefinitions.kind);
  return Boolean(crds && (await federation.resource(crds).find({ name: type.name }, options)));
}

/**
 * What one write would come to, going by the member's dry run and by what else the proposal changes. It rejects with a
 * conflict if the copy has changed since it was read.
 */
export async function previewWrite(
  proposal: EditedHost,
  write: TriedWrite,
  options: Cancellable,
): Promise<WritePreview> {
  const { member, input, step } = write;
  const { type, object, copy } = input;
  const sent = "desired" in step ? step.desired : step.replacement;
  const action = !copy ? "create" : isManaged(copy) ? "update" : "adopt";
  const hide = (text: string) => redact(text, type.target, sent, copy);
  const asSent = (more: Partial<CopyEffect>): WritePreview => ({
    change: { action, diff: diffCopies(type.target, copy, sent), ...more },
    result: sent,
  });
  const unchecked = (why: string) => asSent({ message: `Not checked, as ${why}`, isUnchecked: true });

  const tried = await dryRunWrite({ ...write, step: asTried(step, input) }, options);
  switch (tried.verdict) {
    case "noNamespace":
      return asSent({ message: "Checked only in part, as its namespace is not there yet" });
    case "noType":
      if (await isDefinedByFleet(proposal, input, options)) return unchecked("its type is not there yet");
      return {
        change: {
          action: "fail",
          message: `It does not serve ${sent.kind ?? ""} in ${sent.apiVersion ?? ""}`,
        },
      };
    case "refused": {
      const { error } = tried;
      if (error && isConflict(error)) throw error;
      const message = hide(tried.message);
      if (error && [409, 429, 503, 504].includes(error.code))
        return { change: { action: "unknown", message } };
      if (changesDefinition(proposal.edits, type)) return unchecked("its CRD changes too");
      const cure = error && editThatMayCure(error, type, object.metadata.namespace, proposal.edits);
      if (!cure) return { change: { action: "fail", message } };
      const warning = `It is refused now, which the change to ${cure.type.kind} ${keyOf(cure.ref)} may cure: ${message}`;
      return { ...unchecked("the cluster's rules change too"), warnings: [warning] };
    }
    case "recreated":
      return {
        change: { action: "recreate", diff: diffCopies(type.target, copy, tried.result) },
        result: tried.result,
      };
    case "accepted": {
      const { result, warnings } = tried;
      const resource = resourceFor(member, type.target, sent);
      const before =
        copy && copy.apiVersion !== result.apiVersion ? await resource.get(copy.metadata, options) : copy;
      // A new copy is shown as it is sent, without the member's defaults.
      const diff = diffCopies(type.target, before, copy ? result : sent);
      return diff.length > 0 ? { change: { action, diff }, result, warnings: warnings.map(hide) } : {};
    }
  }
}
