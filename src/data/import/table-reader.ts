import { basename } from "node:path";
import type { Split } from "../rows.js";
import { convertRow, type TableContext } from "./convert.js";
import { chooseLayout, holdsCode, type TableOptions } from "./layouts.js";
import { joinPairs, looksPaired } from "./pairing.js";
import type { Reader, ReadItem } from "./reader.js";
import { openTable } from "./tables/open.js";
import { peek, type Table } from "./tables/table.js";

const ROWS_SAMPLED = 20;

/** Yields the file's one reader, and closes the file when asked for more or told to stop. */
export async function* readTable(
  file: string,
  split: Split | undefined,
  options: TableOptions,
): AsyncGenerator<Reader> {
  const table = await openTable(file, (names) => holdsCode(names, options));
  try {
    if (table.columns.length === 0) {
      yield { path: file, layout: "empty", items: (async function* () {})() };
      return;
    }
    const layout = chooseLayout(file, table.columns, options);
    const { head, all } = await peek(
      itemsOf(table, { file, layout, options, split }),
      (rows) => rows.length >= ROWS_SAMPLED,
    );
    const isNamedPaired = /(?<!un|non[-_]?)paired/i.test(basename(file));
    const paired = options.paired ?? (layout.name === "PrimeVul" && (isNamedPaired || looksPaired(head)));
    yield { path: file, layout: paired ? `${layout.name}, paired` : layout.name, items: paired ? joinPairs(all) : all };
  } finally {
    await table.close();
  }
}

async function* itemsOf(table: Table, context: TableContext): AsyncGenerator<ReadItem> {
  const { columns, flags } = context.layout;
  const wanted = new Set([...Object.values(columns).flat(), ...(flags?.keys() ?? [])]);
  for await (const row of table.rows(wanted)) yield convertRow(row, context);
}
