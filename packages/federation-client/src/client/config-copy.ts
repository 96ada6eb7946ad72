// Most settings bear on what the members run, so a KubeFedConfig that is lost can't be replaced by defaults.
import { configName, type KubeFedConfig } from "@fedkit/federation-core/api";
import {
  InputError,
  builtInTypes,
  isJsonObject,
  jsonEqual,
  parseJson,
  stringifyJson,
  valueAt,
  type KubeClient,
  type KubeObject,
  type ObjectRef,
  type ResourceClient,
} from "@fedkit/kube-client";
import { retryOnConflict, type Cancellable } from "@fedkit/wait-utils";

/**
 * fedkit sets this type on a Secret in the system namespace. The Secret holds a copy of the KubeFedConfig, from which
 * `fedkit install` restores one that has been deleted.
 */
const type = "fedkit.io/config.v1";

/** The last known KubeFedConfig. It is in a Secret, since that is what the controller may write there. */
export class ConfigCopy {
  readonly secrets: ResourceClient;
  readonly ref: ObjectRef;

  constructor({ host, systemNamespace }: { host: KubeClient; systemNamespace: string }) {
    this.secrets = host.resource(builtInTypes.secrets);
    this.ref = { namespace: systemNamespace, name: "fedkit-config" };
  }

  /** `undefined` if there is none, or it is damaged. */
  async read({ signal }: Cancellable = {}): Promise<KubeFedConfig | undefined> {
    const kept = contentOf(await this.secrets.find(this.ref, { signal }));
    if (!isJsonObject(valueAt(kept, "spec"))) return undefined;
    const { metadata, spec } = kept as KubeFedConfig;
    return { metadata: { ...metadata, namespace: this.ref.namespace, name: configName }, spec };
  }

  /** The Secret as it should be. It is `stored` itself if that already holds the config. */
  secretFor({ metadata, spec }: KubeFedConfig, stored?: KubeObject): KubeObject {
    if (stored && stored.type !== type)
      throw new InputError(`The Secret ${this.ref.name} is not fedkit's, which needs that name. Rename it.`);
    const ours = Object.entries(metadata.annotations ?? {}).filter(([key]) => key.startsWith("fedkit.io/"));
    const kept = { metadata: ours.length > 0 ? { annotations: Object.fromEntries(ours) } : {}, spec };
    if (stored && jsonEqual(contentOf(stored), kept)) return stored;
    const data = { config: Buffer.from(stringifyJson(kept)).toString("base64") };
    return { metadata: this.ref, ...stored, type, data };
  }

  async write(config: KubeFedConfig, { signal }: Cancellable = {}): Promise<void> {
    const attempt = async () => {
      const stored = await this.secrets.find(this.ref, { signal });
      const secret = this.secretFor(config, stored);
      if (secret !== stored) await this.secrets[stored ? "replace" : "create"](secret, { signal });
    };
    await retryOnConflict(attempt, { signal });
  }
}

function contentOf(secret: KubeObject | undefined): unknown {
  const content = valueAt(secret, "data", "config");
  if (secret?.type !== type || typeof content !== "string") return undefined;
  try {
    return parseJson(Buffer.from(content, "base64").toString());
  } catch {
    return undefined;
  }
}
