// What all kinds of source have in common. No message here or in their readers quotes a value, as it may be a credential.
import { posix } from "node:path";
import { orAbsent } from "@fedkit/federation-core/api";
import {
  InputError,
  isNotFound,
  unlessNotFound,
  type KubeClient,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import * as z from "@fedkit/federation-core/zod";
import type { CredentialProvider } from "../../../client/members/credential-providers.js";
import {
  isKeyPair,
  type MemberCredential,
  type PluginCredential,
} from "../../../client/members/member-credential.js";

/** What a source says about one cluster. */
export interface FoundCluster {
  /** Default: the object's own. */
  name?: string | undefined;
  server: string;
  /** PEM, in base64. */
  caBundle?: string | undefined;
  serverName?: string | undefined;
  isInsecure?: boolean | undefined;
  proxyUrl?: string | undefined;
  credential: MemberCredential;
}

export interface Reading extends Cancellable {
  host: KubeClient;
  providers: readonly CredentialProvider[];
}

export interface SourceReader {
  list(
    host: KubeClient,
    selection: Cancellable & { namespace: string; labelSelector: string },
  ): Promise<Stored[]>;
  /** Throws an `InputError` if the object describes no cluster that can be used. */
  read(object: Stored, reading: Reading): FoundCluster | Promise<FoundCluster>;
}

/** Lists a type at the first of the `known` versions that the host serves, or else at any that it serves. */
export function listerOf(
  type: Omit<ResourceType, "version">,
  known: readonly string[],
): SourceReader["list"] {
  async function* versionsIn(host: KubeClient, { signal }: Cancellable) {
    yield* known;
    const path = `/apis/${type.group}`;
    const group = await unlessNotFound(host.request<{ versions?: { version: string }[] }>({ path, signal }));
    yield* (group?.versions ?? []).map(({ version }) => version).filter((each) => !known.includes(each));
  }
  return async (host, selection) => {
    let notFound: unknown;
    for await (const version of versionsIn(host, selection)) {
      try {
        return await host.resource({ version, ...type }).list(selection);
      } catch (error) {
        if (!isNotFound(error)) throw error;
        notFound = error;
      }
    }
    throw notFound;
  };
}

export const text = orAbsent(z.string());
const fromBase64 = (encoded: string): string => Buffer.from(encoded, "base64").toString();

/** A kubeconfig's cluster, which a ClusterProfile holds too. */
export const kubeconfigCluster = z.object({
  server: z.string(),
  "certificate-authority": text,
  "certificate-authority-data": text,
  "tls-server-name": text,
  "insecure-skip-tls-verify": orAbsent(z.boolean()),
  "proxy-url": text,
  extensions: z.array(z.object({ name: z.string(), extension: z.unknown() })).nullish(),
});
type KubeconfigCluster = z.infer<typeof kubeconfigCluster>;

export const execExtension = "client.authentication.k8s.io/exec";
export const extensionOf = ({ extensions }: KubeconfigCluster, name: string): unknown =>
  extensions?.find((each) => each.name === name)?.extension;

export function endpointIn(entry: KubeconfigCluster): Omit<FoundCluster, "credential"> {
  if (entry["certificate-authority"])
    throw new InputError("It names a file as its CA, and only inline data is used");
  return {
    server: entry.server,
    caBundle: entry["certificate-authority-data"],
    serverName: entry["tls-server-name"],
    isInsecure: entry["insecure-skip-tls-verify"],
    proxyUrl: entry["proxy-url"],
  };
}

interface Offer {
  /** In base64, as `keyData` is. */
  certData: string | undefined;
  keyData: string | undefined;
  token: string | undefined;
  exec: (Pick<PluginCredential, "args" | "env" | "config"> & { command: string }) | undefined;
}

/** A command is never run. Its file name chooses the provider of that name. */
export function credentialAmong({ certData, keyData, token, exec }: Offer): MemberCredential {
  if (certData) {
    const pair = { cert: fromBase64(certData), key: fromBase64(keyData ?? "") };
    if (!isKeyPair(pair))
      throw new InputError("Its client certificate and key are not PEM, or don't belong together");
    return { kind: "Certificate", ...pair };
  }
  if (token?.trim()) return { kind: "Token", token: token.trim() };
  if (!exec)
    throw new InputError(
      "It has no token, client certificate or exec plugin. Passwords and files are not used",
    );
  const { command, ...rest } = exec;
  const provider = posix.basename(command);
  if (!/^[\w.-]{1,63}$/.test(provider)) throw new InputError("Its exec command is not the name of a program");
  return { kind: "Plugin", provider, ...rest };
}
