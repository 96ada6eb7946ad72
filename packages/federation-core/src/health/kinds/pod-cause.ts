import { valueAt, type JsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { asCount, conditionIf, itemsAt, textAt } from "../../api/fields.js";
import type { Problem } from "../../api/problem.js";
import { wordsOf } from "../rule/copy-status.js";

/**
 * Why a pod does not run, with Kubernetes' own word as the reason, such as `Unschedulable`. It stays the same while the
 * kubelet goes round its retries, so it is fit to store.
 */
export type PodCause = Problem;

/** The kubelet forgets a container's crashes once it has run for this long. */
const crashMemoryMs = 600_000;
const ordinaryWaits = ["", "ContainerCreating", "PodInitializing"];

function exitOf(termination: unknown): string {
  const code = valueAt(termination, "exitCode");
  const reason = textAt(termination, "reason");
  // Its message is left out, since it can hold the container's log.
  return `code ${typeof code === "number" ? code : "unknown"}${reason && ` (${reason})`}`;
}

/** A container that keeps crashing is in turn waiting, running and terminated. */
function isCrashLooping({ state, restartCount }: JsonObject, nowMs: number): boolean {
  const waiting = textAt(state, "waiting", "reason");
  if (waiting === "CrashLoopBackOff") return true;
  if ((asCount(restartCount) ?? 0) < 2) return false;
  return (
    waiting === "RunContainerError" ||
    valueAt(state, "terminated") !== undefined ||
    nowMs - Date.parse(textAt(state, "running", "startedAt")) < crashMemoryMs
  );
}

interface Container {
  /** Such as `init container migrate`. */
  title: string;
  image: string;
  status: JsonObject;
}

function unreadyContainers(pod: KubeObject): Container[] {
  const kinds = [
    ["init container", "initContainers", "initContainerStatuses"],
    ["container", "containers", "containerStatuses"],
  ] as const;
  return kinds.flatMap(([kind, specs, statuses]) =>
    itemsAt(pod, "status", statuses)
      .filter(({ ready }) => ready !== true)
      .map((status) => {
        const spec = itemsAt(pod, "spec", specs).find(({ name }) => name === status.name);
        return { title: `${kind} ${textAt(status, "name")}`, image: textAt(spec ?? status, "image"), status };
      }),
  );
}

function containerCause({ title, image, status }: Container, nowMs: number): PodCause | undefined {
  if (isCrashLooping(status, nowMs)) {
    const exit = valueAt(status, "state", "terminated") ?? valueAt(status, "lastState", "terminated");
    return {
      reason: "CrashLoopBackOff",
      message: `${title} keeps exiting${exit ? ` with ${exitOf(exit)}` : ""}`,
    };
  }
  const reason = textAt(status, "state", "waiting", "reason");
  if (ordinaryWaits.includes(reason)) return undefined;
  // The kubelet alternates between these two, each with a message of its own.
  if (reason === "ErrImagePull" || reason === "ImagePullBackOff")
    return { reason: "ImagePullBackOff", message: `${title} can't pull image ${image} (ErrImagePull)` };
  // Each try has a new container ID.
  const words = textAt(status, "state", "waiting", "message").replace(/\b[0-9a-f]{64}\b/g, "...");
  return { reason, message: `${title}: ${words || "it can't start"}` };
}

function failureOf(pod: KubeObject): PodCause {
  const reason = textAt(pod, "status", "reason");
  if (reason) return { reason, message: textAt(pod, "status", "message") || "it was stopped" };
  for (const { title, status } of unreadyContainers(pod)) {
    const exit = valueAt(status, "state", "terminated");
    if (exit && valueAt(exit, "exitCode") !== 0)
      return { reason: "Failed", message: `${title} exited with ${exitOf(exit)}` };
  }
  return { reason: "Failed", message: "it ended without success" };
}

/** `undefined` for a pod that works, has finished well, or is merely starting. */
export function causeInPod(pod: KubeObject, nowMs: number): PodCause | undefined {
  const phase = textAt(pod, "status", "phase");
  if (phase === "Failed") return failureOf(pod);
  if (phase === "Succeeded" || conditionIf(pod, "Ready")) return undefined;
  const scheduled = conditionIf(pod, "PodScheduled", "False");
  if (scheduled)
    return { reason: textAt(scheduled, "reason") || "Unschedulable", message: wordsOf(scheduled) };

  const containers = unreadyContainers(pod);
  const cause = containers.map((container) => containerCause(container, nowMs)).find(Boolean);
  const running = containers.find(({ status }) => valueAt(status, "state", "running"));
  if (cause || !running || phase !== "Running") return cause;
  return { reason: "ContainersNotReady", message: `${running.title} is running, but is not ready` };
}
