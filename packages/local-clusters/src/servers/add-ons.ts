import { Resolver } from "node:dns/promises";
import { writeFileSync } from "node:fs";
import { findProgram } from "../binaries/binaries.js";
import type { CacheOptions } from "../binaries/cache.js";
import type { Access } from "../access/kubeconfig.js";
import { reservePort } from "../processes/ports.js";
import type { ServerOptions } from "../processes/server-process.js";
import { startRelay } from "./traefik-relay.js";

export interface IngressOptions extends CacheOptions {
  /** A loopback address, which it also writes to each Ingress's status. Default 127.0.0.1. */
  address?: string | undefined;
  /** Default: a free one. Controllers on different addresses can share it. */
  port?: number | undefined;
}

/** A server that runs beside a control plane, and where it listens. */
export interface AddOn {
  address: string;
  port: number;
  server: Pick<ServerOptions, "program" | "flags" | "env" | "isReady">;
  /** Ends what the server needs in this process. */
  close?: () => void;
}

interface Cluster extends Access {
  kubeconfigPath: string;
}

export async function traefikFor(
  cluster: Cluster,
  tokenFile: string,
  options: IngressOptions,
): Promise<AddOn> {
  const { address = "127.0.0.1", port = await reservePort() } = options;
  if (!/^127(\.\d{1,3}){3}$/.test(address)) throw new RangeError(`"${address}" is not a loopback address`);
  const program = await findProgram("traefik", "traefik=3.7.1", options);
  writeFileSync(tokenFile, cluster.token, { mode: 0o600 });
  const relay = await startRelay(cluster);
  const server: AddOn["server"] = {
    program,
    // Traefik would prefer it to the flags.
    env: { KUBECONFIG: "" },
    flags: {
      "global.checknewversion": false,
      "global.sendanonymoususage": false,
      "entrypoints.web.address": `${address}:${port}`,
      "ping.entrypoint": "web",
      "providers.providersthrottleduration": "100ms",
      "providers.kubernetesingress.endpoint": relay.url,
      "providers.kubernetesingress.token": tokenFile,
      "providers.kubernetesingress.allowexternalnameservices": true,
      "providers.kubernetesingress.ingressendpoint.ip": address,
    },
    isReady: async (signal) =>
      (await (await fetch(`http://${address}:${port}/ping`, { signal })).text()) === "OK",
  };
  return { address, port, server, close: relay.close };
}

export async function coreDnsFor(
  { name, kubeconfigPath }: Cluster,
  corefile: string,
  options: CacheOptions,
): Promise<AddOn> {
  const [address, port] = ["127.0.0.1", await reservePort()];
  const plugin = `kubernetes cluster.local {\n kubeconfig "${kubeconfigPath}" ${name}\n}`;
  writeFileSync(corefile, `cluster.local:${port} {\n bind ${address}\n errors\n ${plugin}\n}\n`);
  const resolver = new Resolver({ timeout: 500, tries: 1 });
  resolver.setServers([`${address}:${port}`]);
  const server: AddOn["server"] = {
    program: await findProgram("coredns", "coredns=1.8.4", options),
    flags: { conf: corefile },
    isReady: async () => (await resolver.resolve4("kubernetes.default.svc.cluster.local")).length > 0,
  };
  return { address, port, server };
}
