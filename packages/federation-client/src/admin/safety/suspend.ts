import {
  annotationOf,
  appKeyOf,
  fleetApps,
  isNamespaceType,
  isSuspended,
  withAnnotations,
} from "@fedkit/federation-core/api";
import { InputError, keyOf, type Connectable, type ResourceType, type Stored } from "@fedkit/kube-client";
import { WaitTimeoutError, poll } from "@fedkit/wait-utils";
import { isLed } from "../../client/freshness/leadership.js";
import { AdminClient } from "../host/admin-client.js";
import { readApp } from "../host/apps.js";
import type { AdminOptions, AdminResult } from "../host/changes.js";
import { directLister, readingController, watchingLister } from "../host/lister.js";
import { describeFederated } from "../host/removals.js";
import { objectReader, type Found, type ObjectQuery } from "../host/selection.js";
import type { Affected } from "../preview/affected.js";
import { forecastEdit } from "../preview/forecast.js";
import { previewMembers, suspensionWarnings, type ClusterPlan } from "../preview/preview.js";

export interface SuspendOptions extends AdminOptions {
  /** `cluster`, `namespace`, `app`, or a federated type or its target by any name that kubectl takes. */
  type: string;
  name: string;
  /** That of a namespaced object. Default `default`. */
  namespace?: string | undefined;
}

export interface SuspendResult extends AdminResult {
  /** What carries the annotation, as `Cluster eu-west` or `FederatedDeployment shop/web`. */
  subject: string;
}

/** What is suspended, and which objects' copies are beneath it. */
interface SuspensionScope {
  type: ResourceType;
  stored: Stored;
  description: string;
  beneath: Pick<ObjectQuery, "type" | "name" | "namespace">;
  cluster?: string;
  /** The key of the app that the objects must be in. */
  app?: string;
}

async function findScope(federation: AdminClient, options: SuspendOptions): Promise<SuspensionScope> {
  const { type: typeName, name, namespace = "default" } = options;
  if (!name) throw new InputError(`Name the ${typeName}.`);
  if (/^(kubefed)?clusters?$/i.test(typeName)) {
    const stored = await federation.cluster(name, options);
    const { type } = federation.clusters;
    return { type, stored, description: `Cluster ${name}`, beneath: {}, cluster: name };
  }
  if (/^(fleet)?apps?$/i.test(typeName)) {
    const stored = await readApp(federation, options);
    const app = keyOf(stored.metadata);
    return { type: fleetApps, stored, description: `App ${app}`, beneath: { namespace }, app };
  }
  const { read } = await objectReader(federation, { ...options, namespace }, directLister(options));
  // A name that matches nothing is an error.
  const [{ type, object }] = (await read()).found as [Found];
  return {
    type: type.federated,
    stored: object,
    description: isNamespaceType(type) ? `Namespace ${name}` : describeFederated(object),
    beneath: isNamespaceType(type) ? { namespace: name } : { type: typeName, name, namespace },
  };
}

/**
 * Stops every write to the copies beneath an object, an app, a namespace or a cluster. It resolves once the controller has
 * reported a copy as suspended, which shows that a change by hand is safe. `timeoutMs` defaults to 30 seconds.
 */
export async function suspend(
  host: Connectable,
  options: SuspendOptions & { timeoutMs?: number | undefined },
): Promise<SuspendResult> {
  const federation = new AdminClient(host, options, { type: "string", name: "string" });
  const { dryRun, timeoutMs = 30_000 } = options;
  const { type, stored, description, beneath, cluster, app } = await findScope(federation, options);
  const { changes } = federation;
  const watching = readingController(options.signal);
  const { signal } = watching;
  try {
    const { isPropagated, read } = await objectReader(
      federation,
      { ...beneath, signal },
      watchingLister(signal),
    );
    const entries = async () =>
      (await read()).found
        .filter((each) => isPropagated(each) && (!app || appKeyOf(each.object) === app))
        .flatMap(({ object: { metadata, status } }) =>
          (status?.clusters ?? [])
            .filter(({ name }) => name === (cluster ?? name))
            .map((entry) => ({
              copy: `${metadata.uid} ${entry.name}`,
              isSuspended: entry.status === "Suspended",
            })),
        );
    // The controller reads the annotation before every write, so one copy's report speaks for all of them.
    const before = await entries();
    const witnesses = new Set(before.filter((entry) => !entry.isSuspended).map(({ copy }) => copy));
    await changes.annotate(federation.host.resource(type), stored.metadata, { suspended: true });
    const isHeeded = async () => {
      const now = (await entries()).filter(({ copy }) => witnesses.has(copy));
      // A controller that starts later reads the annotation first.
      return (
        now.length === 0 || now.some((entry) => entry.isSuspended) || !(await isLed(federation, { signal }))
      );
    };
    if (!dryRun) await poll(isHeeded, { intervalMs: 100, timeoutMs, signal });
  } catch (cause) {
    if (!(cause instanceof WaitTimeoutError)) throw cause;
    throw new InputError(
      `${description} is marked as suspended, but the controller has not confirmed that within ${timeoutMs / 1000} s, and may still undo a change by hand. Check that it is healthy and up to date.`,
      { cause },
    );
  } finally {
    watching.abort();
  }
  return { ...changes.result, subject: description };
}

export interface ResumeOptions extends SuspendOptions {
  /** Shown what the controller will do in each cluster, before anything is written. It decides whether to go on. */
  review?: ((clusters: ClusterPlan[]) => boolean | Promise<boolean>) | undefined;
}

const unsuspended = (stored: Stored) => withAnnotations(stored, { suspended: undefined });

/** Ends a suspension. The controller then undoes the changes made by hand, and carries out what has been waiting. */
export async function resume(connection: Connectable, options: ResumeOptions): Promise<SuspendResult> {
  const federation = new AdminClient(connection, options, { type: "string", name: "string" });
  const { type, stored, description, cluster, app } = await findScope(federation, options);
  const { name, namespace = "" } = stored.metadata;
  const pause =
    app && annotationOf(stored, "paused")
      ? `Its rollouts are paused. End that with "fedkit rollout resume ${name} -n ${namespace}".`
      : undefined;
  if (pause && !isSuspended(stored)) throw new InputError(`${description} is not suspended. ${pause}`);
  const future = await forecastEdit(federation, { type, stored, next: unsuspended(stored) });
  const { changes } = federation;
  changes.warnings.push(...suspensionWarnings(future, cluster), ...(pause ? [pause] : []));

  if (isSuspended(stored) && options.review) {
    // The scheduler may move replicas between a resumed cluster and the others.
    const concerns = ({ preference }: Affected, member: string) =>
      member === (cluster ?? member) || !!preference;
    const { clusters } = await previewMembers(future, { concerns });
    if (!(await options.review(clusters.filter((each) => each.changes.length > 0))))
      throw new InputError(`Nothing was changed. ${description} stays suspended.`);
  }
  await changes.edit(federation.host.resource(type), stored.metadata, unsuspended);
  return { ...changes.result, subject: description };
}
