import { labelsOf, versionLabel } from "@fedkit/federation-core/api";
import { expect, it } from "vitest";
import { memoryFleet } from "../../../test/memory-fleet.js";
import { Watch } from "../../runtime/watch.js";
import { keepVersionLabel } from "./version-label.js";

const minute = 60_000;

it("rises at once, and falls only once the older version has lasted", async () => {
  const { tasks, context, clock } = await memoryFleet();
  const ref = context.federation.systemRef("c");
  context.federation.clusters.put({ metadata: ref });
  const clusters = new Watch(tasks, context, context.federation.clusters);
  await clusters.listed();
  keepVersionLabel({ tasks, context, clusters, name: "c" });
  async function labelAfter(kubernetesVersion, durationMs) {
    context.federation.clusters.put({ ...clusters.get(ref), status: { kubernetesVersion } });
    await clock.advance(durationMs);
    return clusters.get(ref).metadata.labels[versionLabel];
  }
  expect(await labelAfter("v1.9.2-eks-1a", minute)).toBe("v1.9");
  for (const version of ["v1.10.0", "v1.9.2", "v1.10.0", "v1.9.2"])
    expect(await labelAfter(version, 9 * minute)).toBe("v1.10");
  expect(await labelAfter("v1.9.2", 2 * minute)).toBe("v1.9");
});

it("goes by status while the label is missing", () => {
  expect(labelsOf({ metadata: {}, status: { kubernetesVersion: "v1.34.3+k3s1" } })).toEqual({
    [versionLabel]: "v1.34",
  });
});
