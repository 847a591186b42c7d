import { unreadable } from "../../../base/lines.js";
import { cellsOf, columnKey, type Table, type TableRow } from "./table.js";

/** Holds one row group of the wanted columns in memory at a time. */
export async function openParquet(path: string): Promise<Table> {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects, parquetSchema } = await import("hyparquet");
  const { compressors } = await import("hyparquet-compressors");
  const refuse = (error: unknown): never => {
    throw unreadable(path, error);
  };
  const file = await asyncBufferFromFile(path).catch(refuse);
  const metadata = await parquetMetadataAsync(file).catch(refuse);
  const columns = parquetSchema(metadata).children.map((child) => child.element.name);

  async function* rows(wanted: ReadonlySet<string>): AsyncGenerator<TableRow> {
    const source = { file, metadata, compressors, columns: columns.filter((name) => wanted.has(columnKey(name))) };
    let count = 0;
    for (const group of metadata.row_groups) {
      const range = { rowStart: count, rowEnd: count + Number(group.num_rows) };
      for (const record of await parquetReadObjects({ ...source, ...range }).catch(refuse)) {
        yield { at: `${path}: row ${++count}`, cells: cellsOf(record) };
      }
    }
  }
  return { columns, rows, close: async () => {} };
}
