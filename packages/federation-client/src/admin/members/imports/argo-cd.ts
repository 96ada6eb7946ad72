import { dnsSubdomain, orAbsent } from "@fedkit/federation-core/api";
import { InputError, builtInTypes } from "@fedkit/kube-client";
import * as z from "@fedkit/federation-core/zod";
import { parseQuietly, textIn } from "../../../client/members/member-credential.js";
import { withKeysOf } from "../../setup/go-json.js";
import { credentialAmong, text, type SourceReader } from "./found-cluster.js";

const execSchema = z.object({
  command: z.string(),
  args: orAbsent(z.array(z.string())),
  env: orAbsent(z.record(z.string(), z.string())),
  config: z.unknown().optional(),
});

const configSchema = z.object({
  bearerToken: text,
  proxyUrl: text,
  tlsClientConfig: z
    .object({
      insecure: orAbsent(z.boolean()),
      serverName: text,
      caData: text,
      certData: text,
      keyData: text,
    })
    .nullish(),
  awsAuthConfig: z.object({ clusterName: z.string(), roleARN: text, profile: text }).nullish(),
  execProviderConfig: orAbsent(execSchema),
});

const inAnyCase = z
  .unknown()
  .transform((config) => withKeysOf(configSchema, config))
  .pipe(configSchema);

/** Argo CD takes its AWS settings as a call of its own plugin. */
function execIn({ awsAuthConfig: aws, execProviderConfig: exec }: z.infer<typeof configSchema>) {
  if (!aws) return exec;
  const flags = { "--cluster-name": aws.clusterName, "--role-arn": aws.roleARN, "--profile": aws.profile };
  const args = Object.entries(flags).flatMap(([flag, value]) => (value ? [flag, value] : []));
  return { command: "argocd-k8s-auth", args: ["aws", ...args] };
}

export const argoCdClusters: SourceReader = {
  list: (host, { labelSelector, ...selection }) =>
    host.resource(builtInTypes.secrets).list({
      ...selection,
      labelSelector: ["argocd.argoproj.io/secret-type=cluster", labelSelector].filter(Boolean).join(","),
    }),
  read(secret) {
    const [name, server, namespaces] = ["name", "server", "namespaces"].map((key) =>
      textIn(secret, key)?.trim(),
    );
    if (!server) throw new InputError('It has no key "server"');
    if (/^https:\/\/kubernetes\.default\.svc\/*$/.test(server))
      throw new InputError('It is Argo CD\'s own cluster, which only "fedkit join" can add');
    if (namespaces) throw new InputError("It is limited to some namespaces, and a member can't be");
    const config = parseQuietly(textIn(secret, "config") ?? "", inAnyCase);
    if (!config) throw new InputError('Its key "config" is not the JSON of an Argo CD cluster');
    const { insecure, serverName, caData, certData, keyData } = config.tlsClientConfig ?? {};
    const exec = execIn(config);
    return {
      // An EKS cluster's name is often its ARN.
      name: dnsSubdomain.safeParse(name).data,
      server: server.replace(/\/+$/, ""),
      // Go's base64 passes over line breaks.
      caBundle: caData?.replace(/[\r\n]/g, ""),
      serverName,
      isInsecure: insecure,
      proxyUrl: config.proxyUrl,
      credential: credentialAmong({ certData, keyData, exec, token: exec ? undefined : config.bearerToken }),
    };
  },
};
