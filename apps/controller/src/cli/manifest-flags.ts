import { InputProblems } from "@fedkit/federation-client";
import {
  readKustomization,
  readManifests,
  readPolicy,
  type RolloutOptions,
} from "@fedkit/federation-client/admin";
import { problemsOf } from "@fedkit/federation-client/internal";
import { checkManifests } from "@fedkit/federation-client/plan";
import { InputError, type KubeObject } from "@fedkit/kube-client";
import type { KubeConfig } from "@kubernetes/client-node";
import type { Command } from "commander";
import { repeated } from "./flag-values.js";
import { openHost, type HostFlags } from "./host.js";
import { providerOption } from "./provider-flag.js";

export interface InputFlags {
  filename?: string[];
  kustomize?: string;
  recursive?: boolean;
  policy?: string;
}

export interface ProposalFlags extends HostFlags, InputFlags {
  name?: string;
  prune?: boolean;
  takeOver?: boolean;
  prepare?: boolean;
}

export const policyOption = [
  "--policy <file>",
  "rules for placement, overrides and replicas (default: every cluster)",
] as const;

export function withInputOptions(command: Command): Command {
  return command
    .option("-f, --filename <path>", "a file, a folder, or - for standard input; can be repeated", repeated)
    .option("-k, --kustomize <folder>", "a kustomization, in place of -f; needs kubectl or kustomize")
    .option("-R, --recursive", "read subfolders too")
    .option(...policyOption);
}

export function withProposalOptions(command: Command): Command {
  return withInputOptions(command)
    .allowExcessArguments(false)
    .option("-n, --namespace <name>", "for objects that name none (default: the context's, else default)")
    .option("--name <set>", "marks what is created as part of this set, for --prune")
    .option("--prune", "delete what the set made earlier and the input no longer has")
    .option("--take-over", "move the input's objects into the set, from another set or from none")
    .option("--prepare", "only enable the input's types and federate its namespaces, as Helm needs")
    .option(...providerOption);
}

export const namesInput = ({ filename, kustomize }: InputFlags) => (filename ?? kustomize) !== undefined;

function readObjects({ filename, kustomize, recursive, policy }: InputFlags): Promise<KubeObject[]> {
  if (kustomize === undefined) {
    if (!filename) throw new InputError("Name the manifests with -f, or a kustomization with -k.");
    return readManifests(filename, { recursive, except: policy });
  }
  if (filename ?? recursive) throw new InputError("-k can't go with -f or -R. Give one or the other.");
  if (!kustomize) throw new InputError("-k needs the name of a folder.");
  return readKustomization(kustomize);
}

/** Throws one error for the problems of the policy and of the manifests. */
export async function readInput(
  flags: InputFlags,
): Promise<Pick<RolloutOptions, "policy"> & { manifests: KubeObject[] }> {
  // One after the other, since either may be standard input.
  const [policy] = await Promise.allSettled([
    flags.policy === undefined ? undefined : readPolicy(flags.policy),
  ]);
  const [manifests] = await Promise.allSettled([readObjects(flags)]);
  if (policy.status === "fulfilled" && manifests.status === "fulfilled")
    return { policy: policy.value, manifests: manifests.value };
  throw new InputProblems([
    ...(policy.status === "rejected" ? problemsOf(policy.reason) : []),
    ...(manifests.status === "rejected"
      ? problemsOf(manifests.reason)
      : checkManifests(manifests.value).problems),
  ]);
}

export async function openProposal(
  flags: ProposalFlags,
  signal: AbortSignal,
): Promise<{ host: KubeConfig; options: RolloutOptions }> {
  const input = await readInput(flags);
  const { host, options, namespace } = await openHost(flags, signal);
  const { name, prune, takeOver, prepare: prepareOnly } = flags;
  return { host, options: { ...options, ...input, namespace, name, prune, takeOver, prepareOnly } };
}
