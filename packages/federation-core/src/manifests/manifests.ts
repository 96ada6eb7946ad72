import { InputError, isJsonObject, type KubeObject } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { annotationOf, formatAnnotations, withAnnotations, withRawAnnotations } from "../api/annotations.js";
import { InputProblems, collecting } from "../api/input-problems.js";
import { memoize } from "../api/memoize.js";
import { describeObject, hookEventsOf, kindOf } from "../api/metadata.js";
import { resourcePolicy } from "../api/names.js";
import type { FleetApp } from "../api/resources/app.js";
import { selectsEveryCluster } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import type { Policy } from "../api/resources/policy.js";
import { isFleetApp, withInputDigests } from "../apps/input.js";
import { readStrategy } from "../apps/progress/strategy.js";
import { allowsName } from "../render/copy-name.js";
import { rulesFor } from "../render/kinds.js";
import { checkJobsOf } from "./check-jobs.js";
import { checkManifests } from "./check-manifests.js";
import { checkVariables, hasNearVariable, withVariablesInText } from "./check-variables.js";
import { federateObject } from "./federate.js";
import {
  asHooks,
  homeOf,
  hostCopyOf,
  isCarried,
  isLookedUp,
  isTestEvent,
  showsHooksArePassed,
  withName,
  withTwinsMerged,
} from "./helm.js";
import { mergeInputs, type RenderedInput } from "./inputs/merge.js";
import { goesWithoutSaying, neededTypes } from "./needed-types.js";
import { PolicyMatcher } from "./policy.js";
import { withPolicyApp } from "./policy-app.js";

export interface ManifestConversion {
  policy?: Policy | undefined;
  /** Says which of the manifests each group of clusters gets. */
  inputs?: readonly RenderedInput[] | undefined;
  /** The host's type for an object, where a host is at hand. Default: `Federated<Kind>` in `types.kubefed.io`. */
  typeOf?: (object: KubeObject) => FederatedType | undefined;
  /** Gives an object its namespace. It is not called for one that is left out. */
  locate?: (object: KubeObject) => KubeObject;
  /** Converts for Helm, which runs hooks, reads the host with `lookup`, and shows no warning. */
  forHelm?: boolean | undefined;
  /** Annotates each object, so that it may overwrite a member's own object of its name. */
  adopt?: boolean | undefined;
  /** Where objects that name no namespace will go. Only a policy's app needs it. */
  namespace?: string | undefined;
}

/** Whether the object is meant for the host as it is, such as a federated object or a preference. */
export function belongsToHost(object: Partial<KubeObject>): boolean {
  return kindOf(object).group.endsWith(".kubefed.io") || isFederated(object) || isFleetApp(object);
}

function isFederated({ kind = "", spec }: Partial<KubeObject>): boolean {
  return kind.startsWith("Federated") && isJsonObject(spec) && ("template" in spec || "placement" in spec);
}

/** Turns one manifest after another into objects for the host, and gathers what the user should know. */
class Converter {
  readonly warnings: string[] = [];
  /** The warnings that have no object of their own to be recorded on. */
  readonly aboutHooks: string[] = [];
  readonly matcher: PolicyMatcher;
  readonly #options: ManifestConversion;

  constructor(options: ManifestConversion) {
    this.#options = options;
    this.matcher = new PolicyMatcher(
      options.policy ?? { rules: [] },
      options.inputs?.flatMap(({ manifests = [] }) => manifests),
    );
  }

