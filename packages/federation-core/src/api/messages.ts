/** The first few, and how many more there are. */
export function listSome(names: readonly string[]): string {
  return names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
}

export interface Problem {
  reason: string;
  message: string;
}

export const longestMessage = 1024;

export const byName = (a: { name: string }, b: { name: string }) =>
  a.name < b.name ? -1 : Number(a.name > b.name);
