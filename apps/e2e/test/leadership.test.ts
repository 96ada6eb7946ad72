import { defaultTypes } from "@fedkit/federation-client";
import { leaderLocks } from "@fedkit/federation-client/internal";
import { builtInTypes } from "@fedkit/kube-client";
import { expect, it, onTestFinished } from "vitest";
import { ControllerRun } from "../testbed/binary.js";
import { addDeadWebhook } from "../testbed/kubefed.js";
import { eventually, stays } from "../testbed/observe.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const leaderElect = { leaseDuration: "4s", renewDeadline: "3s", retryPeriod: "300ms" };
const bed = await Testbed.federated({ members: ["a"], config: { ...calmHealth, leaderElect } });
const namespace = await bed.namespace();
const locks = leaderLocks(bed.federation);
const holders = () => Promise.all(locks.map(async (lock) => (await lock.read()).record?.holderIdentity));
const configMap = (name = bed.uniqueName()) =>
  bed.create(defaultTypes.configMaps, { namespace, name }, { template: { data: { v: "1" } } });

async function startStandby() {
  const standby = new ControllerRun([], { env: bed.env });
  onTestFinished(() => standby === bed.controller || standby.stop());
  await standby.printed(/standing by/);
  return standby.ready();
}

it("one replica holds both locks, and the other is ready but does no work", async () => {
  const standby = await startStandby();
  const [holder, leaseHolder] = await holders();
  expect([holder, leaseHolder]).toEqual([expect.stringMatching(/._./), holder]);
  await (await configMap()).propagated();
  expect(standby.stdout).not.toContain("control loops starting");
  expect((await standby.get("/metrics")).body).toContain("leader_election_master_status 0");
  expect((await bed.controller.get("/metrics")).body).toContain("leader_election_master_status 1");
});

it("killing the leader in the middle of its work loses nothing", async () => {
  const standby = await startStandby();
  const [edited, deleted] = await Promise.all([configMap(), configMap()]);
  await deleted.propagated();
  const created = await Promise.all(Array.from({ length: 30 }, () => configMap()));
  await Promise.all([
    edited.patch({ spec: { template: { data: { v: "2" } } } }),
    deleted.delete(),
    bed.controller.stop("SIGKILL"),
  ]);
  bed.controller = standby;

  for (const subject of [edited, ...created]) await subject.matching("a");
  await deleted.gone();
  expect(await deleted.copy("a")).toBeUndefined();
});

it("a leader that can't renew stops writing, stays up, and leads again", async () => {
  const subject = await configMap();
  await subject.propagated();
  const allowRenewal = await addDeadWebhook(bed, "leases.example.com", "coordination.k8s.io", ["leases"]);
  await bed.controller.printed(/no longer leading/);
  await subject.patch({ spec: { template: { data: { v: "2" } } } });
  await stays(async () => (await subject.copy("a")).data, { v: "1" }, 1500);
  expect((await bed.controller.get("/readyz")).status).toBe(503);
  await allowRenewal();
  await subject.matching("a");
});

it("a leader renews in time while its other requests queue behind a rate limit", async () => {
  await bed.startController("--rest-config-qps=8", "--rest-config-burst=1");
  const subjects = await Promise.all(Array.from({ length: 20 }, () => configMap()));
  for (const subject of subjects) await subject.matching("a");
  expect(bed.controller.logs.map(({ msg }) => msg)).not.toContain("no longer leading");
  await bed.startController();
});

it("a clean exit hands over without waiting for the lease", async () => {
  await bed.configure({ leaderElect: { leaseDuration: "1h" } });
  await eventually(async () => (await locks[1].read()).record.leaseDurationSeconds).toBe(3600);
  const standby = await startStandby();
  await bed.stopController();
  bed.controller = standby;
  await (await configMap()).propagated();
});

it("waits for as long as KubeFed renews its ConfigMap lock", async () => {
  await bed.stopController();
  expect(await holders()).toEqual(["", ""]);
  const renewAsKubeFed = () => {
    const renewTime = new Date().toISOString();
    const record = {
      holderIdentity: "kubefed_1",
      leaseDurationSeconds: 3,
      acquireTime: renewTime,
      renewTime,
      leaderTransitions: 0,
    };
    const annotations = { "control-plane.alpha.kubernetes.io/leader": JSON.stringify(record) };
    return bed.host
      .resource(builtInTypes.configMaps)
      .patch(bed.federation.systemRef("kubefed-controller-manager"), { metadata: { annotations } });
  };
  await renewAsKubeFed();
  const subject = await configMap();
  await bed.startController();
  await stays(() => renewAsKubeFed().then(() => subject.copy("a")), undefined, 4000);
  await subject.propagated();
});
