import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { Random } from "../../../src/base/random.js";

const root = mkdtempSync(join(tmpdir(), "vulnlens-factors-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export function freshFolder() {
  return mkdtempSync(join(root, "run-"));
}

export function writeRows(name: string, rows: readonly object[]) {
  const path = join(freshFolder(), `${name}.jsonl`);
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return path;
}

/** Every class has the same words in the same order, so only the syntax that joins `p` and `q` tells them apart. In safe code no path does. */
const PLANTED = { safe: "{ p; } { q; }", "CWE-22": "p(q);", "CWE-23": "p q;" };

export function plantedRows(each = 60) {
  const random = new Random(5);
  const word = () => random.pick([..."abcdefghijkl"]);
  const filler = () => random.pick([`${word()} = ${word()} + ${word()};`, `if (${word()}) ${word()}++;`]);
  return Object.entries(PLANTED).flatMap(([kind, text]) =>
    Array.from({ length: each }, (_, at) => ({
      code: `void f(int n) { ${filler()} ${filler()} ${text} ${filler()} }`,
      language: "c",
      label: Number(kind !== "safe"),
      cwe: kind === "safe" ? [] : [kind],
      split: ["test", "valid"][at % 6] ?? "train",
    })),
  );
}

export const SMALL = { width: 8, filters: 8, epochs: 25, transformerEpochs: 2, trees: 5, embeddingEpochs: 8 };
