import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { formatYaml } from "@fedkit/kube-client";
import { findProgram } from "@fedkit/local-clusters";
import { binary } from "./binary.js";

/** Real Helm, pointed at the testbed's host. It resolves with the output. */
export async function helmFor(bed, version = "4.2.0") {
  const program = await findProgram("helm", `kubernetes-helm=${version}`);
  const home = await bed.folder();
  const homes = ["HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECACHEDIR"].map((name) => [
    name,
    home,
  ]);
  const env = { ...process.env, ...bed.env, ...Object.fromEntries(homes) };
  return async (...args) => (await promisify(execFile)(program, args, { env })).stdout;
}

/** Helm of that version, and a function that gives the flags for fedkit's post-renderer with these arguments. */
export async function helmWithPostRenderer(bed, version) {
  const helm = await helmFor(bed, version);
  const isPlugin = version.startsWith("4");
  if (isPlugin) {
    const folder = join(await bed.folder(), "plugin");
    await bed.succeed("helm-plugin", folder);
    await helm("plugin", "install", folder);
  }
  const renderer = (...args) => [
    `--post-renderer=${isPlugin ? "fedkit" : process.execPath}`,
    ...[...(isPlugin ? [] : [binary, "post-render"]), ...args].map((arg) => `--post-renderer-args=${arg}`),
  ];
  return { helm, renderer };
}

/** A chart of these templates, each a text or an object. */
export const chartFolder = (bed, templates) =>
  bed.folder({
    "Chart.yaml": "{ apiVersion: v2, name: app, version: 1.0.0 }",
    "templates/all.yaml": templates
      .map((each) => (typeof each === "string" ? each : formatYaml(each)))
      .join("\n---\n"),
  });
