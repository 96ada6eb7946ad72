// Refuses a source folder that is too large to take in at a glance, and a cycle of imports between folders.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import ts from "typescript";

const mostFiles = 20;

const isSource = (file) => /(?<!\.test)\.ts$/.test(file);

const sources = ["packages", "apps"]
  .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name, "src")))
  .filter(existsSync)
  .flatMap((root) => readdirSync(root, { recursive: true }).map((file) => join(root, file)))
  .filter(isSource);

/** Imports of types count too. */
const importsOf = (file) =>
  ts
    .preProcessFile(readFileSync(file, "utf8"))
    .importedFiles.filter(({ fileName }) => /^\..*\.js$/.test(fileName))
    .map(({ fileName }) => join(dirname(file), fileName));

/** An import joins two parts of the deepest folder that has both files. A part is a subfolder, or the loose files. */
function partsJoinedBy(...files) {
  const paths = files.map((file) => dirname(file).split(sep));
  let depth = 0;
  while (paths[0][depth] === paths[1][depth]) depth++;
  return paths.map((path) => join(...path.slice(0, depth), path[depth] ?? "*"));
}

/** By part, the parts that it imports, each with one import as the example. */
const arrows = new Map();
for (const file of sources)
  for (const imported of importsOf(file).filter((each) => dirname(each) !== dirname(file))) {
    const [from, to] = partsJoinedBy(file, imported);
    arrows.set(from, (arrows.get(from) ?? new Map()).set(to, `${file} imports ${imported}`));
  }

const problems = [];
const finished = new Set();

function findCycles(part, path = []) {
  if (path.includes(part)) {
    const cycle = [...path.slice(path.indexOf(part)), part];
    const examples = cycle.slice(1).map((to, index) => `\n  ${arrows.get(cycle[index]).get(to)}`);
    problems.push(`Folders import each other:${examples.join("")}`);
  } else if (!finished.has(part)) {
    for (const next of arrows.get(part)?.keys() ?? []) findCycles(next, [...path, part]);
    finished.add(part);
  }
}

for (const part of arrows.keys()) findCycles(part);
for (const folder of new Set(sources.map(dirname))) {
  const { length } = sources.filter((file) => dirname(file) === folder);
  if (length > mostFiles)
    problems.push(
      `${folder} has ${length} source files. Split it by subject, into at most ${mostFiles} each.`,
    );
}

for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
