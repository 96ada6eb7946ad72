import { createHash } from "node:crypto";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { encodeAsGo, type Integers } from "./go-json.js";

/** What copies were rendered from. */
export interface Hashes {
  templateVersion: string;
  overridesVersion: string;
  /** A digest of any further inputs. Absent when there are none, as in every record that KubeFed wrote. */
  inputsVersion?: string | undefined;
}

interface HashedSpec {
  template?: unknown;
  overrides?:
    | readonly {
        clusterName?: string | undefined;
        clusterOverrides?: readonly { op?: string | undefined; path: string; value?: unknown }[] | undefined;
      }[]
    | undefined;
}

/** KubeFed's hash of a JSON value. It detects change, and is no defence against forgery. */
export function hashJson(value: unknown, integers: Integers = "int64"): string {
  return createHash("md5")
    .update(`${encodeAsGo(value, integers)}\n`)
    .digest("hex");
}

/** A federated object's two hashes, byte for byte as KubeFed v0.10 computed them. */
export function hashesOf(object: { spec?: HashedSpec | undefined }): Hashes {
  checkArguments({ object }, { object: {} });
  const { spec } = object;
  if (!spec) return { templateVersion: "", overridesVersion: "" };
  // KubeFed's struct fields happen to be in sorted order, so only its omissions need copying.
  const overrides = spec.overrides?.map(({ clusterName = "", clusterOverrides = [] }) => {
    const patches = clusterOverrides.map(({ op, path, value }) => ({
      op: op === "" ? undefined : op,
      path,
      value: value ?? undefined,
    }));
    return { clusterName, clusterOverrides: patches.length > 0 ? patches : undefined };
  });
  return {
    templateVersion: spec.template === undefined ? "" : hashJson(spec.template),
    overridesVersion: hashJson({ overrides: overrides ?? null }, "double"),
  };
}

/** A copy's version: its generation if its kind has one, since that ignores status changes. */
export function versionOf(copy: { metadata: { generation?: number; resourceVersion?: string } }): string {
  checkArguments({ copy }, { copy: { metadata: {} } });
  const { metadata } = copy;
  return metadata.generation ? `gen:${metadata.generation}` : `rv:${metadata.resourceVersion ?? ""}`;
}
