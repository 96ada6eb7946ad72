import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { InputError, valueAt } from "@fedkit/kube-client";
import { withTimeLimit, waitFor } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { allowManyListeners } from "./requests/listener-limit.js";
import type { WaitLimits } from "./requests/wait-limits.js";

export interface Route {
  /** The Host header. Absent for a rule without one, and for the default backend. */
  host?: string | undefined;
  path: string;
}

export interface ProbeOptions extends WaitLimits {
  /** An IP or a host name. */
  address: string;
  /** Default 80. */
  port?: number | undefined;
}

const requestTimeoutMs = 10_000;

/** A request for each path of an Ingress, or of a FederatedIngress's template. With no path, one for the default backend. */
export function routesOf(ingress: object): Route[] {
  const spec = valueAt(ingress, "spec", "template", "spec") ?? valueAt(ingress, "spec");
  const { rules = [], defaultBackend } = (spec ?? {}) as {
    rules?: { host?: string; http?: { paths: { path?: string }[] } }[];
    defaultBackend?: object;
  };
  const routes = rules.flatMap(({ host, http }) =>
    (http?.paths ?? []).map(({ path = "/" }) => ({ host: host?.replace(/^\*/, "probe"), path })),
  );
  return routes.length === 0 && defaultBackend ? [{ path: "/" }] : routes;
}

async function request({ host, path }: Route, { address, port }: ProbeOptions, cancel: AbortSignal) {
  const signal = withTimeLimit(cancel, requestTimeoutMs);
  const escaped = path.replace(/[^\x21-\x7e]+/g, encodeURIComponent);
  const sent = get({
    hostname: address,
    port,
    path: escaped,
    headers: host ? { host } : {},
    agent: false,
    signal,
  });
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, body: await text(response) };
}

/** Resolves with the bodies once every route has answered 200 over plain HTTP. */
export async function waitUntilReachable(
  ingress: object,
  options: ProbeOptions,
): Promise<(Route & { body: string })[]> {
  checkArguments({ ingress, options }, { ingress: {}, options: { address: "string" } });
  const routes = routesOf(ingress);
  if (routes.length === 0) throw new InputError("The Ingress has no path and no default backend to probe.");
  allowManyListeners(options.signal);
  const probes = routes.map(async (route) => {
    const { body } = await waitFor(
      (signal) => request(route, options, signal),
      ({ status }) => status === 200,
      {
        description: `${route.host ?? ""}${route.path} to answer 200 at ${options.address}`,
        describe: ({ status }) => `status ${String(status)}`,
        tolerate: () => true,
        ...options,
      },
    );
    return { ...route, body };
  });
  return Promise.all(probes);
}
