import type { KubeObject } from "@fedkit/kube-client/offline";
import { hashJson, type ClusterVersion, type Hashes } from "@fedkit/version-manager/offline";
import { orError } from "../api/expected-errors.js";
import { RenderError } from "../api/failure.js";
import { groupBy } from "../api/lists.js";
import { memoize } from "../api/memoize.js";
import type { FederatedObject, Override } from "../api/resources/federated.js";
import { hostMarkOf, type ClusterLabels, type JoinedCluster } from "../api/resources/joined-cluster.js";
import type { JobRun } from "../api/stored-state.js";
import { patchesFor, rulePatchesFor } from "./overrides.js";
import { renderCopy, type RenderInput } from "./render.js";
import { autoscaledPathOf, namedStrategy, scalesToZero, sendsAnnotations } from "./render-inputs.js";

type RenderTerms = Pick<CopyInput, "type" | "object" | "templateAnnotations" | "adoptResources">;

/** The part of a federated object that copies are rendered from. Placement is no part of it. */
export type Content = Omit<FederatedObject["spec"], "placement"> & {
  /** Stands in for the federated object's own annotations. */
  annotations?: Record<string, string> | undefined;
};

/** One way to render an object's copies. Every cluster with the same inputs shares it. */
export class Rendering {
  /** A digest of all that the copy is rendered from. */
  readonly version: string;
  readonly input: Readonly<RenderTerms & Pick<CopyInput, "cluster" | "clusterLabels" | "hostMark">>;
  /** KubeFed's hashes, unless the copy is rendered from other content than the object's own. */
  readonly hashes: Hashes | undefined;
  #newCopy: KubeObject | undefined;
  readonly #renderNewCopy = () => (this.#newCopy ??= renderCopy(this.input));

  constructor(version: string, input: Rendering["input"], hashes: Hashes | undefined) {
    this.version = version;
    this.input = input;
    this.hashes = hashes;
  }

  /** What `planCopy` and `renderCopy` take. The new copy that comes of it is shared, so don't change it. */
  inputFor({
    copy,
    recorded,
    run,
    isHostNamespace,
  }: Pick<CopyInput, "copy" | "recorded" | "run" | "isHostNamespace">): CopyInput {
    return { copy, recorded, run, isHostNamespace, newCopy: this.#renderNewCopy, ...this.input };
  }
}

/** The renderings of one object. Each content and each set of patches is hashed once, however many clusters it has. */
export class Renderings {
  readonly #source: RenderTerms;
  readonly #hashes: Hashes | undefined;
  readonly #byContent = memoize((content: Content) => this.#prepare(content));

  constructor(source: RenderTerms, hashes: Hashes | undefined) {
    this.#source = source;
    this.#hashes = hashes;
  }

  of(content: Content, cluster: JoinedCluster): Rendering {
    const { object, basis, overrides, made } = this.#byContent(content);
    const hostMark = hostMarkOf(cluster);
    const patches = patchesIn(cluster, content, overrides.get(cluster.name));
    const variant = patches.length > 0 || hostMark ? hashJson([patches, hostMark ?? ""]) : "";
    let rendering = made.get(variant);
    if (!rendering) {
      const input = {
        cluster: cluster.name,
        clusterLabels: cluster.labels ?? {},
        hostMark,
        ...this.#source,
        object,
      };
      const hashes = object === this.#source.object ? this.#hashes : undefined;
      made.set(variant, (rendering = new Rendering(hashJson([basis, variant]), input, hashes)));
    }
    return rendering;
  }

  #prepare(content: Content) {
    const isOwn = content === this.#source.object.spec;
    const { metadata } = this.#source.object;
    const { annotations = metadata.annotations, ...spec } = content;
    const object = isOwn
      ? this.#source.object
      : { ...this.#source.object, metadata: { ...metadata, annotations }, spec };
    const source = { ...this.#source, object };
    const templateVersion = isOwn
      ? this.#hashes?.templateVersion
      : content.template
        ? hashJson(content.template)
        : "";
    const basis = [
      templateVersion,
      sendsAnnotations(source),
      namedStrategy(source),
      autoscaledPathOf(object) ?? content.retainReplicas ?? false,
      ...(scalesToZero(object) ? ["toZero"] : []),
    ];
    const overrides = groupBy(content.overrides ?? [], ({ clusterName }) => clusterName);
    return { object, basis, overrides, made: new Map<string, Rendering>() };
  }
}

/** Or what is wrong with them, which rendering will report. */
export function patchesIn(
  cluster: ClusterLabels,
  { overrideRules }: Content,
  overrides: Override[] | undefined,
) {
  if (!overrideRules && !overrides) return [];
  const gather = () => [...rulePatchesFor(overrideRules, cluster), ...patchesFor(overrides, cluster.name)];
  const patches = orError(RenderError, gather);
  return patches instanceof RenderError ? [patches.message] : patches;
}

export interface CopyInput extends RenderInput {
  /** What was last written there, if it was rendered under the current hashes. */
  recorded?: Omit<ClusterVersion, "clusterName"> | undefined;
  /** The Job's latest run there. */
  run?: JobRun | undefined;
  adoptResources: boolean;
  /** Renders a new copy, for callers that share one rendering among clusters. Default `renderCopy`. */
  newCopy?: (() => KubeObject) | undefined;
}
