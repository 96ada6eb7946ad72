import { allOf, code, linkTo, table } from "./markdown.js";
import { fieldsOf } from "./schema-fields.js";

const introduction = `# Fields

This page lists the fields of every kind that \`fedkit install\` adds to the host, and of the policy file and the provider file. The [glossary](../glossary.md) explains terms such as host, member and copy.

- In a field's path, \`[]\` stands for each item of a list, and \`NAME\` stands for each key of a map.
- A required field must be present whenever its parent is. fedkit applies a default when it reads an object, so the stored object may not show the default.
- A duration is a number with a unit, such as \`30s\`, \`10m\` or \`1h30m\`. A label selector is Kubernetes's usual one, with \`matchLabels\` and \`matchExpressions\`.
- A DNS label has at most 63 lower-case letters, digits and dashes. A DNS name can also contain dots, and has at most 253 characters.
- A field that is marked "(fedkit only)" is an addition to one of KubeFed's kinds. The host drops such a field until \`fedkit install\` has upgraded KubeFed's CRDs.`;

/** What the page says about a kind after the CRD's own description. Any kind that is not listed here comes last. */
const notes = {
  KubeFedConfig:
    "A change takes effect at once. If a stored value is wrong, the controller warns and uses the default. If `scope` or a team is wrong, or the KubeFedConfig is deleted, the controller keeps its last valid settings. Every duration here must be above zero.",
  KubeFedCluster:
    "`fedkit join` creates it. See [Members](../members.md) and [Connections](../connections.md).",
  FederatedTypeConfig: "`fedkit enable` creates it. See [Propagation](../propagation.md).",
  ReplicaSchedulingPreference:
    "No number in it may be negative or above 2,147,483,647, except that a weight may be as large as 2^53 - 1. The status reports a number outside that range as `InvalidPreference`. See [Scheduling](../scheduling.md).",
  FleetApp:
    "An unknown field stops the app with the reason `InvalidSpec`. See [Apps and rollouts](../rollouts.md) and [Choosing clusters](../placement.md).",
  RemovalHold: "See [Safety](../safety.md#deleted-objects).",
};

const federatedObjects =
  "A federated object describes an object that should exist in the members, and says which members get a copy. Every federated kind has the same fields. See [Propagation](../propagation.md).";
const policy =
  "A policy is a YAML file that says where ordinary manifests go, and how their copies differ. You pass it to a command with `--policy`. It needs `rules`, `app` or both, and an unknown field is an error. See [Manifests](../manifests.md).";
const providerFile =
  "A provider file lists the exec plugins that fedkit may run to log in to members. It is YAML or JSON, and you pass it with `--clusterprofile-provider-file`. See [Members](../members.md).";

const schemaOf = (crd) => crd.spec.versions[0].schema.openAPIV3Schema;
const shapeOf = (fields) => JSON.stringify(fields, (key, value) => (key === "path" ? undefined : value));
const sizeOf = (fields) => fields.reduce((sum, field) => sum + 1 + sizeOf(field.fields), 0);
/** Fewer fields than this are easier to read twice than to look up. */
const leastSharedFields = 4;

/** Writes the page's sections in order, and refers back to any large group of fields that it has listed already. */
class Sections {
  headings = [];
  #placesByShape = new Map();
  #patternNames;
  #report;

