import { once } from "node:events";
import { startFleet } from "@fedkit/local-clusters";
import { sleep } from "@fedkit/wait-utils";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import {
  ConnectionError,
  KubeClient,
  annotationLock,
  leaseLock,
  loadKubeConfig,
  runElection,
} from "../src/index.js";

let fleet, kube;
beforeAll(async () => {
  fleet = await startFleet({ clusters: 1, controllers: [] });
  kube = new KubeClient(await loadKubeConfig({ path: fleet.kubeconfigPath }));
});
afterAll(() => fleet?.stop());

const times = { leaseDurationMs: 3000, renewDeadlineMs: 2000, retryPeriodMs: 200 };
const eventually = (read) => expect.poll(read, { timeout: 20_000 });

/** `history` gets each start and end of a term. */
function contend(identity, name, history, makers = [annotationLock, leaseLock]) {
  const stop = new AbortController();
  const party = { isCutOff: false, state: undefined };
  const locks = makers.map((make) => ({
    read: (options) =>
      party.isCutOff
        ? Promise.reject(new ConnectionError("cut off"))
        : make(kube, { namespace: "default", name }).read(options),
  }));
  async function lead(signal) {
    history.push(`${identity} starts`);
    await once(signal, "abort");
    history.push(`${identity} stops`);
  }
  const ended = runElection({
    ...times,
    identity,
    locks,
    lead,
    signal: stop.signal,
    onChange: (state) => (party.state = state),
  });
  const leave = () => (stop.abort(), ended);
  onTestFinished(leave);
  return Object.assign(party, { leave });
}

it("elects one of several, and frees the locks on a clean exit", async () => {
  const history = [];
  const parties = ["a", "b", "c"].map((identity) => contend(identity, "clean", history));
  await eventually(() => parties.map(({ state }) => state?.role).sort()).toEqual([
    "leader",
    "standby",
    "standby",
  ]);
  const leader = parties.find(({ state }) => state.role === "leader");
  await Promise.all(parties.filter((party) => party !== leader).map(({ leave }) => leave()));
  await leader.leave();
  expect(history).toHaveLength(2);
  for (const make of [annotationLock, leaseLock]) {
    expect((await make(kube, { namespace: "default", name: "clean" }).read()).record.holderIdentity).toBe("");
  }
});

it("reports leadership only once it leads, however late the lock is won", async () => {
  const events = [];
  const stop = new AbortController();
  const lock = leaseLock(kube, { namespace: "default", name: "late" });
  let reads = 0;
  const slowAtFirst = async () => {
    if (reads++ === 0) await sleep(times.renewDeadlineMs);
    return lock.read();
  };
  await runElection({
    ...times,
    locks: [{ read: slowAtFirst }],
    signal: stop.signal,
    lead: (term) => (events.push("leads"), once(term, "abort")),
    onChange: ({ role }) => role === "leader" && (events.push("reported"), stop.abort()),
  });
  expect(events).toEqual(["leads", "reported"]);
});

it.for([
  ["both locks", [annotationLock, leaseLock]],
  ["the old lock alone", [annotationLock]],
])("stops a leader that holds %s and can't renew, before another starts", async ([, makers]) => {
  const [history, name] = [[], `cut-${makers.length}`];
  const first = contend("a", name, history, makers);
  await eventually(() => first.state).toEqual({ role: "leader" });
  const second = contend("b", name, history);
  await eventually(() => second.state).toEqual({ role: "standby", leader: "a" });

  first.isCutOff = true;
  await eventually(() => history).toEqual(["a starts", "a stops", "b starts"]);
  first.isCutOff = false;
  await eventually(() => first.state).toEqual({ role: "standby", leader: "b" });
  await second.leave();
  await eventually(() => history.slice(3)).toEqual(["b stops", "a starts"]);
});

it("rejects with the leader's own failure, and frees the lock", async () => {
  const lock = leaseLock(kube, { namespace: "default", name: "failing" });
  const lead = () => Promise.reject(new Error("broken"));
  await expect(runElection({ locks: [lock], lead, signal: new AbortController().signal })).rejects.toThrow(
    "broken",
  );
  expect((await lock.read()).record.holderIdentity).toBe("");
});
