// Compares the pages in docs/reference with the code that they are generated from. `--update` rewrites the pages.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { commandsPage } from "./reference/commands-page.js";
import { fieldsPage } from "./reference/fields-page.js";
import { labelsPage } from "./reference/labels-page.js";
import { loadSource } from "./reference/load-source.js";

const notice = '<!-- Generated from the code. Edit the code, and run "npm run api -- --update". -->';

const problems = new Set();
const report = (problem) => problems.add(problem);

const source = await loadSource();
const pages = {
  commands: commandsPage(source, report),
  fields: fieldsPage(source, report),
  labels: labelsPage(report),
};
const mayUpdate = process.argv.includes("--update");

// Pages with gaps are neither written nor compared.
for (const [name, blocks] of problems.size === 0 ? Object.entries(pages) : []) {
  const path = `docs/reference/${name}.md`;
  const text = `${[notice, ...blocks].filter(Boolean).join("\n\n")}\n`;
  if (mayUpdate) {
    mkdirSync("docs/reference", { recursive: true });
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    report(`${path} is out of date. If the change is meant, run "npm run api -- --update".`);
  }
}

for (const problem of problems) console.error(problem);
process.exitCode = problems.size === 0 ? 0 : 1;
