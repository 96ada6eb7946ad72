import type { JsonObject, KubeObject } from "@fedkit/kube-client/offline";
import { fieldAt, keysOf, removeField, setField, type FieldPath } from "../api/fields.js";
import { rulesFor } from "./kinds.js";
import { isOurField } from "./managed-fields.js";
import { autoscaledPathOf, scalesToZero, strategyOf, type RenderSource } from "./render-inputs.js";
import { always } from "./retention.js";

/** "Cg==" is a line break in base64, which generators put where a CA bundle will be injected. */
const isPlaceholder = (value: unknown) => [undefined, null, "", "Cg=="].some((blank) => value === blank);

/** The fields that the copy has a value for and the template leaves open. Who wrote them decides whether they stay. */
export function openFields({ type }: RenderSource, template: JsonObject, copy: KubeObject): FieldPath[] {
  return (rulesFor(type.target).filledByMember?.(template, copy) ?? []).filter(
    (path) => isPlaceholder(fieldAt(template, path)) && !isPlaceholder(fieldAt(copy, path)),
  );
}

/** Changes `desired` in place, so that sending it leaves alone what the member has chosen or filled in. */
export function keepMemberFields(source: RenderSource, desired: KubeObject, copy: KubeObject): void {
  const { retain = [], retainsOnApply } = rulesFor(source.type.target);
  const applies = strategyOf(source) === "ServerSideApply";
  for (const path of openFields(source, desired, copy)) {
    if (isOurField(copy, path)) continue;
    if (applies) removeField(desired, path);
    else setField(desired, path, fieldAt(copy, path));
  }
  if (!applies || retainsOnApply) for (const rule of retain) rule(desired, copy);

  if (source.object.spec.retainReplicas) leaveToMember(["spec", "replicas"], applies, desired, copy);
}

/**
 * For `desired` after its overrides. Those still set an autoscaled workload to 0, and wake it unless its autoscaler may
 * have put it to sleep. An autoscaler takes any other 0 for a wish to be left alone.
 */
export function keepAutoscaledReplicas(source: RenderSource, desired: KubeObject, copy: KubeObject): void {
  const path = keysOf(autoscaledPathOf(source.object) ?? "");
  if (path.length === 0 || fieldAt(desired, path) === 0) return;
  if (fieldAt(copy, path) !== 0 || (scalesToZero(source.object) && !isOurField(copy, path)))
    leaveToMember(path, strategyOf(source) === "ServerSideApply", desired, copy);
}

function leaveToMember(path: string[], applies: boolean, desired: KubeObject, copy: KubeObject) {
  // Leaving out a field that is still ours would reset it.
  if (applies && isOurField(copy, path) === false) removeField(desired, path);
  else always(...path)(desired, copy);
}
