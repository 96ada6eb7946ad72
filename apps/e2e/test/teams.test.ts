// A team whose only right on the host is one role in its own namespace.
import { join } from "node:path";
import { defaultTypes } from "@fedkit/federation-client";
import { enable, plan, removeTeam, setTeam } from "@fedkit/federation-client/admin";
import { KubeClient, builtInTypes, formatYaml, loadKubeConfig } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { Run } from "../testbed/binary.js";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { conditionOf, entryOf, eventually } from "../testbed/observe.js";
import { manifest, on, workload } from "../testbed/samples.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["b"], config: calmHealth });
const { host, federation, clients } = bed;
const { deployments, configMaps, roles, roleBindings, clusterRoleBindings } = builtInTypes;
const namespace = "shop";
const examples = join(import.meta.dirname, "../../../examples");
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
await federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { ring: "canary" } } });
await enable(host, { name: "rolebindings" });
await bed.succeed("team", "set", namespace, "--service-account=deployer", "--cluster-role=admin");

const roleRef = (name, kind = "ClusterRole") => ({ apiGroup: roles.group, kind, name });

/** Someone with one role in the team's namespace. */
async function memberOfTeam(name, role) {
  const token = await accountToken(host, { namespace, name });
  const subjects = [{ kind: "ServiceAccount", namespace, name }];
  const bind = (within) =>
    host.resource(roleBindings).create({ metadata: { namespace: within, name }, roleRef: role, subjects });
  await bind(namespace);
  const path = await bed.file("kubeconfig", await hostKubeconfigWith(bed, token));
  return {
    bind,
    client: new KubeClient(await loadKubeConfig({ path })),
    fedkit: (...args) => new Run([...args, "-n", namespace], { env: { KUBECONFIG: path } }).ended,
  };
}

const team = await memberOfTeam("admin", roleRef("fedkit-admin"));
const inputOf = async (...objects) => [
  "-f",
  await bed.file("app.yaml", objects.map(formatYaml).join("---\n")),
];
const policyOf = async (policy) => ["--policy", await bed.file("fedkit.yaml", formatYaml(policy))];
const subject = (type, name) => new Subject(bed, type, { namespace, name });
const web = (image) => manifest("Deployment", "web", workload("web", { replicas: 1, image }), "apps/v1");
const succeeds = ({ code, stdout, stderr }) => (expect(code, stdout + stderr).toBe(0), stdout);

