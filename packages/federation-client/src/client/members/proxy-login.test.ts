import { expect, it } from "vitest";
import { completesProxyOf, withoutPassword, withoutProxyPassword } from "./proxy-login.js";

it.each([
  ["http://me:hunter2@proxy:3128", "http://me@proxy:3128"],
  ["socks5://me@corp:hun:t@er/2@[::1]:1080/", "socks5://me@corp@[::1]:1080/"],
  ["http://:hunter2@proxy", "http://@proxy"],
  ["me:hunter2@proxy", "me@proxy"],
  ["http://me@proxy:3128", "http://me@proxy:3128"],
  ["http://[::1]:3128", "http://[::1]:3128"],
  ["", ""],
])("shows %s as %s", (url, shown) => expect(withoutPassword(url)).toBe(shown));

it("takes an earlier password out of a tool's record, too", () => {
  const record = (proxyURL) => JSON.stringify({ spec: { proxyURL, apiEndpoint: "https://a:1" }, by: "a@b" });
  const cluster = (proxyURL) => ({ metadata: { annotations: { record: record(proxyURL) } }, spec: {} });
  const hidden = withoutProxyPassword(cluster('http://me:hun"ter2@proxy'));
  expect(hidden).toEqual(cluster("http://me@proxy"));
  expect(withoutProxyPassword(hidden)).toBe(hidden);
});

it("gives a password to no other proxy or user", () => {
  const gets = (proxyURL) => completesProxyOf({ spec: { proxyURL } }, "http://me:hunter2@proxy");
  expect(["http://me@proxy", "http://me@other", "http://you@proxy", undefined].filter(gets)).toEqual([
    "http://me@proxy",
  ]);
});
