import { hash } from "node:crypto";
import { lex } from "../../code/source/tokens/lexer.js";
import { openDataset } from "../../data/dataset.js";
import { tidy } from "../../data/import/clean.js";
import { languageOf, type Row, SPLITS, type Split } from "../../data/rows.js";
import { auc } from "../../learning/metrics/auc.js";
import { groupBy } from "../../learning/metrics/groups.js";
import { pairOrder } from "../../learning/metrics/pairs.js";
import { graphOfCode } from "../../learning/training/corpus/examples.js";

const AUDIT_VERSION = 1;
const EXAMPLES_SHOWN = 5;

/** A pair counts as two functions. A figure that the rows do not define is null. */
export interface SplitAudit {
  readonly split: Split | "none" | "all";
  readonly functions: number;
  readonly vulnerable: number;
  readonly pairs: number;
  readonly parse: { readonly full: number; readonly partial: number; readonly failed: number };
  /** Functions with a copy in the training split. Null for that split and for the whole. */
  readonly copiesInTrain: number | null;
  /** The AUC of "longer is vulnerable". Far from 0.5 either way, size predicts the label. */
  readonly sizeAuc: number | null;
  /** The share of pairs that "shorter is vulnerable" orders correctly, a tie being half. */
  readonly shorterIsVulnerable: number | null;
}

/** How often a fault occurs, and the ids of the first few cases' functions. */
export interface Occurrences {
  readonly count: number;
  readonly examples: string[][];
}

export interface Audit {
  readonly schemaVersion: number;
  /** Each split that has rows, then the whole. */
  readonly splits: SplitAudit[];
  /** Bodies that occur more than once. */
  readonly duplicates: Occurrences;
  readonly duplicatesAcrossSplits: Occurrences;
  /** Bodies that occur with both labels. */
  readonly conflicts: Occurrences;
  readonly groupsAcrossSplits: Occurrences;
}

export interface AuditOptions {
  readonly onRows?: (done: number) => void;
}

interface Sample {
  readonly id: string;
  readonly group: string;
  readonly split: Split | "none";
  readonly label: 0 | 1;
  readonly parse: keyof SplitAudit["parse"];
  readonly tokens: number;
  /** A hash of its tokens and those of its context. */
  readonly body: string;
  /** On a pair's vulnerable side, the size of the other. */
  readonly fixedTokens?: number;
}

/** Measures what would make figures on a data set misleading. */
export async function auditDataset(path: string, { onRows }: AuditOptions = {}): Promise<Audit> {
  const samples: Sample[] = [];
  let done = 0;
  for await (const row of (await openDataset(path)).rows()) {
    if (row.role === "pair") {
      const after = await sampleOf(row, `${row.id}:after`, row.after, 0);
      samples.push({ ...(await sampleOf(row, `${row.id}:before`, row.before, 1)), fixedTokens: after.tokens }, after);
    } else samples.push(await sampleOf(row, row.id, row.code, row.label));
    onRows?.(++done);
  }
  const bySplit = groupBy(samples, ({ split }) => split);
  const trained = new Set(bySplit.get("train")?.map(({ body }) => body));
  const copies = [...groupBy(samples, ({ body }) => body).values()].filter((group) => group.length > 1);
  const splits = ([...SPLITS, "none"] as const).filter((split) => bySplit.has(split));
  return {
    schemaVersion: AUDIT_VERSION,
    splits: [
      ...splits.map((split) => summarise(split, bySplit.get(split) ?? [], trained)),
      summarise("all", samples, trained),
    ],
    duplicates: differing(copies, (sample) => sample),
    duplicatesAcrossSplits: differing(copies, ({ split }) => split),
    conflicts: differing(copies, ({ label }) => label),
    groupsAcrossSplits: differing([...groupBy(samples, ({ group }) => group).values()], ({ split }) => split),
  };
}

async function sampleOf(row: Row, id: string, code: string, label: 0 | 1): Promise<Sample> {
  const graph = await graphOfCode(code, languageOf(row));
  const { parse, tokens } =
    typeof graph === "string" ? { ...lex(code, row.language ?? "c"), parse: "failed" as const } : graph.source;
  const spellings = [code, row.context ?? ""].map((text) => tidy(text, row.language).spelling);
  const body = hash("sha256", spellings.join("\n"), "base64");
  return { id, group: row.group, split: row.split ?? "none", label, parse, tokens: tokens.length, body };
}

function summarise(split: SplitAudit["split"], samples: readonly Sample[], trained: ReadonlySet<string>): SplitAudit {
  const count = (test: (sample: Sample) => boolean): number => samples.filter(test).length;
  const parsed = (outcome: Sample["parse"]): number => count(({ parse }) => parse === outcome);
  const pairs = samples.flatMap(({ tokens, fixedTokens }) =>
    fixedTokens === undefined ? [] : [{ before: -tokens, after: -fixedTokens }],
  );
  return {
    split,
    functions: samples.length,
    vulnerable: count(({ label }) => label === 1),
    pairs: pairs.length,
    parse: { full: parsed("full"), partial: parsed("partial"), failed: parsed("failed") },
    copiesInTrain: split === "train" || split === "all" ? null : count(({ body }) => trained.has(body)),
    sizeAuc: auc(samples.map(({ tokens, label }) => ({ score: tokens, label }))) ?? null,
    shorterIsVulnerable: pairOrder(pairs) ?? null,
  };
}

/** The groups whose members differ in something, each shown by two that do. */
function differing(groups: readonly Sample[][], aspect: (sample: Sample) => unknown): Occurrences {
  const cases = groups.flatMap(([first, ...rest]) => {
    const other = rest.find((sample) => aspect(sample) !== aspect(first));
    return other ? [[first.id, other.id]] : [];
  });
  return { count: cases.length, examples: cases.slice(0, EXAMPLES_SHOWN) };
}
