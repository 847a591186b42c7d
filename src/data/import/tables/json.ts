import { Tokenizer, TokenParser } from "@streamparser/json";
import { UserError } from "../../../base/errors.js";
import { MAX_ROW_LENGTH, readLines, unreadable } from "../../../base/lines.js";
import { cellsOf, peek, type Table, type TableRow } from "./table.js";

type JsonRow = { readonly at: string; readonly record: object } | { readonly at: string; readonly problem: string };

/** JSON has no header, and a row may leave a key out. */
const ROWS_SAMPLED = 100;

export function openJsonLines(file: string, bytes: AsyncIterable<Buffer>): Promise<Table> {
  return tableOf(file, jsonLines(file, bytes));
}

export function openJsonArray(file: string, bytes: AsyncIterable<Buffer>): Promise<Table> {
  return tableOf(file, arrayItems(file, bytes));
}

async function tableOf(file: string, source: AsyncIterable<JsonRow>): Promise<Table> {
  const { head, all, close } = await peek(source, (rows) => rows.length >= ROWS_SAMPLED);
  const columns = [...new Set(head.flatMap((row) => ("record" in row ? Object.keys(row.record) : [])))];
  const [first] = head;
  if (columns.length === 0 && first) {
    await close();
    throw new UserError("problem" in first ? `${first.at}: ${first.problem}` : `${file}: its rows have no keys`);
  }
  async function* rows(): AsyncGenerator<TableRow> {
    for await (const row of all) yield "record" in row ? { at: row.at, cells: cellsOf(row.record) } : row;
  }
  return { columns, rows, close };
}

function rowOf(at: string, value: unknown): JsonRow {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject ? { at, record: value } : { at, problem: "a row must be a JSON object" };
}

async function* jsonLines(file: string, bytes: AsyncIterable<Buffer>): AsyncGenerator<JsonRow> {
  for await (const { number, text } of readLines(file, bytes)) {
    const at = `${file}:${number}`;
    let row: JsonRow;
    try {
      row = rowOf(at, parseKeepingDigits(text));
    } catch {
      // JSON's own message quotes the row, which may hold anything.
      row = { at, problem: "not valid JSON" };
    }
    yield row;
  }
}

/** PrimeVul's hashes are integers that a double would round. They become text. */
function parseKeepingDigits(text: string): unknown {
  const record = JSON.parse(text);
  if (typeof record !== "object" || record === null) return record;
  for (const [key, value] of Object.entries(record)) {
    if (!Number.isInteger(value) || Number.isSafeInteger(value) || !/^[\w ]+$/.test(key)) continue;
    record[key] = new RegExp(`"${key}"\\s*:\\s*(-?\\d+)\\s*[,}]`).exec(text)?.[1] ?? value;
  }
  return record;
}

class DigitKeepingTokenizer extends Tokenizer {
  protected override parseNumber(digits: string): number {
    const value = Number(digits);
    // The library means this method for such a change, but types it narrowly.
    return /^-?\d+$/.test(digits) && !Number.isSafeInteger(value) ? (digits as unknown as number) : value;
  }
}

async function* arrayItems(file: string, bytes: AsyncIterable<Buffer>): AsyncGenerator<JsonRow> {
  const tokenizer = new DigitKeepingTokenizer({ stringBufferSize: 1 << 16 });
  const parser = new TokenParser({ paths: ["$.*"], keepStack: false });
  const ready: JsonRow[] = [];
  let count = 0;
  let sinceLastRow = 0;
  tokenizer.onToken = (token) => parser.write(token);
  parser.onValue = ({ value }) => {
    ready.push(rowOf(`${file}: row ${++count}`, value));
    sinceLastRow = 0;
  };
  const refuse = (cause: string): UserError => new UserError(`${file}: row ${count + 1}: ${cause}`);
  try {
    for await (const chunk of bytes) {
      sinceLastRow += chunk.length;
      if (sinceLastRow > MAX_ROW_LENGTH) throw refuse(`longer than ${MAX_ROW_LENGTH >> 20} MB`);
      try {
        tokenizer.write(chunk);
      } catch {
        throw refuse("not valid JSON in UTF-8");
      }
      yield* ready.splice(0);
    }
  } catch (error) {
    throw unreadable(file, error);
  }
  if (!parser.isEnded) throw refuse("the file ends before its JSON array does");
}
