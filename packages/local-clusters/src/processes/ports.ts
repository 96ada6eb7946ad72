import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { createServer } from "node:net";

const [first, count] = [12_000, 10_000];

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer();
    probe.once("error", () => resolve(false));
    probe.listen(port, "127.0.0.1", () => probe.close(() => resolve(true)));
  });
}

/** A UDP port in the next range stands for the claim, which other processes then see until this one ends. */
function claim(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const marker = createSocket("udp4").unref();
    marker.once("error", () => marker.close(() => resolve(false)));
    marker.bind({ port: port + count, address: "127.0.0.1", exclusive: true }, () => resolve(true));
  });
}

/**
 * A free loopback port that no running process has been handed before. It lies below the kernel's ephemeral range,
 * so no outgoing connection can take it while its server is stopped.
 */
export async function reservePort(): Promise<number> {
  for (let tries = 0; tries < 1000; tries++) {
    const port = randomInt(first, first + count);
    if ((await claim(port)) && (await isFree(port))) return port;
  }
  throw new Error(`Found no free port on 127.0.0.1 between ${first} and ${first + count}`);
}
