// What the text and HTML reports of explanations share.
import { topOf } from "../../scan/explain/agreement.js";
import type { Agreement, ExplainedFunction, MethodResult } from "../../scan/explain/types.js";

const WIDEST_LINE = 160;

export interface Cell {
  /** That of the best statement that starts in the row, from 1. */
  readonly rank: number;
  readonly weight: number;
  readonly isTop: boolean;
}

interface Ranked extends Cell {
  /** Its explainer's place. */
  readonly method: number;
  readonly node: number;
  readonly column: number;
}

export interface SourceRow {
  readonly line: number;
  readonly code: string;
  /** One for each explainer, where a statement starts in the row. */
  readonly cells: readonly (Cell | undefined)[];
}

export function linesOf(source: string): string[] {
  return source.split(/\r\n?|\n/);
}

/** One row for each line. A line on which several statements are chosen has one for each of its statements. */
export function sourceRows(
  { startLine, endLine, explanations }: ExplainedFunction,
  lines: readonly string[],
  widest: number = WIDEST_LINE,
): SourceRow[] {
  const byLine = new Map<number, Ranked[]>();
  for (const [method, result] of explanations.entries()) {
    const top = topOf(result).length;
    for (const [at, { node, line, column, weight }] of result.statements.entries())
      byLine.set(line, [...(byLine.get(line) ?? []), { method, node, column, rank: at + 1, weight, isTop: at < top }]);
  }
  return lines.slice(startLine - 1, endLine).flatMap((text, at) => {
    const line = startLine + at;
    const here = byLine.get(line) ?? [];
    const rowOf = (whole: string, ranked: readonly Ranked[]): SourceRow => {
      const code = whole.length > widest ? `${whole.slice(0, widest).replace(/\p{Cs}$/u, "")}…` : whole;
      const cells = explanations.map((_, method) => ranked.find((each) => each.method === method));
      return { line, code: code.replaceAll("\t", "    "), cells };
    };
    if (new Set(here.filter(({ isTop }) => isTop).map(({ node }) => node)).size < 2) return rowOf(text, here);
    const starts = [...new Map(here.map(({ node, column }) => [node, column - 1]))].sort(([, a], [, b]) => a - b);
    const indent = `${/^\s*/.exec(text)?.[0]}  `;
    return starts.map(([node, start], order) => {
      const end = starts.find(([, later]) => later > start)?.[1];
      const code = order === 0 ? text.slice(0, end) : indent + text.slice(start, end);
      return rowOf(
        code,
        here.filter((each) => each.node === node),
      );
    });
  });
}

export function verdictOf({ score, flagged, parse }: ExplainedFunction): string {
  return `score ${score.toFixed(2)}, ${flagged ? "flagged" : "not flagged"}${parse === "partial" ? ", partly parsed" : ""}`;
}

export function agreementSummary({ mean, chance, top, percent }: Agreement): string {
  const statements = top === 1 ? "statement" : `${top} statements`;
  return `Agreement on the top ${statements} (${percent}%): mean Dice ${mean.toFixed(2)}, against ${chance.toFixed(2)} by chance`;
}

/** What a method found beyond its ranking, one sentence each. */
export function remarksOf({ explainer, note, subgraph, walks = [], counterfactual }: MethodResult): string[] {
  const removed = counterfactual?.edges.map(({ fromLine, toLine }) => `${fromLine} → ${toLine}`).join(", ");
  return [
    note,
    subgraph?.length ? `best subgraph: ${subgraph.length > 1 ? "lines" : "line"} ${subgraph.join(", ")}` : undefined,
    ...walks.map(({ lines, relevance }) => `walk ${lines.join(" → ")}, relevance ${relevance.toPrecision(2)}`),
    counterfactual && `not flagged (score ${counterfactual.score.toFixed(2)}) without the edges ${removed}`,
  ].flatMap((remark) => (remark ? [`${explainer}: ${remark}`] : []));
}