  convert(given: KubeObject): KubeObject[] {
    const events = hookEventsOf(given);
    const { forHelm, locate = (object: KubeObject) => object } = this.#options;
    if (events.length > 0 && forHelm) return this.#helmHook(given, events);
    if (!isCarried(given, this.#options.policy)) {
      const what = events.every(isTestEvent) ? "a Helm test" : `a Helm hook for ${events.join(" and ")}`;
      this.warnings.push(`${describeObject(given)} is ${what}, and is left out.`);
      return [];
    }
    const source = locate(withName(given));
    if (belongsToHost(source)) return [source];
    if (events.length > 0 && !this.#options.policy?.app)
      this.warnings.push(`${describeObject(source)} is a Helm hook, and becomes an ordinary object.`);
    return [...this.#besideIt(source), ...this.#federate(source)];
  }

  #helmHook(given: KubeObject, events: string[]): KubeObject[] {
    if (belongsToHost(given) || events.every(isTestEvent)) return [given];
    const source = withName(given);
    if (this.matcher.settingsFor(source).hooks === "Host") return [given];
    const warn = (effect: string) => this.aboutHooks.push(`The hook ${describeObject(source)} ${effect}.`);
    const deleteEvents = events.filter((event) => event.endsWith("-delete"));
    if (deleteEvents.length > 0)
      warn(`does not run at ${deleteEvents.join(" or ")}, since Helm would not wait for the members`);
    if (events.every((event) => deleteEvents.includes(event) || isTestEvent(event))) return [];

    // A rollout runs the hooks in each cluster. Helm would delete them everywhere first, and wait for that.
    const isInApp = this.#options.policy?.app !== undefined;
    if (!isInApp && (source.kind === "Job" || source.kind === "Pod"))
      this.warnings.push(
        `Helm starts the hook ${describeObject(source)} in the members, and does not wait for it.`,
      );
    // Helm deletes a hook before it runs it again, and leaves it behind at the end.
    if (rulesFor(kindOf(source)).holdsData) {
      const kept = withRawAnnotations(source, { [resourcePolicy]: "keep" });
      return [...this.#besideIt(kept), ...this.#federate(kept)];
    }
    const [federated, ...preference] = this.#federate(source);
    return [
      ...this.#besideIt(source),
      ...(isInApp ? [federated] : asHooks(source, federated)),
      ...preference,
    ];
  }

  /** The plain object that the host needs too, if any. */
  #besideIt(source: KubeObject): KubeObject[] {
    const { policy, forHelm } = this.#options;
    if (source.apiVersion === "v1" && source.kind === "Namespace")
      return policy || forHelm ? [homeOf(source, forHelm)] : [];
    const isWanted = forHelm && isLookedUp(source) && (this.matcher.settingsFor(source).keepOnHost ?? true);
    return isWanted ? [hostCopyOf(source)] : [];
  }

  #federate(source: KubeObject): [KubeObject, ...KubeObject[]] {
    const { typeOf, forHelm, adopt, policy } = this.#options;
    if (!allowsName(kindOf(source), source.metadata.name ?? "")) {
      throw new InputError(
        `${describeObject(source)} can't be federated: Kubernetes does not allow that name for its kind.`,
      );
    }
    const type = typeOf?.(source);
    const { object, warnings } = federateObject(withVariablesInText(source), type?.federated);
    // A copy written in another version than its author's would lose that version's fields.
    if (!goesWithoutSaying(source) || (type?.target.version ?? "v1") !== "v1")
      object.spec.template = { apiVersion: source.apiVersion, ...object.spec.template };
    object.metadata.annotations = {
      ...formatAnnotations({
        updateStrategy: "ServerSideApply",
        hadPolicy: forHelm ? policy !== undefined : undefined,
        adopt: adopt ? ["true"] : [],
      }),
      ...object.metadata.annotations,
    };
    this.warnings.push(...warnings);
    if (hasNearVariable(source))
      this.warnings.push(
        `${describeObject(source)} has text that looks like a variable, but stays as it is. A variable is written exactly like \${fedkit.cluster.name}.`,
      );
    const [placed, preference] = this.matcher.apply(source, forHelm ? withLosses(object, warnings) : object);
    // Under Helm 4's server-side apply, a map that loses its last key becomes null, which the host refuses.
    if (forHelm && selectsEveryCluster(placed.spec.placement))
      placed.spec.placement = { clusterSelector: { matchExpressions: [] } };
    return preference ? [placed, preference] : [placed];
  }
}

/** "fedkit status" shows the annotation. */
function withLosses<T extends KubeObject>(object: T, warnings: readonly string[]): T {
  const losses = [annotationOf(object, "notCarried") ?? [], warnings].flat();
  return losses.length > 0 ? withAnnotations(object, { notCarried: losses.join(" ") }) : object;
}

/** Adds the policy's app, and checks the spec of every app. Throws an `InputError`. */
function withApps(objects: KubeObject[], manifests: readonly KubeObject[], options: ManifestConversion) {
  const { policy: { app } = {}, locate, namespace } = options;
  if (app && objects.some((object) => isFleetApp(object) && object.metadata.name === app.name))
    throw new InputError(`Both the policy and the input have the app "${app.name}". Leave one out.`);
  // An object that has been located has a namespace if its type has one.
  const types = app && !locate ? neededTypes(objects, manifests).typeOf : undefined;
  const isClusterScoped = (object: KubeObject) =>
    types ? types.get(object)?.type.federated.namespaced === false : !object.metadata.namespace;
  const joins = (object: KubeObject) => isFederated(object) && hookEventsOf(object).length === 0;
  const all = app ? withPolicyApp(objects, app, { joins, isClusterScoped, namespace }) : objects;
  for (const each of all.filter(isFleetApp)) {
    const stray = Object.keys(each).find(
      (key) => !["apiVersion", "kind", "metadata", "spec", "status"].includes(key),
    );
    if (stray)
      throw new InputError(
        `${describeObject(each)} has the unknown field "${stray}". Check its spelling and indentation.`,
      );
    readStrategy(each as FleetApp, `The spec of ${describeObject(each)}`);
  }
  return withInputDigests(all);
}

/** As `federateManifests`, but it converts what it can and returns the problems of the rest. */
export function convertManifests(
  manifests: readonly KubeObject[],
  options: ManifestConversion,
): { objects: KubeObject[]; warnings: string[]; problems: string[] } {
  const { inputs, policy, namespace } = options;
  const converter = new Converter(options);
  const { matcher, warnings, aboutHooks } = converter;
  const [problems, doubts] = [Array<string>(), Array<string>()];
  const wanted = manifests.filter((source) => !matcher.skips(source));
  const convertOne = memoize((source: KubeObject) => converter.convert(source));
  const isMerged = (hook: KubeObject) =>
    isCarried(hook, policy) &&
    !belongsToHost(hook) &&
    !(options.forHelm && matcher.settingsFor(hook).hooks === "Host");
  const twins = { isMerged, namespace, warn: (text: string) => warnings.push(text) };
  const found = new Set<string>();

  /** A problem that several inputs have is told of the first. */
  function convert(input: Pick<RenderedInput, "manifests"> & { place?: string }): KubeObject[] {
    const sources = input.manifests?.filter((source) => !matcher.skips(source)) ?? [];
    const findings = checkManifests(sources);
    const own = [
      ...findings.problems,
      ...sources.flatMap((source) => checkVariables(source, describeObject(source))),
    ];
    const single = collecting(own, () => withTwinsMerged(sources, twins)) ?? [];
    const converted = single.flatMap((source) => collecting(own, () => convertOne(source)) ?? []);
    problems.push(
      ...own.flatMap((text) => (found.has(text) ? [] : input.place ? `${input.place}: ${text}` : text)),
    );
    for (const text of own) found.add(text);
    doubts.push(...findings.warnings);
    return converted;
  }

  if (policy?.inputs && !inputs)
    throw new InputError('The policy has "inputs", which only apply, plan, delete and federate can render.');
  const converted = inputs
    ? mergeInputs(inputs, { convert, isFederated, namespace, problems })
    : convert({ manifests });
  const withItsApps = collecting(problems, () => withApps(converted, wanted, options));
  for (const app of withItsApps?.filter(isFleetApp) ?? []) {
    const findings = checkJobsOf(app);
    problems.push(...findings.problems);
    doubts.push(...findings.warnings);
  }
  const objects = withItsApps ?? converted;
  problems.push(...matcher.unusedRules());
  const needsHooks = options.policy?.rules.some(({ hooks, optional }) => hooks === "Members" && !optional);
  if (options.forHelm && needsHooks && !manifests.some(showsHooksArePassed)) {
    problems.push(
      'The policy has "hooks: Members", but Helm 3 passes no hook to a post-renderer. Use Helm 4, or "fedkit apply --chart CHART --name RELEASE".',
    );
  }

  const bearer = objects.find(
    (object) => belongsToHost(object) && !isFleetApp(object) && hookEventsOf(object).length === 0,
  );
  return {
    objects: objects.map((object) => (object === bearer ? withLosses(object, aboutHooks) : object)),
    warnings: [...new Set([...doubts, ...warnings, ...aboutHooks])],
    problems,
  };
}

/**
 * The host's objects that put these manifests in the fleet, in their order. It needs no cluster. Throws an
 * `InputProblems` that names all that is wrong.
 */
export function federateManifests(
  manifests: readonly KubeObject[],
  options: ManifestConversion = {},
): { objects: KubeObject[]; warnings: string[] } {
  checkArguments({ manifests }, { manifests: [{}] });
  const { problems, ...converted } = convertManifests(manifests, options);
  if (problems.length > 0) throw new InputProblems(problems);
  return converted;
}
