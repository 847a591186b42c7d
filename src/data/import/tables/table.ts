/** A row's values, by `columnKey`. */
export type Cells = ReadonlyMap<string, unknown>;

export type TableRow =
  { readonly at: string; readonly cells: Cells } | { readonly at: string; readonly problem: string };

/** A file of named columns, whatever its form. */
export interface Table {
  /** As the file spells them. */
  readonly columns: readonly string[];
  /** Read once. A form that stores columns apart reads only those whose key is `wanted`. */
  rows(wanted: ReadonlySet<string>): AsyncIterable<TableRow>;
  close(): Promise<unknown>;
}

/** `CWE ID`, `cwe_id` and `CweId` name one column. */
export function columnKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

export function cellsOf(record: object): Cells {
  return new Map(Object.entries(record).map(([name, value]) => [columnKey(name), value]));
}

export interface Peeked<Item> {
  readonly head: readonly Item[];
  /** Everything, the head included. */
  readonly all: AsyncIterable<Item>;
  close(): Promise<unknown>;
}

/** Looks at the start of something that can be read only once, such as a pipe. */
export async function peek<Item>(
  items: AsyncIterable<Item>,
  isEnough: (head: readonly Item[]) => boolean,
): Promise<Peeked<Item>> {
  const iterator = items[Symbol.asyncIterator]();
  const head: Item[] = [];
  while (!isEnough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* all(): AsyncGenerator<Item> {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, all: all(), close: async () => iterator.return?.() };
}
