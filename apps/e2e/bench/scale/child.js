// Calls between the benchmark and its other processes.
import { fork } from "node:child_process";
import { once } from "node:events";

/** Starts a module that calls `answerCalls`. */
export function startChild(url) {
  const child = fork(url);
  const pending = new Map();
  let calls = 0;
  child.on("message", ({ id, result }) => pending.get(id)(result));
  child.on("exit", (code) => {
    if (code) throw new Error(`${url} ended with ${code}`);
  });
  return {
    pid: child.pid,
    call: (method, ...args) =>
      new Promise((resolve) => {
        pending.set(++calls, resolve);
        child.send({ id: calls, method, args });
      }),
    stop: () => child.kill() && once(child, "exit"),
  };
}

export function answerCalls(methods) {
  process.on("message", async ({ id, method, args }) =>
    process.send({ id, result: await methods[method](...args) }),
  );
  process.on("disconnect", () => process.exit());
}
