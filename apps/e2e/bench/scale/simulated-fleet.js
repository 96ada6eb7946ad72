import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import { namespace } from "../rig.js";
import { startChild } from "./child.js";

export async function withChild(module, work) {
  const child = startChild(new URL(module, import.meta.url));
  try {
    return await work(child);
  } finally {
    await child.stop();
  }
}

export const withMembers = (count, work) =>
  withChild("members-process.js", async (members) => work(members, await members.call("start", count)));

/** Joins the simulated members as m1, m2 and so on. */
export async function register({ federation, clients }, { ca, servers }) {
  const token = { metadata: federation.systemRef("simulated"), stringData: { token: "simulated" } };
  await clients.host.resource(builtInTypes.secrets).create(token);
  const spec = { secretRef: { name: "simulated" }, caBundle: Buffer.from(ca).toString("base64") };
  await Promise.all(
    servers.map((apiEndpoint, index) =>
      federation.clusters.create({
        metadata: federation.systemRef(`m${index + 1}`),
        spec: { apiEndpoint, ...spec },
      }),
    ),
  );
  const isEverywhere = async () => {
    const { status } = await federation.resource(defaultTypes.namespaces).get({ namespace, name: namespace });
    return status?.clusters?.filter((entry) => !entry.status).length === servers.length;
  };
  await poll(isEverywhere, { description: "the namespace to be in every member", timeoutMs: 300_000 });
}
