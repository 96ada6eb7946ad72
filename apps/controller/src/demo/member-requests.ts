// "fedkit demo stop" and "fedkit demo start" only ask the running demo, which owns the members' processes.
// They read no kubeconfig and send no signal, so they can't reach anything that the demo did not start.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer, get, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { InputError, messageOf } from "@fedkit/kube-client";
import type { Fleet } from "@fedkit/local-clusters";
import { CancelledError } from "@fedkit/wait-utils";
import { members } from "./demo-fleet.js";
import { listOf } from "./narration.js";

export const memberActions = ["stop", "start"] as const;
export type MemberAction = (typeof memberActions)[number];

/** Names the folder of the running demo. */
export const folderVariable = "FEDKIT_DEMO_DIR";

/** Only the demo's owner can read this, and a request must know the secret. */
interface Address {
  port: number;
  secret: string;
}

const loopback = "127.0.0.1";
const addressFile = (folder: string) => join(folder, "member-requests.json");
const pathFor = (secret: string, action: MemberAction, member: string) => `/${secret}/${action}/${member}`;

/** Carries out requests one at a time, so that a stop never meets a start that is half done. */
export async function serveMemberRequests(
  fleet: Fleet,
  folder: string,
  signal: AbortSignal,
): Promise<{ close(): Promise<void> }> {
  const secret = randomUUID();
  const tasks = new Map<string | undefined, () => Promise<void>>();
  for (const name of members) {
    tasks.set(pathFor(secret, "stop", name), () => fleet.cluster(name).stop());
    tasks.set(pathFor(secret, "start", name), () => fleet.cluster(name).start({ signal }));
  }

  let lastTask: Promise<unknown> = Promise.resolve();
  const server = createServer(({ url }, response) => {
    const task = tasks.get(url);
    if (!task) response.writeHead(404).end("The demo does not know this request.");
    else
      lastTask = lastTask.then(task).then(
        () => response.end(),
        (error: unknown) => response.writeHead(500).end(messageOf(error)),
      );
  });
  async function close() {
    server.close().closeAllConnections();
    await lastTask;
  }

  await once(server.listen(0, loopback).unref(), "listening");
  const address: Address = { port: (server.address() as AddressInfo).port, secret };
  await writeFile(addressFile(folder), JSON.stringify(address), { mode: 0o600 });
  return { close };
}

async function send(folder: string, action: MemberAction, member: string, signal: AbortSignal) {
  const { port, secret } = JSON.parse(await readFile(addressFile(folder), "utf8")) as Address;
  const request = get({ host: loopback, port, path: pathFor(secret, action, member), agent: false, signal });
  const [response] = (await once(request, "response")) as [IncomingMessage];
  return { isDone: response.statusCode === 200, problem: await text(response) };
}

/** Resolves once the running demo has stopped the member, or has started it and found it ready. */
export async function requestOfDemo(
  action: MemberAction,
  member: string,
  signal: AbortSignal,
): Promise<void> {
  if (!members.includes(member))
    throw new InputError(`The demo has no member "${member}". Its members are ${listOf(members)}.`);
  const advice =
    'Run "fedkit demo --keep" in another terminal, and paste the line that it prints into this one.';
  const folder = process.env[folderVariable];
  if (!folder) throw new InputError(`This terminal is not connected to a demo. ${advice}`);

  const { isDone, problem } = await send(folder, action, member, signal).catch((cause: unknown) => {
    if (signal.aborted) throw new CancelledError(signal.reason);
    throw new InputError(`The demo that this terminal was connected to has ended. ${advice}`, { cause });
  });
  if (!isDone) throw new InputError(`The demo could not ${action} ${member}: ${problem}`);
}
