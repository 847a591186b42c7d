import { readFileSync } from "node:fs";
import { packagePath } from "./package.js";

/** Hashes of our own source, made by the build. As parts of a cache's keys, they can never be left out of date. */
export interface Stamps {
  /** All that turns text into graphs, labels and features. */
  readonly frontEnd: string;
  readonly whole: string;
}

export function buildStamps(): Stamps {
  return JSON.parse(readFileSync(packagePath("dist", "stamps.json"), "utf8"));
}
