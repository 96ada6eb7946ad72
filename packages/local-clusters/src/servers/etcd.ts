import { join } from "node:path";
import type { Janitor } from "../processes/janitor.js";
import { reservePort } from "../processes/ports.js";
import { ServerProcess } from "../processes/server-process.js";

export interface Etcd {
  url: string;
  process: ServerProcess;
  compact(): Promise<void>;
  /** Resolves with a function that puts the keys under `prefix`, which ends in "/", back as they are now. */
  snapshot(prefix: string): Promise<() => Promise<void>>;
}

/** Keys and values are in base64. */
interface Answer {
  header: { revision: string };
  kvs?: { key: string; value: string; mod_revision: string }[];
}

/** etcd takes at most 128 operations in a transaction. */
const batchSize = 100;

/** One etcd serves a whole fleet; each API server keeps to its own key prefix. */
export async function prepareEtcd(binDir: string, janitor: Janitor): Promise<Etcd> {
  const url = `http://127.0.0.1:${await reservePort()}`;
  const peerUrl = `http://127.0.0.1:${await reservePort()}`;

  async function call(path: string, request: object, signal?: AbortSignal) {
    const response = await fetch(`${url}/v3/kv/${path}`, {
      method: "POST",
      body: JSON.stringify(request),
      signal,
    });
    if (!response.ok) throw new Error(`etcd answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Answer;
  }
  const touch = (signal?: AbortSignal) => call("put", { key: btoa("/local-clusters") }, signal);

  const process = new ServerProcess({
    program: join(binDir, "etcd"),
    logFile: join(janitor.folder, "etcd.log"),
    janitor,
    flags: {
      "data-dir": join(janitor.folder, "etcd"),
      "listen-client-urls": url,
      "advertise-client-urls": url,
      "listen-peer-urls": peerUrl,
      "initial-advertise-peer-urls": peerUrl,
      "initial-cluster": `default=${peerUrl}`,
      "unsafe-no-fsync": true,
    },
    isReady: (signal) => touch(signal).then(() => true),
  });

  async function compact() {
    const { header } = await touch();
    await call("compaction", { revision: header.revision, physical: true });
  }

  async function read(prefix: string, options = {}) {
    // "0" follows "/".
    const range = { key: btoa(prefix), range_end: btoa(`${prefix.slice(0, -1)}0`) };
    const { kvs = [] } = await call("range", { ...range, ...options });
    return new Map(kvs.map((entry) => [entry.key, entry]));
  }

  async function snapshot(prefix: string) {
    const saved = await read(prefix);
    return async () => {
      // An answer holds 4 MiB at most, and a fleet may have stored more.
      const found = await read(prefix, { keys_only: true });
      const added = [...found.keys()].filter((key) => !saved.has(key));
      const changed = [];
      for (const { key, value, mod_revision: revision } of saved.values()) {
        if (found.get(key)?.mod_revision === revision) continue;
        if ((await call("range", { key })).kvs?.[0]?.value !== value) changed.push({ key, value });
      }
      const operations = [
        ...added.map((key) => ({ request_delete_range: { key } })),
        ...changed.map((entry) => ({ request_put: entry })),
      ];
      while (operations.length > 0) await call("txn", { success: operations.splice(0, batchSize) });
    };
  }
  return { url, process, compact, snapshot };
}
