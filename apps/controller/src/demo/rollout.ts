import { StalledError, type Policy } from "@fedkit/federation-client";
import { apply, deleteApplied, watchRollout } from "@fedkit/federation-client/admin";
import { builtInTypes, parseYaml, type KubeObject } from "@fedkit/kube-client";
import appExample from "../../../../examples/app/app.yaml";
import policyExample from "../../../../examples/rollout.yaml";
import { print } from "../cli/output.js";
import { formatRollout, formatRolloutPreview } from "../cli/rollout-view.js";
import { imageOf } from "./propagation.js";
import { heading, printTable, type Stage } from "./stage.js";

const hello = { namespace: "shop", name: "hello" };
const badImage = "registry.invalid/nginx:1.29";

/** The examples with another image, and with times that suit a demo. */
function inputFor(image: string) {
  const policy = policyExample.replace("30s", "2s").replace("1m", image === badImage ? "6s" : "1m");
  return {
    namespace: hello.namespace,
    name: hello.name,
    manifests: parseYaml(appExample.replace("nginx:1.27", image)) as KubeObject[],
    policy: { rules: [], ...(parseYaml(policy)[0] as Pick<Policy, "app">) },
  };
}

/** Draws the rollout when the canary soaks, and when it has ended. */
async function release({ federation: { host }, limits }: Stage, image: string) {
  const result = await apply(host, { ...inputFor(image), signal: limits.signal });
  for (const rollout of result.rollouts) print(formatRolloutPreview(rollout));
  const signal = AbortSignal.any([limits.signal, AbortSignal.timeout(limits.timeoutMs)]);
  let hasShownSoak = false;
  for await (const report of watchRollout(host, { ...hello, signal })) {
    if (report.revision !== result.rollouts[0]?.revision) continue;
    const isOver = report.ready || report.failed;
    if (isOver || (report.reason === "Soaking" && !hasShownSoak))
      print(`\n${formatRollout(report, Date.now())}`);
    hasShownSoak ||= report.reason === "Soaking";
    if (report.failed && image !== badImage)
      throw new StalledError([{ kind: "App", key: hello.name, message: report.message ?? "" }]);
    if (isOver) return;
  }
}

function readCopies({ federation, members, limits }: Stage) {
  return Promise.all(
    members.map(async (name) =>
      (await federation.member(name)).resource(builtInTypes.deployments).get(hello, limits),
    ),
  );
}

export async function showRollout(stage: Stage): Promise<void> {
  const { federation, members, limits } = stage;
  const [canary = ""] = members;
  await federation.clusters.patch(
    federation.systemRef(canary),
    { metadata: { labels: { ring: "canary" } } },
    limits,
  );
  heading(
    `Label ${canary} ring=canary; fedkit apply -f examples/app/app.yaml --policy examples/rollout.yaml`,
  );
  await release(stage, "nginx:1.27");
  heading("Release nginx:1.28; fedkit rollout status hello --watch");
  await release(stage, "nginx:1.28");

  heading(`Release ${badImage}, which does not exist`);
  const before = await readCopies(stage);
  await release(stage, badImage);
  const after = await readCopies(stage);
  heading("The copies, as read from each member");
  printTable(
    ["Member", "Image", "Changes for the bad release"],
    after.map((copy, index) => [
      members[index] ?? "",
      imageOf(copy),
      (copy.metadata.generation ?? 0) - (before[index]?.metadata.generation ?? 0),
    ]),
  );
  await deleteApplied(federation.host, { ...hello, ...limits });
}
