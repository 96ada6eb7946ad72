import type { CredentialProvider } from "@fedkit/federation-client";
import { readCredentialProviders } from "@fedkit/federation-client/admin";

export interface ProviderFlags {
  clusterprofileProviderFile?: string;
}

/** It has the name that SIG Multicluster's library gives it. */
export const providerOption = [
  "--clusterprofile-provider-file <file>",
  "Read this provider file, which lists the exec plugins that fedkit may run to log in to members.",
] as const;

export async function providersFrom(flags: ProviderFlags): Promise<CredentialProvider[] | undefined> {
  const path = flags.clusterprofileProviderFile;
  return path === undefined ? undefined : readCredentialProviders(path);
}
