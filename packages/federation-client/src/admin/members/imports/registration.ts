// The KubeFedCluster that stands for a source's cluster.
import {
  annotationOf,
  clusterSchema,
  dnsSubdomain,
  validate,
  withAnnotations,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import { mergeOwned } from "@fedkit/federation-core/render";
import { InputError, type Labels, type ObjectMeta } from "@fedkit/kube-client";
import type { FoundCluster } from "./found-cluster.js";

/** Labels by which a tool claims an object. With them, it would prune the KubeFedCluster. */
const claims =
  /^((argocd\.argoproj\.io|(kustomize|helm)\.toolkit\.fluxcd\.io|applyset\.kubernetes\.io|kubefed\.io|fedkit\.io)\/|app\.kubernetes\.io\/(instance|managed-by)$)/;

const labelsToFollow = (labels: Labels = {}) =>
  Object.fromEntries(Object.entries(labels).filter(([key]) => !claims.test(key)));

interface RegistrationInput {
  /** As `ArgoCD argocd/eu-west`. */
  source: string;
  object: { metadata: ObjectMeta };
  found: FoundCluster;
  /** The KubeFedCluster that was made from this source. It keeps its name, and the labels that people gave it. */
  stored: KubeFedCluster | undefined;
  systemNamespace: string;
}

/** Removes the annotations of an import, from a cluster or a Secret that has been joined by hand. */
export const notImported = { source: undefined, sourceProblem: undefined, ownedLabels: undefined };

/** Throws an `InputError` for a name or an address that can't be stored. */
export function registrationOf({
  source,
  object,
  found,
  stored,
  systemNamespace,
}: RegistrationInput): KubeFedCluster {
  const name =
    stored?.metadata.name ?? annotationOf(object, "clusterName") ?? found.name ?? object.metadata.name;
  validate(dnsSubdomain.max(244), name, "Its cluster's name");
  if (found.server.includes("@")) throw new InputError("Its server's address holds a user");
  const spec: KubeFedCluster["spec"] = {
    apiEndpoint: found.server,
    secretRef: stored?.spec.secretRef ?? { name: `${name ?? ""}-imported` },
    ...(found.caBundle && { caBundle: found.caBundle }),
    ...(found.proxyUrl && { proxyURL: found.proxyUrl }),
    ...(found.isInsecure && { disabledTLSValidations: ["*"] }),
  };
  validate(clusterSchema, { spec }, "Its address");

  const metadata = { ...stored?.metadata, namespace: systemNamespace, name };
  const cluster = withAnnotations(
    { ...stored, spec, metadata: { ...metadata, labels: labelsToFollow(object.metadata.labels) } },
    {
      source,
      sourceProblem: undefined,
      ownedLabels: undefined,
      tlsServerName: found.serverName === "" ? undefined : found.serverName,
    },
  );
  mergeOwned("labels", cluster, stored);
  const { labels, ...unlabelled } = cluster.metadata;
  // A server stores no empty map, and the two must compare as equal.
  return Object.keys(labels).length > 0 ? cluster : { ...cluster, metadata: unlabelled };
}
