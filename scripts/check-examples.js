// Type-checks every example in the packages' READMEs, as if it were a TypeScript file beside that README.
// The packaging tests run the same examples as JavaScript.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";

const examples = new Map();
for (const folder of readdirSync("packages")) {
  const readme = resolve("packages", folder, "README.md");
  const text = existsSync(readme) ? readFileSync(readme, "utf8") : "";
  const blocks = [...text.matchAll(/^```js\n(.*?)^```/gms)];
  if (blocks.length === 0) throw new Error(`${readme} has no example`);
  blocks.forEach(([, code], index) => examples.set(`${readme}.example-${index + 1}.ts`, code));
}

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const host = ts.createCompilerHost(options);
host.readFile = (file) => examples.get(file) ?? ts.sys.readFile(file);

const program = ts.createProgram([...examples.keys()], options, host);
const problems = [...examples.keys()].flatMap((file) =>
  ts.getPreEmitDiagnostics(program, program.getSourceFile(file)),
);
console.log(ts.formatDiagnostics(problems, host) || `${examples.size} README examples compile`);
process.exitCode = problems.length === 0 ? 0 : 1;