describe("a team", () => {
  it("plans, ships, follows and deletes the example app", async () => {
    const input = [
      "-f",
      join(examples, "app"),
      "--policy",
      join(examples, "app/fedkit.yaml"),
      "--name=hello",
    ];
    expect(await team.fedkit("plan", ...input)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /Cluster b is unknown \(You may not read the fleet's clusters\):\n {2}unknown ConfigMap shop\/hello: It may be created\n {2}unknown Deployment/,
      ),
    });
    succeeds(await team.fedkit("apply", ...input, "--prune", "--wait"));
    expect(await clients.b.resource(deployments).get({ namespace, name: "hello" })).toMatchObject({
      status: { readyReplicas: 2 },
    });
    expect(succeeds(await team.fedkit("plan", ...input))).toContain("Host: no change");
    expect(succeeds(await team.fedkit("status", "--wait"))).toMatch(
      /\na +unknown +You may not read[^]*4 of 4 federated objects are ready/,
    );
    expect(succeeds(await team.fedkit("status", "deployment", "hello"))).toMatch(
      /\nb +yes +Scheduled.* yes +2\/2|\nb +yes +.*yes +2\/2/,
    );

    succeeds(await team.fedkit("delete", "--name=hello"));
    expect(await clients.b.resource(deployments).list({ namespace })).toEqual([]);
  });

  it("steers its own rollout", async () => {
    const stages = [
      { name: "canary", clusterSelector: { matchLabels: { ring: "canary" } } },
      { name: "production", clusterSelector: {}, approval: true },
    ];
    const policy = await policyOf({ app: { name: "web", rollout: { stages } } });
    succeeds(await team.fedkit("apply", ...(await inputOf(web("web:1"))), ...policy, "--wait"));
    const next = [...(await inputOf(web("web:2"))), ...policy];
    expect((await team.fedkit("plan", ...next)).stdout).toMatch(
      /It may be updated[^]*- +- image: web:1\n +\+ +- image: web:2/,
    );
    const applying = team.fedkit("apply", ...next, "--wait");
    await eventually(async () => (await federation.apps.get({ namespace, name: "web" })).status.phase).toBe(
      "AwaitingApproval",
    );
    expect((await team.fedkit("rollout", "status", "web")).stdout).toContain("AwaitingApproval");
    succeeds(await team.fedkit("rollout", "approve", "web"));
    succeeds(await applying);
    expect((await team.fedkit("rollout", "history", "web", "--diff=1..2")).stderr).toContain(
      "What the revisions hold is unknown",
    );
    expect(succeeds(await team.fedkit("rollout", "undo", "web"))).toContain("going back to revision 1");
    succeeds(await team.fedkit("delete", ...next));
  });

  it("can't grant itself more rights in a member, and status says so", async () => {
    const binding = (name, role) =>
      manifest(
        "RoleBinding",
        name,
        { roleRef: roleRef(role), subjects: [{ kind: "ServiceAccount", name: "deployer", namespace }] },
        `${roles.group}/v1`,
      );
    const manifests = [binding("less", "view"), binding("more", "cluster-admin")];
    const foreseen = (await plan(host, { manifests, namespace })).clusters[0].changes;
    expect(foreseen.map(({ action }) => action)).toEqual(["create", "fail"]);

    succeeds(await team.fedkit("apply", ...(await inputOf(...manifests))));
    const type = await federation.type("rolebindings.rbac.authorization.k8s.io");
    await subject(type, "less").propagated();
    await eventually(async () => entryOf(await subject(type, "more").get(), "b")).toMatchObject({
      status: "CreationFailed",
      message: expect.stringContaining('user "system:serviceaccount:shop:deployer"'),
    });
    expect((await team.fedkit("status", "rolebinding", "more")).stdout).toMatch(
      /is not ready[^]*attempting to grant RBAC permissions/,
    );

    // Losing the team's entry must not let it through.
    const { teams } = await federation.settings();
    await bed.configure({ teams: null });
    await eventually(async () => conditionOf(await subject(type, "more").get())).toMatchObject({
      reason: "TeamNotFound",
    });
    await bed.configure({ teams });
    await subject(type, "less").propagated();
    for (const name of bed.members)
      expect(await clients[name].resource(roleBindings).find({ namespace, name: "more" })).toBeUndefined();
    await subject(type, "more").delete();
    await subject(type, "more").gone();
  });

  it("keeps to its clusters, and loses no copy to a new limit until that is approved", async () => {
    const input = await inputOf(manifest("ConfigMap", "settings"));
    succeeds(await team.fedkit("apply", ...input, "--wait"));
    await setTeam(host, { namespace, placement: on("a") });
    const settings = subject(defaultTypes.configMaps, "settings");
    await eventually(async () => entryOf(await settings.get(), "b")?.status).toBe("RemovalHeld");
    expect(await settings.copy("b")).toBeDefined();
    succeeds(await team.fedkit("removals", "approve", "configmap", "settings", "--yes"));
    await settings.goneFrom("b");

    const both = await policyOf({ rules: [{ placement: on("a", "b") }] });
    succeeds(
      await team.fedkit("apply", ...(await inputOf(manifest("ConfigMap", "both"))), ...both, "--wait"),
    );
    expect((await team.fedkit("status", "configmap", "both")).stdout).toContain(
      "The namespace may not use b",
    );
    expect(await clients.b.resource(configMaps).find({ namespace, name: "both" })).toBeUndefined();

    const narrower = await policyOf({
      rules: [{ placement: { clusterSelector: { matchLabels: { ring: "typo" } } } }],
    });
    expect(await team.fedkit("apply", ...input, ...narrower)).toMatchObject({
      code: 255,
      stderr: expect.stringContaining("it is unknown which of them the new selector"),
    });
  });

  it("can't change its limits, its namespace or the types, even with a Role for every federated kind", async () => {
    const rules = [{ apiGroups: ["types.kubefed.io", "core.kubefed.io"], resources: ["*"], verbs: ["*"] }];
    await host.resource(roles).create({ metadata: { namespace, name: "wide" }, rules });
    const wide = await memberOfTeam("wide", roleRef("wide", "Role"));
    const privileged = {
      spec: { template: { metadata: { labels: { "pod-security.kubernetes.io/enforce": "privileged" } } } },
    };
    for (const { client } of (await bed.hasAdmissionPolicies()) ? [team, wide] : [team]) {
      await expect(setTeam(client, { namespace, serviceAccount: "" })).rejects.toMatchObject({ code: 403 });
      const patching = client
        .resource(defaultTypes.namespaces.federated)
        .patch({ namespace, name: namespace }, privileged);
      await expect(patching).rejects.toMatchObject({ code: 403 });
    }
    expect(
      (
        await team.fedkit(
          "apply",
          ...(await inputOf(web("web:3"), manifest("LimitRange", "none", { spec: { limits: [] } }))),
        )
      ).stderr,
    ).toContain('Ask an administrator to run "fedkit enable limitranges"');
    succeeds(await wide.fedkit("apply", ...(await inputOf(web("web:3"))), "--wait"));
  });
});

