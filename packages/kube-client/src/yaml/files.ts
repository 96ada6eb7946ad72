import { createReadStream } from "node:fs";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { InputError, messageOf } from "../errors/errors.js";
import { maxBytes } from "./limits.js";
import { parseYaml, type YamlOptions } from "./parse.js";

export interface TextFile {
  text: string;
  /** Names it in messages. */
  what: string;
}

/** Reads UTF-8 files, or standard input for `-`, of at most 64 MiB in all. `noun` says what each is. */
export async function readTextFiles(paths: readonly string[], noun = "file"): Promise<TextFile[]> {
  checkArguments({ paths }, { paths: ["string"] });
  const files: TextFile[] = [];
  let size = 0;
  for (const path of paths) {
    const what = `The ${noun} ${path === "-" ? "on standard input" : path}`;
    const chunks: Buffer[] = [];
    try {
      for await (const chunk of (path === "-"
        ? process.stdin
        : createReadStream(path)) as AsyncIterable<Buffer>) {
        size += chunk.length;
        if (size > maxBytes) break;
        chunks.push(chunk);
      }
    } catch (cause) {
      throw new InputError(`${what} can't be read (${messageOf(cause)}). Check the path.`, { cause });
    }
    if (size > maxBytes)
      throw new InputError(`${what} takes the input past the limit of ${maxBytes / 2 ** 20} MiB. Split it.`);
    try {
      files.push({ what, text: new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)) });
    } catch (cause) {
      throw new InputError(`${what} is not UTF-8 text. Save it as UTF-8.`, { cause });
    }
  }
  return files;
}

/** One file of `readTextFiles`, read with `parseYaml`. */
export async function readYamlFile(path: string, options: YamlOptions = {}): Promise<unknown[]> {
  checkArguments({ path }, { path: "string" });
  return (await readTextFiles([path], options.what)).flatMap(({ text, what }) =>
    parseYaml(text, { ...options, what }),
  );
}
