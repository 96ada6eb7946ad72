import type { Connectable } from "@fedkit/kube-client";
import { FederationClient } from "../../client/federation-client.js";
import { allowManyListeners } from "../../client/requests/listener-limit.js";
import type { AdminOptions } from "./changes.js";
import { checkOptions } from "./check-options.js";

/** The client for one admin call, which may then give its signal to any number of requests at once. */
export function openFederation(host: Connectable, options: AdminOptions): FederationClient {
  checkOptions(options);
  allowManyListeners(options.signal);
  return new FederationClient(host, options);
}
