import { expect, it } from "vitest";
import { readSettings } from "../resources/settings.js";
import { endpointRefusal, leavesEndpoint } from "./endpoint.js";

const url = "https://metrics.example";
const secretRef = { name: "login" };

it.each([
  [{ url }, true],
  [{ url, namespaces: ["blog"] }, false],
  [{ url, namespaces: [] }, false],
  [{ url, secretRef }, false],
  [{ secretRef, namespaces: ["blog"] }, false],
  [{ secretRef, namespaces: ["blog", "shop"] }, true],
])("the namespace shop may use %j: %j", (endpoint, isAllowed) => {
  expect(endpointRefusal([{ name: "e", ...endpoint }], "e", "shop") === undefined).toBe(isAllowed);
});

it("leaves out only the wrong endpoints, and shows no password", () => {
  const wrong = [
    "ftp://x",
    "http://ann:hunter2@x",
    "http://ann:hunter2/@x",
    "http://x:99999",
    "x",
    undefined,
  ];
  const endpoints = [
    ...wrong.map((each, index) => ({ name: `e${index}`, url: each })),
    null,
    { name: "ok", url },
  ];
  const { settings, warnings } = readSettings({
    spec: { scope: "Cluster", endpoints, notify: [{ endpoint: "e0" }] },
  });
  expect([settings.endpoints, warnings.length]).toEqual([[{ name: "ok", url }], 8]);
  expect(warnings[1]).toMatch(/^KubeFedConfig endpoint "e1": url: must be an http/);
  expect(warnings.join()).not.toContain("hunter2");
});

it.each([
  ["", false],
  ["/a..b/c../..d", false],
  ["/a?next=../../b", false],
  ["/a%2Fb", false],
  ["..", true],
  ["/a/../b", true],
  ["/a/.%2E/b", true],
  ["/a%2f..%2fb", true],
  ["/%252e%252e/b", true],
  ["/a\\..\\b", true],
  ["/..;x/b", true],
  ["//host/a", true],
  ["http://host/a", true],
  ["/.\t./b", true],
])("%j leaves its endpoint: %j", (path, leaves) => {
  expect(leavesEndpoint(path)).toBe(leaves);
});
