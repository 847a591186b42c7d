import { createHash } from "node:crypto";

/** A short hash of plain data, for a key or an identity. */
export function digestOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

/** The shorter form that baselines and shard reports store. */
export function shortHash(value: unknown): string {
  return digestOf(value).slice(0, 12);
}
