// Plain JavaScript, since the benchmark uses it too.
import { isDeepStrictEqual } from "node:util";
import { waitFor } from "@fedkit/wait-utils";
import { patiently } from "./patience.js";

/** Resolves with the value once it has stayed the same for `forMs`. The controller holds a report back a second at most. */
export async function settled(read, forMs = 2500, limits = {}) {
  let last = { value: Symbol(), since: 0 };
  const look = async () => {
    const value = await read();
    if (!isDeepStrictEqual(value, last.value)) last = { value, since: performance.now() };
    return value;
  };
  return waitFor(look, () => performance.now() - last.since >= forMs, {
    description: "quiet",
    intervalMs: 250,
    ...patiently,
    ...limits,
  });
}

/** Writes to some resources, as the API server's own metrics count them. Refused ones count too. */
export function countWrites(client, isCounted) {
  const isWrite = ({ verb, dry_run }) => /POST|PUT|PATCH|APPLY|DELETE/.test(verb) && !dry_run;
  return countRequests(client, (labels) => isWrite(labels) && isCounted(labels));
}

export async function countRequests(client, isCounted) {
  const samples = (await client.text({ path: "/metrics" })).matchAll(
    /^apiserver_request_total\{(.*)\} (\S+)$/gm,
  );
  let total = 0;
  for (const [, text, count] of samples) {
    const labels = Object.fromEntries(
      [...text.matchAll(/(\w+)="(.*?)"/g)].map(([, name, value]) => [name, value]),
    );
    if (isCounted(labels)) total += Number(count);
  }
  return total;
}
