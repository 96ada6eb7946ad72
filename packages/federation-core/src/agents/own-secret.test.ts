import { expect, it } from "vitest";
import { withoutOwnSecret } from "./own-secret.js";

const forwarded = (target) => withoutOwnSecret(target, { namespace: "system", name: "key" });

it.each([
  "/api/v1/namespaces/system/secrets/key",
  "/api/v1/namespaces/system/secrets/key/?dryRun=All",
  "/api/v1/watch/namespaces/system/secrets/key",
  "/api/v1/namespaces/system/%73ecrets/%6bey",
  "/api/v1/namespaces/system/secrets%2Fkey",
  "/api/v1/namespaces/other/../system/secrets/key",
  "//api/v1/namespaces/system/secrets/key",
  "/api/v1/secrets#?",
  "/api/v1/%ff",
  "https://elsewhere.test/",
])("refuses %s", (target) => expect(forwarded(target)).toBeUndefined());

it.each([
  ["/api/v1/secrets", "metadata.name!=key"],
  ["/api/v1/watch/secrets/?fieldSelector=", "metadata.name!=key"],
  [
    "/api/v1/namespaces/system/secrets?fieldSelector=metadata.name%3Dkey",
    "metadata.name!=key,metadata.name=key",
  ],
  ["/api/v1/secrets?field%53elector=type%3Da&fieldSelector=type%3Db", "metadata.name!=key,type=a,type=b"],
])("leaves the Secret out of %s", (target, selector) => {
  expect(new URL(forwarded(target), "https://a").searchParams.getAll("fieldSelector")).toEqual([selector]);
});

it.each([
  "/",
  "/api",
  "/api/v1/namespaces/system",
  "/api/v1/namespaces/system/secrets/other",
  "/api/v1/namespaces/shop/secrets/key",
  "/api/v1/namespaces/shop/secrets?watch=true",
  "/apis/example.com/v1/namespaces/system/secrets/key",
  "/apis/rbac.authorization.k8s.io/v1/clusterroles/a%3Ab%5Cc",
])("passes %s on as it is", (target) => expect(forwarded(target)).toBe(target));
