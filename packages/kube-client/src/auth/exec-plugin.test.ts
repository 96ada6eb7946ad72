import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isatty } from "node:tty";
import { KubeConfig } from "@kubernetes/client-node";
import { expect, it, onTestFinished, vi } from "vitest";
import { serve } from "../../test/servers.js";
import { CredentialsError, ExecPlugin, KubeClient, accessOf } from "../index.js";

vi.mock("node:tty", () => ({ isatty: vi.fn(() => false) }));

/** A kubeconfig whose plugin is a shell script. `$RUN` counts its runs, and `issue FIELDS` prints a status. */
async function withPlugin(script, { accepts = () => true, ...exec } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "plugin-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const server = await serve(({ headers }, response) => {
    const token = headers.authorization?.slice("Bearer ".length);
    response.writeHead(accepts(token) ? 200 : 401).end(token);
  });
  const prelude = `cd "$0"; echo >> runs; RUN=$(grep -c '' runs); issue() { echo "{status: {$1}}"; }`;
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: "a", server },
    { name: "a", exec: { command: "sh", args: ["-c", `${prelude}; ${script}`, folder], ...exec } },
  );
  const client = new KubeClient(config);
  return { config, folder, client, token: () => client.text({ path: "/" }) };
}

it("runs once for every client of one KubeConfig", async () => {
  const { config } = await withPlugin('issue "token: t$RUN"');
  const tokens = [1, 2, 3].map(() => new KubeClient(config).text({ path: "/" }));
  expect(await Promise.all(tokens)).toEqual(["t1", "t1", "t1"]);
});

it("runs once more when a token that has not expired is rejected, however many requests saw that", async () => {
  let valid = "t1";
  const { config, token } = await withPlugin(
    `issue "token: t$RUN, expirationTimestamp: '2999-01-01T00:00:00Z'"`,
    {
      accepts: (token) => token === valid,
    },
  );
  const other = new KubeClient(config);
  await Promise.all([token(), other.text({ path: "/" })]);
  valid = "t2";
  expect(await Promise.all([token(), token(), other.text({ path: "/" })])).toEqual(["t2", "t2", "t2"]);
});

it("gives up when the new token is rejected too", async () => {
  const { token } = await withPlugin('issue "token: t$RUN"', { accepts: () => false });
  await expect(token()).rejects.toMatchObject({ code: 401, message: "HTTP 401: t2" });
});

it("runs again as soon as its token has expired", async () => {
  const { token } = await withPlugin(`issue "token: t$RUN, expirationTimestamp: '2020-01-01T00:00:00Z'"`);
  expect([await token(), await token()]).toEqual(["t1", "t2"]);
});

it.each([
  [undefined, true],
  ["IfAvailable", true],
  ["Always", true],
  ["Never", false],
])("on a terminal, with interactiveMode %s, is interactive: %s", async (interactiveMode, interactive) => {
  isatty.mockReturnValue(true);
  onTestFinished(() => isatty.mockReturnValue(false));
  const script = 'echo "$KUBERNETES_EXEC_INFO" > info; issue "token: t"';
  const { config, folder, token } = await withPlugin(script, { interactiveMode });
  await token();
  expect(JSON.parse(readFileSync(join(folder, "info"), "utf8")).spec).toEqual({ interactive });
  expect(accessOf(config).waitsForLogin).toBe(interactive);
});

it("is ended when the client closes", async () => {
  const { client, folder, token } = await withPlugin("touch started; exec tail -f /dev/null");
  const failure = token().catch((error) => error);
  await expect.poll(() => existsSync(join(folder, "started")), { timeout: 30_000 }).toBe(true);
  await client.close();
  expect(await failure).toBeInstanceOf(CredentialsError);
});

it.each([
  [
    "",
    { command: "/missing/login", installHint: "Install it\nwith brew.\n" },
    /not found\. Install it with brew\.$/,
  ],
  ["", { interactiveMode: "Always" }, /needs a terminal/],
  ["echo hunter2; exit 3", {}, /failed with exit code 3$/],
  ["echo '{}'", {}, /neither a token nor a client certificate$/],
  ["issue 'clientKeyData: hunter2'", {}, /only one of a client certificate and its key$/],
])("explains the failure of %j with %j", async (script, exec, message) => {
  const { token } = await withPlugin(script, exec);
  await expect(token()).rejects.toThrow(message);
});

it.each(["trap '' TERM; exec sleep 5", "sleep 5 &"])(
  "gives up on a plugin that holds its output open: %s",
  async (script) => {
    const plugin = new ExecPlugin({ command: "sh", args: ["-c", script] }, async () => ({}), {
      timeoutMs: 50,
      isQuiet: true,
    });
    await expect(plugin.credentials()).rejects.toThrow("the plugin sh gave no answer within 0.05 s");
  },
);
