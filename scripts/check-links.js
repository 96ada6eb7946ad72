// Checks that every relative link in the Markdown files leads to a file, and to a heading if it names one.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

const below = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
const readmesIn = (folder) => readdirSync(folder).map((name) => join(folder, name, "README.md"));
const pages = [...readdirSync("."), ...below("docs"), ...readmesIn("packages"), ...readmesIn("apps")].filter(
  (path) => path.endsWith(".md") && existsSync(path),
);

const proseOf = (path) => readFileSync(path, "utf8").replace(/^ *```.*?^ *```/gms, "");

/** As GitHub makes them. */
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

for (const page of pages) {
  for (const [, link] of proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)) {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(page), file) : page;
    if (
      existsSync(target) &&
      (!anchor || anchorsOf(target.endsWith(".md") ? target : join(target, "README.md")).includes(anchor))
    )
      continue;
    console.error(`${page}: the link ${link} leads nowhere`);
    process.exitCode = 1;
  }
}
