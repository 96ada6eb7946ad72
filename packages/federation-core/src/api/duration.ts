const unitMs: Record<string, number> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1e3,
  m: 6e4,
  h: 3.6e6,
};
const term = String.raw`(\d+\.?\d*|\.\d+)(${Object.keys(unitMs).join("|")})`;
export const durationPattern = RegExp(`^\\+?(${term})+$`);

/** Milliseconds in a Go duration such as `1m30s`, or `undefined` if it is malformed or negative. */
export function parseDuration(text: string): number | undefined {
  if (!durationPattern.test(text)) return undefined;
  const terms = [...text.matchAll(RegExp(term, "g"))];
  return terms.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (unitMs[unit] ?? NaN), 0);
}
