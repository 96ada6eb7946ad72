import type { KubeObject } from "@fedkit/kube-client/offline";
import { describeObject } from "../api/metadata.js";
import type { FleetApp } from "../api/resources/app.js";
import { checkManifests, type ManifestFindings } from "./check-manifests.js";

/** As `checkManifests`, for the Jobs of an app's checks. Each is called by its check's name. */
export function checkJobsOf(app: FleetApp): ManifestFindings {
  const checks = app.spec?.rollout?.stages?.flatMap((stage) => stage.checks ?? []) ?? [];
  const jobs = checks.flatMap(({ name, job }): KubeObject | [] =>
    job ? { apiVersion: "batch/v1", kind: "Job", metadata: { name }, spec: job.spec } : [],
  );
  const { problems, warnings } = checkManifests(jobs);
  const placed = (text: string) => `The checks of ${describeObject(app)}: ${text}`;
  return { problems: problems.map(placed), warnings: warnings.map(placed) };
}
