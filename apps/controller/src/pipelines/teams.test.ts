import { builtInTypes } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { deploymentOf, memoryApp } from "../../test/memory-app.js";
import { on, settingsOf } from "../../test/memory-fleet.js";

const minute = 60_000;
const limit = (app, team) =>
  app.context.settings.set(settingsOf({ teams: [{ namespace: "shop", ...team }] }));

it("writes nothing when a team gets an account, and from then on as that account", async () => {
  const app = await memoryApp();
  const binding = () => app.servers.a.resource(builtInTypes.roleBindings).objects.get("shop/fedkit-team");
  limit(app, { serviceAccount: "deployer", clusterRole: "admin" });
  await app.clock.advance(minute);
  expect(app.takeMemberWrites()).toEqual({ a: [], b: [], c: [] });

  for (const clusterRole of ["admin", "edit", undefined]) {
    limit(app, { serviceAccount: "deployer", clusterRole });
    app.configure(`as ${clusterRole}`);
    await app.clock.advance(minute);
    expect(binding()?.roleRef.name).toBe(clusterRole);
    expect(app.takeMemberWrites().a).toContain("replace configmaps shop/settings");
  }
  expect([...app.servers.a.impersonated]).toEqual(["system:serviceaccount:shop:deployer"]);
});

it("leaves alone a RoleBinding of that name which is someone else's", async () => {
  const app = await memoryApp();
  const bindings = app.servers.a.resource(builtInTypes.roleBindings);
  const theirs = bindings.put({
    metadata: { namespace: "shop", name: "fedkit-team" },
    roleRef: { name: "theirs" },
  });
  limit(app, { serviceAccount: "deployer" });
  app.configure("2");
  await app.clock.advance(minute);
  expect([app.marks(), ...bindings.objects.values()]).toEqual(["2 2 2", theirs]);
});

it("schedules replicas and chooses clusters among the allowed ones", async () => {
  const app = await memoryApp({}, { isEmpty: true });
  limit(app, {
    placement: { clusterSelector: { matchExpressions: [{ key: "ring", operator: "DoesNotExist" }] } },
  });
  await app.clock.advance(minute);
  app.create({
    placement: { groups: [{ name: "one", count: 1, prefer: [{ matchLabels: { ring: "canary" } }] }] },
  });
  app.release("v1");
  app.context.federation.preferences.put({
    metadata: { namespace: "shop", name: "spread" },
    spec: { targetKind: "FederatedDeployment", totalReplicas: 6 },
  });
  app.put("deployments", "spread", { template: deploymentOf("v1", 0), placement: undefined }, {});
  await app.clock.advance(minute);
  const replicas = () => app.inEach("deployments", "spread", (copy) => copy?.spec.replicas);
  expect(app.images()).toMatch(/^- (v1 -|- v1)$/);
  expect(replicas()).toBe("- 3 3");

  app.members.set("c", { labels: { ring: "late" } });
  await app.clock.advance(minute);
  expect(replicas()).toBe("- 6 3");
});

it("keeps a team's object out of another namespace's app", async () => {
  const app = await memoryApp();
  app.context.settings.set(settingsOf({ teams: [{ namespace: "rival" }] }));
  app.federatedNamespaces.put({
    metadata: { namespace: "rival", name: "rival" },
    spec: { placement: on("a") },
  });
  const marks = { labels: { "fedkit.io/app": "shop" }, annotations: { "fedkit.io/app-namespace": "shop" } };
  app.put("deployments", "intruder", { template: deploymentOf("broken") }, { namespace: "rival", ...marks });
  await app.clock.advance(minute);
  expect(app.status()).toMatchObject({ phase: "Complete", revision: 1 });
  const intruders = app.onHost("deployments").objects;
  expect(intruders.get("rival/intruder").status.conditions).toContainEqual(
    expect.objectContaining({ reason: "AppNotAllowed" }),
  );
  app.release("v2");
  expect(await app.after(minute)).toBe("Complete: v2 v2 v2");
});
