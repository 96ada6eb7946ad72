import fc from "fast-check";
import { expect, it } from "vitest";
import { fillQuery } from "./promql.js";

const v = "${fedkit.cluster.labels.v}";
const fill = (query, value) => fillQuery(query, { "cluster.labels.v": value });

it.each([
  [`up{a="${v}"}`, `x"\\'`, String.raw`up{a="x\"\\'"}`],
  [`up{a='${v}'}`, `x"\\'`, String.raw`up{a='x"\\\''}`],
  [`up{a=\`${v}\`}`, `x"\\`, 'up{a=`x"\\`}'],
  [`up{a="${v}"}`, "x\ny", String.raw`up{a="x\u000ay"}`],
  [`up{a=~"${v}-.*"}`, "x.y", String.raw`up{a=~"x\\.y-.*"}`],
  [`up{a !~ # why\n \`${v}\`}`, "x|y", "up{a !~ # why\n `x\\|y`}"],
  [`up{a=~"x",b="${v}"}`, "x.y", 'up{a=~"x",b="x.y"}'],
  [`up{a="=~",b="\\"${v}"}`, "x.y", 'up{a="=~",b="\\"x.y"}'],
  [`up{a="\\\\${v}"}`, "x", 'up{a="\\\\x"}'],
  [`# it's ${v}\nup{a="${v}"}`, "x\n'", `# it's x '\nup{a="x\\u000a'"}`],
  [
    `label_replace(up{a="",b=""}, "${v}", "${v}", "a", "${v}")`,
    "$1",
    String.raw`label_replace(up{a="",b=""}, "$1", "$$1", "a", "\\$1")`,
  ],
  [`rate(up[${v}]) > ${v}`, "5m", "rate(up[5m]) > 5m"],
  [`up > ${v}`, "-1e-3", "up > -1e-3"],
  [`up{a="$${v}"}`, "x", `up{a="${v}"}`],
])("fills %j with %j", (query, value, filled) => {
  expect(fill(query, value)).toBe(filled);
});

it.each([
  [`up > ${v}`, "0 or vector(1)", "outside a string"],
  [`${v}_total`, "eu-west", "outside a string"],
  [`up > ${v}`, "", "outside a string"],
  [`up{a=\`${v}\`}`, "`", "needs other quotes"],
  [`up{a="\\${v}"}`, '"', "can't follow a backslash"],
  [`up{a="${v}"}`, undefined, 'The cluster has no label "v"'],
])("refuses to fill %j with %j", (query, value, message) => {
  expect(() => fill(query, value)).toThrow(message);
});

it("keeps any value inside its string, where it stands for itself alone", () => {
  const text = fc.string({ unit: fc.constantFrom(..."\"'`\\\n\r\0.*+?^$|()[]{}#,=~-aé") });
  const property = fc.property(text, text, (value, other) => {
    const [, exact, pattern] = /^up\{a=(".*"),z=~(".*")\}$/.exec(fill(`up{a="${v}",z=~"${v}"}`, value));
    expect(JSON.parse(exact)).toBe(value);
    const matcher = RegExp(`^(?:${JSON.parse(pattern)})$`);
    expect([matcher.test(value), matcher.test(other)]).toEqual([true, value === other]);
  });
  fc.assert(property, { seed: 29, numRuns: 500 });
});
