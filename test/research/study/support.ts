import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll } from "vitest";
import { packagePath } from "../../../src/base/package.js";

export const EXAMPLE = packagePath("examples", "study", "pairs.jsonl.gz");

const scratch = mkdtempSync(join(tmpdir(), "vulnlens-study-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

export const place = (...names) => join(scratch, ...names);
export const exampleRows = () => gunzipSync(readFileSync(EXAMPLE)).toString().trim().split("\n");

export function written(name, lines) {
  writeFileSync(place(name), lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\n"));
  return place(name);
}

/** Five pairs of each CWE, of which one is in the test split. */
export const smallData = () =>
  written(
    "small.jsonl",
    exampleRows().filter((_, at) => at % 60 < 5),
  );

/** The value of a series at k. */
export const figureOf = ({ series }, explainer, measure, k = 20) =>
  series.find((one) => one.explainer === explainer && one.measure === measure)?.values[k - 1];
