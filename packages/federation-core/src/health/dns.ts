import { InputError } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { orError } from "../api/expected-errors.js";
import { RenderError } from "../api/failure.js";
import { annotations } from "../api/names.js";
import type { Problem } from "../api/problem.js";
import type { LoadBalancerIngress, MemberHealth } from "../api/resources/federated.js";
import type { ClusterLabels } from "../api/resources/joined-cluster.js";
import { dnsSubdomain } from "../api/schema.js";
import { renderCopy } from "../render/render.js";
import type { RenderSource } from "../render/render-inputs.js";
import { kindHealthOf } from "./rules.js";

/** One of the `spec.endpoints` of external-dns's DNSEndpoint. */
export interface DnsRecord {
  dnsName: string;
  recordType: string;
  targets: string[];
  recordTTL?: number;
}

interface DnsInput extends RenderSource {
  /** Every selected cluster. One that is not ready has no addresses. */
  clusters: readonly (ClusterLabels & Pick<MemberHealth, "addresses">)[];
  /** What is published now. */
  previous: readonly DnsRecord[];
}

interface DnsPlan {
  records: DnsRecord[];
  problem?: Problem | undefined;
}

const defaultTtl = 60;
const isIPv6 = (ip: string) => ip.includes(":");
const distinct = (texts: readonly string[]) => [...new Set(texts)].sort();

export const wantsDns = (object: RenderSource["object"]): boolean =>
  annotationOf(object, "dns") !== undefined;

/** An override can give a cluster hosts of its own. */
function hostsIn(
  { name: cluster, labels: clusterLabels = {} }: ClusterLabels,
  input: DnsInput,
): string[] | undefined {
  const copy = orError(RenderError, () => renderCopy({ ...input, cluster, clusterLabels }));
  if (copy instanceof RenderError) return undefined;
  const hosts = kindHealthOf(input.type.target).hostsOf?.(copy) ?? [];
  return hosts.filter((host): host is string => typeof host === "string" && host !== "");
}

function namesIn(cluster: ClusterLabels, input: DnsInput): readonly string[] {
  const given = annotationOf(input.object, "dns") ?? [];
  const names =
    given.join() === "true"
      ? (hostsIn(cluster, input) ?? input.previous.map(({ dnsName }) => dnsName))
      : given;
  const wrong = names.find(
    (name) => !name.includes(".") || !dnsSubdomain.safeParse(name.replace(/^\*\./, "")).success,
  );
  if (wrong !== undefined) throw new InputError(`${JSON.stringify(wrong)} is not a full DNS name`);
  return names;
}

/** A CNAME has one target and shares its name with nothing. So IPs win, and else the target in use, if it still is one. */
function recordsFor(dnsName: string, addresses: LoadBalancerIngress[], previous: DnsRecord[]) {
  const ips = distinct(addresses.map(({ ip = "" }) => ip).filter(Boolean));
  const hostnames = distinct(addresses.flatMap(({ ip, hostname }) => (ip ? [] : (hostname ?? []))));
  const inUse = hostnames.find((hostname) => previous.some(({ targets }) => targets.includes(hostname)));
  const alias = ips.length > 0 ? undefined : (inUse ?? hostnames[0]);
  const byType = {
    A: ips.filter((ip) => !isIPv6(ip)),
    AAAA: ips.filter((ip) => isIPv6(ip)),
    CNAME: alias ? [alias] : [],
  };
  return {
    records: Object.entries(byType).flatMap(([recordType, targets]) =>
      targets.length > 0 ? { dnsName, recordType, targets } : [],
    ),
    leftOut: hostnames.filter((hostname) => hostname !== alias),
  };
}

function plan(input: DnsInput): DnsPlan {
  const recordTTL = annotationOf(input.object, "dnsTtl") ?? defaultTtl;
  const served = input.clusters.map((cluster) => ({
    names: namesIn(cluster, input),
    addresses: cluster.addresses ?? [],
  }));
  const names = distinct(served.flatMap((cluster) => cluster.names));
  if (served.length === 0)
    return { records: [], problem: { reason: "NoAddresses", message: "No cluster is selected" } };
  if (names.length === 0)
    throw new InputError(`There is no host to publish. Give ${annotations.dns} a DNS name`);

  const result: DnsPlan = { records: [] };
  for (const name of names) {
    const previous = input.previous.filter(({ dnsName }) => dnsName === name);
    const addresses = served.flatMap((cluster) => (cluster.names.includes(name) ? cluster.addresses : []));
    const { records, leftOut } = recordsFor(name, addresses, previous);
    result.records.push(
      ...(records.length > 0 ? records : previous).map((record) => ({ ...record, recordTTL })),
    );
    if (records.length === 0) {
      const kept = previous.length > 0 ? ", so its last records are kept" : "";
      result.problem ??= {
        reason: "NoAddresses",
        message: `No ready member has an address for ${name}${kept}`,
      };
    } else if (leftOut.length > 0) {
      const message = `${name} leaves out ${leftOut.join(", ")}, since DNS allows either IPs or one host name`;
      result.problem ??= { reason: "MixedAddresses", message };
    }
  }
  return result;
}

/** The records for an object that `wantsDns`. A name that no member serves now keeps its last ones. */
export function planDns(input: DnsInput): DnsPlan {
  const planned = orError(InputError, () => plan(input));
  if (!(planned instanceof InputError)) return planned;
  return { records: [...input.previous], problem: { reason: "InvalidDNS", message: planned.message } };
}
