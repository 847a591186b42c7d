import { z } from "zod";
import { UserError } from "../base/errors.js";
import type { Language } from "../code/source/syntax.js";

export const SPLITS = ["train", "valid", "test"] as const;
export type Split = (typeof SPLITS)[number];

/**
 * What a lone function stands for: one that a fix left alone in the same file (`neighbour`), one that is not known to
 * be vulnerable (`background`), or one with a label of its own (`labelled`).
 */
export type SingleRole = "neighbour" | "background" | "labelled";
export type Role = "pair" | SingleRole;

export interface RowFacts {
  readonly id: string;
  /** Rows that must stay in one split, and are resampled together. A row stored without one is its own group. */
  readonly group: string;
  readonly split?: Split;
  /** The collection that the row came from. */
  readonly source?: string;
  /** Absent means C or C++. */
  readonly language?: Language;
  readonly project?: string;
  readonly commit?: string;
  readonly path?: string;
  readonly cve?: string;
  readonly cwe?: readonly string[];
  readonly year?: number;
  /** Source text of the helpers, constants and classes that the function uses. Analyses may read it; it has no label. */
  readonly context?: string;
  /** The `import` or `#include` lines of the function's file. */
  readonly imports?: string;
  /**
   * Marks a made-up row, whose style would mislead. `lens` learns from it only which `hazards` are real, or only where
   * in a function the flawed `statements` lie.
   */
  readonly teaches?: "hazards" | "statements";
}

/** A function before and after a security fix. */
export interface PairRow extends RowFacts {
  readonly role: "pair";
  readonly before: string;
  readonly after: string;
  /** The id of the fixed side, where the source stored it as a row of its own. */
  readonly afterId?: string;
}

export interface SingleRow extends RowFacts {
  readonly role: SingleRole;
  readonly code: string;
  /** 1 is vulnerable. */
  readonly label: 0 | 1;
  /** Lines of `code`, counting from 1. */
  readonly flawLines?: readonly number[];
  /** Those where the flaw does its harm. The other `flawLines` are then its cause. */
  readonly harmLines?: readonly number[];
}

export type Row = PairRow | SingleRow;

const name = z.union([z.string().min(1), z.int().transform(String)], { error: "expected text or a small integer" });

const facts = {
  id: name.optional(),
  group: name.optional(),
  split: z.enum(SPLITS).optional(),
  teaches: z.enum(["hazards", "statements"]).optional(),
  source: z.string().optional(),
  language: z.enum(["c", "cpp", "java"]).optional(),
  project: z.string().optional(),
  commit: z.string().optional(),
  path: z.string().optional(),
  cve: z.string().optional(),
  cwe: z.array(z.string()).optional(),
  year: z.int().optional(),
  context: z.string().optional(),
  imports: z.string().optional(),
};

/** A pair as it is stored. Unknown keys are ignored. */
export const storedPairSchema = z.object({
  ...facts,
  role: z.literal("pair").optional(),
  before: z.string(),
  after: z.string(),
  afterId: name.optional(),
});

/** A lone function as it is stored. Unknown keys are ignored. */
export const storedSingleSchema = z.object({
  ...facts,
  role: z.enum(["neighbour", "background", "labelled"]).optional(),
  code: z.string(),
  label: z.literal([0, 1]).optional(),
  flawLines: z.array(z.int().positive()).optional(),
  harmLines: z.array(z.int().positive()).optional(),
});

export type StoredPair = z.output<typeof storedPairSchema>;
export type StoredSingle = z.output<typeof storedSingleSchema>;
/** One line of a data set's file. */
export type StoredRow = StoredPair | StoredSingle;

/** What a row's place supplies when the row itself is silent. */
export interface RowDefaults {
  readonly id: string;
  /** The role of lone functions that have no label. */
  readonly role?: SingleRole;
}

/** Checks one stored row and fills in what it leaves out. */
export function parseRow(stored: unknown, defaults: RowDefaults): Row {
  if (typeof stored !== "object" || stored === null || Array.isArray(stored)) {
    throw new UserError("a row must be a JSON object");
  }
  // Data frame exports write null for a key that is unknown.
  const known = Object.fromEntries(Object.entries(stored).filter(([, value]) => value !== null));
  const isPair = "before" in known || "after" in known;
  if (isPair === "code" in known) throw new UserError('a row must have either "code", or "before" and "after"');

  if (isPair) {
    const pair = checked(storedPairSchema, known);
    const id = pair.id ?? defaults.id;
    return { ...pair, id, group: pair.group ?? id, role: "pair" };
  }
  const single = checked(storedSingleSchema, known);
  const id = single.id ?? defaults.id;
  const role = single.role ?? inferRole(single, defaults);
  if (single.label === 1 && role !== "labelled") throw new UserError(`a ${role} row cannot have the label 1`);
  return { ...single, id, group: single.group ?? id, role, label: single.label ?? 0 };
}

/** What to parse a row's code as. */
export function languageOf(row: RowFacts): Language | "header" {
  return row.language ?? "header";
}

function inferRole(row: z.output<typeof storedSingleSchema>, defaults: RowDefaults): SingleRole {
  if (row.label !== undefined) return "labelled";
  // Only a neighbour is tied to the file of a fix.
  return defaults.role ?? (row.commit !== undefined && row.path !== undefined ? "neighbour" : "background");
}

function checked<T>(schema: z.ZodType<T>, value: object): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new UserError(`"${issue.path.join(".")}": ${issue.message}`);
}
