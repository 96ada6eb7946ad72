import { annotationPatch, defaultTypes } from "@fedkit/federation-core/api";
import {
  byId,
  entryOf,
  linesWith,
  partChanges,
  sealsOf,
  settingsSealOf,
  signaturePolicy,
} from "@fedkit/federation-core/apps";
import { ApiError } from "@fedkit/kube-client";
import { RolloutStore } from "@fedkit/federation-client/internal";
import { describe, expect, it } from "vitest";
import { canary, deploymentOf, memoryApp, production } from "../../../test/memory-app.js";

const minute = 60_000;
const guarded = { ...production, independentApproval: true };
const never = { from: "00:00", to: "00:01", timeZoneLabel: "zone" };

/** The app, on a host whose policy answers probes while `app.hasPolicy` is set. */
async function signedApp(stages = [canary, guarded]) {
  const app = await memoryApp({ stages });
  const { apps } = app.context.federation;
  const { name, answer } = signaturePolicy;
  apps.patch = async () => {
    if (app.hasPolicy) throw new ApiError(403, { reason: "Forbidden", message: `'${name}': ${answer}` });
  };
  let nonce = 0;
  async function sign(user, request, values, annotations = {}) {
    const signatures = linesWith(apps.objects.get("shop/shop"), { user, request, values }, String(nonce++));
    app.edit({ metadata: { annotations: annotationPatch({ ...annotations, signatures }) } });
    await app.clock.advance(100);
  }
  const release = () => ({
    entries: byId(
      ["deployments", "configMaps"].flatMap((type) =>
        [...app.onHost(type).objects.values()].map((object) => entryOf(defaultTypes[type], object)),
      ),
    ),
  });
  return Object.assign(app, {
    hasPolicy: true,
    sign,
    /** Makes the edits and signs them, as `apply` does, and waits for the canary. */
    async as(user, edit, waitMs = minute) {
      const before = release();
      edit();
      await sign(user, "edit", [...(await sealsOf(partChanges(before, release()))).values()]);
      await app.clock.advance(waitMs);
    },
    async approve(user, value = "production") {
      const approved = [`${app.status().rollout}/${value}`];
      await sign(user, "approved", approved, { approved });
      return app.after(minute);
    },
    async settle(user, rollout) {
      app.edit({ spec: { rollout } });
      await sign(user, "edit", [settingsSealOf(apps.objects.get("shop/shop").spec.rollout)]);
    },
    log: (revision = app.status().revision) =>
      app
        .status()
        .history.find((item) => item.revision === revision)
        .actions?.map(({ action, user = "?", refusal }) => `${action} ${user}${refusal ? " refused" : ""}`),
  });
}

