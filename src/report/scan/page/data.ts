import type { Finding, RankedStatement, ScannedFunction, Severity } from "../../../scan/types.js";

// What the report's writer hands to the page's script.

/** One line of the list: a finding, or a listed function that has none. */
export interface Row {
  /** Its name in the page's address. */
  readonly id: string;
  /** Its function's number in the report, and its own number in the function. */
  readonly subject: number;
  readonly finding: number;
  readonly severity: Severity | "none";
  readonly cwe: string | null;
  readonly title: string;
  readonly name: string;
  readonly path: string;
  readonly line: number;
  readonly score: number;
}

/** Shown on each side of a step that lies outside its function. */
export const LINES_OF_CONTEXT: number = 3;

export const INKS = ["plain", "keyword", "literal", "number", "call", "aside"] as const;

/** A line's number and text, then its runs of colour. Each run is its length times `INKS.length`, plus its ink. */
export type SourceLine = readonly [number: number, text: string, ...runs: number[]];

export interface Listing {
  readonly path: string;
  /** In order, perhaps with gaps. None when the file could not be read. */
  readonly lines: readonly SourceLine[];
}

export interface Dependences {
  readonly nodes: readonly (readonly [id: number, line: number, code: string])[];
  readonly edges: readonly (readonly [from: number, to: number, kind: "data" | "control", label: string])[];
}

/** All about one function. The page reads it only when it shows that function. */
export interface Subject extends Pick<ScannedFunction, "startLine" | "endLine" | "parse" | "note"> {
  readonly statements: readonly RankedStatement[];
  readonly findings: readonly Pick<Finding, "steps" | "fix" | "trust" | "fingerprint">[];
  /** The function's own file comes first. */
  readonly listings: readonly Listing[];
  /** Or why there is none. */
  readonly graph: Dependences | string;
}
