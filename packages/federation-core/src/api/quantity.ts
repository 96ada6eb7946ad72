const pattern = /^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)(?:([KMGTPE])i|([numkMGTPE]))?$/;

/** A Kubernetes quantity such as `250m` or `1.5Gi`, as a number. `undefined` for anything else. */
export function parseQuantity(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  const [, digits, binary, decimal = " "] = (typeof value === "string" && pattern.exec(value)) || [];
  if (digits === undefined) return undefined;
  if (binary) return Number(digits) * 1024 ** ("KMGTPE".indexOf(binary) + 1);
  const power = "num kMGTPE".indexOf(decimal) - 3;
  return power < 0 ? Number(digits) / 1000 ** -power : Number(digits) * 1000 ** power;
}
