import type { Split } from "../rows.js";

export interface SplitCounts {
  pairs: number;
  /** Lone functions with the label 1. */
  vulnerable: number;
  /** All other lone functions. */
  other: number;
}

/** What an import did. A pair is one row, however its source stores it. */
export interface ImportReport {
  readonly schemaVersion: number;
  readonly settings: { asPublished: boolean; keepComments: boolean; keepImports: boolean; seed: number };
  readonly inputs: { path: string; layout: string; rows: number }[];
  /** Every row met: those written, bad, skipped and dropped. */
  read: number;
  written: number;
  readonly splits: Record<Split, SplitCounts>;
  /** Rows written that brought no split of their own. */
  newlySplit: number;
  /** Rows whose id was taken, and that got a suffix. */
  renamed: number;
  bad: number;
  /** The first few. The data set's `left-out.txt` has them all. */
  readonly badRows: { at: string; problem: string }[];
  /** By reason. */
  readonly skipped: Record<string, number>;
  /** Found in any case, and dropped unless `asPublished`. */
  readonly redundant: { duplicate: number; conflict: number; unchanged: number };
}

export const LEFT_OUT_NAME: string = "left-out.txt";
