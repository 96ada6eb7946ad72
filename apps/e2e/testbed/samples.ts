export const on = (...names) => ({ clusters: names.map((name) => ({ name })) });
export const everywhere = { clusterSelector: {} };
export const override = (clusterName, ...clusterOverrides) => ({ clusterName, clusterOverrides });

export function podTemplate(app, container = {}) {
  return {
    metadata: { labels: { app } },
    spec: { containers: [{ name: "app", image: "app:1", ...container }] },
  };
}

export function workload(app, { replicas = 0, ...container } = {}) {
  return { spec: { replicas, selector: { matchLabels: { app } }, template: podTemplate(app, container) } };
}

export const job = () => ({
  spec: { template: { spec: { ...podTemplate("job").spec, restartPolicy: "Never" } } },
});
export const manifest = (kind, name, body = {}, apiVersion = "v1") => ({
  apiVersion,
  kind,
  ...body,
  metadata: { name, ...body.metadata },
});
export const backend = (name) => ({ service: { name, port: { number: 80 } } });
