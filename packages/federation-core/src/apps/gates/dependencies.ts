import { keyOf } from "@fedkit/kube-client/offline";
import type { Problem } from "../../api/problem.js";
import { appSettings, type AppCluster, type FleetApp } from "../../api/resources/app.js";

/** What an app's own loop has last seen of it. */
export interface Standing {
  /** Absent while its objects say something that has no revision yet. */
  revision: number | undefined;
  isHalted: boolean;
  clusters: ReadonlyMap<string, Pick<AppCluster, "health" | "revision"> & { isUnchanged: boolean }>;
}

/** The other apps, by `namespace/name`. */
export interface Neighbours {
  app(key: string): FleetApp | undefined;
  standingOf(key: string): Standing | undefined;
}

/** None if the list can't be read. Such an app has a fault, and is ready for nobody. */
function dependenciesOf({ metadata, spec }: FleetApp): string[] {
  const listed = spec?.dependsOn ? appSettings.shape.dependsOn.safeParse(spec.dependsOn).data : undefined;
  return listed?.map(({ name, namespace = metadata.namespace }) => keyOf({ name, namespace })) ?? [];
}

/** The shortest way from the app back to itself. */
function cycleThrough(app: FleetApp, neighbours: Pick<Neighbours, "app">): string[] | undefined {
  const start = keyOf({ namespace: app.metadata.namespace, name: app.metadata.name ?? "" });
  const ways = new Map([[start, [start]]]);
  for (const [key, way] of ways) {
    const from = key === start ? app : neighbours.app(key);
    for (const next of from ? dependenciesOf(from) : []) {
      if (next === start) return [...way, start];
      if (!ways.has(next)) ways.set(next, [...way, next]);
    }
  }
  return undefined;
}

/** What is wrong with the app's `dependsOn`, in whichever cluster. */
export function dependencyFault(app: FleetApp, neighbours: Pick<Neighbours, "app">): Problem | undefined {
  const cycle = cycleThrough(app, neighbours);
  if (cycle)
    return {
      reason: "DependencyCycle",
      message: `Its dependsOn goes round in a cycle: ${cycle.join(" → ")}`,
    };
  const missing = dependenciesOf(app).find((key) => !neighbours.app(key));
  return missing === undefined
    ? undefined
    : { reason: "DependencyMissing", message: `It depends on the app ${missing}, which does not exist` };
}

function lackIn(cluster: string, standing: Standing | undefined, needsLatest: boolean): string | undefined {
  const there = standing?.clusters.get(cluster);
  if (!standing) return "is not ready";
  if (!there) return "does not run";
  if (there.health !== "Healthy") return `is ${there.health.toLowerCase()}`;
  const isLatest =
    standing.revision !== undefined && (there.revision === standing.revision || there.isUnchanged);
  if (isLatest || !needsLatest) return undefined;
  return standing.isHalted
    ? "has failed or was undone, and must be fixed, reverted or retried before this app goes on"
    : "does not have its latest revision";
}

/**
 * Returns a function that says what the app waits for in a cluster. A release needs the latest revision of each
 * dependency there, since the two may have been changed together. A cluster that only joins needs just a healthy one.
 */
export function blockerFinder(app: FleetApp, neighbours: Neighbours) {
  const fault = dependencyFault(app, neighbours);
  const standings = dependenciesOf(app).map((key) => [key, neighbours.standingOf(key)] as const);
  return (cluster: string, needsLatest: boolean): Problem | undefined => {
    if (fault) return fault;
    for (const [key, standing] of standings) {
      const lack = lackIn(cluster, standing, needsLatest);
      if (lack)
        return {
          reason: "AwaitingDependencies",
          message: `It depends on the app ${key}, which ${lack} in ${cluster}`,
        };
    }
    return undefined;
  };
}
