import { createHash } from "node:crypto";
import { serialize } from "node:v8";
import { messageOf } from "../../../base/errors.js";
import { buildGraph } from "../../../code/graph/build.js";
import { tokensOf } from "../../../code/graph/code.js";
import { type FunctionGraph, isStatement } from "../../../code/graph/types.js";
import { LimitError } from "../../../code/source/limits.js";
import { parseLoneFunction } from "../../../code/source/parse.js";
import type { Language, SourceFunction } from "../../../code/source/syntax.js";
import { flawedStatements } from "../../../data/flaws.js";
import { patchLabels } from "../../../data/patch.js";
import { languageOf, type Row, type SingleRole, type Split } from "../../../data/rows.js";
import type { Encoded, Encoder } from "../../features/encoded.js";

/** The characters in a function's short hash: 48 bits. */
export const HASH_LENGTH: number = 8;

/** What is kept in memory about one function of a data set. A pair's `after` comes straight after its `before`. */
export interface Entry {
  /** The row's id, which a pair's two sides share. */
  readonly id: string;
  readonly group: string;
  readonly split?: Split;
  readonly role: "before" | "after" | SingleRole;
  readonly label: 0 | 1;
  readonly language: Language;
  readonly source?: string;
  readonly project?: string;
  readonly cwe?: readonly string[];
  readonly teaches?: Row["teaches"];
  /** Why it has no graph, if it has none. Such a function still counts in every total. */
  readonly failure?: string;
  readonly tokens: number;
  /** The nodes of its encoded form. */
  readonly nodes: number;
  /** A short hash of its tokens. */
  readonly hash: string;
}

/** What is kept on disk about it. Labels are ids of graph nodes, and are empty where they are not known. */
export interface Example {
  readonly encoded: Encoded;
  readonly patch: Int32Array;
  /** For the baselines: each graph node's number of tokens, or 0 if it is no statement, and its number of edges. */
  readonly lengths: Int32Array;
  readonly degrees: Int32Array;
}

export interface PreparedFunction {
  readonly entry: Entry;
  /** The serialised `Example`, which is empty after a failure. */
  readonly bytes: Uint8Array;
}

export function shortHash({ tokens }: SourceFunction): string {
  const text = tokens.map((token) => token.text.replaceAll("\r\n", "\n")).join(" ");
  return createHash("sha256").update(text).digest("base64url").slice(0, HASH_LENGTH);
}

/** A function's graph, or why it has none. */
export async function graphOfCode(
  code: string,
  language: Language | "header",
  context?: string,
): Promise<FunctionGraph | string> {
  try {
    const source = await parseLoneFunction(code, language, context);
    return source ? buildGraph(source) : "no function was found in it";
  } catch (error) {
    return messageOf(error);
  }
}

/** A row's one or two functions. */
export async function prepareRow(row: Row, encoder: Encoder): Promise<PreparedFunction[]> {
  if (row.role !== "pair") {
    const graph = await graphOfCode(row.code, languageOf(row), row.context);
    const flawed = typeof graph === "string" ? [] : flawedStatements(graph, row);
    return [prepare(row, row.role, row.label, graph, flawed, encoder)];
  }
  const before = await graphOfCode(row.before, languageOf(row), row.context);
  const after = await graphOfCode(
    row.after,
    typeof before === "string" ? languageOf(row) : before.source.language,
    row.context,
  );
  const patch = typeof before === "string" || typeof after === "string" ? [] : patchLabels(before, after).statements;
  return [prepare(row, "before", 1, before, patch, encoder), prepare(row, "after", 0, after, [], encoder)];
}

/** A row's functions, for when it could not be read at all. */
export function failedRow(row: Row, failure: string): PreparedFunction[] {
  if (row.role !== "pair") return [failed(row, row.role, row.label, failure)];
  return [failed(row, "before", 1, failure), failed(row, "after", 0, failure)];
}

function factsOf(row: Row): Pick<Entry, "id" | "group" | "split" | "source" | "project" | "cwe" | "teaches"> {
  const { id, group, split, source, project, cwe, teaches } = row;
  return { id, group, split, source, project, cwe, teaches };
}

function failed(row: Row, role: Entry["role"], label: 0 | 1, failure: string): PreparedFunction {
  const entry = { ...factsOf(row), role, label, language: row.language ?? "c", failure, tokens: 0, nodes: 0, hash: "" };
  return { entry, bytes: new Uint8Array(0) };
}

function prepare(
  row: Row,
  role: Entry["role"],
  label: 0 | 1,
  graph: FunctionGraph | string,
  patch: readonly number[],
  encoder: Encoder,
): PreparedFunction {
  if (typeof graph === "string") return failed(row, role, label, graph);
  let whole: Encoded;
  try {
    whole = encoder.encode(graph);
  } catch (error) {
    if (error instanceof LimitError) return failed(row, role, label, error.message);
    throw error;
  }
  const encoded = (row.teaches === "hazards" && encoder.hazardsAlone?.(whole)) || whole;
  const lengths = Int32Array.from(graph.nodes, (node) => (isStatement(node) ? tokensOf(graph, node).length : 0));
  const degrees = new Int32Array(graph.nodes.length);
  for (const { from, to } of graph.edges) {
    degrees[from]++;
    degrees[to]++;
  }
  const { language, tokens } = graph.source;
  const nodes = encoded.statementOf.length;
  const example: Example = { encoded, patch: Int32Array.from(patch), lengths, degrees };
  return {
    entry: { ...factsOf(row), role, label, language, tokens: tokens.length, nodes, hash: shortHash(graph.source) },
    // A copy, since posting a view to another thread would copy the whole buffer behind it.
    bytes: new Uint8Array(serialize(example)),
  };
}
