// The kinds of object in a guard script. Each carries one word, its mark, which tells who wrote it last.
import { defaultTypes, federatedTypeFor } from "@fedkit/federation-client";
import { builtInTypes } from "@fedkit/kube-client";

const { configMaps, namespaces, secrets } = defaultTypes;
export const types = {
  configMaps,
  namespaces,
  secrets,
  claims: federatedTypeFor(builtInTypes.persistentVolumeClaims),
};

export function bodyOf(type, mark) {
  if (type === "configMaps") return { data: { mark } };
  if (type === "secrets") return { data: { mark: btoa(mark) } };
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  return { metadata: { labels: { mark } }, ...(type === "claims" && { spec }) };
}

export function markIn(type, { metadata, data }) {
  return type === "secrets" ? atob(data?.mark ?? "") : (data ?? metadata.labels)?.mark;
}

export const refOf = ({ namespace, name }) => ({ namespace, name });
export const copyRefOf = ({ type, namespace, name }) =>
  type === "namespaces" ? { name } : { namespace, name };
export const isManaged = (copy) => copy?.metadata.labels?.["kubefed.io/managed"] === "true";
export const isLive = (object) => object !== undefined && !object.metadata.deletionTimestamp;
