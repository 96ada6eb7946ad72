import assert from "node:assert/strict";
import { StalledError } from "@fedkit/federation-client";
import { apply, approveRollout, watchRollout, type AppReport } from "@fedkit/federation-client/admin";
import { builtInTypes, keyOf } from "@fedkit/kube-client";
import { withTimeLimit } from "@fedkit/wait-utils";
import { formatTable } from "../terminal/table.js";
import { canary, members, production, type DemoFleet } from "./demo-fleet.js";
import { listOf, say, show } from "./narration.js";
import { imageOf, images, readCopies, shopInput, showCopies, soakSeconds, web } from "./shop.js";

/** Only the bad release gets so short a deadline, which a good one could miss on a busy machine. */
const shortDeadlineSeconds = 8;

/** Applies the input, and yields the reports on its rollout until that is complete or has failed. */
export async function* release(
  { federation: { host }, limits }: DemoFleet,
  input: ReturnType<typeof shopInput>,
): AsyncGenerator<AppReport> {
  const { rollouts } = await apply(host, { ...input, signal: limits.signal });
  const signal = withTimeLimit(limits.signal, 2 * limits.timeoutMs);
  for await (const report of watchRollout(host, { ...web, signal })) {
    if (report.revision !== rollouts[0]?.revision) continue;
    yield report;
    if (report.ready || report.failed) return;
  }
}

async function showCanary(demo: DemoFleet) {
  const copies = await readCopies(demo);
  for (const { MEMBER, IMAGE } of copies) assert.equal(IMAGE, MEMBER === canary ? images.good : images.first);
  say(
    `The canary has stayed healthy for ${soakSeconds} seconds, as the policy demands. ` +
      "Production still runs the old version, and waits for an approval:",
  );
  show(formatTable(copies));
}

export async function showStagedRollout(demo: DemoFleet): Promise<void> {
  say(
    `The demo changes the image to ${images.good} and applies the manifests again. ` +
      `The policy makes ${canary} the canary, which is the member that tries each release first.`,
  );
  let isApproved = false;
  for await (const { failed, phase, message = "" } of release(demo, shopInput(images.good))) {
    if (failed) throw new StalledError([{ kind: "App", key: keyOf(web), message }]);
    if (phase !== "AwaitingApproval" || isApproved) continue;
    await showCanary(demo);
    await approveRollout(demo.federation.host, { ...web, ...demo.limits });
    isApproved = true;
  }
  say("The demo approves, and fedkit updates the two production members, one after the other:");
  await showCopies(demo, images.good);
}

/** A Deployment keeps a ReplicaSet for each image that it has had. */
export async function membersThatHad({ inside, limits }: DemoFleet, image: string): Promise<string[]> {
  const found = [];
  for (const name of members) {
    const replicaSets = inside(name).resource(builtInTypes.replicaSets);
    const items = await replicaSets.list({ ...limits, namespace: web.namespace });
    if (items.some((replicaSet) => imageOf(replicaSet) === image)) found.push(name);
  }
  return found;
}

export async function showRollback(demo: DemoFleet): Promise<void> {
  say(
    `The next release names the image ${images.bad}, which does not exist. ` +
      `The policy gives the canary ${shortDeadlineSeconds} seconds to become healthy.`,
  );
  let last: AppReport | undefined;
  for await (const report of release(demo, shopInput(images.bad, { deadlineSeconds: shortDeadlineSeconds })))
    last = report;
  assert.equal(last?.phase, "RolledBack");
  say(`The canary's new pod could not start, so fedkit put ${images.good} back:`);
  await showCopies(demo, images.good);

  assert.deepEqual(await membersThatHad(demo, images.bad), [canary]);
  say(`The members' ReplicaSets show that ${listOf(production)} never received the bad image.`);
  await revert(demo);
}

export async function revert(demo: DemoFleet): Promise<void> {
  const reverted = await apply(demo.federation.host, {
    ...shopInput(images.good),
    signal: demo.limits.signal,
  });
  await reverted.waitUntilReady(demo.limits);
  say("The demo reverts the manifests, and fedkit reports the app as ready again.");
}
