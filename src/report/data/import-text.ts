import { join } from "node:path";
import { type ImportReport, LEFT_OUT_NAME } from "../../data/import/report.js";
import { SPLITS } from "../../data/rows.js";
import { neutralise } from "../common/terminal.js";

const figure = (count: number): string => count.toLocaleString("en-US");
const rows = (count: number): string => `${figure(count)} ${count === 1 ? "row" : "rows"}`;

export function importAsText(report: ImportReport, output: string): string {
  const { redundant, splits, settings } = report;
  const fate = settings.asPublished ? "kept" : "dropped";
  const notes: [number, string][] = [
    [report.bad, "bad"],
    ...Object.entries(report.skipped).map(([reason, count]): [number, string] => [count, `skipped: ${reason}`]),
    [redundant.duplicate, `${fate}: the same code as another row`],
    [redundant.conflict, `${fate}: the same code also has the other label`],
    [redundant.unchanged, `${fate}: the fix changes no token`],
    [report.renamed, "given a suffix: another row has the same id"],
    [report.newlySplit, `split by group, with seed ${settings.seed}`],
  ];
  const tableRow = (name: string, cells: readonly string[]): string =>
    `  ${name.padEnd(5)}${cells.map((cell) => cell.padStart(12)).join("")}`;
  const lines = [
    ...report.inputs.map((input) => `Read ${rows(input.rows)} from ${input.path} (${input.layout})`),
    ...notes.filter(([count]) => count > 0).map(([count, note]) => `  ${rows(count)} ${note}`),
    `Wrote ${rows(report.written)} to ${output}`,
    tableRow("", ["pairs", "vulnerable", "other"]),
    ...SPLITS.map((name) =>
      tableRow(name, [splits[name].pairs, splits[name].vulnerable, splits[name].other].map(figure)),
    ),
    ...(report.written < report.read ? [`Every row left out is listed in ${join(output, LEFT_OUT_NAME)}`] : []),
  ];
  return `${lines.map(neutralise).join("\n")}\n`;
}

export function importWarnings({ bad, badRows, splits }: ImportReport): string[] {
  const empty = SPLITS.filter((name) => Object.values(splits[name]).every((count) => count === 0));
  return [
    ...badRows.map(({ at, problem }) => `${at}: ${problem}`),
    ...(bad > badRows.length ? [`${rows(bad - badRows.length)} more were bad`] : []),
    ...(empty.length > 0 ? [`no row is in the ${empty.join(" or ")} split`] : []),
  ];
}
