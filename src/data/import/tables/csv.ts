import { pipeline } from "node:stream";
import { CsvError, type Options, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { UserError } from "../../../base/errors.js";
import { MAX_ROW_LENGTH, unreadable } from "../../../base/lines.js";
import { columnKey, type Peeked, type Table, type TableRow } from "./table.js";

const DELIMITERS = [",", ";", "\t", "|"];
/** A title and notes may stand above the header. */
const HEADER_WITHIN = 20;
const DIALECT: Options = {
  bom: true,
  record_delimiter: ["\r\n", "\n", "\r"],
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: MAX_ROW_LENGTH,
};

interface Header {
  readonly delimiter: string;
  /** Among all records, empty ones included. */
  readonly position: number;
  readonly columns: readonly string[];
}

/** `isHeader` says whether some names are those of a table that can be imported. */
export function openCsv(file: string, bytes: Peeked<Buffer>, isHeader: (names: readonly string[]) => boolean): Table {
  const header = findHeader(Buffer.concat(bytes.head), isHeader);
  return {
    columns: header?.columns ?? [],
    async *rows(wanted): AsyncGenerator<TableRow> {
      if (header) yield* readRows(file, bytes.all, header, wanted);
    },
    close: bytes.close,
  };
}

function findHeader(head: Buffer, isHeader: (names: readonly string[]) => boolean): Header | undefined {
  const candidates = DELIMITERS.flatMap((delimiter) => {
    // The head may end inside a quoted cell.
    const records = parseAll(head, { ...DIALECT, delimiter, to: HEADER_WITHIN, skip_records_with_error: true });
    return records.map((columns, position) => ({ delimiter, position, columns }));
  })
    .filter(({ columns }) => columns.some((name) => name.trim() !== ""))
    .sort((a, b) => a.position - b.position || b.columns.length - a.columns.length);
  // Failing that, the likeliest line serves the message that lists the columns.
  const named = ({ columns }: Header): boolean => columns.filter((name) => columnKey(name) !== "").length > 1;
  return candidates.find(({ columns }) => isHeader(columns)) ?? candidates.find(named) ?? candidates[0];
}

async function* readRows(
  file: string,
  bytes: AsyncIterable<Buffer>,
  header: Header,
  wanted: ReadonlySet<string>,
): AsyncGenerator<TableRow> {
  const keys = header.columns.map(columnKey);
  const doubled = keys.findIndex((key, at) => key !== "" && wanted.has(key) && keys.indexOf(key) < at);
  if (doubled >= 0) throw new UserError(`${file}: two columns are named "${header.columns[doubled]}"`);
  const places = [...wanted].map((key) => [key, keys.indexOf(key)] as const).filter(([, at]) => at >= 0);

  // Counted as the parser goes, since after a fault it discards the records that it has not handed over.
  let line = 1;
  let position = 0;
  const toRow = (record: string[]): TableRow | undefined => {
    const at = `${file}:${line}`;
    line += 1 + record.reduce((sum, cell) => sum + countLineEnds(cell), 0);
    const width = record.findLastIndex((cell) => cell.trim() !== "") + 1;
    if (position++ <= header.position || width === 0) return undefined;
    // Files joined end to end repeat their header.
    if (width <= keys.length && header.columns.every((name, place) => name === record[place])) return undefined;
    if (width > keys.length) return { at, problem: `it has ${width} cells, and the header has ${keys.length}` };
    return { at, cells: new Map(places.map(([key, place]) => [key, record[place]])) };
  };
  const parser = parse({ ...DIALECT, delimiter: header.delimiter, on_record: toRow as Options["on_record"] });
  try {
    yield* pipeline(bytes, parser, () => {});
  } catch (error) {
    if (!(error instanceof CsvError)) throw unreadable(`${file}:${line}`, error);
    const causes: Record<string, string> = {
      CSV_QUOTE_NOT_CLOSED: "a quoted cell is never closed; the file may be cut short",
      CSV_MAX_RECORD_SIZE: `the row is longer than ${MAX_ROW_LENGTH >> 20} MB; a quote may be left open`,
    };
    throw new UserError(`${file}:${line}: ${causes[error.code] ?? "not valid CSV"}`);
  }
}

/** The parser's own count takes a CRLF inside a cell for two lines. */
function countLineEnds(cell: string): number {
  let count = 0;
  for (let at = cell.indexOf("\n"); at >= 0; at = cell.indexOf("\n", at + 1)) count++;
  return count;
}
