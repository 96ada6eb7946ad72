import { once } from "node:events";
import { createServer } from "node:https";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { builtInTypes } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import { generate } from "selfsigned";
import { afterAll } from "vitest";

const [group, version] = ["external.metrics.k8s.io", "v1beta1"];
const groupVersion = `${group}/${version}`;
const root = `/apis/${groupVersion}`;
const { cert, private: key } = await generate([{ name: "commonName", value: "metrics" }], {
  keyType: "ec",
  algorithm: "sha256",
});

function answerTo(path, value) {
  const resources = [{ name: "*", namespaced: true, kind: "ExternalMetricValueList", verbs: ["get"] }];
  if (path === root) return { apiVersion: "v1", kind: "APIResourceList", groupVersion, resources };
  if (!path.startsWith(`${root}/namespaces/`)) return undefined;
  const items = [{ metricName: path.split("/").at(-1), timestamp: new Date(), value: String(value) }];
  return { apiVersion: groupVersion, kind: "ExternalMetricValueList", metadata: {}, items };
}

/** Serves a cluster's external metrics from loopback, until the file ends. Every metric is the result's `value`. */
export async function serveMetrics(client) {
  const metrics = { value: 0 };
  const server = createServer({ cert, key }, ({ url }, response) => {
    const answer = answerTo(url.split("?")[0], metrics.value);
    response
      .writeHead(answer ? 200 : 404, { "content-type": "application/json" })
      .end(JSON.stringify(answer ?? {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => server.close().closeAllConnections());

  const service = { namespace: "default", name: "metrics" };
  await client
    .resource(builtInTypes.services)
    .create({ metadata: service, spec: { type: "ExternalName", externalName: "127.0.0.1" } });
  const apiServices = client.resource(builtInTypeOf("apiregistration.k8s.io/v1", "APIService"));
  const priorities = { groupPriorityMinimum: 100, versionPriority: 100 };
  const { metadata } = await apiServices.create({
    metadata: { name: `${version}.${group}` },
    spec: {
      group,
      version,
      service: { ...service, port: server.address().port },
      insecureSkipTLSVerify: true,
      ...priorities,
    },
  });
  await poll(async () => (await apiServices.get(metadata)).status?.conditions?.[0].status === "True", {
    description: "the metrics API to be available",
  });
  return metrics;
}
