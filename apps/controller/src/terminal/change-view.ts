import type { Change } from "@fedkit/federation-client/admin";
import { qualifiedName } from "@fedkit/federation-core/api";
import { plain } from "./output.js";

export function describeChange({ type, name, namespace, action, cluster }: Change): string {
  const kind = qualifiedName({ plural: type.kind.toLowerCase(), group: type.group });
  const where = (namespace ? ` in namespace ${namespace}` : "") + (cluster ? ` in member ${cluster}` : "");
  return plain(`${kind}/${name} ${action}${where}`);
}
