import type { Labels } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { annotationOf } from "../annotations.js";
import { versionLabel } from "../names.js";
import { celRules, dateTime, dnsSubdomain, ours, type ObjectOf } from "../schema.js";

const port = String.raw`0*([1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5])`;
const authority = String.raw`([^/\s]*@)?(\[[^/\s]+\]|[^/\s:]+)(:${port})?`;
const endpoint = RegExp(`^([Hh][Tt][Tt][Pp][Ss]?://${authority}(/.*)?|${authority}/?)$`);

const spec = z.object({
  apiEndpoint: z
    .string()
    .regex(endpoint, "must be an http or https URL, a host, or host:port")
    .describe(
      "This is the address of the member's API server, as a URL, a host name or `host:port`. An address without a scheme uses https. For a member with an agent, it is an address on the gateway.",
    ),
  secretRef: z
    .object({ name: dnsSubdomain.describe("This is the Secret's name.") })
    .describe(
      "This Secret in the system namespace holds the member's credential. A token is in the key `token`, with `tokenTTL` if the controller renews it. A client certificate is in `tls.crt` and `tls.key`. An exec plugin is named in `provider`, with optional JSON in `providerArgs`, `providerEnv` and `providerConfig`.",
    ),
  caBundle: z.string().optional().meta({
    format: "byte",
    description:
      "The controller trusts only these PEM certificates for the member's API server. Without this field, it trusts the certificate authorities of its own machine.",
  }),
  disabledTLSValidations: z
    .array(z.enum(["*", "SubjectName", "ValidityPeriod"]))
    .optional()
    .describe(
      "The controller skips these checks of the server's certificate. `*` skips every check, and must then be the only item.",
    )
    .meta(celRules({ "* must be the only item": "size(self) <= 1 || !('*' in self)" })),
  proxyURL: z
    .string()
    .regex(/^$|^(https?|socks5):/, "must be an http, https or socks5 URL")
    .optional()
    .describe(
      "The controller reaches the member through this http, https or socks5 proxy. If this field is missing or empty, the controller follows `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` in its own environment. If the URL has a password, the controller moves it to the Secret `CLUSTER-proxy-login`, whose key `proxyURL` holds the whole URL.",
    ),
});

const condition = z.object({
  type: z.enum(["Ready", "Offline", "ConfigMalformed"]).describe("This names the condition."),
  status: z.enum(["True", "False", "Unknown"]).describe("This says whether the condition holds."),
  lastProbeTime: dateTime.describe(
    "This is the time of the last health probe that changed the status. The controller writes the status only when it changes, so this time does not advance with every probe.",
  ),
  lastTransitionTime: dateTime.optional().describe("The condition's `status` last changed at this time."),
  reason: z.string().optional().describe("This gives the cause in one word."),
  message: z.string().optional().describe("This explains the cause."),
});

const quantities = z.object({
  cpu: z.string().describe("This is the amount of CPU."),
  memory: z.string().describe("This is the amount of memory."),
});
const room = z.object({
  allocatable: quantities.describe("The nodes offer this much to pods in total."),
  free: quantities.describe("No pod has requested this part of the total."),
});

const credential = z.object({
  kind: z
    .string()
    .describe(
      "The credential is a `RenewedToken`, a `PermanentToken`, a `Token` that expires and is not renewed, a `Certificate` or a `Plugin`. `Agent` means that the host has none, and the member's agent has a certificate for the gateway.",
    ),
  expiresAt: dateTime.optional().describe("The token or certificate expires at this time."),
  lifeSeconds: z.int().optional().meta({
    format: "int64",
    description: "The member granted the renewed token this life, which can be less than was asked for.",
  }),
  provider: z.string().optional().describe("This is the plugin's name in the provider file."),
  message: z.string().optional().describe("This explains why the token could not be renewed."),
  awaitedAgent: z
    .string()
    .optional()
    .describe("An agent has been invited to replace this credential, and this explains why it has not yet."),
});

const status = z.object({
  conditions: z.array(condition).describe("`Ready` is true while the member passes its health probes."),
  memberId: ours(
    z.string(),
    "This is the UID of the member's `kube-system` namespace. It changes if the member is built anew, and each app then installs itself there again.",
  ),
  kubernetesVersion: z.string().optional().describe("The member runs this version of Kubernetes."),
  zones: z
    .array(z.string())
    .optional()
    .describe("KubeFed listed the member's zones here. fedkit keeps the value, and does not update it."),
  region: z
    .string()
    .optional()
    .describe("KubeFed named the member's region here. fedkit keeps the value, and does not update it."),
  room: ours(
    room,
    "This is the CPU and memory of the member's nodes that are ready, uncordoned and untainted. The controller does not write small changes.",
  ),
  credential: ours(
    credential,
    "This shows how the controller logs in to the member. It is absent for a token that does not show whether it expires.",
  ),
});

export const clusterSchema = z
  .object({ spec, status: status.optional() })
  .describe(
    "A KubeFedCluster in the system namespace registers one member. Cluster selectors match the labels of this object.",
  );

export type KubeFedCluster = ObjectOf<typeof clusterSchema>;
export type ClusterRoom = z.infer<typeof room>;
export type CredentialStatus = z.infer<typeof credential>;
export type ClusterCondition = z.infer<typeof condition>;

export function readyCondition({ status }: Pick<KubeFedCluster, "status">): ClusterCondition | undefined {
  return status?.conditions.find(({ type }) => type === "Ready");
}

export function isClusterReady(cluster: Pick<KubeFedCluster, "status">): boolean {
  return readyCondition(cluster)?.status === "True";
}

/** The value of the version label, given a server's `gitVersion` such as `v1.34.3-eks-1a2b`. */
export function minorVersionOf(gitVersion: string | undefined): string | undefined {
  return /^v\d{1,4}\.\d{1,4}(?=\.)/.exec(gitVersion ?? "")?.[0];
}

/** What selectors match. Status stands in for a version label that is missing, so that losing it moves no copy. */
export function labelsOf({
  metadata,
  status,
}: Pick<KubeFedCluster, "metadata" | "status">): Labels | undefined {
  const version = minorVersionOf(status?.kubernetesVersion);
  return version ? { [versionLabel]: version, ...metadata.labels } : metadata.labels;
}

/** Whether the member is reached through its agent. Its `apiEndpoint` and `caBundle` are then the gateway's. */
export function hasAgent({ metadata }: Pick<KubeFedCluster, "metadata">): boolean {
  return annotationOf({ metadata }, "agentName") !== undefined;
}

/** Whether it has been invited, and has never been reached. */
export function awaitsAgent({ metadata }: Pick<KubeFedCluster, "metadata">): boolean {
  return hasAgent({ metadata }) && !annotationOf({ metadata }, "memberId");
}

export function isDrained({ metadata }: Pick<KubeFedCluster, "metadata">): boolean {
  return annotationOf({ metadata }, "drained");
}
