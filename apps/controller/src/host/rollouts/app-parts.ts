import type { FleetApp } from "@fedkit/federation-core/api";
import type { FleetView } from "@fedkit/federation-core/view";
import type { MemberList } from "../../fleet/member-list.js";
import type { LoopParts } from "../../runtime/context.js";
import type { StatusWriter } from "../../runtime/status-writer.js";
import type { Measurer } from "../checks/measurer.js";
import type { Notifier } from "../notices/notifier.js";
import type { AppObjects } from "./app-objects.js";
import type { AppStore } from "./app-store.js";
import type { Neighbourhood } from "./neighbourhood.js";
import type { RevisionRoom } from "./revision-room.js";

/** What the loops of all apps share. */
export interface AppParts extends LoopParts {
  members: MemberList;
  view: FleetView;
  appStore: AppStore;
  objects: AppObjects;
  room: RevisionRoom;
  neighbourhood: Neighbourhood;
  measurer: Measurer;
  notifier: Notifier;
  status: StatusWriter<FleetApp>;
}
