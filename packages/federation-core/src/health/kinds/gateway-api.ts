import { valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { itemsAt, textAt } from "../../api/fields.js";
import type { LoadBalancerIngress } from "../../api/resources/federated.js";
import { byConventions } from "../conventions/conventions.js";
import type { KindHealth, Rule } from "../rule/copy-health.js";
import { conditionProblem, isOutdated } from "../rule/copy-status.js";
import type { Witness } from "../rule/surroundings.js";

export const gatewayGroup = "gateway.networking.k8s.io";

const needing =
  (type: string): Rule =>
  (copy, input) => {
    const health = byConventions(copy, input);
    return health.problem ? health : { problem: conditionProblem(copy, type) };
  };

function addressesOfGateway(gateway: KubeObject): LoadBalancerIngress[] {
  return itemsAt(gateway, "status", "addresses").flatMap(
    ({ type = "IPAddress", value }): LoadBalancerIngress[] => {
      if (typeof value !== "string" || !value) return [];
      if (type === "IPAddress") return [{ ip: value }];
      return type === "Hostname" ? [{ hostname: value }] : [];
    },
  );
}

/** Names the object that a route refers to, with the API's defaults. */
function parentOf(ref: unknown, route: KubeObject): string {
  const namespace = textAt(ref, "namespace") || (route.metadata.namespace ?? "");
  return `${textAt(ref, "kind") || "Gateway"} ${namespace}/${textAt(ref, "name")}`;
}

/** An implementation may leave the listener or the port out of its answer. */
function isAbout({ parentRef }: JsonObject, ref: JsonObject, route: KubeObject): boolean {
  return (
    parentOf(parentRef, route) === parentOf(ref, route) &&
    ["sectionName", "port"].every((key) => (valueAt(parentRef, key) ?? ref[key]) === ref[key])
  );
}

/** The answers of the parents that the route still names. A controller that is gone leaves its own behind. */
function answersTo(route: KubeObject): JsonObject[] {
  const refs = itemsAt(route, "spec", "parentRefs");
  const answers = itemsAt(route, "status", "parents");
  // A route that names no parent can still be claimed by a default Gateway.
  if (refs.length === 0 && valueAt(route, "spec", "useDefaultGateways") === "All") return answers;
  const isCurrent = (answer: JsonObject) =>
    !itemsAt(answer, "conditions").every((each) => isOutdated(each, route));
  return refs.flatMap((ref) => {
    const given = answers.filter((answer) => isAbout(answer, ref, route));
    return given.some(isCurrent) ? given.filter(isCurrent) : given;
  });
}

const isAccepted = (answer: JsonObject) =>
  itemsAt(answer, "conditions").some(({ type, status }) => type === "Accepted" && status === "True");

const gateways: Witness = {
  type: { group: gatewayGroup, version: "v1", kind: "Gateway", plural: "gateways", namespaced: true },
  factsIn: (gateway) => ({ [parentOf(gateway.metadata, gateway)]: addressesOfGateway(gateway) }),
};

const route: KindHealth = {
  rule(copy, input) {
    const parents = answersTo(copy);
    const health = byConventions({ ...copy, status: { parents } }, input);
    const silent = itemsAt(copy, "spec", "parentRefs").find(
      (ref) => !parents.some((answer) => isAbout(answer, ref, copy) && isAccepted(answer)),
    );
    return health.problem || !silent
      ? health
      : { problem: `${parentOf(silent, copy)} has not accepted it yet` };
  },
  witnesses: [gateways],
  addressesOf: (copy, surroundings) =>
    answersTo(copy)
      .filter(isAccepted)
      .map(({ parentRef }) => surroundings?.factOf(parentOf(parentRef, copy)))
      .flatMap((addresses) => (Array.isArray(addresses) ? addresses : [])),
  hostsOf: (copy) => [valueAt(copy, "spec", "hostnames")].flat(),
};

/** By kind. A policy has no status until a route uses its target, and a ReferenceGrant never has one. */
export const gatewayKinds: Record<string, KindHealth> = {
  GatewayClass: { rule: needing("Accepted") },
  Gateway: {
    rule: needing("Programmed"),
    addressesOf: addressesOfGateway,
    hostsOf: (copy) => itemsAt(copy, "spec", "listeners").map(({ hostname }) => hostname),
  },
  ListenerSet: { rule: needing("Programmed") },
  GRPCRoute: route,
  HTTPRoute: route,
  TCPRoute: route,
  TLSRoute: route,
  UDPRoute: route,
  "*": { rule: byConventions },
};
