import * as z from "zod";
import { appSettings } from "./app.js";
import { weighBy } from "./preference.js";
import { dnsLabel, strictSelector as selector, updateStrategy } from "./schema.js";

const oneOrMore = z.union([z.string(), z.array(z.string()).min(1)]);
const count = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);

const patch = z
  .strictObject({
    op: z.enum(["add", "remove", "replace"]).optional().describe("Default replace."),
    path: z.string().regex(/^\//, 'must start with "/"'),
    value: z.unknown().optional(),
  })
  .refine(({ op, value }) => op === "remove" || value !== undefined, "needs a value");

const override = z
  .strictObject({
    clusterName: z.string().optional(),
    clusterSelector: selector.optional(),
    clusterOverrides: z.array(patch),
  })
  .refine(
    (entry) => !entry.clusterName !== !entry.clusterSelector,
    "needs either clusterName or clusterSelector",
  );

const placement = z
  .strictObject({
    clusters: z.array(z.strictObject({ name: z.string() })).optional(),
    clusterSelector: selector.optional(),
  })
  .refine((given) => !given.clusters !== !given.clusterSelector, "needs either clusters or clusterSelector");

const share = z.strictObject({
  weight: count.optional(),
  minReplicas: count.optional(),
  maxReplicas: count.optional(),
});

const replicas = z.strictObject({
  totalReplicas: count.optional().describe("Default: the object's own spec.replicas."),
  rebalance: z.boolean().optional(),
  clusters: z
    .record(z.string(), share)
    .optional()
    .describe("By cluster name, or * for the rest. A weight defaults to 1."),
  clustersByLabel: z
    .array(share.extend({ clusterSelector: selector }))
    .optional()
    .describe("For the clusters that are not named. The first entry that matches applies."),
  weighBy: weighBy.optional().describe("Room multiplies each weight by the cluster's room."),
});

const rule = z.strictObject({
  match: z
    .strictObject({
      kind: oneOrMore.optional(),
      name: oneOrMore.optional().describe("* stands for any text."),
      labels: z.record(z.string(), z.string()).optional(),
    })
    .optional()
    .describe("All that is given must match. Default: every object."),
  optional: z.boolean().optional().describe("Whether it may match nothing."),
  placement: placement.optional().describe("Replaces that of earlier rules. Default: every cluster."),
  overrides: z.array(override).optional().describe("Added to those of earlier rules."),
  replicas: replicas
    .optional()
    .describe("Divides the replicas among clusters. Replaces that of earlier rules."),
  updateStrategy: updateStrategy.optional().describe("Default ServerSideApply."),
  skip: z.boolean().optional().describe("Leaves the object out, as if the input lacked it."),
  retainReplicas: z.boolean().optional().describe("Leaves the replicas of existing copies to the members."),
  recreate: z
    .boolean()
    .optional()
    .describe(
      "Whether a copy is deleted and made again when an immutable field changes. Default: finished Jobs are.",
    ),
  hooks: z
    .enum(["Host", "Members"])
    .optional()
    .describe("Where Helm 4 runs a hook. Default Host, with a warning."),
  keepOnHost: z
    .boolean()
    .optional()
    .describe(
      "Whether Helm also stores a Secret or ConfigMap on the host, for a chart's lookup. Default true.",
    ),
});

const app = appSettings.extend({
  name: dnsLabel,
  namespace: dnsLabel.optional().describe("Default: the namespace of the input's objects."),
});

export const policySchema = z
  .strictObject({
    $schema: z.string().optional(),
    app: app.optional().describe("Makes a FleetApp, and puts every object in it."),
    rules: z.array(rule).optional().describe("Each rule that matches an object applies, in order."),
  })
  .refine(({ app, rules }) => app ?? rules, 'needs "rules" or "app"')
  .meta({ title: "fedkit policy" });

export type PolicyRule = z.infer<typeof rule>;

export interface Policy {
  rules: PolicyRule[];
  app?: z.infer<typeof app> | undefined;
  /** Names a rule in messages. Default: by its position. */
  placeOf?: (ruleIndex: number) => string;
}

/** For editors. It is also published as `policy.schema.json`. */
export function policyJsonSchema(): object {
  return z.toJSONSchema(policySchema, {
    target: "draft-7",
    io: "input",
    override({ jsonSchema: node }) {
      delete node["x-kubernetes-preserve-unknown-fields"];
      delete node["x-kubernetes-validations"];
    },
  });
}
