import { KubeClient } from "@fedkit/kube-client";
import { expect, it, onTestFinished, vi } from "vitest";
import { TunnelCarrier } from "./tunnel.js";

it("lets the loops' reads wait for an absent agent, but keeps no write for later", async () => {
  const whenOpen = vi.fn(() => () => undefined);
  const createCarrier = () => new TunnelCarrier({ current: () => undefined, whenOpen }, { isForLoops: true });
  const member = new KubeClient({ server: "https://b.agent", createCarrier });
  onTestFinished(() => member.close());
  const path = "/api/v1/namespaces/shop";

  await expect(member.request({ method: "DELETE", path })).rejects.toThrow("its agent is not connected");
  expect(whenOpen).not.toHaveBeenCalled();
  await expect(member.request({ path, timeoutMs: 200 })).rejects.toThrow("did not answer");
  expect(whenOpen).toHaveBeenCalled();
});
