import { inspect } from "node:util";
import { defaultTypes } from "@fedkit/federation-core/api";
import { lastApplied, redact, redacting } from "@fedkit/federation-core/render";
import { ApiError } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { diffCopies } from "./diff-copies.js";

const { target, federated } = defaultTypes.secrets;
const secret = ({ metadata, ...body }) => ({
  apiVersion: "v1",
  kind: "Secret",
  type: "Opaque",
  ...body,
  metadata: { name: "database", labels: { team: "checkout" }, ...metadata },
});
const recorded = (object) => ({ annotations: { [lastApplied]: JSON.stringify(object) } });

describe.for([
  ["data", (value) => ({ data: { password: value } })],
  ["a misspelt field", (value) => ({ stringdata: { password: value } })],
  ["a key at the top", (value) => ({ password: value })],
  ["a list", (value) => ({ stringData: [{ password: value }] })],
  ["a field under metadata", (value) => ({ metadata: { stringData: { password: value } } })],
  ["a field under type", (value) => ({ type: { password: value } })],
  [
    "kubectl's annotation",
    (value) => ({ data: { other: value.length }, metadata: recorded({ stringData: { password: value } }) }),
  ],
  ...Object.entries({
    plainly: (value) => value,
    "in base64": btoa,
    "in JSON": (value) => JSON.stringify(secret({ data: { password: btoa(value) } })),
    "in JSON in base64": (value) => btoa(JSON.stringify({ old: [value] })),
  }).map(([how, encode]) => [
    `another annotation, ${how},`,
    (value) => ({ metadata: { annotations: { "kapp.k14s.io/original": encode(value) } } }),
  ]),
  ["annotations that are no map", (value) => ({ metadata: { annotations: [value] } })],
])("a value in %s", ([, body]) => {
  const [before, after] = [secret(body("hunter2")), secret(body("swordfish"))];

  it("is masked in a diff, which still shows that it changes", () => {
    const [created, updated] = [undefined, before].map((old) => diffCopies(target, old, after).join("\n"));
    expect(created + updated).not.toMatch(/hunter2|swordfish|aHVudGVy|c3dvcmRm|eyJ/);
    expect(created).toContain("team: checkout");
    expect(updated).toMatch(/^-.*\(before\)[^]*^\+.*\(after\)/m);
  });

  it("is taken out of a member's message and of the host's", () => {
    const [said, shown] = ["Secret database of checkout: hunter2", "Secret database of checkout: [redacted]"];
    expect(redact(said, target, before)).toBe(shown);
    expect(redact(said, federated, { spec: { template: before } })).toBe(shown);
  });
});

it.for(["overrides", "overrideRules"])("takes the values of %s out of the host's message", (field) => {
  const clusterOverrides = [
    { path: "/stringdata/password", value: "hunter2" },
    { path: "", value: secret({ data: { password: "swordfish" } }) },
    { path: "/metadata/annotations/example.com~1was", value: '{"password":"letmein"}' },
    { path: "/metadata/labels/team", value: "checkout" },
  ];
  const object = { spec: { [field]: [{ clusterName: "east", clusterOverrides }] } };
  const byKapp = { annotations: { "kapp.k14s.io/original": JSON.stringify(object) } };
  for (const holder of [object, { metadata: recorded(object) }, { metadata: byKapp }])
    expect(redact("east checkout hunter2 swordfish letmein", federated, holder)).toBe(
      "east checkout [redacted] [redacted] [redacted]",
    );
});

it("recognises a value in JSON that Go has written and quoted", () => {
  const said = String.raw`Invalid value: "{\"p\":\"a\\u0026b\\\"c\"}"`;
  expect(redact(said, target, { stringData: { p: 'a&b"c' } })).toBe(
    String.raw`Invalid value: "{\"p\":\"[redacted]\"}"`,
  );
});

it("leaves no value in a refusal's details or stack", async () => {
  const refusal = new ApiError(422, { message: "saw hunter2", reason: "Invalid", details: ["hunter2"] });
  const error = await redacting(Promise.reject(refusal), target, { data: { p: "hunter2" } }).catch(
    (thrown) => thrown,
  );
  expect(error).toMatchObject({ code: 422, reason: "Invalid", message: "saw [redacted]" });
  expect(inspect(error)).not.toContain("hunter2");
});
