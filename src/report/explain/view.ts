// What the text and HTML reports of explanations share.
import { topOf } from "../../scan/explain/agreement.js";
import type { Agreement, ExplainedFunction, MethodResult } from "../../scan/explain/types.js";

const WIDEST_LINE = 160;

export interface Cell {
  /** That of the best statement that starts on the line, from 1. */
  readonly rank: number;
  readonly weight: number;
  readonly isTop: boolean;
}

export interface SourceRow {
  readonly line: number;
  readonly code: string;
  /** One for each explainer, where a statement starts on the line. */
  readonly cells: readonly (Cell | undefined)[];
}

export function linesOf(source: string): string[] {
  return source.split(/\r\n?|\n/);
}

export function sourceRows(
  { startLine, endLine, explanations }: ExplainedFunction,
  lines: readonly string[],
): SourceRow[] {
  const columns = explanations.map((result) => {
    const top = topOf(result).length;
    const cells = new Map<number, Cell>();
    for (const [at, { line, weight }] of result.statements.entries()) {
      if (!cells.has(line)) cells.set(line, { rank: at + 1, weight, isTop: at < top });
    }
    return cells;
  });
  return lines.slice(startLine - 1, endLine).map((text, at) => {
    const code = text.length > WIDEST_LINE ? `${text.slice(0, WIDEST_LINE).replace(/\p{Cs}$/u, "")}…` : text;
    const line = startLine + at;
    return { line, code: code.replaceAll("\t", "    "), cells: columns.map((cells) => cells.get(line)) };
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
