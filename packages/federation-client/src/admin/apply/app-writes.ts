import {
  annotationOf,
  annotationPatch,
  appKeyOf,
  fleetApps,
  hasAnnotation,
  type FleetApp,
} from "@fedkit/federation-core/api";
import {
  byId,
  isProtected,
  partChanges,
  sealsOf,
  settingsSealOf,
  weakeningsOf,
} from "@fedkit/federation-core/apps";
import type { FleetView } from "@fedkit/federation-core/view";
import { jsonEqual, keyOf } from "@fedkit/kube-client";
import { ifVisible } from "../../client/requests/forbidden.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import { bearingOf, changeOf } from "../host/edit.js";
import { annotateApp, signerOf, unsigned, type Remarks } from "../host/signing.js";
import type { AppForecast } from "../preview/app-forecast.js";
import type { Forecast } from "../preview/forecast.js";
import { entryFor } from "../preview/revision-forecast.js";

/** The seals of what the edits change in one app. */
async function sealsFor(future: Forecast, { ref, stored, app }: AppForecast): Promise<string[]> {
  const isEdited = bearingOf(future.edits.filter((edit) => changeOf(edit).action !== "unchanged"));
  const edited = future.affected.filter((each) => isEdited(each.type.federated, each.ref));
  function releaseIn(view: FleetView, owner: FleetApp | undefined) {
    const own = edited.filter((each) => {
      const object = view.object(each);
      return object && appKeyOf(object) === keyOf(ref) && !object.metadata.deletionTimestamp;
    });
    return { entries: byId(own.map((each) => entryFor(view, each))), groups: owner?.spec?.placement?.groups };
  }
  if (!app) return [];
  const seals = await sealsOf(partChanges(releaseIn(future.storedView, stored), releaseIn(future.view, app)));
  const settings = app.spec?.rollout;
  const hasNewSettings = isEdited(fleetApps, ref) && !(stored && jsonEqual(stored.spec?.rollout, settings));
  return [...seals.values(), ...(hasNewSettings ? [settingsSealOf(settings)] : [])];
}

/** A warning for each app whose new settings will wait for an approval. */
export function heldSettingsWarnings({ apps }: Forecast): string[] {
  return [...apps.values()].flatMap(({ ref, stored, app }) => {
    const { rollout: terms = {} } = stored?.spec ?? {};
    // While settings are held, the stored ones are not those that are in force.
    const isGuarded = app && isProtected(terms) && !stored?.status?.heldSettings;
    const changes = isGuarded ? weakeningsOf(terms, app.spec?.rollout) : [];
    return changes.length > 0
      ? `App ${keyOf(ref)} keeps its rollout settings until someone else approves the new ones. ${changes.join(". ")}.`
      : [];
  });
}

/**
 * Keeps the apps from making a revision until `store` has succeeded, and then signs what it has changed in each. If it
 * fails the mark stays, since the input is then half stored. An app that the user may not change goes by its quiet period
 * alone. It also calls off an interrupted deletion. Resolves with warnings.
 */
export async function deferringRevisions(
  future: Forecast,
  remarks: Remarks,
  store: () => Promise<void>,
): Promise<string[]> {
  const { federation } = future;
  const { apps, dryRun, signal } = federation;
  // A tool that keeps applying the same input must not keep its revision from being made.
  const writes = future.edits.some((edit) => changeOf(edit).action !== "unchanged");
  const planned = await inParallel(dryRun ? [] : [...future.apps.values()], async (forecast) => {
    const { ref, stored, starts } = forecast;
    const wasInterrupted = annotationOf(stored, "applying") || hasAnnotation(stored, "uninstall");
    const isMarked = stored && (wasInterrupted || (writes && starts !== false));
    return { ref, isMarked, seals: await sealsFor(future, forecast) };
  });
  const signer = planned.some(({ seals }) => seals.length > 0)
    ? await signerOf(federation, remarks)
    : undefined;
  const mark = { metadata: { annotations: annotationPatch({ applying: true, uninstall: undefined }) } };
  await inParallel(
    planned.filter(({ isMarked }) => isMarked),
    ({ ref }) => ifVisible(apps.patch(ref, mark, { signal })),
  );
  await store();
  const warnings = await inParallel(planned, async ({ ref, isMarked, seals }) => {
    if (!isMarked && seals.length === 0) return [];
    const signature = signer && seals.length > 0 ? { request: "edit", values: seals, ...signer } : undefined;
    const values = isMarked ? { applying: false } : {};
    const { isSigned } = (await ifVisible(annotateApp(federation, ref, () => ({ values, signature })))) ?? {};
    return seals.length > 0 && !isSigned ? [unsigned(ref)] : [];
  });
  return warnings.flat();
}
