import { spawn, type ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import type { Writable } from "node:stream";

// Each line of input is the whole list of live process ids. Input ends when this process does, however it dies.
const script = `
  trap '' INT TERM HUP
  PATH=$PATH:/bin:/usr/bin
  while read -r line; do pids=$line; done
  [ -z "$pids" ] || kill -9 $pids
  for try in 1 2 3 4 5; do rm -rf -- "$1" && break; sleep 1; done
`;

/** Owns a temporary folder and some processes, and removes them even if this process is killed. */
export class Janitor {
  readonly folder: string;
  readonly #shell: ChildProcessByStdio<Writable, null, null>;
  readonly #exited: Promise<unknown>;
  readonly #pids = new Set<number>();

  static async start(folderPrefix: string): Promise<Janitor> {
    return new Janitor(await mkdtemp(folderPrefix));
  }

  private constructor(folder: string) {
    this.folder = folder;
    this.#shell = spawn("/bin/sh", ["-c", script, "janitor", folder], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    this.#exited = once(this.#shell, "exit");
  }

  /** Call the returned function once the process has exited, since its id can then be reused. */
  adopt(pid: number): () => void {
    const report = () =>
      this.#shell.stdin.writable && this.#shell.stdin.write(`${[...this.#pids].join(" ")}\n`);
    this.#pids.add(pid);
    report();
    return () => {
      this.#pids.delete(pid);
      report();
    };
  }

  async cleanUp(): Promise<void> {
    this.#shell.stdin.end();
    await this.#exited;
  }
}
