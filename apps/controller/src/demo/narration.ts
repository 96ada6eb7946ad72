import { print } from "../terminal/output.js";

/** Starts a paragraph, and wraps it for a terminal of 80 columns. */
export function say(text: string): void {
  print(`\n${text.replace(/(.{1,79})(?: |$)/g, "$1\n").trimEnd()}`);
}

/** Sets a table or a command apart from the sentences around it. */
export function show(lines: string): void {
  print(`\n${lines.replace(/^(?=.)/gm, "    ")}`);
}

export function heading(text: string): void {
  print(`\n\n== ${text}`);
}

const englishList = new Intl.ListFormat("en-GB");

export const listOf = (names: readonly string[]) => englishList.format(names);
