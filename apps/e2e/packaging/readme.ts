/** The text of each fenced block of that language. */
const blocksIn = (readme, language) =>
  [...readme.matchAll(RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

/** The words of the command that stands right below the title. */
export function installLineOf(readme) {
  return /^# .*\n\n```sh\n(npm install .*)\n```/.exec(readme)[1].split(" ");
}

/** Each example, with the lines that its `// =>` comments say it prints. */
export function examplesIn(readme) {
  return blocksIn(readme, "js").map((code) => ({
    code,
    prints: [...code.matchAll(/\/\/ => (.*)/g)].map(([, line]) => line),
  }));
}

/** The files and folders that it links to. */
export function linkedPathsIn(readme) {
  return [...readme.matchAll(/\]\((?!https:|#)([^)#]+)/g)].map(([, path]) => path);
}
