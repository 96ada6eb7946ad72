import { Option } from "commander";

/** For a command that can print its report with `printData`. */
export function outputOption(usualForm: "text" | "tables" = "text"): Option {
  const description = `Print the result in this format instead of as ${usualForm}.`;
  return new Option("-o, --output <format>", description).choices(["json", "yaml"]);
}
