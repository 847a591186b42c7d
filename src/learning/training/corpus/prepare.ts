import { createHash } from "node:crypto";
import { existsSync, fsyncSync } from "node:fs";
import { type FileHandle, mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { serialize } from "node:v8";
import { renameWhenFree } from "../../../base/atomic.js";
import { UserError } from "../../../base/errors.js";
import { packagePath } from "../../../base/package.js";
import { runJob } from "../../../base/pool.js";
import { buildStamps } from "../../../base/stamps.js";
import { causeOf } from "../../../base/system-error.js";
import { withTemporary } from "../../../base/temporary.js";
import type { Dataset } from "../../../data/dataset.js";
import type { Row, Split } from "../../../data/rows.js";
import { type CorpusIndex, readIndex, TRAILER_BYTES } from "./corpus.js";
import { type EncoderChoice, encoderFor, prepareRows } from "./encoding.js";
import { type Entry, failedRow, type PreparedFunction } from "./examples.js";

export interface PrepareOptions {
  /** The folder that holds prepared data sets. */
  readonly folder: string;
  readonly threads: number;
  readonly onRow: () => void;
}

/** How much source is in memory at once. */
const SLAB_CHARACTERS = 16 * 2 ** 20;
const CHUNK_CHARACTERS = 128 * 1024;
const CHARACTERS_PER_THREAD = 512 * 1024;

function sizeOf(row: Row): number {
  return row.role === "pair" ? row.before.length + row.after.length : row.code.length;
}

/** The path of a file that holds one split's functions in encoded form. It is built unless it is there already. */
export async function prepareFile(
  dataset: Dataset,
  split: Split,
  choice: EncoderChoice,
  options: PrepareOptions,
): Promise<string> {
  const key = [dataset.hash, split, (await encoderFor(choice)).name, buildStamps().frontEnd, process.versions.v8];
  const path = join(options.folder, `${createHash("sha256").update(key.join("\n")).digest("hex")}.graphs`);
  if (existsSync(path) && readIndex(path)) return path;

  try {
    await mkdir(options.folder, { recursive: true, mode: 0o700 });
    await withTemporary(`${path}.`, async (temporary) => {
      const file = await open(temporary, "wx");
      await writeFunctions(file, slabsOf(dataset, split), choice, options).finally(() => file.close());
      await renameWhenFree(temporary, path);
    });
    return path;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === undefined) throw error;
    throw new UserError(`cannot keep graphs in ${options.folder}: ${causeOf(error)}`);
  }
}

async function writeFunctions(
  file: FileHandle,
  slabs: AsyncIterable<Row[]>,
  choice: EncoderChoice,
  options: PrepareOptions,
): Promise<void> {
  const entries: Entry[] = [];
  const offsets = [0];
  for await (const rows of slabs) {
    const results = new Map<Row, PreparedFunction[]>();
    await runJob<Row, EncoderChoice, PreparedFunction[]>({
      items: rows,
      context: choice,
      work: prepareRows,
      worker: packagePath("dist", "corpus.worker.js"),
      threads: options.threads,
      sizeOf,
      chunkSize: CHUNK_CHARACTERS,
      sizePerThread: CHARACTERS_PER_THREAD,
      onResult: (row, functions) => {
        results.set(row, functions);
        options.onRow();
      },
      onCrash: (row, reason) => results.set(row, failedRow(row, `its worker crashed: ${reason}`)),
    });
    const functions = rows.flatMap((row) => results.get(row) ?? []);
    for (const { entry, bytes } of functions) {
      entries.push(entry);
      offsets.push(offsets[offsets.length - 1] + bytes.length);
    }
    await file.writeFile(Buffer.concat(functions.map(({ bytes }) => bytes)));
  }
  const trailer = Buffer.alloc(TRAILER_BYTES);
  trailer.writeDoubleLE(offsets[entries.length]);
  await file.writeFile(Buffer.concat([serialize({ entries, offsets } satisfies CorpusIndex), trailer]));
  // Yarn's Plug'n'Play replaces FileHandle with one that lacks `sync`.
  fsyncSync(file.fd);
}

async function* slabsOf(dataset: Dataset, split: Split): AsyncGenerator<Row[]> {
  let rows: Row[] = [];
  let characters = 0;
  for await (const row of dataset.rows()) {
    if (row.split !== split) continue;
    rows.push(row);
    characters += sizeOf(row);
    if (characters < SLAB_CHARACTERS) continue;
    yield rows;
    rows = [];
    characters = 0;
  }
  yield rows;
}
