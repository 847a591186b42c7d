import type { Evaluation, Measure } from "../training/evaluate.js";

function figure(value: number | undefined): string {
  return value === undefined ? "undefined" : value.toFixed(3);
}

function cellsOf({ name, value, interval, count, baselines }: Measure): string[] {
  const trivial = Object.entries(baselines).map(([rule, its]) => `${rule} ${figure(its)}`);
  const range = interval ? `${figure(interval.low)} to ${figure(interval.high)}` : "";
  return [name, figure(value), range, String(count), trivial.join(", ")];
}

export function evaluationAsText({ model, split, functions, unparsed, measures }: Evaluation): string {
  const rows = [["measure", "value", "95% interval", "n", "baselines"], ...measures.map(cellsOf)];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const table = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]))
      .join("  ")
      .trimEnd(),
  );
  const title = `${model.name} on ${functions} functions of the ${split} split, of which ${unparsed} did not parse`;
  return `${[title, "", ...table].join("\n")}\n`;
}
