import { describe, expect, it } from "vitest";
import { federateManifests } from "./manifests.js";

const object = (kind, annotations, body = {}, apiVersion = "v1") => ({
  apiVersion,
  kind,
  ...body,
  metadata: { name: "x", annotations, ...body.metadata },
});
const hook = (events, more = {}, body = {}) =>
  object("Job", { "helm.sh/hook": events, ...more }, body, "batch/v1");
const forHelm = (rules, ...manifests) => federateManifests(manifests, { forHelm: true, policy: { rules } });
const kindsOf = ({ objects }) => objects.map(({ kind }) => kind);
const toMembers = [{ hooks: "Members" }];

it.for([
  ["pre-install", true],
  ["post-upgrade, post-delete", true],
  ["pre-delete", false],
  ["post-delete,pre-rollback", false],
  ["test", false],
])("outside Helm, a hook for %s is taken: %s", ([events, isTaken]) => {
  const converted = federateManifests([hook(events)]);
  expect(kindsOf(converted)).toEqual(isTaken ? ["FederatedJob"] : []);
  expect(converted.warnings).toEqual([expect.stringMatching(isTaken ? /ordinary object/ : /left out/)]);
});

describe("under Helm", () => {
  it("a hook stays on the host, with a note that status shows unless the policy chose that", () => {
    const manifests = [hook("pre-install"), object("Service")];
    const noteOf = ({ objects }) => objects[1].metadata.annotations["fedkit.io/not-carried"];
    expect(forHelm([], ...manifests).objects[0]).toEqual(manifests[0]);
    expect(noteOf(forHelm([], ...manifests))).toMatch(/hook Job x goes to the host/);
    expect(noteOf(forHelm([{ hooks: "Host" }], ...manifests))).toBeUndefined();
  });

  it("a hook for the members keeps its events, and is deleted with the release instead of on success", () => {
    const source = hook("pre-upgrade,post-delete", { "helm.sh/hook-delete-policy": "hook-succeeded" });
    const marks = ({ metadata: { annotations }, spec }) => [
      annotations["helm.sh/hook"],
      annotations["helm.sh/hook-delete-policy"],
      "template" in spec,
    ];
    expect(forHelm(toMembers, source).objects.map(marks)).toEqual([
      ["pre-upgrade", "before-hook-creation", true],
      ["post-delete", "before-hook-creation,hook-succeeded", false],
    ]);
  });

  it("a hook that holds data is never deleted to be run again", () => {
    const [claim] = forHelm(
      toMembers,
      object("PersistentVolumeClaim", { "helm.sh/hook": "pre-upgrade" }),
    ).objects;
    expect(claim.metadata.annotations).not.toHaveProperty(["helm.sh/hook"]);
    expect(claim.metadata.annotations["helm.sh/resource-policy"]).toBe("keep");
  });

  it("a hook with generateName passes, or gets a name", () => {
    const source = hook("pre-install", {}, { metadata: { name: undefined, generateName: "setup-" } });
    expect(forHelm([], source).objects).toEqual([source]);
    expect(forHelm(toMembers, source).objects[0].metadata.name).toBe("setup-hook");
  });

  it("hooks can't be sent by Helm 3, which passes none", () => {
    expect(() => forHelm(toMembers, object("Service"))).toThrow(/Helm 3/);
    const fromHelm4 = object("Service", { "postrenderer.helm.sh/postrender-filename": "a.yaml" });
    expect(kindsOf(forHelm(toMembers, fromHelm4))).toEqual(["FederatedService"]);
  });

  it("the host keeps a Secret's values without its labels, unless the policy says no", () => {
    const secret = object(
      "Secret",
      { note: "x" },
      { metadata: { labels: { a: "b" } }, data: { key: "eA==" } },
    );
    expect(forHelm([], secret).objects[0]).toEqual(
      object("Secret", { "fedkit.io/host-copy": "true" }, { data: secret.data }),
    );
    expect(kindsOf(forHelm([{ keepOnHost: false }], secret))).toEqual(["FederatedSecret"]);
    expect(kindsOf(forHelm([], object("Secret")))).toEqual(["FederatedSecret"]);
  });
});
