import { defaultTypes, kubefedTypes, type FederationClient } from "@fedkit/federation-client";
import { builtInTypes, keyOf, parseYaml, type KubeObject } from "@fedkit/kube-client";
import type { Fleet } from "@fedkit/local-clusters";
import Table from "cli-table3";
import { print } from "../cli/output.js";

/** What each scene of the demo works with. */
export interface Stage {
  fleet: Fleet;
  federation: FederationClient;
  members: string[];
  /** For every call and wait. */
  limits: { signal: AbortSignal; timeoutMs: number; intervalMs: number };
}

const exampleTypes = [
  builtInTypes.namespaces,
  kubefedTypes.preferences,
  ...Object.values(defaultTypes).map(({ federated }) => federated),
];

export function heading(text: string): void {
  print(`\n== ${text}`);
}

export function printTable(head: string[], rows: (string | number)[][]): void {
  const table = new Table({ head, style: { head: [], border: [], compact: true } });
  table.push(...rows);
  print(table.toString());
}

/** Creates an example's objects on the host. */
export async function applyExample({ federation, limits }: Stage, yaml: string): Promise<void> {
  for (const object of parseYaml(yaml) as KubeObject[]) {
    const type = exampleTypes.find(({ kind }) => kind === object.kind);
    if (!type) throw new Error(`The demo doesn't know the kind ${String(object.kind)}`);
    const { kind, metadata } = await federation.host.resource(type).create(object, limits);
    print(`${kind} ${keyOf(metadata)} created on the host`);
  }
}