describe("the roles", () => {
  const may = async ({ client }, verb, resource) => {
    const resourceAttributes = { verb, resource, namespace, group: "types.kubefed.io" };
    const path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
    return (await client.request({ method: "POST", path, body: { spec: { resourceAttributes } } })).status
      .allowed;
  };

  it("differ as Kubernetes's own do, and the view role shows the fleet if it is bound in the system namespace", async () => {
    const [viewer, editor] = await Promise.all(
      ["view", "edit"].map((role) => memberOfTeam(role, roleRef(`fedkit-${role}`))),
    );
    const questions = [
      ["list", "federateddeployments"],
      ["list", "federatedsecrets"],
      ["create", "federateddeployments"],
      ["create", "federatedrolebindings"],
      ["patch", "federatednamespaces"],
    ];
    const answers = (who) => Promise.all(questions.map((question) => may(who, ...question)));
    await eventually(() => Promise.all([viewer, editor, team].map(answers))).toEqual([
      [true, false, false, false, false],
      [true, true, true, false, false],
      [true, true, true, true, false],
    ]);

    await viewer.bind(federation.systemNamespace);
    const { stdout, stderr } = await viewer.fedkit("status", "configmap", "both");
    expect(stdout + stderr).toMatch(/\nb +no +The namespace may not use it/);
    expect((await viewer.fedkit("status")).stderr).toContain("You may not list federatedsecrets");
  });

  it("are bound to nobody and aggregated into nothing", async () => {
    const bindings = await host.resource(clusterRoleBindings).list();
    expect(bindings.filter((each) => each.roleRef.name.startsWith("fedkit"))).toEqual([]);
    const shipped = await host
      .resource(builtInTypes.clusterRoles)
      .list({ labelSelector: "fedkit.io/team-role" });
    expect(shipped.map(({ metadata }) => Object.keys(metadata.labels))).toEqual(
      Array(4).fill(["fedkit.io/team-role"]),
    );
  });
});

it("keeps the limits while a member refuses an object, unless that is confirmed", async () => {
  const within = await bed.hostNamespace();
  await setTeam(host, { namespace: within, serviceAccount: "powerless" });
  const refused = await bed.create(
    defaultTypes.configMaps,
    { namespace: within, name: "refused" },
    { template: {} },
  );
  await eventually(async () => entryOf(await refused.get(), "a")?.status).toBe("CreationFailed");

  const listed = expect.stringContaining(`FederatedConfigMap ${within}/refused: a says CreationFailed`);
  for (const args of [
    ["remove", within],
    ["set", within, "--service-account="],
  ]) {
    expect(await bed.fedkit("team", ...args)).toMatchObject({
      code: 255,
      stdout: listed,
      stderr: expect.stringContaining("Pass --yes"),
    });
    expect(await bed.fedkit("team", ...args, "--dry-run")).toMatchObject({ code: 0, stderr: listed });
  }
  await expect(removeTeam(host, { namespace: within })).rejects.toMatchObject({ message: listed });
  await setTeam(host, { namespace: within, placement: on("a") });
  expect(await refused.copy("a")).toBeUndefined();

  await bed.succeed("team", "remove", within, "--yes");
  await refused.matching("a", "b");
});

it("refuses a limit that allows no cluster, and lifts the limits with the team", async () => {
  await expect(setTeam(host, { namespace, placement: on("typo") })).rejects.toThrow(
    'No cluster "typo" is joined',
  );
  await expect(setTeam(host, { namespace, serviceAccount: "" })).rejects.toThrow(
    "clusterRole needs serviceAccount",
  );
  await bed.succeed("team", "remove", namespace);
  await subject(defaultTypes.configMaps, "both").matching("a", "b");
  await expect(removeTeam(host, { namespace })).rejects.toThrow("has no team");
});
