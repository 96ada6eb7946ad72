// Decides whether an error is one that the storm has caused. Any other fails the test.
import { defaultTypes } from "@fedkit/federation-client";
import { KubeError } from "@fedkit/kube-client";
import { retry } from "@fedkit/wait-utils";
import { nomad, tenant } from "./guard-script.js";
import { agentMember, bystanders, guarded, members, roaming, staged, steady } from "./script.js";

const broken =
  /Can't reach \S+ .*(closed|ECONNRESET|ECONNREFUSED|EPIPE|disconnected|the agent broke off)|answer of \S+ can't be read/;
const late = /did not (answer within|end in time)/;
const unauthorized = /\bUnauthorized$/;
const notConnected = /its agent is not connected/;
const noTunnel = [broken, notConnected];

/** What each fault looks like to a client of the cluster that it strikes. */
const symptoms = {
  stop: [
    broken,
    /its agent can't reach the API server \(ECONNREFUSED\)/,
    // A server that is starting answers before it has read its tokens, roles, CRDs and objects.
    unauthorized,
    /forbidden: (User "system:serviceaccount:(default:controller|\S+:fedkit-agent-\S+)" cannot|not yet ready to handle request)/,
    /before all known HTTP paths have been installed|apiserver hasn't been fully initialized/,
    /storage is \(re\)initializing/,
  ],
  freeze: [late],
  throttle: [/HTTP 429: No$/],
  fail: [/HTTP 500: No$/],
  dropReplies: [broken],
  rotateToken: [unauthorized],
  compact: [/too old/],
  // A command feels it, since the gateway is in the controller.
  kill: noTunnel,
  invite: [notConnected],
  dropTunnel: noTunnel,
  freezeTunnel: [...noTunnel, late],
  killAgent: noTunnel,
  switch: [...noTunnel, unauthorized],
};
/** The others happen in the controller's proxies or to its token. */
const feltByUsers = ["stop", "freeze", "compact"];
/** These requests have deadlines of a few seconds, which can pass while one is being repeated, or the machine stalls. */
const inAHurry = [
  "leader lock can't be used",
  "the gateway's certificate can't be kept current",
  "agent can't be put to use",
];
/** A watch repeats its last error until its next try, which can be this late. */
const aftermathMs = 30_000;

/** The warnings that the script's own steps call for. */
function isScripted({ msg, app, cluster, type, key = "", status, error = "" }) {
  if (msg === "rollout failed" && app === "gated/front") return error.startsWith("Check up is bad in a");
  if (msg === "notification was not accepted") return error.endsWith("the status 503");
  const isBadRelease =
    msg === "rollout failed" || (key.startsWith(`${staged}/`) && status === "ApplyOverridesFailed");
  if (isBadRelease) return cluster === "a" && error.includes("/no/such/field");
  // A relabelling or a drain can meet the write of a cluster's health, which the next probe repeats.
  if (msg === "cluster health was not stored") return error.includes("the object has been modified");
  if (msg !== "copy is not current") return false;
  if (status === "RemovalHeld") return true;
  if (status === "ManagedLabelFalse")
    return bystanders.some(
      (each) =>
        each.labels &&
        each.member === cluster &&
        defaultTypes[each.type].name === type &&
        key === `${each.namespace}/${each.name}`,
    );
  // The users take the label off some copies in the steady namespace.
  if (status === "AlreadyExists") return key.startsWith(`${steady}/`) || /^[^/]+\/different-\d+$/.test(key);
  // A member learns of a binding a moment after it has stored it, or has started.
  if (
    key.startsWith(`${tenant}/`) &&
    error.includes(`User "system:serviceaccount:${tenant}:deployer" cannot`)
  )
    return true;
  // A namespace reaches and leaves a member at its own pace.
  const isAway = (name) =>
    RegExp(`namespaces "${name}" not found|namespace ${name} because it is being terminated`);
  return [roaming, guarded, nomad].some((name) => key.startsWith(`${name}/`) && isAway(name).test(error));
}

/** The faults so far, with when and where each struck. */
export class Incidents {
  /** The cluster behind each server's or proxy's URL. */
  addresses = new Map();
  #faults = [];

  /** Notes a fault for as long as `strike` takes. */
  async during(target, fault, strike) {
    const entry = { target, fault, from: Date.now(), to: Infinity };
    this.#faults.push(entry);
    await strike();
    entry.to = Date.now();
  }

  /** The faults that may still be felt. A client of a member needs the host too, unless the message says which failed. */
  #felt(cluster, message, at) {
    const named = this.addresses.get(/https?:\/\/[\d.]+:\d+/.exec(message)?.[0]);
    const targets = ["etcd", ...(named ? [named] : ["host", cluster])];
    if (targets.includes(agentMember)) targets.push("agent", "controller");
    return this.#faults
      .filter(({ target, from, to }) => targets.includes(target) && from <= at && at <= to + aftermathMs)
      .map(({ fault }) => fault);
  }

  /** For an error of a client that goes straight to the servers. */
  explains(error, cluster) {
    if (!(error instanceof KubeError)) return false;
    return this.#felt(cluster, error.message, Date.now()).some(
      (fault) =>
        feltByUsers.includes(fault) && symptoms[fault].some((symptom) => symptom.test(error.message)),
    );
  }

  /** For an error of a command that asks the members as the controller does, and so meets every fault. */
  explainsInMembers(error) {
    return (
      error instanceof KubeError &&
      members.some((member) => this.#shows(this.#felt(member, error.message, Date.now()), error.message))
    );
  }

  #shows(faults, message) {
    return faults.some((fault) => symptoms[fault]?.some((symptom) => symptom.test(message)));
  }

  /** For a line of the controller's log at the level "warn". */
  explainsWarning(line) {
    if (isScripted(line)) return true;
    const message = line.error ?? line.detail ?? "";
    const faults = this.#felt(line.cluster, message, Date.parse(line.time));
    // A failed probe keeps no words of the server's.
    if (line.state === "unhealthy")
      return faults.some((fault) => ["stop", "throttle", "fail"].includes(fault));
    if (inAHurry.includes(line.msg) && late.test(message)) return true;
    return this.#shows(faults, message);
  }

  /** Tries until the servers are back. Rejects with any error that neither a fault nor `isExpected` explains. */
  insist(work, { cluster = "host", isExpected, signal }) {
    const retriable = (error) => isExpected?.(error) || this.explains(error, cluster);
    return retry(work, { attempts: Infinity, initialMs: 200, factor: 1, retriable, signal });
  }
}
