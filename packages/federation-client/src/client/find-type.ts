import { qualifiedName, resolveTypeConfig, type FederatedType } from "@fedkit/federation-core/api";
import { InputError, discover, findResource, type ApiResource } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationReader } from "./federation-reader.js";

/** The enabled type that kubectl would take the name for, whether it names the copies or the federated objects. */
export async function findEnabledType(
  federation: FederationReader,
  name: string,
  { signal }: Cancellable = {},
): Promise<FederatedType> {
  const ref = federation.systemRef(name);
  const exact = await federation.typeConfigs.find(ref, { signal });
  if (exact) return resolveTypeConfig(exact);

  const types = (await federation.typeConfigs.list({ namespace: ref.namespace, signal })).map(
    resolveTypeConfig,
  );
  const { resources, failures } = await discover(federation.host, { signal });
  // A custom type can be enabled although only the members serve it.
  const targets = types.map(({ target }): ApiResource => ({
    ...target,
    singular: "",
    shortNames: [],
    verbs: [],
    subresources: [],
  }));
  const found = qualifiedName(findResource({ resources: [...resources, ...targets], failures }, name));
  const type = types.find(({ target, federated }) => [target, federated].map(qualifiedName).includes(found));
  if (!type) throw new InputError(`Type "${found}" is not enabled. Run "fedkit enable ${found}".`);
  return type;
}
