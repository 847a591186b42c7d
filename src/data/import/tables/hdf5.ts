import { realpath } from "node:fs/promises";
import type { Dataset, File } from "h5wasm/node";
import { UserError } from "../../../base/errors.js";
import { columnKey, type Table, type TableRow } from "./table.js";

const ROWS_AT_ONCE = 2000;

/** Takes the one-dimensional arrays at the file's root as columns. */
export async function openHdf5(path: string): Promise<Table> {
  const hdf5 = await import("h5wasm/node");
  // Otherwise the library prints its error stack and carries on.
  (await hdf5.ready).activate_throwing_error_handler();
  const guarded = <Result>(read: () => Result): Result => {
    try {
      return read();
    } catch {
      throw new UserError(`${path}: cannot read: a damaged HDF5 file, or one with a compression other than gzip`);
    }
  };
  const location = await realpath(path);
  const file: File = guarded(() => new hdf5.File(location, "r"));
  const arrays = guarded(() =>
    file.keys().flatMap((name): [string, Dataset][] => {
      const entry = file.get(name);
      return entry instanceof hdf5.Dataset && entry.shape?.length === 1 ? [[name, entry]] : [];
    }),
  );

  async function* rows(wanted: ReadonlySet<string>): AsyncGenerator<TableRow> {
    const used = arrays.filter(([name]) => wanted.has(columnKey(name)));
    const lengths = used.map(([, array]) => array.shape?.[0] ?? 0);
    const [length] = lengths;
    const odd = lengths.findIndex((other) => other !== length);
    if (odd >= 0) {
      throw new UserError(`${path}: "${used[0][0]}" has ${length} rows, but "${used[odd][0]}" has ${lengths[odd]}`);
    }
    const keys = used.map(([name]) => columnKey(name));
    for (let start = 0; start < length; start += ROWS_AT_ONCE) {
      const end = Math.min(length, start + ROWS_AT_ONCE);
      const slices = used.map(([, array]) => guarded(() => array.slice([[start, end]]) as ArrayLike<unknown>));
      for (let row = start; row < end; row++) {
        const cells = new Map(keys.map((key, column) => [key, slices[column][row - start]]));
        yield { at: `${path}: row ${row + 1}`, cells };
      }
    }
  }
  return { columns: arrays.map(([name]) => name), rows, close: async () => file.close() };
}
