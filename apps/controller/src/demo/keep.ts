import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { production, type DemoFleet } from "./demo-fleet.js";
import { agentImage } from "./dial-out.js";
import { folderVariable, serveMemberRequests } from "./member-requests.js";
import { heading, say, show } from "./narration.js";

/** Quotes a word for a POSIX shell, unless it is safe as it is. */
const quote = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** Writes the file that points a shell at the demo's fleet, and resolves with its path. */
async function writeShellSetup(folder: string, kubeconfig: string, kubectl: string | undefined) {
  const bin = join(folder, "bin");
  await mkdir(bin);
  // This module is bundled into a file beside the command's.
  const fedkit = [process.execPath, fileURLToPath(new URL("fedkit.js", import.meta.url))]
    .map(quote)
    .join(" ");
  await writeFile(join(bin, "fedkit"), `#!/bin/sh\nexec ${fedkit} "$@"\n`, { mode: 0o755 });
  if (kubectl) await symlink(kubectl, join(bin, "kubectl"));

  const lines = [
    `export PATH=${quote(bin)}:"$PATH"`,
    `export KUBECONFIG=${quote(kubeconfig)}`,
    `export KUBECACHEDIR=${quote(join(folder, "kubectl-cache"))}`,
    `export ${folderVariable}=${quote(folder)}`,
    `echo "In this terminal, fedkit and kubectl now use the demo's clusters."`,
  ];
  const path = join(folder, "env.sh");
  await writeFile(path, `${lines.join("\n")}\n`);
  return path;
}

/** Hands the fleet to the user until `signal` aborts. All files go in the fleet's folder, which is removed with it. */
export async function keepFleet({ fleet, gatewayUrl }: DemoFleet, signal: AbortSignal): Promise<void> {
  const kubeconfig = resolve(fleet.kubeconfigPath);
  const folder = dirname(kubeconfig);
  const installed = join(fleet.binDir, "kubectl");
  const kubectl = existsSync(installed) ? installed : undefined;
  const setup = await writeShellSetup(folder, kubeconfig, kubectl);
  const [toStop, toInvite] = production;
  const server = await serveMemberRequests(fleet, folder, signal);
  try {
    heading("The clusters stay up until you press Ctrl-C");
    say("To use them, paste this line into a second terminal. It starts with a dot:");
    show(`. ${quote(setup)}`);
    if (!kubectl) say(`${fleet.binDir} has no kubectl, so you need one of your own.`);
    say("In that terminal you can follow docs/tutorial.md, or explore with fedkit and kubectl.");
    say("These commands stop and start a member there:");
    show(`fedkit demo stop ${toStop}\nfedkit demo start ${toStop}`);
    say(`These make ${toInvite} dial out to the gateway too. Its agent runs until you press Ctrl-C there:`);
    show(
      `fedkit join ${toInvite} --agent --gateway-url ${gatewayUrl} \\\n` +
        `  --agent-image ${agentImage} | kubectl --context ${toInvite} apply -f -\n` +
        `fedkit agent --context ${toInvite}`,
    );
    say("Without the pasted line, you can still reach the host like this:");
    show(`${quote(kubectl ?? "kubectl")} --kubeconfig ${quote(kubeconfig)} get federateddeployments -A`);
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    await server.close();
  }
}
