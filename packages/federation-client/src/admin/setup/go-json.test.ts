import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { readCredentialProviders } from "./files.js";

it("reads a provider file's keys in any case, in lists too", async () => {
  const folder = await mkdtemp(join(tmpdir(), "fedkit-providers-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const [path, apiVersion] = [join(folder, "providers.json"), "client.authentication.k8s.io/v1"];
  const ExecConfig = {
    APIVersion: apiVersion,
    Command: "login",
    Env: [{ Name: "a", Value: "B" }],
    ProvideClusterInfo: true,
  };
  await writeFile(path, JSON.stringify({ Providers: [{ Name: "cloud", ExecConfig }] }));
  expect(await readCredentialProviders(path)).toEqual([
    {
      name: "cloud",
      execConfig: {
        apiVersion,
        command: "login",
        env: [{ name: "a", value: "B" }],
        provideClusterInfo: true,
      },
    },
  ]);
});
