import type { ScannedFunction } from "../../scan/types.js";
import { neutralise, type Paint } from "./terminal.js";

const LINES_OF_CONTEXT = 1;
const MOST_LINES_PER_STATEMENT = 4;
const WIDEST_LINE = 160;
const TAB_WIDTH = 4;

/** A function's listed statements among their neighbours, with each line's number and its statements' weight. */
export function excerpt(listed: ScannedFunction, lines: readonly string[], paint: Paint): string {
  const weights = new Map<number, number>();
  const inStatement = new Set<number>();
  const shown = new Set<number>();
  for (const { line, endLine, weight } of listed.statements) {
    weights.set(line, (weights.get(line) ?? 0) + weight);
    const last = Math.min(endLine, line + MOST_LINES_PER_STATEMENT - 1);
    for (let number = line - LINES_OF_CONTEXT; number <= last + LINES_OF_CONTEXT; number++) {
      if (number >= listed.startLine && number <= listed.endLine) shown.add(number);
      if (number >= line && number <= endLine) inStatement.add(number);
    }
  }

  const width = String(listed.endLine).length;
  const rows: string[] = [];
  for (const number of [...shown].sort((a, b) => a - b)) {
    if (rows.length > 0 && !shown.has(number - 1)) rows.push(paint("dim", `${"...".padStart(7 + width)} |`));
    const isTop = number === listed.statements[0].line;
    const weight = weights.get(number)?.toFixed(2) ?? "";
    const gutter = `${isTop ? ">" : " "} ${weight.padStart(4)} ${String(number).padStart(width)} |`;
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
