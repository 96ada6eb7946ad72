import { once } from "node:events";
import { createServer } from "node:http";
import { defaultTypes } from "@fedkit/federation-core/api";
import { KubeClient } from "@fedkit/kube-client";
import { CancelledError } from "@fedkit/wait-utils";
import { expect, it, onTestFinished } from "vitest";
import { memoryFleet } from "../../test/memory-fleet.js";
import { removerOf } from "./member-side.js";

it("cancels a removal whose connection is replaced, and does not blame the member", async () => {
  const silent = createServer().listen(0, "127.0.0.1");
  await once(silent, "listening");
  onTestFinished(() => silent.close());
  const { tasks, context, parts } = await memoryFleet();
  const client = new KubeClient({ server: `http://127.0.0.1:${silent.address().port}` });
  const member = { cluster: "a", client, tasks: tasks.child() };
  member.tasks.onStop(() => client.close());

  const remove = removerOf(tasks, context, { ready: () => member }, parts.fates);
  const ref = { namespace: "shop", name: "web" };
  const removing = remove({ cluster: "a", type: defaultTypes.configMaps, ref, desired: { goal: "absent" } });
  await once(silent, "request");
  member.tasks.stop();
  await expect(removing).rejects.toThrow(CancelledError);
});
