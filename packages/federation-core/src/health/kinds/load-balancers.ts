// Services and Ingresses. They need an address only where somebody gives one.
import { isJsonObject, valueAt, type KubeObject } from "@fedkit/kube-client/offline";
import { itemsAt, textAt } from "../../api/fields.js";
import type { LoadBalancerIngress } from "../../api/resources/federated.js";
import { until, type CopyHealth, type KindHealth, type RuleInput } from "../rule/copy-health.js";
import { createdAtMsOf, type Witness } from "../rule/surroundings.js";

/** How long the first object of a class waits for a sign that somebody serves it. */
const graceMs = 30_000;

/** The entries of `status.loadBalancer.ingress` that have an address. */
export function loadBalancerOf(object: object | undefined): LoadBalancerIngress[] {
  const entries: LoadBalancerIngress[] = [valueAt(object, "status", "loadBalancer", "ingress")]
    .flat()
    .filter(isJsonObject);
  return entries.filter(({ ip, hostname }) => [ip, hostname].some(Boolean));
}

const classOf = (copy: KubeObject) =>
  textAt(copy, "spec", "loadBalancerClass") ||
  textAt(copy, "spec", "ingressClassName") ||
  textAt(copy, "metadata", "annotations", "kubernetes.io/ingress.class");

const anyServed = "some class is served";
const served = (name: string) => `class ${name} is served`;
const exists = (name: string) => `class ${name} exists`;

const peers: Witness = {
  factsIn: (peer) =>
    loadBalancerOf(peer).length > 0 ? { [anyServed]: true, [served(classOf(peer))]: true } : undefined,
};

const ingressClasses: Witness = {
  type: {
    group: "networking.k8s.io",
    version: "v1",
    kind: "IngressClass",
    plural: "ingressclasses",
    namespaced: false,
  },
  factsIn: ({ metadata: { name = "" } }) => ({ [exists(name)]: true }),
};

function addressed(copy: KubeObject, { nowMs, surroundings }: RuleInput, isOwed?: () => unknown): CopyHealth {
  if (loadBalancerOf(copy).length > 0) return {};
  const waiting = { problem: "It has no address yet" };
  const createdAtMs = createdAtMsOf(copy, surroundings);
  // A cloud's controller adds its finalizer at once, and the address minutes later.
  const isTaken = Boolean(copy.metadata.finalizers?.length);
  if (createdAtMs === undefined || isTaken || surroundings?.factOf(served(classOf(copy))) || isOwed?.())
    return waiting;
  return until(createdAtMs + graceMs, nowMs, waiting, {});
}

export const service: KindHealth = {
  rule: (copy, input) => (textAt(copy, "spec", "type") === "LoadBalancer" ? addressed(copy, input) : {}),
  witnesses: [peers],
  addressesOf: loadBalancerOf,
};

export const ingress: KindHealth = {
  rule(copy, input) {
    const { surroundings } = input;
    const isMisnamed = () => surroundings?.factOf(anyServed) && !surroundings.factOf(exists(classOf(copy)));
    return addressed(copy, input, isMisnamed);
  },
  witnesses: [peers, ingressClasses],
  addressesOf: loadBalancerOf,
  hostsOf: (copy) => itemsAt([valueAt(copy, "spec", "rules")].flat()).map(({ host }) => host),
};
