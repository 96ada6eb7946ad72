import { expect, it } from "vitest";
import { checks } from "./check.js";

const problemIn = (query) =>
  checks.safeParse([{ name: "a", max: 1, prometheus: { endpoint: "b", query } }]).error?.issues[0].message;

it.each(["${fedkti.cluster.name}", "${cluster}", "$cluster", "{{ cluster }}"])(
  "refuses %s in a query",
  (stray) => {
    expect(problemIn(`errors{cluster="${stray}"} or vector(0)`)).toContain(
      `has ${stray}, which is not a variable`,
    );
  },
);

it.each([
  'up{cluster="${fedkit.cluster.name}", code=~"5..$"}',
  'label_replace(up, "a", "${1}-$zone", "b", "(.)(?P<zone>.*)")',
])("takes %s", (query) => {
  expect(problemIn(query)).toBeUndefined();
});
