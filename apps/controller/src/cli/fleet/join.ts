import { inviteAgent, join, type JoinOptions } from "@fedkit/federation-client/admin";
import { InputError, readTextFiles } from "@fedkit/kube-client";
import { Option, type Command } from "commander";
import { releaseImage } from "../../runtime/release.js";
import { printInvitation } from "../../terminal/invitation-view.js";
import { print, printWarnings } from "../../terminal/output.js";
import { formatClusterPlans } from "../../terminal/plan-view.js";
import { durationMs, durationOrZeroMs, labelList, repeated } from "../flags/flag-values.js";
import { connect, kubefedctlCommand, openHost, type HostFlags } from "../flags/host.js";
import { providerOption } from "../flags/provider-flag.js";
import { printTakeovers } from "../flags/review.js";

export interface MemberFlags extends HostFlags {
  clusterContext?: string;
  hostClusterName?: string;
}

type JoinFlags = MemberFlags &
  Pick<
    JoinOptions,
    "secretName" | "errorOnExisting" | "clusterRole" | "rotateToken" | "labels" | "takeOver" | "adopt"
  > & {
    label?: JoinOptions["labels"];
    tokenTtl?: number;
    clientCertificate?: string;
    clientKey?: string;
    credentialProvider?: string;
    providerArg?: string[];
    providerUser?: string;
    agent?: boolean;
    gatewayUrl?: string;
    agentImage?: string;
    invitationTtl?: number;
  };

async function loginFrom(flags: JoinFlags): Promise<Partial<JoinOptions>> {
  const {
    clientCertificate,
    clientKey,
    credentialProvider: name,
    providerArg: args,
    providerUser: user,
  } = flags;
  if ((clientCertificate === undefined) !== (clientKey === undefined))
    throw new InputError("--client-certificate and --client-key go together.");
  if (name === undefined && (args ?? user))
    throw new InputError("--provider-arg and --provider-user need --credential-provider.");
  const [cert, key] = await readTextFiles([clientCertificate ?? [], clientKey ?? []].flat());
  return {
    tokenTtlMs: flags.tokenTtl,
    clientCertificate: cert && key && { cert: cert.text, key: key.text },
    credentialProvider: name === undefined ? undefined : { name, args, user },
  };
}

/** They choose a credential for the host, or a way to the member. With an agent, the host has neither. */
const directFlags =
  "clusterContext tokenTtl clientCertificate clientKey credentialProvider providerArg providerUser rotateToken".split(
    " ",
  );

function optionsFrom(clusterName: string, flags: JoinFlags, hostContext: string) {
  const { secretName, errorOnExisting, clusterRole, takeOver, adopt } = flags;
  const [hostClusterName, labels] = [
    flags.hostClusterName ?? hostContext,
    { ...flags.labels, ...flags.label },
  ];
  return { clusterName, hostClusterName, labels, secretName, errorOnExisting, clusterRole, takeOver, adopt };
}

async function joinByAgent(clusterName: string, flags: JoinFlags, signal: AbortSignal) {
  const { host, options, reporter } = await openHost(flags, signal);
  const result = await inviteAgent(host, {
    ...options,
    ...optionsFrom(clusterName, flags, host.currentContext),
    gatewayUrl: flags.gatewayUrl,
    invitationTtlMs: flags.invitationTtl,
    image: flags.agentImage,
    defaultImage: releaseImage,
  });
  printInvitation(result, { clusterName, dryRun: flags.dryRun });
  reporter.done({ toStderr: true });
}

export function memberCommand(program: Command, name: string): Command {
  return kubefedctlCommand(program, `${name} <cluster>`)
    .option(
      "--cluster-context <name>",
      "Reach the member through this kubeconfig context. The default is the context that has the cluster's name.",
    )
    .option(
      "--host-cluster-name <name>",
      "Use this name for the host. The host's service account in the member is named CLUSTER-HOST. The default is the name of the host's context.",
    );
}

