// Compares each package's public surface with the report in its `api` folder. `--update` rewrites the reports.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";

function declarationReport(folder, types, scratch) {
  const entry = resolve(folder, types);
  const compilerOptions = { target: "ES2023", module: "NodeNext", types: ["node"], skipLibCheck: true };
  const silent = { default: { logLevel: "none" } };
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: resolve(folder, "package.json"),
    configObject: {
      projectFolder: resolve(folder),
      mainEntryPointFilePath: entry,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
      apiReport: {
        enabled: true,
        includeForgottenExports: true,
        reportFileName: "report",
        reportFolder: scratch,
        reportTempFolder: scratch,
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  });
  const { succeeded } = Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => (message.handled = message.logLevel !== "error"),
  });
  if (!succeeded) throw new Error(`${entry} can't be analysed`);
  const report = readFileSync(join(scratch, "report.api.md"), "utf8");
  return report.replace(/^ *\/\/ (@public|\(undocumented\)|\(No @packageDoc).*\n/gm, "");
}

const reports = new Map();
const scratch = mkdtempSync(join(tmpdir(), "api-reports-"));
for (const name of readdirSync("packages")) {
  const folder = join("packages", name);
  const { exports } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  for (const [entry, { types }] of Object.entries(exports)) {
    // These entries promise nothing, so they have no report.
    if (!types || entry === "./internal" || (name === "federation-core" && entry !== ".")) continue;
    reports.set(
      join(folder, "api", `${basename(types, ".d.ts")}.api.md`),
      declarationReport(folder, types, scratch),
    );
  }
}
rmSync(scratch, { recursive: true });

for (const [path, report] of reports) {
  if (existsSync(path) && readFileSync(path, "utf8") === report) continue;
  if (process.argv.includes("--update")) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, report);
  } else {
    console.error(
      `${path} is out of date. If the change is meant, run "npm run api -- --update" and add a changeset.`,
    );
    process.exitCode = 1;
  }
}
