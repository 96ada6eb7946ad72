import type { InviteResult } from "@fedkit/federation-client/admin";
import { describeChange } from "./change-view.js";
import { plain, printDocuments, printWarnings } from "./output.js";

function describeRights({ rights }: InviteResult): string {
  if (rights === "admin") return "They give the host admin rights there, unless you pass --cluster-role.";
  if (rights === "unchanged")
    return "They leave out the agent's role, since its owner may have narrowed it. To give it admin rights, or if it has been deleted, pass --error-on-existing=false.";
  return `They give the host the ClusterRole ${rights.clusterRole}, which must exist there.`;
}

/** Standard output gets the manifests alone, so that it can go to a file or to kubectl. */
export function printInvitation(
  result: InviteResult,
  { clusterName, dryRun }: { clusterName: string; dryRun: boolean | undefined },
): void {
  const tell = (line: string) => process.stderr.write(`${plain(line)}\n`);
  printDocuments(result.manifests);
  for (const change of result.changes) tell(describeChange(change) + (dryRun ? " (dry run)" : ""));
  for (const { kind, name, namespace } of result.takeovers)
    tell(`The member's own ${kind} ${namespace ? `${namespace}/` : ""}${name} differs from the fleet's.`);
  printWarnings(result);
  if (/^[^/]*\.invalid\//.test(result.image))
    printWarnings({
      warnings: [
        "This build is not a release, so no cluster can pull its image. Name yours with --agent-image.",
      ],
    });
  if (dryRun) tell("A dry run makes no invitation, and so prints no manifests.");
  else
    tell(
      `Apply these manifests in ${clusterName} before ${result.expiresAt}. They work once, and replace any that were printed before. ${describeRights(result)}`,
    );
}
