import { expect, it } from "vitest";
import { chooseLogin } from "./login-choice.js";

const cluster = { metadata: {}, spec: {} };
const renewed = { kind: "Token", token: "t", ttlMs: 600_000 };
const plugin = { kind: "Plugin", provider: "cloud" };

it.each([
  ["a new member", {}, undefined, { ttlMs: 30 * 86_400_000, users: [] }],
  ["a repeat with a permanent token", {}, { kind: "Token", token: "t" }, { users: [] }],
  ["a repeat", {}, renewed, { ttlMs: 600_000, users: [] }],
  ["a rotation", { rotateToken: true }, renewed, { ttlMs: 600_000, users: [] }],
  ["a return to a permanent token", { tokenTtlMs: 0 }, plugin, { users: [] }],
  ["a repeat with a plugin", {}, plugin, { given: plugin, users: "keep" }],
  [
    "a switch from a certificate",
    { credentialProvider: { name: "cloud" } },
    { kind: "Certificate" },
    { given: plugin, users: [] },
  ],
])("chooses for %s", (_, options, held, login) => {
  expect(chooseLogin(options, cluster, held)).toEqual(login);
});

it.each([
  [{ tokenTtlMs: 60_000 }, undefined, "10m or more"],
  [{ tokenTtlMs: NaN }, undefined, "10m or more"],
  [{ tokenTtlMs: 0, credentialProvider: { name: "cloud" } }, undefined, "only one of"],
  [{ clientCertificate: { cert: "a", key: "b" } }, undefined, "must be PEM"],
  [{ rotateToken: true }, plugin, "uses no token"],
])("refuses %j", (options, held, message) => {
  expect(() => chooseLogin(options, cluster, held)).toThrow(message);
});

it("makes no token for a member whose certificate is lost", () => {
  const lost = { ...cluster, status: { credential: { kind: "Certificate" } } };
  expect(() => chooseLogin({}, lost, undefined)).toThrow("Secret is lost");
});
