import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { z } from "zod";
import { messageOf, UserError } from "../base/errors.js";
import { GZIP_SUFFIX, readLines } from "../base/lines.js";
import { parseRow, type Row, type SingleRole } from "./rows.js";

export const DATASET_VERSION: number = 1;
/** Optional in a data set's folder: `{ "schemaVersion": 1 }`. */
export const MANIFEST_NAME: string = "dataset.json";

const ROWS_SUFFIX = /\.jsonl(\.gz)?$/i;
const manifestSchema = z.object({ schemaVersion: z.int().positive() });

export interface Dataset {
  /** SHA-256 of the rows' text. Location, compression, line ends and blank lines do not change it. */
  readonly hash: string;
  /** Streams the rows, file by file in order of name. Each call starts afresh. */
  rows(): AsyncIterable<Row>;
}

/** Opens a folder of `.jsonl` and `.jsonl.gz` files, or one such file. Rows are checked as they are read. */
export async function openDataset(path: string): Promise<Dataset> {
  const files = await findFiles(path);
  const hash = createHash("sha256");
  let isEmpty = true;
  for (const file of files) {
    // A file's name can decide its rows' role, which makes that much of the name content.
    hash.update(`${roleOfFile(file) ?? "rows"}\n`);
    for await (const line of readLines(file)) {
      hash.update(line.text).update("\n");
      isEmpty = false;
    }
  }
  if (isEmpty) throw new UserError(`${path}: the data set has no rows`);
  return { hash: hash.digest("hex"), rows: () => readRows(files) };
}

async function findFiles(path: string): Promise<string[]> {
  const refuse = (error: NodeJS.ErrnoException): never => {
    throw new UserError(`${path}: ${error.code === "ENOENT" ? "no such file or folder" : error.message}`);
  };
  if (!(await stat(path).catch(refuse)).isDirectory()) {
    if (!ROWS_SUFFIX.test(path)) throw new UserError(`${path}: a data set is a .jsonl or .jsonl.gz file, or a folder`);
    return [path];
  }
  await checkManifest(join(path, MANIFEST_NAME));
  // Hidden files include the `._name` companions that macOS leaves in archives.
  const names = (await readdir(path).catch(refuse)).filter((name) => ROWS_SUFFIX.test(name) && !name.startsWith("."));
  if (names.length === 0) throw new UserError(`${path}: the folder has no .jsonl or .jsonl.gz file`);
  const doubled = names.find((name) => GZIP_SUFFIX.test(name) && names.includes(plainName(name)));
  if (doubled) {
    throw new UserError(`${path}: ${plainName(doubled)} and ${doubled} would both be read; keep only one of them`);
  }
  return names.sort((a, b) => (plainName(a) < plainName(b) ? -1 : 1)).map((name) => join(path, name));
}

export async function checkManifest(file: string): Promise<void> {
  if (!existsSync(file)) return;
  let stored: unknown;
  try {
    stored = JSON.parse(new TextDecoder().decode(await readFile(file)));
  } catch (error) {
    throw new UserError(`${file}: ${error instanceof SyntaxError ? "not valid JSON" : messageOf(error)}`);
  }
  const version = manifestSchema.safeParse(stored).data?.schemaVersion;
  if (version === undefined) throw new UserError(`${file}: "schemaVersion" must be a positive integer`);
  if (version > DATASET_VERSION) {
    throw new UserError(
      `${file}: the data set has format version ${version}, and this vulnlens reads up to ${DATASET_VERSION}; upgrade vulnlens`,
    );
  }
}

async function* readRows(files: readonly string[]): AsyncGenerator<Row> {
  for (const file of files) {
    const role = roleOfFile(file);
    const name = plainName(file);
    let count = 0;
    for await (const line of readLines(file)) {
      let row: Row;
      try {
        row = parseRow(JSON.parse(line.text), { id: `${name}#${++count}`, role });
      } catch (error) {
        // JSON's own message quotes the row, which may hold anything.
        const cause = error instanceof SyntaxError ? "not valid JSON" : messageOf(error);
        throw new UserError(`${file}:${line.number}: ${cause}`);
      }
      yield row;
    }
  }
}

export function plainName(file: string): string {
  return basename(file).replace(GZIP_SUFFIX, "");
}

export function roleOfFile(file: string): SingleRole | undefined {
  if (/neighbou?r/i.test(basename(file))) return "neighbour";
  return /background/i.test(basename(file)) ? "background" : undefined;
}
