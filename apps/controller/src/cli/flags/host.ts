import type { AdminOptions } from "@fedkit/federation-client/admin";
import { defaultSystemNamespace } from "@fedkit/federation-core/api";
import {
  ApiError,
  CredentialsError,
  InputError,
  KubeClient,
  KubeError,
  accessOf,
  loadKubeConfig,
} from "@fedkit/kube-client";
import type { KubeConfig } from "@kubernetes/client-node";
import type { Command, CommandOptions } from "commander";
import { providersFrom, type ProviderFlags } from "./provider-flag.js";
import { Reporter, type ReportFlags } from "./reporter.js";

/** The flags that mean the same in every command that has them. */
export interface HostFlags extends ProviderFlags, ReportFlags {
  kubeconfig?: string;
  hostClusterContext?: string;
  kubefedNamespace: string;
  namespace?: string;
  timeout?: number;
  yes?: boolean;
}

export const hostContextOption = [
  "--host-cluster-context <name>",
  "Reach the host through this kubeconfig context. The default is the current context.",
] as const;

export const namespaceOption = [
  "-n, --namespace <name>",
  'Work in this namespace. The default is the context\'s namespace, or else "default".',
] as const;

/** A command with kubefedctl's common flags. */
export function readingCommand(parent: Command, nameAndArguments: string, options?: CommandOptions): Command {
  return parent
    .command(nameAndArguments, options)
    .option(
      "--kubeconfig <file>",
      "Use this kubeconfig file. The default is $KUBECONFIG, or else ~/.kube/config.",
    )
    .option(...hostContextOption)
    .option(
      "--kubefed-namespace <name>",
      "Use this system namespace, where the host keeps fedkit's settings and the members' credentials.",
      defaultSystemNamespace,
    );
}

export function hostCommand(parent: Command, nameAndArguments: string): Command {
  return readingCommand(parent, nameAndArguments).option(
    "--dry-run",
    "Run the checks and show what would change, but write nothing.",
  );
}

/** As `hostCommand`, for a command that kubefedctl had. Like that, it ignores surplus arguments. */
export function kubefedctlCommand(parent: Command, nameAndArguments: string): Command {
  return hostCommand(parent, nameAndArguments).allowExcessArguments();
}

/** As `hostCommand`, for a command about objects in a namespace. */
export function namespacedCommand(parent: Command, nameAndArguments: string): Command {
  return hostCommand(parent, nameAndArguments).option(...namespaceOption);
}

/** Loads a context and tries it, so that a failure can name the context. */
export async function connect(
  path: string | undefined,
  context: string | undefined,
  signal: AbortSignal,
): Promise<KubeConfig> {
  const config = await loadKubeConfig({ path, context });
  // A plugin may wait for a login in a browser, with or without a terminal. Later clients reuse its credentials.
  const client = new KubeClient({ ...accessOf(config), waitsForLogin: true });
  try {
    await client.request({ path: "/api", timeoutMs: 15_000, signal });
    return config;
  } catch (cause) {
    if (!(cause instanceof KubeError)) throw cause;
    const refused =
      cause instanceof ApiError ? [401, 403].includes(cause.code) : cause instanceof CredentialsError;
    const fix = refused
      ? "Renew its credentials."
      : "Check its server address, and that the cluster is running.";
    throw new InputError(
      `Context "${config.currentContext}" can't be used: ${cause.message.replace(/\.$/, "")}. ${fix}`,
      { cause },
    );
  } finally {
    await client.close();
  }
}

export async function openHost(
  flags: HostFlags,
  signal: AbortSignal,
): Promise<{ host: KubeConfig; options: AdminOptions; namespace: string; reporter: Reporter }> {
  const credentialProviders = await providersFrom(flags);
  const host = await connect(flags.kubeconfig, flags.hostClusterContext, signal);
  const namespace =
    [flags.namespace, host.getContextObject(host.currentContext)?.namespace].find(Boolean) ?? "default";
  return {
    host,
    namespace,
    reporter: new Reporter(host, flags),
    options: { systemNamespace: flags.kubefedNamespace, dryRun: flags.dryRun, credentialProviders, signal },
  };
}
