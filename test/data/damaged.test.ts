import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { openDataset } from "../../src/data/dataset.js";
import { importData } from "../../src/data/import/import.js";
import { makeTree } from "../support/tree.js";

const ROWS = [0, 1, 2, 3].map((at) => ({ code: `int f(int *a) { return a[${at}]; }`, label: at % 2 }));
const LINES = Buffer.from(ROWS.map((row) => `${JSON.stringify(row)}\n`).join(""));
const columnData = (["code", "label"] as const).map((name) => ({ name, data: ROWS.map((row) => row[name]) }));

async function readRows(path: string) {
  let count = 0;
  for await (const _ of (await openDataset(path)).rows()) count++;
  return count;
}

const importRows = (path: string) => importData([path], { output: `${path}.imported` });

test.each([
  ["rows.jsonl", LINES, readRows],
  ["rows.jsonl.gz", gzipSync(LINES), readRows],
  ["table.json", Buffer.from(JSON.stringify(ROWS)), importRows],
  [
    "table.csv",
    Buffer.from(`code,label\n${ROWS.map(({ code, label }) => `"${code}",${label}\n`).join("")}`),
    importRows,
  ],
  ["table.parquet", Buffer.from(parquetWriteBuffer({ columnData })), importRows],
])("a damaged %s is read, or refused with a clear error", async (name, bytes, read) => {
  const path = join(makeTree({ [name]: bytes }), name);
  await read(path);
  const damage = fc.tuple(fc.noBias(fc.nat(bytes.length - 1)), fc.uint8Array({ maxLength: 3 }), fc.boolean());
  await fc.assert(
    fc.asyncProperty(damage, async ([at, noise, isCut]) => {
      writeFileSync(
        path,
        Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(isCut ? Infinity : at + noise.length)]),
      );
      await read(path).catch((error) => expect(error).toBeInstanceOf(UserError));
    }),
    { numRuns: 40 },
  );
});
