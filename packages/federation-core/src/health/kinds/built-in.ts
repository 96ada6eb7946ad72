import { conditionIf, conditionOf, itemsAt, textAt } from "../../api/fields.js";
import { firstOf, unseen, type KindHealth, type Rule } from "../rule/copy-health.js";
import { conditionProblem, failedBy, isOutdated, wordsOf } from "../rule/copy-status.js";
import { ingress, service } from "./load-balancers.js";
import { pod } from "./pod-rule.js";
import { volume, volumeClaim } from "./volumes.js";
import { daemonSet, deployment, job, replicaSet, statefulSet } from "./workload-rules.js";

/** Other groups under `k8s.io`, such as Gateway API's and the volume snapshots', belong to operators. */
const builtInGroups =
  /^([^.]*|(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|internal\.apiserver|lifecycle|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io)$/;

const namespace: Rule = (copy) => {
  const phase = textAt(copy, "status", "phase");
  return { problem: firstOf(phase !== "Active" && `It is ${phase || "not Active"}`) };
};

const definition: Rule = (copy) => {
  const refusal = ["NamesAccepted", "Established"]
    .map((type) => conditionIf(copy, type, "False"))
    .find((condition) => condition && condition.reason !== "Installing");
  if (refusal) return failedBy(refusal);
  return { problem: firstOf(!conditionIf(copy, "Established") && "It is not established yet") };
};

/** Puts what kstatus's two conditions say before the kind's own rule. The first that is true decides. */
function withKstatus({ rule, ...kind }: KindHealth): KindHealth {
  return {
    ...kind,
    rule(copy, input) {
      const health = rule(copy, input);
      const condition = itemsAt(copy, "status", "conditions").find(
        ({ type, status }) => status === "True" && (type === "Reconciling" || type === "Stalled"),
      );
      if (!condition) return health;
      const counts = { replicas: health.replicas, readyReplicas: health.readyReplicas };
      if (isOutdated(condition, copy)) return { problem: unseen, ...counts };
      return {
        ...counts,
        ...(condition.type === "Stalled" ? failedBy(condition) : { problem: wordsOf(condition) }),
      };
    },
  };
}

/** By type config name. */
const kinds = new Map(
  Object.entries<KindHealth>({
    "apiservices.apiregistration.k8s.io": {
      rule: (copy) => ({ problem: conditionProblem(copy, "Available") }),
    },
    "customresourcedefinitions.apiextensions.k8s.io": { rule: definition },
    "daemonsets.apps": { rule: daemonSet },
    "deployments.apps": { rule: deployment },
    "ingresses.networking.k8s.io": ingress,
    "jobs.batch": { rule: job },
    namespaces: { rule: namespace },
    persistentvolumeclaims: volumeClaim,
    persistentvolumes: volume,
    pods: { rule: pod },
    "replicasets.apps": { rule: replicaSet },
    replicationcontrollers: { rule: replicaSet },
    services: service,
    "statefulsets.apps": { rule: statefulSet },
  }).map(([name, kind]) => [name, withKstatus(kind)]),
);

/** The conditions of an autoscaler, a PodDisruptionBudget and the rest describe their situation, and not a fault. */
const otherKind = withKstatus({
  rule: (copy) => ({ problem: conditionOf(copy, "Ready") && conditionProblem(copy, "Ready") }),
});

/** `undefined` for a group that is not Kubernetes's own. */
export function builtInKind(name: string, group: string): KindHealth | undefined {
  return kinds.get(name) ?? (builtInGroups.test(group) ? otherKind : undefined);
}