export function joinCommand(program: Command, signal: AbortSignal): void {
  memberCommand(program, "join")
    .description(
      "Add a cluster to the fleet as a member. The command creates a service account in the member, and stores a credential and a KubeFedCluster on the host. Repeat it to change the member's credential or add labels. With --dry-run, it also shows the copies that the controller would create in the member, and the existing objects that it would take over.",
    )
    .addOption(
      new Option(
        "--agent",
        "Let the member dial out to the controller's gateway, so that the host needs no address or credential for it. The command then uses only the host, and prints manifests for someone to apply in the member.",
      ).conflicts(directFlags),
    )
    .option(
      "--gateway-url <url>",
      "With --agent, have the member reach the gateway at this address. A repeat uses the last address.",
    )
    .option(
      "--agent-image <image>",
      "With --agent, run this image. A repeat uses the last image that you named. The default is the image of this release.",
    )
    .option(
      "--invitation-ttl <duration>",
      "With --agent, let the invitation in the manifests expire after this long. The default is 24h.",
      durationMs,
    )
    .option(
      "--secret-name <name>",
      "Store the member's credential in this Secret on the host. The default is the Secret already in use, or else CLUSTER-credentials.",
    )
    .option(
      "--error-on-existing",
      "Fail if the cluster is already joined. Without this flag you can repeat a join, but you can't change a member's address or join one cluster under two names. --error-on-existing=false allows both, and gives admin rights in place of narrower ones.",
    )
    .option(
      "--cluster-role <name>",
      "Give fedkit only the rights of this ClusterRole in the member, instead of admin rights. The ClusterRole must already exist there.",
    )
    .option(
      "--token-ttl <duration>",
      "Log in with tokens that expire after this long, which the controller renews. A new member gets 720h, which is 30 days, if you choose no other credential. The shortest life is 10m, and 0 means a permanent token.",
      durationOrZeroMs,
    )
    .option(
      "--client-certificate <file>",
      "Log in with this PEM client certificate. The user in its common name is given fedkit's rights in the member.",
    )
    .option("--client-key <file>", "Read the PEM private key of --client-certificate from this file.")
    .option(
      "--credential-provider <name>",
      "Log in with the exec plugin that has this name in the controller's provider file.",
    )
    .option(
      "--provider-arg <text>",
      "Pass this argument to the plugin in --credential-provider, if the provider file allows arguments. You can repeat this flag.",
      repeated,
    )
    .option(
      "--provider-user <name>",
      "Give fedkit's rights in the member to this user, which is the user that the plugin logs in as.",
    )
    .option(...providerOption)
    .option("--rotate-token", "Issue a new token, and revoke the member's earlier tokens.")
    .option(
      "--labels <key=value,...>",
      "Add these labels to the member's KubeFedCluster. Its other labels stay.",
      labelList,
    )
    .option(
      "--label <key=value>",
      "Add one label to the member's KubeFedCluster. You can repeat this flag.",
      labelList,
    )
    .option(
      "--take-over",
      "Take over the copies of the host that joined this member first. Use this only if that host is gone for good.",
    )
    .option(
      "--adopt",
      "Take over the member's own objects that have the name of a copy, even if that changes their values. Without this flag, the command shows the differences, and those copies wait.",
    )
    .action(async (clusterName: string, flags: JoinFlags) => {
      if (flags.agent) return joinByAgent(clusterName, flags, signal);
      if ((flags.gatewayUrl ?? flags.agentImage ?? flags.invitationTtl) !== undefined)
        throw new InputError("--gateway-url, --agent-image and --invitation-ttl need --agent.");
      const { host, options, reporter } = await openHost(flags, signal);
      const login = await loginFrom(flags);
      const member = await connect(flags.kubeconfig, flags.clusterContext ?? clusterName, signal);
      const result = await join(host, {
        ...options,
        ...login,
        ...optionsFrom(clusterName, flags, host.currentContext),
        preview: flags.dryRun,
        member,
        rotateToken: flags.rotateToken,
      });
      reporter.changes(result);
      if (result.plan?.changes.length) print(`\n${formatClusterPlans([result.plan])}\n`);
      if (!result.plan) printTakeovers(result.takeovers, flags);
      if (result.takeovers.length > 0 && !flags.adopt)
        printWarnings({
          warnings: [
            "The member keeps its own objects, and their copies wait. To overwrite them, repeat this with --adopt.",
          ],
        });
      reporter.done({ member });
    });
}
