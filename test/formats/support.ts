import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { makeTree } from "../support/tree.js";

export const frozen = (...names) => packagePath("test", "formats", "v1", ...names);
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
export const readJsonLines = (path) => readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
export const expected = readJson(frozen("expected.json"));
export const near = (values, digits = 5) => Array.from(values, (value) => expect.closeTo(value, digits));

/** A copy of a frozen folder, for work that writes to it. */
export function thawed(name) {
  const copy = join(makeTree(), name);
  cpSync(frozen(name), copy, { recursive: true });
  return copy;
}
