// Runs in a pod's network namespace, beside its container. It relays the pod's connections, and starts the container.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { fileURLToPath } from "node:url";

/** Each end is `{ path }` or `{ host, port }`. */
export async function relay(from, to) {
  const server = createServer((client) => {
    const link = [client, connect(to)];
    for (const socket of link)
      socket.on("error", () => {}).on("close", () => link.forEach((end) => end.destroy()));
    link[0].pipe(link[1]).pipe(link[0]);
  });
  await once(server.listen(from), "listening");
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { relays, args, user } = JSON.parse(process.argv[2]);
  for (const [from, to] of relays) await relay(from, to);
  const [code] = await once(spawn("bwrap", args, { stdio: [0, 1, 2, 3], ...user }), "exit");
  process.exit(code ?? 1);
}
