import { once } from "node:events";
import { createServer } from "node:net";
import { builtInTypes } from "@fedkit/kube-client";
import { onTestFinished } from "vitest";
import { eventually } from "./observe.js";

/**
 * Starts to delete an object on the host, and stalls the request just after the API server has looked for finalizers,
 * in a webhook that never answers. Resolves with the function that lets it finish.
 */
export async function stallDelete(bed, type, ref) {
  const callers = [];
  let stalls = false;
  const webhook = createServer((socket) => {
    callers.push(socket.on("error", () => {}));
    if (!stalls) socket.destroy();
  });
  await once(webhook.listen(0, "127.0.0.1"), "listening");
  const configurations = bed.host.resource(builtInTypes.validatingWebhooks);
  const { metadata } = await configurations.create({
    metadata: { name: bed.uniqueName() },
    webhooks: [
      {
        name: "stall.fedkit.test",
        rules: [
          { operations: ["DELETE"], apiGroups: [type.group], apiVersions: ["*"], resources: [type.plural] },
        ],
        clientConfig: { url: `https://127.0.0.1:${webhook.address().port}` },
        failurePolicy: "Ignore",
        sideEffects: "None",
        admissionReviewVersions: ["v1"],
      },
    ],
  });
  onTestFinished(() => configurations.delete(metadata).finally(() => webhook.close()));

  const resource = bed.host.resource(type);
  const callsAfterDryRun = () => resource.delete(ref, { dryRun: true }).then(() => callers.splice(0).length);
  await eventually(callsAfterDryRun).toBeGreaterThan(0);
  stalls = true;
  const deletion = resource.delete(ref);
  await eventually(() => callers.length).toBeGreaterThan(0);
  return () => {
    stalls = false;
    for (const socket of callers) socket.destroy();
    return deletion;
  };
}
