import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve, sep } from "node:path";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import type { KubeConfig } from "@kubernetes/client-node";
import type { FullCluster, FullUser } from "./access.js";
import { InputError, messageOf } from "../errors/errors.js";
import { isJsonObject, stringifyJson, valueAt } from "../json/json.js";
import { readTextFiles } from "../yaml/files.js";
import { parseYaml, type YamlOptions } from "../yaml/parse.js";

export interface LoadOptions {
  /** Default: the files in `$KUBECONFIG`, then `~/.kube/config`, then the pod's service account. */
  path?: string | undefined;
  /** Default: the current context. */
  context?: string | undefined;
}

/** Loads a kubeconfig as kubectl would, set to one context that is known to be complete. */
export async function loadKubeConfig(options: LoadOptions = {}): Promise<KubeConfig> {
  checkArguments({ options }, { options: { "path?": "string", "context?": "string" } });
  const { path, context } = options;
  const config = await emptyConfig();
  const listed = (process.env.KUBECONFIG ?? "").split(delimiter).filter(Boolean);
  const candidates = listed.length > 0 ? listed : [join(homedir(), ".kube", "config")];
  const paths = path ? [path] : candidates.filter((candidate) => existsSync(candidate));

  if (paths.length === 0) {
    if (!process.env.KUBERNETES_SERVICE_HOST || listed.length > 0 || context) {
      throw new InputError(
        `No kubeconfig at ${candidates.join(" or ")}. Name one with --kubeconfig or KUBECONFIG.`,
      );
    }
    config.loadFromCluster();
    return config;
  }

  // Lookups take the first entry of a name, so the first file wins.
  const files = await Promise.all(paths.map(loadFile));
  config.loadFromOptions({
    clusters: files.flatMap((file) => file.clusters),
    users: files.flatMap((file) => file.users),
    contexts: files.flatMap((file) => file.contexts),
    currentContext: [context, ...files.map((file) => file.currentContext)].find(Boolean) ?? "",
  });
  checkContext(config, paths.join(delimiter));
  return config;
}

async function emptyConfig(): Promise<KubeConfig> {
  const { KubeConfig } = await import("./client-node.js");
  return new KubeConfig();
}

function checkContext(config: KubeConfig, source: string) {
  const name = config.currentContext;
  const context = config.getContextObject(name);
  if (!context) {
    const known = config.contexts.map((entry) => entry.name).join(", ");
    const problem = name ? `has no context "${name}"` : "has no current context";
    throw new InputError(
      `Kubeconfig ${source} ${problem}. ${known ? `Choose one of: ${known}.` : "Add one to it."}`,
    );
  }
  const lacks = (what: string) =>
    new InputError(`Context "${name}" names ${what}, which ${source} lacks. Add it.`);
  if (!config.getCurrentCluster()) throw lacks(`cluster "${context.cluster}" with a server`);
  if (context.user && !config.getCurrentUser()) throw lacks(`user "${context.user}"`);
}

async function loadFile(path: string): Promise<KubeConfig> {
  const files = await readTextFiles([path], "kubeconfig");
  const documents = (scalars: YamlOptions["scalars"]) =>
    files.flatMap(({ text, what }) => parseYaml(text, { what, scalars, duplicateKeys: "lastWins" }));
  // kubectl reads the first document alone.
  // A name such as `123` must stay text, while a cluster's switches and extensions keep their types.
  const [document = {}] = documents("text");
  const [typed] = documents("kubectl");
  if (!isJsonObject(document) || (document.kind ?? "Config") !== "Config") {
    throw new InputError(`${path} is not a kubeconfig. Name the file that kubectl uses.`);
  }

  const config = await emptyConfig();
  const folder = dirname(resolve(path));
  try {
    config.loadFromString(stringifyJson(document), { onInvalidEntry: "filter" });
    config.makePathsAbsolute(folder);
    config.clusters = config.clusters.map((cluster) => {
      const index = (document.clusters as unknown[]).findIndex(isNamed(cluster.name));
      return completeCluster(cluster, (valueAt(typed, "clusters") as unknown[])[index]);
    });
    config.users = config.users.map((user) => completeUser(user, document.users as unknown[], folder));
  } catch (cause) {
    throw new InputError(`Kubeconfig ${path} is malformed (${messageOf(cause)}). Check it with kubectl.`, {
      cause,
    });
  }
  return config;
}

const isNamed = (name: string) => (entry: unknown) => valueAt(entry, "name") === name;

function completeCluster(cluster: FullCluster, entry: unknown): FullCluster {
  const field = (name: string) => valueAt(entry, "cluster", name);
  const extension = [field("extensions")].flat().find(isNamed("client.authentication.k8s.io/exec"));
  return {
    ...cluster,
    skipTLSVerify: field("insecure-skip-tls-verify") === true,
    disableCompression: field("disable-compression") === true,
    execConfig: valueAt(extension, "extension"),
  };
}

function completeUser(user: FullUser, entries: unknown[], folder: string): FullUser {
  const entry = entries.find(isNamed(user.name));
  const raw = (valueAt(entry, "user") ?? {}) as {
    tokenFile?: string;
    "as-groups"?: string[];
    "as-uid"?: string;
    "as-user-extra"?: Record<string, string[]>;
    exec?: { command?: string };
  };
  const command = raw.exec?.command;
  const isPath = command && ["/", sep].some((separator) => command.includes(separator));
  return {
    ...user,
    tokenFile: raw.tokenFile && resolve(folder, raw.tokenFile),
    impersonateGroups: raw["as-groups"],
    impersonateUid: raw["as-uid"],
    impersonateExtra: raw["as-user-extra"],
    exec: isPath ? { ...raw.exec, command: resolve(folder, command) } : raw.exec,
  };
}
