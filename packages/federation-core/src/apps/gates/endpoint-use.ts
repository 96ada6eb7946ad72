import { endpointRefusal } from "../../api/gates/endpoint.js";
import type { Problem } from "../../api/problem.js";
import type { FleetApp } from "../../api/resources/app.js";
import type { Settings } from "../../api/resources/settings.js";
import type { RolloutRecord } from "../record/record.js";

/** A sentence for each endpoint that the app names and can't use. */
export function refusedEndpoints(
  { metadata: { namespace = "" }, spec }: Pick<FleetApp, "metadata" | "spec">,
  { endpoints }: Pick<Settings, "endpoints">,
): Record<"checks" | "notify", string[]> {
  const refused = (name: string | undefined, user: string) => {
    const refusal = name === undefined ? undefined : endpointRefusal(endpoints, name, namespace);
    return refusal ? [`${refusal}, so ${user} can't use it`] : [];
  };
  return {
    checks: (spec?.rollout?.stages ?? []).flatMap(({ name: stage, checks = [] }) =>
      checks.flatMap(({ name, prometheus, http }) =>
        refused((prometheus ?? http)?.endpoint, `the check ${name} of stage ${stage}`),
      ),
    ),
    notify: (spec?.notify ?? []).flatMap(({ endpoint }) => refused(endpoint, "notify")),
  };
}

/**
 * Why the release should update no further cluster: it could never pass its checks. An install, a way back and an app
 * at rest need no check, so an endpoint that goes missing leaves those alone.
 */
export function endpointFault(
  app: FleetApp,
  record: RolloutRecord | undefined,
  settings: Pick<Settings, "endpoints">,
): Problem | undefined {
  if (!record || record.rollout.halt || record.rollout.revision === record.rollout.lastGood) return undefined;
  const tried = record.rollout.passed.filter(({ provedNothing }) => !provedNothing);
  const stages = app.spec?.rollout?.stages?.filter(({ name }) => !tried.some(({ stage }) => stage === name));
  const [message] = refusedEndpoints(
    { metadata: app.metadata, spec: { rollout: { stages } } },
    settings,
  ).checks;
  return message === undefined ? undefined : { reason: "EndpointRefused", message };
}
