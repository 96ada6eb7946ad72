// The kinds that operators serve. Most follow the conventions, so a row says only what those can't tell.
import { valueAt } from "@fedkit/kube-client/offline";
import { countAt, textAt } from "../../api/fields.js";
import { byConventions } from "../conventions/conventions.js";
import { firstOf, noStatus, until, type KindHealth, type Rule } from "../rule/copy-health.js";
import { conditionProblem, hasStatus, saying } from "../rule/copy-status.js";
import { createdAtMsOf } from "../rule/surroundings.js";
import { gatewayGroup, gatewayKinds } from "./gateway-api.js";

/** How long the first object of a kind waits for a sign that anybody writes its status. */
const graceMs = 10_000;
const statusIsWritten = "status is written";

const unlisted: KindHealth = {
  rule(copy, input) {
    if (hasStatus(copy)) return byConventions(copy, input);
    const { surroundings, nowMs } = input;
    const waiting = { problem: noStatus };
    if (surroundings?.factOf(statusIsWritten)) return waiting;
    return until((createdAtMsOf(copy, surroundings) ?? -Infinity) + graceMs, nowMs, waiting, {});
  },
  witnesses: [
    { factsIn: (peer) => (hasStatus(peer) ? { [statusIsWritten]: true } : undefined), isFleetWide: true },
  ],
};

/** Its operator always writes a status, and `more` is what a healthy one has beyond the conventions. */
const reporting = (more?: Rule): KindHealth => ({
  rule(copy, input) {
    if (!hasStatus(copy)) return { problem: noStatus };
    const health = byConventions(copy, input);
    return health.problem || !more ? health : more(copy, input);
  },
});

const withCondition = (type: string) => reporting((copy) => ({ problem: conditionProblem(copy, type) }));

const withState = (field: string, ...healthy: string[]) =>
  reporting((copy) => {
    const state = textAt(copy, "status", ...field.split("."));
    return healthy.includes(state) ? {} : { problem: `Its ${field} is ${state || "not reported yet"}` };
  });

/** Between the steps of its own canary it is `Paused`, and can still fail. */
const rollout = reporting((copy) => ({
  problem: firstOf(textAt(copy, "status", "phase") === "Paused" && "It is paused at a step of its rollout"),
}));

/** KEDA stays ready while it can't read a trigger's metric and uses the fallback's replicas. */
const scaler = reporting((copy) => ({
  problem: conditionProblem(copy, "Ready") ?? saying(copy, "Fallback", "True"),
}));

/** Gloo writes its state either by name or as its number in this list. */
const glooStates = ["Pending", "Accepted", "Rejected", "Warning"];
const gloo: KindHealth = {
  ...unlisted,
  rule(copy, input) {
    const state = glooStates[countAt(copy, "/status/state", -1)];
    return unlisted.rule(state ? { ...copy, status: { ...(copy.status as object), state } } : copy, input);
  },
};

const ready = withCondition("Ready");
const available = withCondition("Available");
/** Only some of its objects ever get a status, so one that has says nothing of the others. */
const quiet: KindHealth = { rule: byConventions };

/** By group and kind. `*` is the group's other kinds. */
const operators: Record<string, Record<string, KindHealth>> = {
  [gatewayGroup]: gatewayKinds,
  "argoproj.io": { AppProject: quiet, Rollout: rollout },
  "cert-manager.io": { Certificate: ready, ClusterIssuer: ready, Issuer: ready },
  "elasticsearch.k8s.elastic.co": { Elasticsearch: withState("phase", "Ready") },
  "external-secrets.io": { ClusterSecretStore: ready, ExternalSecret: ready, SecretStore: ready },
  "gateway.solo.io": { "*": gloo },
  "gloo.solo.io": { "*": gloo },
  "helm.toolkit.fluxcd.io": { HelmRelease: ready },
  "kafka.strimzi.io": { Kafka: ready, KafkaConnect: ready, KafkaTopic: ready, KafkaUser: ready },
  "keda.sh": { ScaledJob: ready, ScaledObject: scaler },
  "kustomize.toolkit.fluxcd.io": { Kustomization: ready },
  "minio.min.io": { Tenant: withState("currentState", "Initialized") },
  "monitoring.coreos.com": { Alertmanager: available, Prometheus: available, "*": quiet },
  "networking.istio.io": { ServiceEntry: quiet },
  "postgresql.cnpg.io": { Cluster: withState("phase", "Cluster in healthy state") },
  "serving.knative.dev": { Service: ready },
};

export function operatorKind(group: string, kind: string): KindHealth {
  return (valueAt(operators, group, kind) ?? valueAt(operators, group, "*") ?? unlisted) as KindHealth;
}
