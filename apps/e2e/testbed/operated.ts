// Custom kinds whose operator the test plays.
import { crdNamed, createCrd, typeOf } from "@fedkit/crd-fixtures";
import { federatedTypeFor } from "@fedkit/federation-client";
import { enable } from "@fedkit/federation-client/admin";

/** Adds the kind, with a status of its own, to every cluster, and enables it. Returns its federated type. */
export async function addOperatedKind(bed, kind, group = "example.com") {
  const { spec } = crdNamed(kind);
  const plural = kind === "Gateway" ? "gateways" : spec.names.plural;
  const crd = {
    metadata: {
      name: `${plural}.${group}`,
      annotations: { "api-approved.kubernetes.io": "unapproved, for tests" },
    },
    spec: {
      ...spec,
      group,
      names: { ...spec.names, plural },
      versions: [{ ...spec.versions[0], name: "v1", subresources: { status: {} } }],
    },
  };
  await Promise.all(Object.values(bed.clients).map((client) => createCrd(client, crd)));
  await enable(bed.host, { name: crd.metadata.name });
  return federatedTypeFor(typeOf(crd));
}
