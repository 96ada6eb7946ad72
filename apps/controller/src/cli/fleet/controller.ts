import { readFile } from "node:fs/promises";
import { FederationClient } from "@fedkit/federation-client";
import { readConfigFile } from "@fedkit/federation-client/internal";
import { defaultSystemNamespace, type Scope } from "@fedkit/federation-core/api";
import { InputError, KubeClient, accessOf, loadKubeConfig } from "@fedkit/kube-client";
import type { Command } from "commander";
import { collectDefaultMetrics } from "prom-client";
import manifest from "../../../package.json" with { type: "json" };
import { FrontDoor } from "../../gateway/front-door.js";
import { readGivenCertificate } from "../../gateway/given-certificate.js";
import { Controller } from "../../leader/controller.js";
import { serve, type Routes } from "../../leader/http-endpoints.js";
import { createLogger } from "../../runtime/logger.js";
import { tuneV8 } from "../../runtime/v8-flags.js";
import { hostLimits } from "../../runtime/memory.js";
import { durationMs, positiveNumber } from "../flags/flag-values.js";
import { hostContextOption, type HostFlags } from "../flags/host.js";
import { providerOption, providersFrom, type ProviderFlags } from "../flags/provider-flag.js";

interface Flags extends ProviderFlags, Pick<HostFlags, "kubeconfig" | "hostClusterContext"> {
  master?: string;
  kubefedNamespace?: string;
  kubefedConfig?: string;
  healthzAddr: string;
  metricsAddr: string;
  gatewayAddr?: string;
  gatewayCertDir?: string;
  restConfigQps?: number;
  restConfigBurst?: number;
  watchTimeout?: number;
  failoverBrake: boolean;
  v?: string;
}

const inPod = process.env.KUBERNETES_SERVICE_HOST !== undefined;
const defaultHost = inPod ? "" : "127.0.0.1";

function defaultScope(): Scope | undefined {
  const scope = process.env.DEFAULT_KUBEFED_SCOPE;
  if (scope === "Cluster" || scope === "Namespaced") return scope;
  if (scope) throw new InputError(`DEFAULT_KUBEFED_SCOPE is "${scope}". Set it to Cluster or Namespaced.`);
  return undefined;
}

async function clientsFor(flags: Flags): Promise<Record<"federation" | "lockClient", FederationClient>> {
  const {
    kubeconfig: path,
    hostClusterContext: context,
    master,
    restConfigQps: qps,
    restConfigBurst: burst,
  } = flags;
  // As in KubeFed, --master alone means no credentials.
  const config = master && !path && !inPod ? undefined : await loadKubeConfig({ path, context });
  const access = config && accessOf(config);
  const rateLimit = (qps ?? burst) ? { perSecond: qps ?? 100, burst: burst ?? 200 } : undefined;
  const host = { ...access, server: master ?? access?.server ?? "" };

  const podNamespace =
    inPod && !path ? readFile("/var/run/secrets/kubernetes.io/serviceaccount/namespace", "utf8") : undefined;
  const systemNamespace = flags.kubefedNamespace ?? (await podNamespace?.catch(() => undefined))?.trim();
  return {
    federation: new FederationClient(new KubeClient(host, { rateLimit, limits: hostLimits() }), {
      systemNamespace,
      credentialProviders: await providersFrom(flags),
    }),
    lockClient: new FederationClient(new KubeClient(host), { systemNamespace }),
  };
}

function endpointsOf(controller: Controller, flags: Flags): [flag: string, address: string, Routes][] {
  const { registry } = controller.metrics;
  const verdict = (problem: string | undefined) => ({ status: problem ? 503 : 200, body: problem ?? "OK" });
  const health = {
    "/healthz": () => verdict(controller.livenessProblem()),
    "/readyz": () => verdict(controller.readinessProblem()),
  };
  const metrics = {
    "/metrics": async () => ({
      status: 200,
      body: await registry.metrics(),
      contentType: registry.contentType,
    }),
  };
  return [
    ["--healthz-addr", flags.healthzAddr, health],
    ["--metrics-addr", flags.metricsAddr, metrics],
  ];
}

