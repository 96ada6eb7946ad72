import { join } from "node:path";
import { defaultTypes } from "@fedkit/federation-client";
import { formatYaml, keyOf } from "@fedkit/kube-client";
import { expect } from "vitest";

const { configMaps, deployments, secrets, services, namespaces } = defaultTypes;

export function whatHappened(before, after) {
  const actionOf = (old, next) => {
    if (!old || !next) return old ? "delete" : "create";
    if (!old.labels?.["kubefed.io/managed"] && next.labels?.["kubefed.io/managed"]) return "adopt";
    return JSON.stringify(old) === JSON.stringify(next) ? undefined : "update";
  };
  return [...new Set([...before.keys(), ...after.keys()])]
    .flatMap(
      (id) =>
        actionOf(before.get(id), after.get(id))?.replace(/.*/, (action) => id.replace(" ", ` ${action} `)) ??
        [],
    )
    .sort();
}

/** Runs `fedkit plan` and `fedkit apply` on a testbed. */
export function planning(bed) {
  /** The flags that name these objects and rules. */
  async function input(objects, rules?) {
    const folder = await bed.folder({
      "app.yaml": objects.map(formatYaml).join("---\n"),
      ...(rules && { "fedkit.yaml": formatYaml({ rules }) }),
    });
    return ["-f", folder, ...(rules ? ["--policy", join(folder, "fedkit.yaml")] : [])];
  }

  async function plan(...args) {
    const { code, stdout, stderr } = await bed.fedkit("plan", ...args, "-o", "json");
    expect(code, stderr).toBeLessThan(3);
    const { clusters } = JSON.parse(stdout);
    const changes = clusters.flatMap(({ name: cluster, changes }) =>
      changes.map((change) => ({ cluster, ...change })),
    );
    return {
      code,
      stdout,
      clusters,
      changes,
      lines: changes
        .map((change) => `${change.cluster} ${change.action} ${change.kind} ${keyOf(change)}`)
        .sort(),
    };
  }

  /** Every object of the members that a test here may touch, without what the members themselves change. */
  async function snapshot() {
    const entries = [];
    for (const cluster of bed.members) {
      for (const { target } of [configMaps, deployments, secrets, services, namespaces]) {
        for (const { metadata, kind, spec, data } of await bed.clients[cluster].resource(target).list()) {
          if (metadata.name !== "kube-root-ca.crt")
            entries.push([`${cluster} ${kind} ${keyOf(metadata)}`, { spec, data, labels: metadata.labels }]);
        }
      }
    }
    return new Map(entries);
  }

  // A member writes a ConfigMap into each new namespace.
  const writesSoFar = () => bed.memberWrites(deployments, secrets, namespaces);

  /**
   * Checks that the plan writes nothing, that apply then does just what it said, and that nothing is left to plan.
   * Only apply takes --yes, which approves the removals that the plan shows as held.
   */
  async function planAndApply(...flags) {
    const args = flags.filter((flag) => flag !== "--yes");
    const [before, writes] = [await snapshot(), await writesSoFar()];
    const planned = await plan(...args);
    expect(await writesSoFar()).toBe(writes);
    await bed.succeed("apply", ...flags, "--wait");
    expect([planned.code, planned.lines]).toEqual([1, whatHappened(before, await snapshot())]);
    expect(await plan(...args)).toMatchObject({ code: 0, lines: [] });
    return planned;
  }

  return { input, plan, planAndApply, snapshot };
}
