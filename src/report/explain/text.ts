import type { ExplainedFunction, ExplainResult } from "../../scan/explain/types.js";
import { findingLines } from "../common/finding-text.js";
import { neutralise, type Paint, painter } from "../common/terminal.js";
import { agreementSummary, type Cell, linesOf, remarksOf, sourceRows, verdictOf } from "./view.js";

/** Column heads narrow enough to leave room for the code. */
const HEADS: ReadonlyMap<string, string> = new Map([
  ["gnnexplainer", "gnne"],
  ["pgexplainer", "pge"],
  ["subgraphx", "subx"],
  ["gnn-lrp", "lrp"],
  ["deeplift", "lift"],
  ["gradcam", "cam"],
  ["counterfactual", "cf"],
]);
const WIDTH = 4;

function headOf(explainer: string): string {
  return (HEADS.get(explainer) ?? neutralise(explainer).slice(0, WIDTH)).padStart(WIDTH);
}

export function explainAsText({ functions }: ExplainResult, source: string, colour: boolean = false): string {
  const [lines, paint] = [linesOf(source), painter(colour)];
  return functions.map((each) => `${functionAsText(each, lines, paint).join("\n")}\n`).join("\n");
}

function functionAsText(explained: ExplainedFunction, lines: readonly string[], paint: Paint): string[] {
  const { path, startLine, endLine, name, explanations, agreement } = explained;
  const isAlone = explanations.length === 1;
  const heads = isAlone ? "rank weight" : explanations.map(({ explainer }) => headOf(explainer)).join(" ");
  const cellAsText = (cell: Cell | undefined): string => {
    const rank = (cell?.isTop ? String(cell.rank) : cell && !isAlone ? "." : "").padStart(WIDTH);
    return isAlone ? `${rank} ${(cell?.weight.toFixed(2) ?? "").padStart(6)}` : rank;
  };
  const title = `${path}:${startLine} ${name}: ${verdictOf(explained)}${isAlone ? `, by ${explanations[0].explainer}` : ""}`;
  const rows = [paint("bold", neutralise(title)), paint("dim", heads)];
  for (const { line, code, cells } of sourceRows(explained, lines)) {
    const number = String(line).padStart(String(endLine).length + 1);
    const row = `${cells.map(cellAsText).join(" ")} ${number} | ${neutralise(code)}`.trimEnd();
    rows.push(cells.some((cell) => cell?.isTop) ? row : paint("dim", row));
  }
  for (const finding of explained.findings) rows.push("", ...findingLines(explained, finding, paint));
  if (agreement) {
    rows.push("", agreementSummary(agreement), paint("dim", agreement.explainers.map(headOf).join(" ")));
    for (const [at, row] of agreement.dice.entries()) {
      const figures = row.map((value, other) => (other === at ? "-" : value.toFixed(2)).padStart(WIDTH));
      rows.push(`${figures.join(" ")}  ${neutralise(agreement.explainers[at])}`);
    }
  }
  const remarks = explanations.flatMap(remarksOf).map(neutralise);
  return remarks.length > 0 ? [...rows, "", ...remarks] : rows;
}
