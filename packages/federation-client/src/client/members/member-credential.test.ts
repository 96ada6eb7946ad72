import fc from "fast-check";
import { expect, it } from "vitest";
import { credentialIn, credentialStatusOf, withCredential } from "./member-credential.js";
import { isDue } from "./token-life.js";

const secretOf = (texts) => ({
  metadata: {},
  data: Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, btoa(text)])),
});
const jwt = (claims) => `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.x`;

it("reads back the last credential that was stored, and keeps others' keys", () => {
  const text = fc.string({ unit: "grapheme" });
  const word = fc.stringMatching(/^[\w.-]{1,9}$/).filter((each) => each !== "__proto__");
  const credential = fc.oneof(
    fc.record({
      kind: fc.constant("Token"),
      token: word,
      ttlMs: fc.constantFrom(undefined, 600_000, 86_400_000),
    }),
    fc.record({
      kind: fc.constant("Plugin"),
      provider: word,
      args: fc.array(text),
      env: fc.dictionary(word, text),
    }),
  );
  fc.assert(
    fc.property(credential, credential, (first, second) => {
      const secret = withCredential(withCredential(secretOf({ "ca.crt": "theirs" }), first), second);
      expect(credentialIn(secret, "It")).toEqual(second);
      expect(secret.data["ca.crt"]).toBe(btoa("theirs"));
    }),
    { seed: 1 },
  );
});

it("takes the token of a KubeFed Secret that has a certificate too", () => {
  expect(credentialIn(secretOf({ token: "abc\n", "tls.crt": "?" }), "It")).toEqual({
    kind: "Token",
    token: "abc",
  });
});

it.each([
  [{}, "token"],
  [{ token: "hunter2", tokenTTL: "1m" }, "tokenTTL"],
  [{ token: "hunter2", tokenTTL: "a day" }, "tokenTTL"],
  [{ "tls.crt": "hunter2", "tls.key": "hunter2" }, "tls.key"],
  [{ provider: "cloud", providerArgs: '["hunter2' }, "providerArgs"],
  [{ provider: "cloud", providerEnv: '["hunter2"]' }, "providerEnv"],
])("names the key that is wrong in %j, and no value", (texts, key) => {
  expect(() => credentialIn(secretOf(texts), "It")).toThrow(
    new RegExp(`^(?!.*hunter2)It has no usable key "${key}"`),
  );
});

it("shows an expiry only for a token that has one", () => {
  const statusOf = (token, ttlMs) => credentialStatusOf({ kind: "Token", token, ttlMs });
  const expiresAt = "1970-01-01T00:10:00Z";
  expect([statusOf("opaque"), statusOf(jwt({})), statusOf(jwt({ exp: 1e30 }))]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(statusOf(jwt({ exp: 600 }))).toEqual({ kind: "Token", expiresAt });
  expect(statusOf(jwt({ exp: 600 }), 600_000)).toEqual({ kind: "RenewedToken", expiresAt });
});

it("renews after a quarter of the life that was granted, and a permanent token at once", () => {
  const dueAt = (ageMs) => isDue(jwt({ iat: 100, exp: 500 }), ageMs);
  expect([-1, 0, 99_999, 100_000].map(dueAt)).toEqual([true, false, false, true]);
  expect(isDue(jwt({}), 0)).toBe(true);
});
