import { startFleet, startFleetPool } from "@fedkit/local-clusters";

/** These histograms are four fifths of /metrics, which some tests read several times a second. */
const unreadMetrics = [
  "apiserver_admission_controller_admission_duration_seconds",
  "apiserver_request_body_size_bytes",
  "apiserver_request_duration_seconds",
  "apiserver_request_sli_duration_seconds",
  "apiserver_request_slo_duration_seconds",
  "apiserver_response_sizes",
  "apiserver_watch_cache_read_wait_seconds",
  "apiserver_watch_events_sizes",
  "etcd_request_duration_seconds",
  "workqueue_queue_duration_seconds",
  "workqueue_work_duration_seconds",
];

/** One for each of vitest's workers. It goes when the worker does. */
let pool;
const fleets = new Set();

/** A fleet on the API servers that this worker's last file used, unless the options need others. */
export async function fleetFor({ clusters, controllers, controllerManagerFlags, ...special }) {
  const own = { clusters, controllers, controllerManagerFlags };
  const shared = () =>
    (pool ??= startFleetPool({ apiServerFlags: { "disabled-metrics": unreadMetrics.join() } }));
  const fleet = await (Object.keys(special).length > 0
    ? startFleet({ ...own, ...special })
    : (await shared()).startFleet(own));
  fleets.add(fleet);
  return fleet;
}

export async function stopFleets() {
  await Promise.all([...fleets].map((fleet) => fleet.stop()));
  fleets.clear();
}
