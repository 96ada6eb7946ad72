import { expect, it } from "vitest";
import { chooseProxy } from "./proxy-choice.js";

const chosen = (server, env, proxyUrl) => chooseProxy(new URL(server), proxyUrl, env)?.href;

it.each([
  [{ HTTPS_PROXY: "http://upper", https_proxy: "http://lower" }, "http://upper/"],
  [{ HTTPS_PROXY: "", https_proxy: "http://lower" }, "http://lower/"],
  [{ HTTPS_PROXY: "me:secret@bare:3128" }, "http://me:secret@bare:3128/"],
  [{ HTTPS_PROXY: "socks5h://socks:1080" }, "socks5h://socks:1080"],
  [{ HTTP_PROXY: "http://plain", ALL_PROXY: "http://all" }, undefined],
  [{ HTTPS_PROXY: "http://proxy", no_proxy: "api.test" }, undefined],
])("with %j, an https server is reached through %s", (env, expected) => {
  expect(chosen("https://api.test", env)).toBe(expected);
});

it("takes HTTP_PROXY for a plain server", () => {
  expect(chosen("http://api.test", { HTTP_PROXY: "plain", HTTPS_PROXY: "secure" })).toBe("http://plain/");
});

it("lets the cluster's own proxy win over every variable, even for loopback", () => {
  const env = { HTTPS_PROXY: "http://other", NO_PROXY: "*" };
  expect(chosen("https://127.0.0.1", env, "http://own")).toBe("http://own/");
  expect(chosen("https://api.test", { HTTPS_PROXY: "other" }, "")).toBe("http://other/");
});

it.each([
  ["", ["localhost:6443", "127.0.0.1", "127.9.9.9", "[::1]"], ["api.test", "api.test.", "192.0.2.1"]],
  ["*", ["api.test", "192.0.2.1"], []],
  ["corp.test", ["corp.test", "api.corp.test:6443"], ["mycorp.test", "corp.test.other"]],
  [".corp.test", ["api.corp.test"], ["corp.test"]],
  ["*.corp.test", ["a.b.corp.test"], ["corp.test"]],
  ["other.test , CORP.test,", ["corp.test"], ["api.test"]],
  ["corp.test:443", ["corp.test", "api.corp.test:443"], ["corp.test:6443"]],
  ["192.0.2.1:6443", ["192.0.2.1:6443"], ["192.0.2.1", "192.0.2.11:6443"]],
  ["192.0.2.9/25", ["192.0.2.1:6443", "192.0.2.127"], ["192.0.2.128", "api.test", "[2001:db8::1]"]],
  ["2001:db8::/48", ["[2001:db8::1]"], ["[2001:db8:1::1]", "192.0.2.1"]],
  ["2001:db8:0::1,[2001:db8::2]:6443", ["[2001:db8::1]:1", "[2001:db8::2]:6443"], ["[2001:db8::2]"]],
  ["2.1,192.0.2.0/99,api.test/8,:443,[", [], ["192.0.2.1", "api.test"]],
])("NO_PROXY=%j spares %j, but not %j", (NO_PROXY, direct, proxied) => {
  const isDirect = (host) => !chosen(`https://${host}`, { HTTPS_PROXY: "proxy", NO_PROXY });
  expect([...direct, ...proxied].filter(isDirect)).toEqual(direct);
});

it("names a variable that is wrong, without its password", () => {
  expect(() => chosen("https://api.test", { HTTPS_PROXY: "ftp://me:hunter2@proxy" })).toThrow(
    'HTTPS_PROXY "ftp://proxy"',
  );
});
