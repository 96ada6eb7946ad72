import type { Labels } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { annotations, versionLabel } from "./names.js";
import { celRules, dateTime, dnsSubdomain, ours, type ObjectOf } from "./schema.js";

const port = String.raw`0*([1-9]\d{0,3}|[1-5]\d{4}|6[0-4]\d{3}|65[0-4]\d\d|655[0-2]\d|6553[0-5])`;
const authority = String.raw`([^/\s]*@)?(\[[^/\s]+\]|[^/\s:]+)(:${port})?`;
const endpoint = RegExp(`^([Hh][Tt][Tt][Pp][Ss]?://${authority}(/.*)?|${authority}/?)$`);

const spec = z.object({
  apiEndpoint: z
    .string()
    .regex(endpoint, "must be an http or https URL, a host, or host:port")
    .describe("The member's API server: a URL, a host or host:port. The scheme defaults to https."),
  secretRef: z
    .object({ name: dnsSubdomain })
    .describe(
      "A Secret in the system namespace with the key `token`, `tls.crt` and `tls.key`, or `provider`.",
    ),
  caBundle: z.string().optional().meta({ format: "byte", description: "PEM. Default: the system's roots." }),
  disabledTLSValidations: z
    .array(z.enum(["*", "SubjectName", "ValidityPeriod"]))
    .optional()
    .meta(celRules({ "* must be the only item": "size(self) <= 1 || !('*' in self)" })),
  proxyURL: z
    .string()
    .regex(/^$|^(https?|socks5):/, "must be an http, https or socks5 URL")
    .optional(),
});

const condition = z.object({
  type: z.enum(["Ready", "Offline", "ConfigMalformed"]),
  status: z.enum(["True", "False", "Unknown"]),
  lastProbeTime: dateTime.describe("The probe that last changed the status."),
  lastTransitionTime: dateTime.optional(),
  reason: z.string().optional(),
  message: z.string().optional(),
});

const quantities = z.object({ cpu: z.string(), memory: z.string() });
const room = z.object({
  allocatable: quantities,
  free: quantities.describe("What no pod has requested."),
});

const credential = z.object({
  kind: z.string().describe("Token, RenewedToken, Certificate or Plugin."),
  expiresAt: dateTime.optional(),
  provider: z.string().optional(),
  message: z.string().optional().describe("Why the token could not be renewed."),
});

const status = z.object({
  conditions: z.array(condition),
  kubernetesVersion: z.string().optional(),
  zones: z.array(z.string()).optional(),
  region: z.string().optional(),
  room: ours(room, "On the nodes that are ready, uncordoned and untainted. Small changes are not written."),
  credential: ours(credential, "How the controller logs in. Absent for a token that never expires."),
});

export const clusterSchema = z
  .object({ spec, status: status.optional() })
  .describe("A member of the fleet. Cluster selectors match its labels.");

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

export function isDrained({ metadata }: Pick<KubeFedCluster, "metadata">): boolean {
  return (metadata.annotations?.[annotations.drained] ?? "false") !== "false";
}
