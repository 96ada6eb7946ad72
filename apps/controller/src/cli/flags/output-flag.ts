import { Option } from "commander";

/** For a command that can print its report with `printData`. */
export function outputOption(usualForm: "text" | "tables" = "text"): Option {
  const description = `Print the result in this format instead of as ${usualForm}.`;
  return new Option("-o, --output <format>", description).choices(["json", "yaml"]);
}

/** For a command that can print its objects in place of storing them. */
export const yamlOption = (description: string) =>
  new Option("-o, --output <format>", description).choices(["yaml"]);
