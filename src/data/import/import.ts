import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../../base/errors.js";
import { causeOf } from "../../base/system-error.js";
import { checkManifest, MANIFEST_NAME } from "../dataset.js";
import type { Split } from "../rows.js";
import type { TableOptions } from "./layouts.js";
import { importRows } from "./pipeline.js";
import type { PipelineOptions, Reader } from "./reader.js";
import type { ImportReport } from "./report.js";
import { type SuiteOptions, suiteReaders } from "./suites/index.js";
import { readTable } from "./table-reader.js";
import { TABLE_SUFFIX } from "./tables/open.js";
import { splitNamed } from "./values.js";

export interface ImportOptions extends PipelineOptions, TableOptions, SuiteOptions {}

/** Imports files, and folders of them, as one data set. */
export async function importData(paths: readonly string[], options: ImportOptions): Promise<ImportReport> {
  // A mistyped last path should not cost the time that the others take.
  const areFolders = await Promise.all(
    paths.map(async (path) => (await stat(path).catch(refusal(path))).isDirectory()),
  );
  async function* readers(): AsyncGenerator<Reader> {
    for (const [at, path] of paths.entries()) {
      if (areFolders[at]) yield* readFolder(path, options);
      else yield* readTable(path, splitOfFile(path), options);
    }
  }
  return importRows(readers(), options);
}

async function* readFolder(folder: string, options: ImportOptions): AsyncGenerator<Reader> {
  // A suite's own tables, such as its expected results, are not rows.
  const suites = suiteReaders(folder, options);
  if (suites.length > 0) return yield* suites;
  const files = await findTables(folder, await realpath(options.output).catch(() => undefined));
  if (files.length === 0) throw new UserError(`${folder}: no CSV, JSON, Parquet or HDF5 file, and no known test suite`);
  for (const file of files) yield* readTable(file, splitOfFile(file) ?? splitOfFolder(file), options);
}

/** Leaves out hidden files, and an earlier import's output inside the folder. */
async function findTables(folder: string, output: string | undefined): Promise<string[]> {
  await checkManifest(join(folder, MANIFEST_NAME));
  const entries = await readdir(folder, { withFileTypes: true }).catch(refusal(folder));
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(".") || entry.name === MANIFEST_NAME) continue;
    if (!entry.isDirectory()) files.push(path);
    else if ((await realpath(path)) !== output) files.push(...(await findTables(path, output)));
  }
  return files.filter((file) => TABLE_SUFFIX.test(file));
}

/** As in `primevul_train.jsonl` or `VDISC_validate.hdf5`. A name with two splits in it says nothing. */
function splitOfFile(file: string): Split | undefined {
  const words = basename(file).split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/);
  const splits = new Set(words.flatMap((word) => splitNamed(word) ?? []));
  return splits.size === 1 ? [...splits][0] : undefined;
}

/** As in SVEN's `train/cwe-022.jsonl`. */
function splitOfFolder(file: string): Split | undefined {
  return splitNamed(basename(dirname(resolve(file))));
}

function refusal(path: string): (error: unknown) => never {
  return (error) => {
    throw new UserError(`${path}: ${causeOf(error)}`);
  };
}