describe("authors", () => {
  it("are all who have a change over the last good revision, even across a restart of the controller", async () => {
    const app = await signedApp();
    await app.as("alice", () => app.release("v2"));
    await app.restart();
    await app.as("bob", () => app.release("v3"));
    expect([app.log(), app.status().review]).toEqual([["Made bob"], { authors: ["alice", "bob"] }]);
    expect(await app.approve("alice")).toBe("AwaitingApproval: v3 v1 v1");
    expect(await app.approve("carol")).toBe("Complete: v3 v3 v3");
    expect(app.log()).toEqual(["Made bob", "Approved alice refused", "Approved carol"]);

    await app.as("alice", () => app.configure("2"));
    expect(app.status().review).toEqual({ authors: ["alice"] });
    await app.as("bob", () => (app.configure("1"), app.release("v4")));
    expect(app.status().review).toEqual({ authors: ["bob"] });
  });

  it("are partly unknown if one edit has no name, until someone signs it or replaces it", async () => {
    const app = await signedApp();
    app.configure("2");
    await app.as("alice", () => app.release("v2"));
    expect(app.log()).toEqual(["Made alice", "Made ?"]);
    expect([await app.approve("carol"), app.condition("Ready").reason]).toEqual([
      "AwaitingApproval: v2 v1 v1",
      "AuthorUnknown",
    ]);
    await app.sign("bob", "sign", [app.status().rollout]);
    expect([await app.after(minute), app.status().review]).toEqual([
      "AwaitingApproval: v2 v1 v1",
      { authors: ["alice", "bob"] },
    ]);
    app.configure("3");
    await app.after(minute);
    expect(app.status().review.reason).toBe("AuthorUnknown");
    await app.as("dave", () => app.configure("4"));
    expect(app.status().review).toEqual({ authors: ["alice", "bob", "dave"] });
  });

  it("never come from a signature that an earlier edit has left", async () => {
    const app = await signedApp();
    await app.as("alice", () => app.release("v2"));
    for (const image of ["v1", "v2"]) {
      app.release(image);
      await app.after(20_000);
    }
    expect([app.log(), app.status().review.reason]).toEqual([["Made alice", "Made ?"], "AuthorUnknown"]);

    await app.as("alice", () => app.release("v3"), 0);
    app.release("v2");
    await app.after(2 * minute);
    app.release("v3");
    await app.after(minute);
    expect(app.log()).toEqual(["Made ?"]);
  });

  it("are unknown for a deletion, and for what an earlier release has stored", async () => {
    const app = await signedApp();
    app.remove("configMaps", "settings");
    await app.after(minute);
    expect(app.log()).toEqual(["Made ?"]);
    await app.sign("alice", "sign", [app.status().rollout]);
    const store = new RolloutStore(app.context.federation, { namespace: "shop", name: "shop" });
    const stored = await store.readRecord();
    await store.writeRecord({ ...stored.record, audit: undefined }, stored);
    await app.restart();
    await app.after(minute);
    expect([app.log(1), app.status().stages[1].approval]).toEqual([undefined, "Required"]);
  });

  it("include those of the revisions that an undo has gone back over", async () => {
    const app = await signedApp();
    await app.as("alice", () => app.release("v2"));
    await app.approve("carol");
    await app.as("bob", () => app.configure("2"));
    await app.approve("carol");
    app.request("undo", "1");
    await app.after(minute);
    app.request("retry");
    await app.after(minute);
    expect([app.log().slice(2), app.status().review]).toEqual([
      ["Undid ?", "Retried ?"],
      { authors: ["alice", "bob"] },
    ]);
  });
});

describe("an independent approval", () => {
  it("is inherited from a stage in which nothing changes, and by no other stage", async () => {
    const empty = {
      name: "gate",
      clusterSelector: { matchLabels: { ring: "none" } },
      independentApproval: true,
    };
    const app = await signedApp([empty, canary, { ...production, approval: true }]);
    await app.as("alice", () => app.release("v2"));
    await app.approve("carol", "gate");
    expect(await app.approve("alice", "canary")).toBe("AwaitingApproval: v1 v1 v1");
    expect(await app.approve("carol", "canary")).toBe("AwaitingApproval: v2 v1 v1");
    expect(await app.approve("alice")).toBe("Complete: v2 v2 v2");
  });

  it("can't be given without the policy, and a name that was written then never counts", async () => {
    const app = await signedApp();
    app.hasPolicy = false;
    await app.as("alice", () => app.release("v2"));
    expect([await app.approve("carol"), app.condition("Ready").reason]).toEqual([
      "AwaitingApproval: v2 v1 v1",
      "PolicyMissing",
    ]);
    expect(app.status().history.at(-1).actions).toMatchObject([{ unverified: true }, { unverified: true }]);
    app.hasPolicy = true;
    await app.restart();
    expect([await app.after(minute), app.condition("Ready").reason]).toEqual([
      "AwaitingApproval: v2 v1 v1",
      "AuthorUnknown",
    ]);
  });

  it("is needed for a waiver and for an override too", async () => {
    const app = await signedApp([canary, { ...guarded, windows: [never] }]);
    app.change("a", { labels: {} });
    await app.as("alice", () => app.release("v2"));
    await app.approve("carol");
    await app.approve("alice", "canary:untested");
    expect(app.condition("Ready").reason).toBe("StageUntested");
    await app.approve("carol", "canary:untested");
    app.request("approved", "production:window");
    await app.after(minute);
    expect(await app.approve("alice", "production:window")).toBe("Progressing: v1 v1 v1");
    expect(await app.approve("carol", "production:window")).toBe("Complete: v2 v2 v2");
    expect(app.log().slice(2)).toEqual([
      "Waived alice refused",
      "Waived carol",
      "OverrodeWindow ? refused",
      "OverrodeWindow alice refused",
      "OverrodeWindow carol",
    ]);
  });
});

