import { byName, compareText, firstOfEach } from "../api/lists.js";
import type { LoadBalancerIngress } from "../api/resources/federated.js";
import { loadBalancerOf } from "./kinds/load-balancers.js";

/** Each entry's IP and then its host name, in order. */
export function addressesIn(entries: readonly LoadBalancerIngress[] = []): string[] {
  return entries.flatMap(({ ip = "", hostname = "" }) => [ip, hostname]).filter(Boolean);
}

/** The addresses of an Ingress, a Service or any federated object. */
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
