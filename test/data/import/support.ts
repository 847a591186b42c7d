import { join } from "node:path";
import { openDataset } from "../../../src/data/dataset.js";
import { type ImportOptions, importData } from "../../../src/data/import/import.js";
import type { PairRow, Row, SingleRow } from "../../../src/data/rows.js";
import { makeTree } from "../../support/tree.js";

export type AnyRow = Row & Partial<Omit<PairRow, "role"> & Omit<SingleRow, "role">>;

/** A function that is already tidy, and differs for each number. */
export const fn = (number: number | string, value: number | string = 0) =>
  `int f${number}(int a) {\n\treturn a + ${value};\n}`;

export const jsonl = (...rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export const csv = (rows: unknown[][], delimiter = ",") =>
  rows.map((row) => `${row.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(delimiter)}\n`).join("");

/** In order of id. */
export async function rowsIn(folder: string): Promise<AnyRow[]> {
  const rows: AnyRow[] = [];
  for await (const row of (await openDataset(folder)).rows()) rows.push(row);
  return rows.sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
}

export async function importFolder(root: string, options: Partial<ImportOptions> = {}) {
  const output = join(makeTree(), "data");
  const report = await importData([root], { output, ...options });
  return { report, output, root, rows: await rowsIn(output) };
}

export const importFiles = (files: Record<string, string | Uint8Array>, options?: Partial<ImportOptions>) =>
  importFolder(makeTree(files), options);
