import { isJsonObject, valueAt, type ResourceType } from "@fedkit/kube-client/offline";
import { byName, compareText, firstOfEach } from "../api/lists.js";
import { qualifiedName } from "../api/resource-types.js";
import type { LoadBalancerIngress } from "../api/resources/federated.js";

export function hasAddresses(target: Pick<ResourceType, "plural" | "group">): boolean {
  return ["services", "ingresses.networking.k8s.io"].includes(qualifiedName(target));
}

/** The entries of `status.loadBalancer.ingress` that have an address. */
export function loadBalancerOf(object: object | undefined): LoadBalancerIngress[] {
  const entries: LoadBalancerIngress[] = [valueAt(object, "status", "loadBalancer", "ingress")]
    .flat()
    .filter(isJsonObject);
  return entries.filter(({ ip, hostname }) => [ip, hostname].some(Boolean));
}

/** Each entry's IP and then its host name, in order. */
export function addressesIn(entries: readonly LoadBalancerIngress[] = []): string[] {
  return entries.flatMap(({ ip = "", hostname = "" }) => [ip, hostname]).filter(Boolean);
}

/** The addresses of an Ingress or a Service, federated or not. */
export function addressesOf(object: object | undefined): string[] {
  return addressesIn(loadBalancerOf(object));
}

/** Ordered by cluster, IP and host name. An address that clusters share comes once. */
export function unionOfAddresses(
  clusters: readonly { name: string; addresses?: LoadBalancerIngress[] | undefined }[],
): LoadBalancerIngress[] {
  const all = clusters
    .toSorted(byName)
    .flatMap(({ addresses = [] }) =>
      addresses.toSorted((a, b) => compareText(a.ip, b.ip) || compareText(a.hostname, b.hostname)),
    );
  return firstOfEach(all, ({ ip, hostname }) => JSON.stringify([ip, hostname]));
}
