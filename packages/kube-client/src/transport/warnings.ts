/** The texts in a reply's `Warning` headers, each of which reads `299 - "text"`. */
export function warningsIn(header: string | string[]): string[] {
  return [header]
    .flat()
    .flatMap((line) => [...line.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g)])
    .map(([, text = ""]) => text.replace(/\\(.)/g, "$1"));
}