describe("the protected settings", () => {
  it.each([
    ["without the flag", [canary, production]],
    ["without the stage", [canary]],
    ["with the stage renamed", [canary, { ...guarded, name: "other" }]],
    ["with its clusters in an earlier stage", [{ ...canary, clusterSelector: {} }, guarded]],
    ["with a stage put first", [{ name: "all", clusterSelector: {} }, canary, guarded]],
  ])("stay in force against settings %s", async (_, stages) => {
    const app = await signedApp();
    await app.settle("alice", { stages });
    await app.as("alice", () => app.release("v2"));
    const { id } = app.status().heldSettings;
    await app.sign("alice", "approved", [id]);
    expect([await app.after(minute), app.status().warnings[0]]).toEqual([
      "AwaitingApproval: v2 v1 v1",
      expect.stringContaining(
        `someone other than alice, with "fedkit rollout approve shop -n shop --settings ${id}"`,
      ),
    ]);
    await app.sign("bob", "approved", [id]);
    await app.after(minute);
    expect(app.status().heldSettings).toBeUndefined();
    expect(app.status().stages.map(({ name }) => name)).toEqual(
      expect.arrayContaining(stages.map(({ name }) => name)),
    );
  });

  it("are not approved by an author of the revision that they would release", async () => {
    const app = await signedApp();
    await app.settle("alice", { stages: [canary, production] });
    await app.as("bob", () => app.release("v2"));
    const { id, authors } = app.status().heldSettings;
    await app.sign("bob", "approved", [id]);
    expect([await app.after(minute), authors]).toEqual(["AwaitingApproval: v2 v1 v1", ["alice", "bob"]]);
    await app.sign("carol", "approved", [id]);
    expect(await app.after(minute)).toBe("Complete: v2 v2 v2");
  });

  it("take stricter ones at once, and then hold those", async () => {
    const app = await signedApp();
    app.edit({ spec: { rollout: { stages: [{ ...canary, soak: "5m" }, guarded] } } });
    await app.after(1000);
    expect([app.status().heldSettings, app.status().stages[0].soakSeconds]).toEqual([undefined, 300]);
    app.edit({ spec: { rollout: { stages: [canary, guarded] } } });
    await app.after(1000);
    const { id, ...held } = app.status().heldSettings;
    expect(held).toMatchObject({ changes: ["Stage canary has a shorter soak"], reason: "AuthorUnknown" });
    await app.sign("bob", "approved", [id]);
    expect(app.status().stages[0].soakSeconds).toBe(300);
    await app.sign("alice", "sign", [id]);
    await app.sign("bob", "approved", [id]);
    expect(app.status().stages[0].soakSeconds).toBeUndefined();
  });

  it("outlast a FleetApp that is made anew", async () => {
    const app = await signedApp();
    app.context.federation.apps.erase("shop/shop");
    app.release("v2");
    await app.restart({ afterMs: minute });
    app.create({});
    expect(await app.after(minute)).toBe("AwaitingApproval: v2 v1 v1");
  });

  it("end when an administrator deletes the record", async () => {
    const app = await signedApp();
    app.edit({ spec: { rollout: { stages: [canary, production] } } });
    app.loseRecords();
    await app.restart();
    await app.after(minute);
    app.release("v2");
    expect(await app.after(minute)).toBe("Complete: v2 v2 v2");
  });

  it("go with the objects to an app of another name", async () => {
    const app = await signedApp();
    const { apps } = app.context.federation;
    const moved = { labels: { "fedkit.io/app": "store" } };
    apps.put({ metadata: { namespace: "shop", name: "store" }, spec: {} });
    app.put("configMaps", "settings", {}, moved);
    app.put("deployments", "web", {}, moved);
    app.put("deployments", "web", { template: deploymentOf("v2") }, moved);
    apps.erase("shop/shop");
    await app.clock.advance(minute);
    expect([apps.objects.get("shop/store").status.phase, app.images()]).toEqual([
      "AwaitingApproval",
      "v2 v1 v1",
    ]);
  });
});