async function run(flags: Flags, signal: AbortSignal) {
  tuneV8();
  const log = createLogger(flags.v);
  const { federation, lockClient } = await clientsFor(flags);
  const config = flags.kubefedConfig ? await readConfigFile(flags.kubefedConfig) : undefined;
  const { gatewayAddr = "0", gatewayCertDir } = flags;
  const door = gatewayAddr === "0" ? undefined : new FrontDoor(federation, gatewayCertDir);
  if (gatewayCertDir && !door) throw new InputError("--gateway-cert-dir needs --gateway-addr.");
  if (gatewayCertDir) await readGivenCertificate(gatewayCertDir);
  const controller = new Controller({
    door,
    federation,
    lockClient,
    log,
    config,
    defaultScope: defaultScope(),
    watchTimeoutMs: flags.watchTimeout,
    failoverBrake: flags.failoverBrake,
  });
  collectDefaultMetrics({ register: controller.metrics.registry, eventLoopMonitoringPrecision: 100 });

  const servers = [];
  try {
    for (const [flag, address, routes] of endpointsOf(controller, flags)) {
      if (address === "0") continue;
      const { server, port } = await serve(flag, address, routes);
      servers.push(server);
      log.info({ port, paths: Object.keys(routes) }, "listening");
    }
    if (door) log.info({ port: await door.open(gatewayAddr) }, "gateway listening");
    log.info(
      { version: manifest.version, host: federation.host.server, namespace: federation.systemNamespace },
      "controller starting",
    );
    await controller.run(signal);
    log.info("controller stopped");
  } finally {
    door?.close();
    for (const server of servers) server.close().closeAllConnections();
    await Promise.all([federation.host.close(), lockClient.host.close()]);
  }
}

export function controllerCommand(program: Command, signal: AbortSignal): void {
  program
    .command("controller")
    .alias("controller-manager")
    .description(
      "Run the controller, which keeps the copies in the members up to date. It runs until it receives SIGTERM or Ctrl-C. Requests to the host have no rate limit unless you pass --rest-config-qps or --rest-config-burst. Leader election is exempt from that limit, so a backlog can't cost the controller its leadership.",
    )
    .version(manifest.version, "--version", "Print the version number.")
    .option(
      "--kubeconfig <file>",
      "Use this kubeconfig file. The default is $KUBECONFIG, or else ~/.kube/config, or else the pod's service account.",
    )
    .option(...hostContextOption)
    .option(
      "--master <url>",
      "Reach the host's API server at this address, instead of the address in the kubeconfig.",
    )
    .option(
      "--kubefed-namespace <name>",
      `Use this system namespace. The default is the pod's own namespace, or ${defaultSystemNamespace} outside a pod.`,
    )
    .option("--kubefed-config <file>", "Read the KubeFedConfig from this file, instead of from the host.")
    .option(...providerOption)
    .option(
      "--healthz-addr <host:port>",
      "Serve /healthz and /readyz at this address, or not at all if it is 0. In a pod, the default address covers every interface.",
      `${defaultHost}:8080`,
    )
    .option(
      "--metrics-addr <host:port>",
      "Serve Prometheus metrics on /metrics at this address, or not at all if it is 0. In a pod, the default address covers every interface.",
      `${defaultHost}:9090`,
    )
    .option(
      "--gateway-addr <host:port>",
      "Accept members' agents at this address, or on every interface if you leave out the host. Without this flag, there is no gateway.",
    )
    .option(
      "--gateway-cert-dir <folder>",
      "Serve the gateway with tls.crt and tls.key from this folder, and have agents trust its ca.crt. The files may be replaced while the controller runs. By default, the controller makes and renews its own certificate.",
    )
    .option(
      "--rest-config-qps <number>",
      "Send the host at most this many requests a second. If you pass only --rest-config-burst, the rate is 100.",
      positiveNumber,
    )
    .option(
      "--rest-config-burst <number>",
      "Allow bursts of this many requests to the host. If you pass only --rest-config-qps, a burst can have 200.",
      positiveNumber,
    )
    .option(
      "--watch-timeout <duration>",
      "Restart each watch about this often, so that a connection that has gone silent is noticed. The default is 40s.",
      durationMs,
    )
    .option(
      "--failover-brake",
      "Leave a workload's replicas where they are when most of its clusters fail at the same time, because the host's own network is then the likelier fault. Pass --failover-brake=false to turn this off.",
      true,
    )
    .option("-v, --v <level>", "Set the log level. At 4 or more, the controller logs each write.")
    .action((flags: Flags) => run(flags, signal));
}
