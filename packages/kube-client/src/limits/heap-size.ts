import type { JsonObject } from "../json/json.js";

const containerBytes = 64;
const valueBytes = 16;
const wideCharacter = /[\u0100-\uffff]/;

/** A long string takes two bytes for each character if any one needs them. */
const textBytes = (text: string) => (text.length > 64 && wideCharacter.test(text) ? 2 : 1) * text.length;

/** Roughly the memory that parsed JSON takes. It recurses, so the value must be within the limit on depth. */
export function heapSizeOf(value: unknown): number {
  if (typeof value === "string") return valueBytes + textBytes(value);
  if (typeof value === "bigint") return valueBytes + String(value).length;
  if (typeof value !== "object" || value === null) return valueBytes;
  let bytes = containerBytes;
  if (Array.isArray(value)) for (const item of value) bytes += heapSizeOf(item);
  else for (const key in value) bytes += valueBytes + key.length + heapSizeOf((value as JsonObject)[key]);
  return bytes;
}
