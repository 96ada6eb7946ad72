// Finds the names of labels, annotations, finalizers and Secret types in the source, with their comments.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/** Here a name counts even if its prefix is another project's. */
const namesFile = "packages/federation-core/src/api/names.ts";
const chart = "apps/controller/chart/templates";

/** A name under one of fedkit's prefixes, or a bare prefix. An API version such as `fedkit.io/v1alpha1` is no name. */
const ourName = /(?:[\w-]+\.)*(?:fedkit|kubefed)\.io\/(?!v\d+(?:(?:alpha|beta)\d+)?\b)(?:[\w.-]*\w)?/g;

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((file) => join(folder, file))
    .sort();

const sourceFiles = () =>
  ["packages", "apps"]
    .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name, "src")))
    .filter(ts.sys.directoryExists)
    .flatMap(filesIn)
    .filter((file) => /(?<!\.test)\.ts$/.test(file));

const isPrefixTest = ({ parent }) =>
  ts.isCallExpression(parent) && parent.expression.name?.text === "startsWith";

/** The doc comment of the constant or property whose value the string is. */
function commentOn({ parent }) {
  if (!ts.isVariableDeclaration(parent) && !ts.isPropertyAssignment(parent)) return undefined;
  const comment = ts.getJSDocCommentsAndTags(parent).findLast(ts.isJSDoc)?.comment;
  return ts.getTextOfJSDocComment(comment)?.replace(/\s+/g, " ");
}

function usesInSource(file) {
  const uses = [];
  function visit(node) {
    ts.forEachChild(node, visit);
    if (!(ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) || isPrefixTest(node)) return;
    const isListed = file === namesFile && /^[\w-]+(\.[\w-]+)+\/[\w.-]+$/.test(node.text);
    for (const name of isListed ? [node.text] : (node.text.match(ourName) ?? []))
      uses.push({ name, file, comment: name === node.text ? commentOn(node) : undefined });
  }
  visit(ts.createSourceFile(file, readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true));
  return uses;
}

const usesInChart = (file) =>
  (readFileSync(file, "utf8").match(ourName) ?? []).map((name) => ({ name, file }));

/** Returns `{ name, file, comment }` for every string in the source or the chart that has such a name in it. */
export function findNames() {
  return [...sourceFiles().flatMap(usesInSource), ...filesIn(chart).flatMap(usesInChart)];
}
