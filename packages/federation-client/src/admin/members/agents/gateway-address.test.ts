import { sleep } from "@fedkit/wait-utils";
import { beforeEach, expect, it, vi } from "vitest";
import { withGateway } from "../../../client/members/agent-secrets.js";
import { announceGatewayUrl } from "./gateway-address.js";

beforeEach(() => {
  vi.useFakeTimers();
  return () => vi.useRealTimers();
});

const url = new URL("https://fleet.example.com");
const gateway = {
  authority: { cert: "c", key: "k" },
  trustedCa: "ca",
  hostnames: [url.hostname],
  leader: "",
};
const secret = withGateway({ metadata: {} }, gateway);

it.for([
  ["finds the gateway of a host that answers slowly", secret, /^ca$/],
  ["says when the host has none", undefined, /This host has no gateway/],
])("%s", async ([, stored, expected]) => {
  const federation = {
    systemRef: (name) => ({ name }),
    secrets: { find: () => sleep(8000).then(() => stored) },
  };
  const outcome = announceGatewayUrl(federation, url).catch(String);
  await vi.runAllTimersAsync();
  expect(await outcome).toMatch(expected);
});
