import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { poll } from "@fedkit/wait-utils";
import { patienceMs } from "./patience.js";

export const binary = createRequire(import.meta.url).resolve("@fedkit/controller/dist/fedkit.js");

/** The commands that run for long load the bundle as a user's Node does. */
function launcherFor([command]) {
  const isShort = process.env.FEDKIT_PRECOMPILED && !["controller", "agent", "demo"].includes(command);
  return isShort ? [fileURLToPath(new URL("run-precompiled.js", import.meta.url))] : [];
}

const running = new Set();

export const killRuns = () => Promise.all([...running].map((run) => run.stop("SIGKILL")));

/** The built `fedkit` command as a child process. */
export class Run {
  stdout = "";
  stderr = "";

  constructor(args, { env = {}, input = "" } = {}) {
    // Node parses all its root certificates at start when it is given more.
    const { NODE_EXTRA_CA_CERTS, ...inherited } = process.env;
    this.child = spawn(process.execPath, [...launcherFor(args), binary, ...args], {
      env: { ...inherited, ...env },
    });
    running.add(this);
    this.child.on("close", () => running.delete(this));
    this.child.stdin.on("error", () => {}).end(input);
    this.child.stdout.setEncoding("utf8").on("data", (text) => (this.stdout += text));
    this.child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    this.ended = once(this.child, "close").then(([code]) => ({
      code,
      stdout: this.stdout,
      stderr: this.stderr,
    }));
  }

  stop(signal = "SIGTERM") {
    this.child.kill(signal);
    return this.ended;
  }

  printed(pattern, timeoutMs = patienceMs) {
    return poll(() => pattern.exec(this.stdout), {
      description: `the output to match ${pattern}`,
      describe: () => this.stdout.slice(-2000) + this.stderr,
      timeoutMs,
    });
  }
}

/** A command that logs JSON lines. */
export class LoggingRun extends Run {
  #lines = [];
  #parsedTo = 0;

  get logs() {
    const end = this.stdout.lastIndexOf("\n") + 1;
    const added = this.stdout.slice(this.#parsedTo, end).split("\n").slice(0, -1);
    this.#lines = this.#lines.concat(added.map((line) => JSON.parse(line)));
    this.#parsedTo = end;
    return [...this.#lines];
  }
}

export class ControllerRun extends LoggingRun {
  constructor(args = [], options = {}) {
    super(["controller", "--healthz-addr=127.0.0.1:0", "--metrics-addr=127.0.0.1:0", ...args], options);
  }

  /** GETs one of its own endpoints. */
  async get(path) {
    await this.printed(/controller starting/);
    const { port } = this.logs.find(({ paths }) => paths?.includes(path));
    const response = await fetch(`http://127.0.0.1:${port}${path}`);
    return { status: response.status, body: await response.text() };
  }

  async ready() {
    await poll(async () => (await this.get("/readyz")).status === 200, {
      description: "the controller to be ready",
      timeoutMs: patienceMs,
    });
    return this;
  }
}
