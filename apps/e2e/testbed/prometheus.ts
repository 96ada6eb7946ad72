import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { formatYaml } from "@fedkit/kube-client";
import { findProgram } from "@fedkit/local-clusters";
import { afterAll } from "vitest";

/** Serves on loopback until the file's tests have ended, and resolves with the server's host and port. */
export async function serve(handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => void server.close().closeAllConnections());
  return { server, address: `127.0.0.1:${server.address().port}` };
}

/**
 * A real Prometheus that scrapes `/MEMBER/metrics` at `target`, and labels what it finds with `cluster`. It is down
 * until `start` is called.
 */
export async function prometheusFor(bed, target) {
  const program = await findProgram("prometheus", "prometheus=2.34.0");
  const static_configs = bed.members.map((cluster) => ({
    targets: [target],
    labels: { cluster, __metrics_path__: `/${cluster}/metrics` },
  }));
  const folder = await bed.folder({
    "prometheus.yaml": formatYaml({
      global: { scrape_interval: "500ms" },
      scrape_configs: [{ job_name: "members", static_configs }],
    }),
  });
  // Prometheus does not say which port it has picked, so this one is held for it.
  const { server: placeholder, address } = await serve(({ socket }) => socket.destroy());
  let stop;
  afterAll(() => stop?.());
  return {
    url: `http://${address}`,
    async start() {
      if (stop) return;
      placeholder.close().closeAllConnections();
      const flags = [
        `--config.file=${join(folder, "prometheus.yaml")}`,
        `--storage.tsdb.path=${join(folder, "data")}`,
        `--web.listen-address=${address}`,
        "--log.level=error",
      ];
      const child = spawn(program, flags, { stdio: ["ignore", "ignore", "inherit"], env: {} });
      const ended = once(child, "close");
      stop = () => child.kill("SIGKILL") && ended;
      await once(child, "spawn");
    },
  };
}
