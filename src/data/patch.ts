import { tokensOf } from "../code/graph/code.js";
import { findNested } from "../code/graph/nested.js";
import { type FunctionGraph, type GraphNode, isStatement } from "../code/graph/types.js";
import { childrenOf } from "../code/source/children.js";
import type { SourceFunction, Syntax, Token } from "../code/source/syntax.js";
import { type Change, criticalSlice } from "./critical-slice.js";
import { diffHunks, type Sequence } from "./hunks.js";

/** Where a fix touched a function, as ascending node ids of the side before it. Never the entry or the exit. */
export interface PatchLabels {
  /**
   * The patch statements: those in `deleted`, the one that follows each pure insertion (or precedes it, at the end of
   * the function), and those that read a changed parameter's value on entry.
   */
  readonly statements: number[];
  /** The statements that were deleted or changed. */
  readonly deleted: number[];
}

/** Compares statements by their tokens, so layout, comments and braces make no difference. */
function changesOf(before: FunctionGraph, after: FunctionGraph): Change[] {
  const [ids, newIds] = [before, after].map(({ nodes }) => nodes.filter(isStatement).map((node) => node.id));
  if (ids.length === 0) return [];
  return diffHunks(statementSequence(before), statementSequence(after)).map(({ start, end, added }) => {
    const deleted = ids.slice(start, end);
    return {
      at: end > start ? deleted : [ids[Math.min(start, ids.length - 1)]],
      deleted,
      added: newIds.slice(...added),
    };
  });
}

export function patchLabels(before: FunctionGraph, after: FunctionGraph): PatchLabels {
  const changes = changesOf(before, after);
  const members = new Set([...changes.flatMap(({ at }) => at), ...changedReaders(before, after)]);
  return {
    statements: before.nodes.filter((node) => isStatement(node) && members.has(node.id)).map(({ id }) => id),
    deleted: changes.flatMap(({ deleted }) => deleted),
  };
}

/** The patch statements and the slice on their critical variables, as ascending node ids of the side before. */
export function patchSlice(before: FunctionGraph, after: FunctionGraph): number[] {
  return criticalSlice(before, after, changesOf(before, after), changedReaders(before, after));
}

function changedReaders(before: FunctionGraph, after: FunctionGraph): number[] {
  return readersOf(before, changedParameters(before.source, after.source));
}

function spelling(tokens: readonly Token[]): string {
  // A text block or raw string spans lines, and holds the file's line ends.
  return tokens.map((token) => token.text.replaceAll("\r\n", "\n")).join(" ");
}

function statementSequence(graph: FunctionGraph): Sequence {
  const statements = graph.nodes.filter(isStatement);
  return {
    keys: statements.map((node) => spelling([...tokensOf(graph, node), ...classTokens(graph.source, node)])),
    cutCosts: constructsCut(graph.source, statements),
  };
}

/** An anonymous class's methods have no nodes in this graph, so a fix in one changes the statement that holds it. */
function classTokens(source: SourceFunction, node: GraphNode): Token[] {
  return findNested(node.expressions).flatMap(({ syntax }) =>
    syntax.kind === "class" ? source.tokens.slice(syntax.first, syntax.last + 1) : [],
  );
}

/** How many constructs a cut before each statement would split. People add and remove whole `if`s and loops. */
function constructsCut(source: SourceFunction, statements: readonly GraphNode[]): number[] {
  const startsBefore = new Array<number>(source.tokens.length + 1).fill(0);
  for (const { spans } of statements) if (spans.length > 0) startsBefore[spans[0].first + 1]++;
  accumulate(startsBefore);

  const cuts = new Array<number>(statements.length + 1).fill(0);
  const pending: Syntax[] = [source.body];
  for (let syntax = pending.pop(); syntax; syntax = pending.pop()) {
    for (const child of childrenOf(syntax)) pending.push(child);
    const first = startsBefore[syntax.first];
    const end = startsBefore[syntax.last + 1];
    if (syntax.kind !== "block" && end > first + 1) {
      cuts[first + 1]++;
      cuts[end]--;
    }
  }
  accumulate(cuts);
  return cuts;
}

function accumulate(values: number[]): void {
  for (let at = 1; at < values.length; at++) values[at] += values[at - 1];
}

/** The names of the parameters that were removed, renamed, moved or given another type. */
function changedParameters(before: SourceFunction, after: SourceFunction): Set<string> {
  const sequence = ({ parameters, tokens }: SourceFunction): Sequence => ({
    // An old-style definition's types lie apart from its parameters' own tokens.
    keys: parameters.map(
      ({ first, last, variable }) => `${JSON.stringify(variable.type)} ${spelling(tokens.slice(first, last + 1))}`,
    ),
  });
  const hunks = diffHunks(sequence(before), sequence(after));
  const changed = hunks.flatMap(({ start, end }) => before.parameters.slice(start, end));
  return new Set(changed.map(({ variable }) => variable.name));
}

/** The nodes that a parameter's value reaches from the entry. */
function readersOf(graph: FunctionGraph, parameters: ReadonlySet<string>): number[] {
  // A data edge's label lists places, such as `*out, hdr->len`, and a place's first name is its variable.
  const variablesIn = (label = ""): string[] => label.split(", ").map((place) => /[\p{IDC}$]+/u.exec(place)?.[0] ?? "");
  return graph.edges
    .filter((edge) => edge.kind === "data" && graph.nodes[edge.from].kind === "entry")
    .filter((edge) => variablesIn(edge.label).some((name) => parameters.has(name)))
    .map((edge) => edge.to);
}
