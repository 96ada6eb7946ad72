// What libraries would cost in place of our exact JSON and our argument checks. It prints JSON, which the
// scenario `plumbing` of apps/e2e/bench turns into tables.
import { execFileSync } from "node:child_process";
import { parseJson, stringifyJson } from "@fedkit/kube-client";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import * as losslessJson from "lossless-json";
import * as zod from "zod";
import * as zodMini from "zod/mini";

const rounds = 21;

/** The contenders take turns, so that noise falls on all alike. */
function compare(title, unit, contenders) {
  const results = Array.from({ length: rounds }, () => Object.values(contenders).map((measure) => measure()));
  return { title, unit, names: Object.keys(contenders), results };
}

const totalMs = ({ user, system }) => (user + system) / 1000;

const msPerCall = (calls, work) => () => {
  const before = process.cpuUsage();
  for (let call = 0; call < calls; call++) work();
  return totalMs(process.cpuUsage(before)) / calls;
};

const msToImport = (...entries) => {
  const script = `${entries.map((entry) => `import "${entry}";`).join("")} console.log(JSON.stringify(process.cpuUsage()));`;
  const cwd = import.meta.dirname;
  return () =>
    totalMs(JSON.parse(execFileSync(process.execPath, ["--input-type=module", "--eval", script], { cwd })));
};

function deployment(index) {
  const labels = { app: `shop-${index}`, tier: "web" };
  const env = Array.from({ length: 10 }, (_, setting) => ({ name: `SETTING_${setting}`, value: "enabled" }));
  const container = { name: "web", image: "shop.test/web:1.2.3", env, ports: [{ containerPort: 8080 }] };
  const pod = { containers: [container], activeDeadlineSeconds: index === 0 ? 2n ** 63n - 1n : 600 };
  return {
    metadata: { name: labels.app, namespace: "shop", resourceVersion: String(1000 + index), labels },
    spec: { replicas: 3, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
    status: { observedGeneration: 1, replicas: 3, readyReplicas: 3 },
  };
}

const parseWithLibrary = (text) =>
  losslessJson.parse(text, null, {
    parseNumber: (digits) =>
      Number.isSafeInteger(Number(digits)) || !/^-?\d{1,1000}$/.test(digits)
        ? Number(digits)
        : BigInt(digits),
    onDuplicateKey: ({ newValue }) => newValue,
  });

/** `kubectl apply` stores a copy of the object in an annotation. */
function applied(object) {
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": stringifyJson(object) };
  return { ...object, metadata: { ...object.metadata, annotations } };
}

function jsonSpeed() {
  const page = { items: Array.from({ length: 500 }, (_, index) => applied(deployment(index))) };
  // As from a socket: the text is one flat string.
  const text = Buffer.from(stringifyJson(page)).toString();
  const parsing = compare("Parse 500 Deployments, one with a long integer", "ms", {
    parseJson: msPerCall(10, () => parseJson(text)),
    "lossless-json": msPerCall(10, () => parseWithLibrary(text)),
  });
  const writing = compare("Write them", "ms", {
    stringifyJson: msPerCall(10, () => Buffer.from(stringifyJson(page))),
    "lossless-json": msPerCall(10, () => Buffer.from(losslessJson.stringify(page))),
  });
  return [parsing, writing];
}

function jsonFidelity() {
  const deep = "[".repeat(10_000) + "]".repeat(10_000);
  const cases = [
    ["The key `__proto__`", '{"__proto__":{"a":1}}'],
    ["A repeated key", '{"a":1,"a":2}', '{"a":2}'],
    ["An integer of 2,000 digits", "9".repeat(2000), "null"],
    ["10,000 levels", deep],
  ];
  const roundTrips = [
    (text) => stringifyJson(parseJson(text)),
    (text) => stringifyJson(parseWithLibrary(text)),
    (text) => losslessJson.stringify(parseJson(text)),
  ];
  const besideLongInteger = (text) => `[${text},9223372036854775807]`;
  const outcome = (roundTrip, text, expected) => {
    try {
      return roundTrip(besideLongInteger(text)) === besideLongInteger(expected) ? "right" : "wrong";
    } catch (error) {
      return error.name;
    }
  };
  return cases.map(([name, text, expected = text]) => [
    name,
    ...roundTrips.map((roundTrip) => outcome(roundTrip, text, expected)),
  ]);
}

function argumentChecks() {
  const ref = { namespace: "shop", name: "web" };
  const nsPerCall = (work) => () => msPerCall(200_000, work)() * 1e6;
  const withSchema = (z) => {
    const schema = z.object({ ref: z.object({ name: z.nullish(z.string()) }) });
    return nsPerCall(() => schema.parse({ ref }));
  };
  return compare("Check an object's name", "ns", {
    checkArguments: nsPerCall(() => checkArguments({ ref }, { ref: { "name?": "string" } })),
    zod: withSchema(zod),
    "zod/mini": withSchema(zodMini),
  });
}

function importCosts(entry, libraries) {
  return compare(`Import ${entry}`, "ms", {
    alone: msToImport(entry),
    ...Object.fromEntries(libraries.map((library) => [`with ${library}`, msToImport(entry, library)])),
  });
}

const comparisons = [
  ...jsonSpeed(),
  argumentChecks(),
  importCosts("@fedkit/wait-utils", ["zod", "zod/mini"]),
  importCosts("@fedkit/kube-client", ["zod", "zod/mini", "lossless-json"]),
];
console.log(JSON.stringify({ comparisons, fidelity: jsonFidelity() }));