  constructor({ toOpenApi, durationText, dnsLabel, dnsSubdomain }, report) {
    const named = { duration: durationText, "DNS label": dnsLabel, "DNS name": dnsSubdomain };
    this.#patternNames = new Map(
      Object.entries(named).map(([name, schema]) => [toOpenApi(schema).pattern, name]),
    );
    this.#report = report;
  }

  forFile(heading, text, schema) {
    return [this.#heading(heading), text, this.#table(heading, fieldsOf(schema, this.#patternNames))];
  }

  forKind(heading, text, crd) {
    const top = fieldsOf(schemaOf(crd), this.#patternNames);
    const [spec, status] = ["spec", "status"].map(
      (part) => top.find(({ name }) => name === part)?.fields ?? [],
    );
    const others = top.filter(({ name }) => !/^(apiVersion|kind|metadata|spec|status)$/.test(name));
    return [
      this.#heading(heading),
      text,
      this.#table(heading, spec),
      spec.length > 0 && status.length > 0 && "The controller writes the status:",
      table(
        ["Field", "Type", "Meaning"],
        this.#rows(heading, [...status, ...others]).map((row) => row.toSpliced(2, 1)),
      ),
    ];
  }

  #heading(heading) {
    this.headings.push(heading);
    return `## ${heading}`;
  }

  #table(heading, fields) {
    return table(["Field", "Type", "Default", "Meaning"], this.#rows(heading, fields));
  }

  #rows(heading, fields) {
    return fields.flatMap(({ path, type, isRequired, description, fields: nested }) => {
      if (!description) this.#report(`${heading}: the field ${path} has no description.`);
      const [sentence = "", value] = / The default is (`[^`]+`)\./.exec(description) ?? [];
      const cells = [code(path), type, value ?? (isRequired ? "Required" : "")];
      const meaning = description?.replace(sentence, "") ?? "";

      const shape = shapeOf(nested);
      const earlier = this.#placesByShape.get(shape);
      if (earlier) {
        const place = earlier.heading === heading ? "" : ` in ${linkTo(earlier.heading)}`;
        return [[...cells, `${meaning} The fields are the same as for ${code(earlier.path)}${place}.`]];
      }
      if (sizeOf(nested) >= leastSharedFields) this.#placesByShape.set(shape, { heading, path });
      return [[...cells, meaning], ...this.#rows(heading, nested)];
    });
  }
}

function identityOf({ spec: { group, versions, scope, names } }) {
  const shortNames = names.shortNames?.map((name) => ` Its short name is ${code(name)}.`) ?? [];
  const where = scope === "Namespaced" ? "namespaced" : "cluster-scoped";
  return `This kind is ${where}, and its API version is ${code(`${group}/${versions[0].name}`)}.${shortNames.join("")}`;
}

/** Returns the page's blocks, and reports each kind or field that has no description. */
export function fieldsPage({ crds, schema, providers, policy: { policyJsonSchema } }, report) {
  const sections = new Sections(schema, report);
  const fixed = new Map(
    [...crds.coreCrds(), crds.appCrd(), crds.removalHoldCrd()].map((crd) => [crd.spec.names.kind, crd]),
  );
  const sectionOf = (kind) => {
    const { description } = schemaOf(fixed.get(kind));
    if (!description) report(`The CRD of ${kind} has no description.`);
    const text = `${[description, notes[kind]].filter(Boolean).join(" ")}\n\n${identityOf(fixed.get(kind))}`;
    return sections.forKind(kind, text, fixed.get(kind));
  };

  const federated = crds.defaultFederatedCrds();
  const deployments = federated.find((crd) => crd.spec.names.kind === "FederatedDeployment");
  const { group, versions } = deployments.spec;
  const kinds = allOf(federated.map((crd) => crd.spec.names.kind));
  const installed = `\`fedkit install\` creates ${kinds}, with the API version ${code(`${group}/${versions[0].name}`)}. \`fedkit enable\` adds other kinds.`;

  const blocks = [
    ...Object.keys(notes).flatMap(sectionOf),
    ...sections.forKind("Federated objects", `${federatedObjects}\n\n${installed}`, deployments),
    ...sections.forFile("Policy", policy, policyJsonSchema()),
    ...sections.forFile("Provider file", providerFile, schema.toOpenApi(providers.providerFileSchema)),
    ...[...fixed.keys()].filter((kind) => !(kind in notes)).flatMap(sectionOf),
  ];
  return [
    introduction,
    `The sections are ${allOf(sections.headings.map((each) => linkTo(each)))}.`,
    ...blocks,
  ];
}
