import type { StoredRow } from "../rows.js";

/** `at` tells a person where to look: `file:line`, `file: row 7`, or a commit and a path. */
export type ReadItem =
  | { readonly at: string; readonly row: StoredRow }
  /** A bad row. It is counted and listed, and reading goes on. */
  | { readonly at: string; readonly problem: string }
  /** A sound row that is left out on purpose, such as one in another language. It is counted under its reason. */
  | { readonly at: string; readonly skipped: string };

/**
 * One input of `importRows`. Rows come as they are, comments included: cleaning is the pipeline's job, and so is
 * dropping `imports` unless they are asked for. A row may bring its own `id`, `group` and `split`.
 * Throw a `UserError` for a fault that spoils the whole input.
 */
export interface Reader {
  /** The file or folder, as the user named it. */
  readonly path: string;
  /** The layout's name for the report, such as "Big-Vul". */
  readonly layout: string;
  /** Read once. */
  readonly items: AsyncIterable<ReadItem>;
}

export interface PipelineOptions {
  /** The data set's folder. */
  readonly output: string;
  /** Drop no row as a duplicate or for its label. */
  readonly asPublished?: boolean;
  readonly keepComments?: boolean;
  readonly keepImports?: boolean;
  /** Decides the splits that the data does not bring. */
  readonly seed?: number;
  readonly onProgress?: (rowsRead: number) => void;
}
