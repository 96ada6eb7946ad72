import type { Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { clientFor, type Connectable } from "./client.js";
import { InputError, KubeError, unlessNotFound } from "../errors/errors.js";
import { apiVersionOf, type ResourceType } from "../objects/objects.js";
import { groupVersionPath } from "./paths.js";

export interface ApiResource extends ResourceType {
  singular: string;
  shortNames: string[];
  verbs: string[];
  /** Such as `status` and `scale`. */
  subresources: string[];
}

export interface Discovery {
  /** Every served version of every type. A type's preferred version comes first. */
  resources: ApiResource[];
  /** Group versions that could not be read, as happens when an aggregated API is down. */
  failures: string[];
}

/** Go writes an empty list as null, and servers in other languages write any absent field so. */
interface ResourceList {
  resources?:
    | {
        name: string;
        singularName?: string | null;
        kind: string;
        namespaced?: boolean | null;
        shortNames?: string[] | null;
        verbs?: string[] | null;
      }[]
    | null;
}

interface GroupList {
  groups?:
    | {
        name: string;
        versions?: { version: string }[] | null;
        preferredVersion?: { version?: string } | null;
      }[]
    | null;
}

/** The types of one group version; none if it is not served. */
export async function discoverGroupVersion(
  cluster: Connectable,
  groupVersion: { group: string; version: string },
  { signal }: Cancellable = {},
): Promise<ApiResource[]> {
  checkArguments({ groupVersion }, { groupVersion: { version: "string" } });
  const { group, version } = groupVersion;
  const path = groupVersionPath({ group, version });
  const entries =
    (await unlessNotFound(clientFor(cluster).request<ResourceList>({ path, signal })))?.resources ?? [];
  const subresources = new Map<string, string[]>();
  for (const { name } of entries) {
    const slash = name.indexOf("/");
    if (slash < 0) continue;
    const names = subresources.get(name.slice(0, slash)) ?? [];
    names.push(name.slice(slash + 1));
    subresources.set(name.slice(0, slash), names);
  }
  return entries
    .filter(({ name }) => !name.includes("/"))
    .map(({ name: plural, singularName, kind, namespaced, shortNames, verbs }) => ({
      group,
      version,
      kind,
      plural,
      namespaced: namespaced ?? false,
      singular: [singularName].find(Boolean) ?? kind.toLowerCase(),
      shortNames: shortNames ?? [],
      verbs: verbs ?? [],
      subresources: subresources.get(plural) ?? [],
    }));
}

export async function discover(cluster: Connectable, { signal }: Cancellable = {}): Promise<Discovery> {
  const client = clientFor(cluster);
  const { groups } = await client.request<GroupList>({ path: "/apis", signal });
  const groupVersions = (groups ?? []).flatMap(({ name: group, versions, preferredVersion }) => {
    const ordered = new Set([preferredVersion, ...(versions ?? [])].map((entry) => entry?.version));
    return [...ordered].flatMap((version) => (version ? { group, version } : []));
  });

  const failures: string[] = [];
  const lists = [{ group: "", version: "v1" }, ...groupVersions].map((groupVersion) =>
    discoverGroupVersion(client, groupVersion, { signal }).catch((error: unknown) => {
      if (!(error instanceof KubeError)) throw error;
      failures.push(apiVersionOf(groupVersion));
      return [];
    }),
  );
  return { resources: (await Promise.all(lists)).flat(), failures };
}

/** Looks a type up by any name that kubectl takes, such as `deploy` or `Deployment.v1.apps`. The core group wins. */
export function findResource(
  discovery: Discovery,
  name: string,
  { version }: { version?: string | undefined } = {},
): ApiResource {
  checkArguments({ discovery, name }, { discovery: { resources: [] }, name: "string" });
  const { resources, failures } = discovery;
  const wanted = name.toLowerCase();
  const qualified = ({ plural, group }: ApiResource) => (group ? `${plural}.${group}` : plural);
  const [word = "", ...rest] = wanted.split(".");
  const named = resources.filter(
    (type) =>
      [type.plural, type.singular, type.kind.toLowerCase(), ...type.shortNames].includes(word) &&
      ["", type.group, `${type.version}.${type.group}`].includes(rest.join(".")),
  );
  const matches = named.filter((type) => !version || type.version === version);
  const [first] = matches;

  if (!first && named.length > 0) {
    const served = [...new Set(named.map((type) => type.version))].join(", ");
    throw new InputError(`Type "${name}" has no version "${version ?? ""}". Choose one of: ${served}.`);
  }
  if (!first) {
    const unread = failures.length > 0 ? ` (${failures.join(", ")} could not be read)` : "";
    throw new InputError(
      `The cluster has no type "${name}"${unread}. "kubectl api-resources" lists its types.`,
    );
  }
  const choices = new Set(matches.map(qualified));
  if (first.group === "" || choices.size === 1) return first;
  throw new InputError(`Type "${name}" is ambiguous. Choose one of: ${[...choices].join(", ")}.`);
}
