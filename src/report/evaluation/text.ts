import type { Evaluation } from "../../learning/training/evaluate.js";
import type { Measure } from "../../learning/training/scorecard.js";
import { neutralise } from "../common/terminal.js";

function figure(value: number | undefined): string {
  return value === undefined ? "undefined" : value.toFixed(3);
}

function cellsOf({ name, value, interval, count, baselines }: Measure): string[] {
  const trivial = Object.entries(baselines).map(([rule, its]) => `${rule} ${figure(its)}`);
  const range = interval ? `${figure(interval.low)} to ${figure(interval.high)}` : "";
  return [name, figure(value), range, String(count), trivial.join(", ")];
}

export function evaluationAsText(evaluation: Evaluation): string {
  const { model, split, threshold, functions, unparsed, overlap, measures, warnings } = evaluation;
  const rows = [["measure", "value", "95% interval", "n", "baselines"], ...measures.map(cellsOf)];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const table = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join("  ")
      .trimEnd(),
  );
  const seen = overlap === undefined ? "" : ` and ${overlap} were trained on`;
  const title = [
    `${neutralise(model.name)} on ${functions} functions of the ${split} split, of which ${unparsed} did not parse${seen}.`,
    `Scores from ${threshold} up count as vulnerable.`,
  ];
  const notes = warnings.flatMap((warning) => ["", `Warning: ${neutralise(warning)}.`]);
  return `${[...title, "", ...table, ...notes].join("\n")}\n`;
}
