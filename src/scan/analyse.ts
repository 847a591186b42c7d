import { createHash } from "node:crypto";
import { messageOf, UserError } from "../base/errors.js";
import type { Assessment, Model } from "../detectors/model.js";
import { buildGraph } from "../graph/build.js";
import { codeOf, tokensOf } from "../graph/code.js";
import { type FunctionGraph, isStatement } from "../graph/types.js";
import { readSource } from "../source/files.js";
import { parseSource } from "../source/parse.js";
import type { Language, SourceFunction } from "../source/syntax.js";
import type { SourceFile } from "./discover.js";
import { fileKey } from "./keys.js";

/** How many statements a function is reported with, unless all are asked for. */
export const TOP_STATEMENTS = 5;
const LONGEST_EXCERPT = 160;

/** A function's statements, most important first. Columns of numbers are cheap to copy between threads. */
export interface Ranking {
  readonly nodes: readonly number[];
  readonly lines: readonly number[];
  readonly endLines: readonly number[];
  readonly columns: readonly number[];
  readonly weights: readonly number[];
}

export interface FunctionAnalysis {
  readonly name: string;
  readonly language: Language;
  readonly startLine: number;
  readonly endLine: number;
  readonly parse: "full" | "partial";
  readonly score: number;
  readonly ranking: Ranking;
  /** The code of the top statements, in the ranking's order. */
  readonly excerpts: readonly string[];
  /** Names the top statement within its file, without line numbers. */
  readonly anchor: string;
}

interface SkippedFunction {
  readonly name: string;
  readonly line: number;
  readonly reason: string;
}

/** Plain data that depends only on a file's text and language and on the model: not on its path, nor on any option. */
export type FileAnalysis =
  | { readonly functions: readonly FunctionAnalysis[]; readonly skipped: readonly SkippedFunction[] }
  | { readonly failure: string };

export interface FreshAnalysis {
  readonly analysis: FileAnalysis;
  /** Made from the text that was analysed. Absent when another try, with more memory perhaps, might do better. */
  readonly key?: string;
}

interface Parsed {
  readonly functions: readonly SourceFunction[];
  readonly skipped: readonly SkippedFunction[];
}

interface Graphs {
  readonly graphs: readonly FunctionGraph[];
  readonly skipped: readonly SkippedFunction[];
  readonly key?: string;
}

/** One analysis per file. The files go through the model together, and one that fails does not affect the others. */
export async function analyseFiles(
  sources: readonly SourceFile[],
  model: Model,
  scanKey?: string,
): Promise<FreshAnalysis[]> {
  const files: (Graphs | { failure: string })[] = [];
  for (const { path, language } of sources) {
    try {
      const text = await readSource(path);
      files.push(graphsOf(await parseSource(text, language), scanKey && fileKey(scanKey, language, text)));
    } catch (error) {
      files.push({ failure: messageOf(error) });
    }
  }
  const verdicts = assess(
    files.flatMap((file) => ("graphs" in file ? file.graphs : [])),
    model,
  );
  return files.map((file) => {
    if ("failure" in file) return { analysis: file };
    const allAssessed = file.graphs.every((graph) => typeof verdicts.get(graph) !== "string");
    return { analysis: summarise(file, verdicts), key: allAssessed ? file.key : undefined };
  });
}

export function analyseParsed(parsed: Parsed, model: Model): FileAnalysis {
  const file = graphsOf(parsed);
  return summarise(file, assess(file.graphs, model));
}

function graphsOf(parsed: Parsed, key?: string): Graphs {
  const graphs: FunctionGraph[] = [];
  const skipped = [...parsed.skipped];
  let repeatable = true;
  for (const source of parsed.functions) {
    try {
      graphs.push(buildGraph(source));
    } catch (error) {
      skipped.push({ name: source.name, line: source.startLine, reason: messageOf(error) });
      repeatable &&= error instanceof UserError;
    }
  }
  return { graphs, skipped, key: repeatable ? key : undefined };
}

/** Each graph's assessment, or why it has none. */
type Verdicts = ReadonlyMap<FunctionGraph, Assessment | string>;

function assess(graphs: readonly FunctionGraph[], model: Model): Verdicts {
  let assessments: Assessment[];
  try {
    assessments = model.assess(graphs);
  } catch (error) {
    // A UserError is about the model, and would be as true of every other function.
    if (error instanceof UserError) throw error;
    if (graphs.length === 1) return new Map([[graphs[0], `the model failed on it: ${messageOf(error)}`]]);
    return new Map(graphs.flatMap((graph) => [...assess([graph], model)]));
  }
  if (!assessments.every(({ score, weights }) => Number.isFinite(score) && (weights?.every(Number.isFinite) ?? true))) {
    throw new UserError(`the model ${model.name} gave a score that is not a number, so its weights are damaged`);
  }
  return new Map(graphs.map((graph, index) => [graph, assessments[index]]));
}

function summarise(file: Graphs, verdicts: Verdicts): FileAnalysis {
  const functions: FunctionAnalysis[] = [];
  const skipped = [...file.skipped];
  const repeats = new Map<string, number>();
  for (const graph of file.graphs) {
    const verdict = verdicts.get(graph) as Assessment | string;
    if (typeof verdict === "string") {
      skipped.push({ name: graph.source.name, line: graph.source.startLine, reason: verdict });
      continue;
    }
    const analysis = describe(graph, verdict);
    // Overloads and the arms of an `#if` can share both a name and a top statement.
    const repeat = repeats.get(analysis.anchor) ?? 0;
    repeats.set(analysis.anchor, repeat + 1);
    functions.push({ ...analysis, anchor: `${analysis.anchor}:${repeat}` });
  }
  return { functions, skipped };
}

function describe(graph: FunctionGraph, { score, weights }: Assessment): FunctionAnalysis {
  if (!weights) throw new UserError("the model gives no weights to statements");
  const { name, owners, language, startLine, endLine, parse } = graph.source;
  const ranked = graph.nodes.filter(isStatement).sort((a, b) => weights[b.id] - weights[a.id] || a.id - b.id);
  const topTokens = ranked.length > 0 ? tokensOf(graph, ranked[0]).map((token) => token.text) : [];
  return {
    name,
    language,
    startLine,
    endLine,
    parse,
    score,
    ranking: {
      nodes: ranked.map((node) => node.id),
      lines: ranked.map((node) => node.line),
      endLines: ranked.map((node) => node.endLine),
      columns: ranked.map((node) => node.column),
      weights: ranked.map((node) => weights[node.id]),
    },
    excerpts: ranked.slice(0, TOP_STATEMENTS).map((node) => shorten(codeOf(graph, node))),
    anchor: createHash("sha256")
      .update(JSON.stringify([owners, name, topTokens]))
      .digest("base64url"),
  };
}

function shorten(code: string): string {
  return code.length > LONGEST_EXCERPT ? `${code.slice(0, LONGEST_EXCERPT).replace(/\p{Cs}$/u, "")}…` : code;
}
