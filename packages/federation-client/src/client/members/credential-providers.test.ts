import { expect, it } from "vitest";
import { execConfigFor, providerFileSchema } from "./credential-providers.js";

const execConfig = {
  apiVersion: "client.authentication.k8s.io/v1",
  command: "/plugins/login",
  args: ["token"],
  env: [{ name: "ROLE", value: "file" }],
};
const credential = {
  kind: "Plugin",
  provider: "cloud",
  args: ["--id=a"],
  env: { ROLE: "cluster", ZONE: "1" },
};

function callFor(policies, given = {}) {
  const { command, args, env } = execConfigFor({ ...credential, ...given }, [
    { name: "cloud", execConfig, ...policies },
  ]);
  return [command, ...args, Object.fromEntries(env.map(({ name, value }) => [name, value]))];
}

it.each([
  [{}, ["token", { ROLE: "file" }]],
  [{ profileSourcedCLIArgsPolicy: "Append" }, ["token", "--id=a", { ROLE: "file" }]],
  [{ profileSourcedEnvVarsPolicy: "AppendIfNotExists" }, ["token", { ROLE: "file", ZONE: "1" }]],
  [{ profileSourcedEnvVarsPolicy: "Replace" }, ["token", { ROLE: "cluster", ZONE: "1" }]],
])("takes from a cluster only what the policies allow: %j", (policies, expected) => {
  expect(callFor(policies)).toEqual(["/plugins/login", ...expected]);
});

it("does not repeat the file's subcommand", () => {
  const call = callFor({ profileSourcedCLIArgsPolicy: "Append" }, { args: ["token", "--id=a"] });
  expect(call.slice(1, -1)).toEqual(["token", "--id=a"]);
});

it.each(["PATH", "LD_PRELOAD", "NODE_OPTIONS", "BASH_ENV", "PYTHONPATH", "HOME"])(
  "never lets a cluster set %s",
  (name) => {
    const given = { env: { [name]: "/tmp" } };
    expect(() => callFor({ profileSourcedEnvVarsPolicy: "Replace" }, given)).toThrow(
      `Only the provider file may set ${name}`,
    );
    expect(callFor({}, given).at(-1)).toEqual({ ROLE: "file" });
  },
);

it.each([{ env: { "PATH=/tmp:": "hunter2" } }, { env: { KEY: "hunter2\0" } }, { args: ["hunter2\0"] }])(
  "refuses %j without quoting it",
  (given) => {
    expect(() => callFor({ profileSourcedEnvVarsPolicy: "Replace" }, given)).toThrow(
      /^(?!.*hunter2).*malformed/,
    );
  },
);

it("runs nothing for a name that the file lacks", () => {
  expect(() => callFor({}, { provider: "/bin/sh" })).toThrow('No credential provider is named "/bin/sh"');
});

it("reads a file that Go has written, and refuses a misspelt policy or a repeated name", () => {
  const fromGo = {
    name: "cloud",
    execConfig: { ...execConfig, args: null, env: null, interactiveMode: "", Config: null },
  };
  const accepts = (...providers) => providerFileSchema.safeParse({ providers }).success;
  expect([
    accepts(fromGo),
    accepts({ ...fromGo, profileSourcedArgsPolicy: "Append" }),
    accepts(fromGo, fromGo),
  ]).toEqual([true, false, false]);
});
