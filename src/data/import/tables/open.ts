import { extname } from "node:path";
import { UserError } from "../../../base/errors.js";
import { GZIP_SUFFIX, readBytes, unreadable } from "../../../base/lines.js";
import { plainName } from "../../dataset.js";
import { openCsv } from "./csv.js";
import { openHdf5 } from "./hdf5.js";
import { openJsonArray, openJsonLines } from "./json.js";
import { openParquet } from "./parquet.js";
import { peek, type Table } from "./table.js";

/** The files that are taken from a folder. */
export const TABLE_SUFFIX: RegExp = /\.((csv|tsv|json|jsonl|ndjson)(\.gz)?|parquet|h5|hdf5)$/i;

const HEAD_BYTES = 1 << 16;
const BINARY_FORMS: ReadonlyMap<string, (path: string) => Promise<Table>> = new Map([
  [".parquet", openParquet],
  [".h5", openHdf5],
  [".hdf5", openHdf5],
]);

/** Text is told apart by how it starts, since `.json` often holds JSON Lines and a pipe has no name. */
export async function openTable(file: string, isHeader: (names: readonly string[]) => boolean): Promise<Table> {
  const extension = extname(plainName(file)).toLowerCase();
  const openBinary = BINARY_FORMS.get(extension);
  if (openBinary && !GZIP_SUFFIX.test(file)) return openBinary(file);

  const isEnough = (chunks: readonly Buffer[]): boolean =>
    chunks.reduce((sum, chunk) => sum + chunk.length, 0) >= HEAD_BYTES;
  const bytes = await peek(readBytes(file), isEnough).catch((error) => {
    throw unreadable(file, error);
  });
  const start = Buffer.concat(bytes.head).toString("utf8").trimStart();
  if (start.split("\n", 1)[0].includes("\0")) {
    await bytes.close();
    throw new UserError(`${file}: not UTF-8 text; unpack an archive, and save a workbook or UTF-16 text as UTF-8`);
  }
  if (extension === ".csv" || extension === ".tsv") return openCsv(file, bytes, isHeader);
  if (start.startsWith("[")) return openJsonArray(file, bytes.all);
  if (start.startsWith("{") || extension.includes("json")) return openJsonLines(file, bytes.all);
  return openCsv(file, bytes, isHeader);
}
