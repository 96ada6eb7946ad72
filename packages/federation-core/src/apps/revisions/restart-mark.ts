import { isJsonObject, valueAt } from "@fedkit/kube-client/offline";
import { keysOf } from "../../api/fields.js";
import type { Patch } from "../../api/resources/federated.js";
import { documentWith } from "../../render/patch.js";
import type { Content } from "../../render/renderings.js";
import { withPodAnnotations } from "./content.js";

const place = "/spec/template/metadata/annotations/";

/** The content with the mark on its pod template. `isFirm` keeps an override from replacing or removing the mark. */
export function withRestartMark<C extends Content>(content: C, mark: number, isFirm: boolean | undefined): C {
  const values = { restartedFor: String(mark) };
  const marked = { ...content, template: withPodAnnotations(content.template, values) };
  if (!isFirm) return marked;
  function keeping(patch: Patch): Patch {
    const { op, path, value } = patch;
    if (!place.startsWith(`${path}/`)) return patch;
    const document = documentWith(path, op === "remove" ? {} : (value ?? {}));
    const withMark = isJsonObject(document) && withPodAnnotations(document, values);
    if (!withMark) return patch;
    return { ...patch, ...(op === "remove" && { op: "add" }), value: valueAt(withMark, ...keysOf(path)) };
  }
  const firm = <Item extends { clusterOverrides?: Patch[] | undefined }>(item: Item): Item => ({
    ...item,
    clusterOverrides: item.clusterOverrides?.map(keeping),
  });
  const { overrides, overrideRules } = content;
  return {
    ...marked,
    ...(overrides && { overrides: overrides.map(firm) }),
    ...(overrideRules && { overrideRules: overrideRules.map(firm) }),
  };
}
