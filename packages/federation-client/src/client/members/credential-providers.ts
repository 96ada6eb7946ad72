// The commands that may run for a member. They come from a file alone, and an API object can only choose among them.
import { annotationOf, type KubeFedCluster } from "@fedkit/federation-core/api";
import { ExecPlugin, InputError, jsonEqual, type ExecConfig, type JsonObject } from "@fedkit/kube-client";
import * as z from "@fedkit/federation-core/zod";
import type { MemberCredential, PluginCredential } from "./member-credential.js";
import { completesProxyOf } from "./proxy-login.js";

const provider = z.strictObject({
  name: z.string().min(1).describe("A member chooses the plugin by this name, which must be unique."),
  // Go programs that write this file add fields that only they use.
  execConfig: z
    .object({
      apiVersion: z
        .enum(["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"])
        .describe("The plugin uses this version of the ExecCredential API."),
      command: z.string().min(1).describe("fedkit runs this program."),
      args: z.array(z.string()).nullish().describe("fedkit passes these arguments to the program."),
      env: z
        .array(
          z.object({
            name: z.string().describe("This is the variable's name."),
            value: z.string().describe("This is the variable's value."),
          }),
        )
        .nullish()
        .describe("fedkit adds these variables to the program's environment."),
      provideClusterInfo: z
        .boolean()
        .optional()
        .describe(
          "If true, fedkit passes the member's details to the program in `KUBERNETES_EXEC_INFO`. The default is `false`.",
        ),
    })
    .describe("This says how to run the plugin, like the `exec` section of a kubeconfig."),
  profileSourcedCLIArgsPolicy: z
    .enum(["", "Ignore", "Append"])
    .optional()
    .describe(
      "With `Append`, a member's own arguments follow the arguments in this file. If the member's arguments begin with the file's, those are not repeated. The default is `Ignore`.",
    ),
  profileSourcedEnvVarsPolicy: z
    .enum(["", "Ignore", "AppendIfNotExists", "Replace"])
    .optional()
    .describe(
      "`AppendIfNotExists` and `Replace` let a member add environment variables. If both set a variable, this file wins with `AppendIfNotExists`, and the member wins with `Replace`. A member can never set a variable that chooses what code runs, such as `PATH` or `LD_PRELOAD`. The default is `Ignore`.",
    ),
});

export const providerFileSchema = z.object({
  providers: z
    .array(provider)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "two have the same name")
    .describe("Each entry is one exec plugin."),
});

/** An entry in the provider file of SIG Multicluster's ClusterProfile API. */
export type CredentialProvider = z.infer<typeof provider>;

const timeoutMs = 30_000;

/** Variables by which a shell, a loader or an interpreter would run something other than the file's command. */
const choosesCode =
  /^(PATH|HOME|ENV|IFS|PS4|SHELL|SHELLOPTS|CLASSPATH|GCONV_PATH|BROWSER|PAGER|AWS_PAGER|OPENSSL_.*|(LD|DYLD|BASH|NODE|_?JAVA|JDK_JAVA)_.*|(PYTHON|PERL|RUBY|CLOUDSDK_PYTHON).*)$/i;

/** The provider that a credential names. Throws an `InputError` if there is none, or if it must not run for it. */
export function providerFor(
  { provider: name, args = [], env = {} }: PluginCredential,
  providers: readonly CredentialProvider[],
): CredentialProvider {
  const found = providers.find((each) => each.name === name);
  if (!found)
    throw new InputError(
      `No credential provider is named "${name}". Add it to --clusterprofile-provider-file`,
    );
  const variables = Object.entries(takesEnv(found) ? env : {});
  // A name that is no name is not quoted, since it may be half of a credential. Nor may Node quote a value with a NUL.
  if (
    variables.some(([key]) => !/^\w+$/.test(key)) ||
    [...args, ...variables.flat()].some((text) => text.includes("\0"))
  )
    throw new InputError(`The cluster gives the provider "${name}" a malformed argument or variable`);
  const [forbidden] = variables.find(([key]) => choosesCode.test(key)) ?? [];
  if (forbidden)
    throw new InputError(`Only the provider file may set ${forbidden} for the provider "${name}"`);
  return found;
}

const takesEnv = ({ profileSourcedEnvVarsPolicy: policy }: CredentialProvider) =>
  policy === "Replace" || policy === "AppendIfNotExists";

/** The provider's command, with as much of the cluster's arguments and variables as its policies allow. */
export function execConfigFor(
  credential: PluginCredential,
  providers: readonly CredentialProvider[],
): ExecConfig {
  const found = providerFor(credential, providers);
  const { execConfig, profileSourcedCLIArgsPolicy, profileSourcedEnvVarsPolicy } = found;
  const fixed = execConfig.args ?? [];
  const given = (profileSourcedCLIArgsPolicy === "Append" && credential.args) || [];
  // A kubeconfig's arguments begin with the subcommand, which the file has too.
  const added = jsonEqual(given.slice(0, fixed.length), fixed) ? given.slice(fixed.length) : given;
  const own = execConfig.env ?? [];
  const others = Object.entries((takesEnv(found) && credential.env) || {}).map(([name, value]) => ({
    name,
    value,
  }));
  return {
    ...execConfig,
    interactiveMode: "Never",
    args: [...fixed, ...added],
    env: profileSourcedEnvVarsPolicy === "Replace" ? [...own, ...others] : [...others, ...own],
  };
}

type PluginLogin = Extract<MemberCredential, PluginCredential>;

function clusterInfoOf(cluster: KubeFedCluster, { config, proxyUrl }: PluginLogin): JsonObject {
  const { metadata, spec } = cluster;
  const fields = {
    server: spec.apiEndpoint.includes("://") ? spec.apiEndpoint : `https://${spec.apiEndpoint}`,
    "tls-server-name": annotationOf({ metadata }, "tlsServerName"),
    "insecure-skip-tls-verify": spec.disabledTLSValidations?.includes("*"),
    "certificate-authority-data": spec.caBundle,
    "proxy-url": completesProxyOf(cluster, proxyUrl) ? proxyUrl : spec.proxyURL,
  };
  return {
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
    config: config ?? null,
  };
}

/** Returns a function that gives the same plugin, with what it has issued, until the credential changes. */
export function pluginKeeper(
  cluster: KubeFedCluster,
  providers: readonly CredentialProvider[],
): (credential: PluginLogin) => ExecPlugin {
  let kept: { credential: PluginCredential; plugin: ExecPlugin } | undefined;
  return (credential) => {
    if (kept && jsonEqual(kept.credential, credential)) return kept.plugin;
    const describe = () => Promise.resolve(clusterInfoOf(cluster, credential));
    const plugin = new ExecPlugin(execConfigFor(credential, providers), describe, {
      timeoutMs,
      isQuiet: true,
    });
    kept = { credential, plugin };
    return plugin;
  };
}
