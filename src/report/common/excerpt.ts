import type { ScannedFunction } from "../../scan/types.js";
import { neutralise, type Paint } from "./terminal.js";

const LINES_OF_CONTEXT = 1;
const MOST_LINES_PER_STATEMENT = 4;
const WIDEST_LINE = 160;
const TAB_WIDTH = 4;

/** A function's findings and listed statements among their neighbours, with each line's number and weight. */
export function excerpt(listed: ScannedFunction, lines: readonly string[], paint: Paint): string {
  const weights = new Map<number, number>();
  const inStatement = new Set<number>();
  const shown = new Set<number>();
  for (const { line, weight } of listed.statements) weights.set(line, (weights.get(line) ?? 0) + weight);
  const pointed = (listed.flagged ? listed.findings : listed.statements.slice(0, 1)).map(({ line }) => line);
  for (const { line, endLine } of [...listed.statements, ...pointed.map((line) => ({ line, endLine: line }))]) {
    const last = Math.min(endLine, line + MOST_LINES_PER_STATEMENT - 1);
    for (let number = line - LINES_OF_CONTEXT; number <= last + LINES_OF_CONTEXT; number++) {
      if (number >= listed.startLine && number <= listed.endLine) shown.add(number);
      if (number >= line && number <= endLine) inStatement.add(number);
    }
  }

  const width = String(listed.endLine).length;
  const weightWidth = [...weights.values()].some((weight) => weight < 0) ? 5 : 4;
  const rows: string[] = [];
  for (const number of [...shown].sort((a, b) => a - b)) {
    if (rows.length > 0 && !shown.has(number - 1))
      rows.push(paint("dim", `${"...".padStart(3 + weightWidth + width)} |`));
    const isTop = pointed.includes(number);
    const weight = weights.get(number)?.toFixed(2) ?? "";
    const gutter = `${isTop ? ">" : " "} ${weight.padStart(weightWidth)} ${String(number).padStart(width)} |`;
    const row = `${gutter} ${printable(lines[number - 1] ?? "")}`.trimEnd();
    if (isTop) rows.push(paint("bold", row));
    else rows.push(inStatement.has(number) ? row : paint("dim", row));
  }
  return rows.map((row) => `${row}\n`).join("");
}

function printable(line: string): string {
  const cut = line.length > WIDEST_LINE ? `${line.slice(0, WIDEST_LINE)}…` : line;
  return neutralise(cut.replaceAll("\t", " ".repeat(TAB_WIDTH)));
}
