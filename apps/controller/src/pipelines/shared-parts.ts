import { Backlog } from "../fleet/backlog.js";
import { cachedView, type ViewSources } from "../host/cached-view.js";
import { Measurer } from "../host/checks/measurer.js";
import { HoldLoop } from "../host/holds/hold-loop.js";
import { Notifier } from "../host/notices/notifier.js";
import { AppObjects } from "../host/rollouts/app-objects.js";
import { AppStore } from "../host/rollouts/app-store.js";
import { Apps } from "../host/rollouts/apps.js";
import type { Members } from "../member/connections/members.js";
import { CopyFates } from "../member/copies/copy-fates.js";
import { removerOf } from "../member/member-side.js";
import type { Context } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";
import { checkKinds } from "./check-kinds.js";

/** What the pipelines of all types have in common. `namespaces` and `scheduler` give those that run now. */
export function startSharedParts(
  tasks: TaskGroup,
  context: Context,
  members: Members,
  { namespaces, scheduler }: Pick<ViewSources, "namespaces" | "scheduler">,
) {
  const appStore = new AppStore(tasks, context);
  const appObjects = new AppObjects(context.settings);
  const fates = new CopyFates();
  const view = cachedView({ context, members, appStore, appObjects, namespaces, scheduler });
  const measurer = new Measurer({
    tasks,
    context,
    members,
    kinds: checkKinds({ tasks, context, members, view }),
  });
  const notifier = new Notifier({ tasks, context, members, apps: appStore.watch });
  const apps = new Apps({ tasks, context, members, view, appStore, objects: appObjects, measurer, notifier });
  const remove = removerOf(tasks, context, members, fates);
  const holds = new HoldLoop({ tasks, context, members, namespaces, remove, standIns: appObjects.standIns });
  const backlog = new Backlog({
    objects: appStore.watch,
    due: () => apps.due(),
    objectsOf: (app) => appObjects.of(app),
  });
  return {
    members,
    view,
    appStore,
    appObjects,
    apps,
    backlog,
    holds,
    holdRecords: holds.records,
    fates,
    notifier,
  };
}

export type SharedParts = ReturnType<typeof startSharedParts>;
