import { mkdir, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeAtomically } from "../../base/atomic.js";
import { UserError } from "../../base/errors.js";
import { causeOf } from "../../base/system-error.js";
import type { StudyResults } from "../../research/study/results.js";
import { FIGURES, studyCharts } from "./charts.js";
import { studyAsCsv } from "./csv.js";
import { studyAsHtml } from "./html.js";
import { tablesAsLatex } from "./latex.js";
import { cweTables, measureTables } from "./measure-tables.js";
import type { StudyTable } from "./table.js";
import { costTable, setupTables } from "./tables.js";

/** Writes results.json, the CSV files, report.html, charts/ and tables/ into a folder. */
export async function writeStudy(results: StudyResults, folder: string): Promise<void> {
  const write = async (name: string, text: string | undefined): Promise<void> => {
    const path = join(folder, name);
    // What is no longer measured must not stay behind as if it were.
    const ready = text === undefined ? rm(path, { force: true }) : mkdir(dirname(path), { recursive: true });
    await ready.catch((error) => Promise.reject(new UserError(`cannot write ${path}: ${causeOf(error)}`)));
    if (text !== undefined) await writeAtomically(path, text);
  };
  await write("results.json", `${JSON.stringify(results)}\n`);
  for (const [name, text] of Object.entries(studyAsCsv(results))) await write(name, text);
  const charts = await studyCharts(results);
  await write("report.html", studyAsHtml(results, charts));
  for (const name of Object.keys({ ...FIGURES, ...charts })) await write(`charts/${name}.svg`, charts[name]);
  for (const [name, tables] of tablesOf(results)) {
    await write(`tables/${name}.tex`, tables.length > 0 ? tablesAsLatex(name, tables) : undefined);
  }
}

function tablesOf(results: StudyResults): [string, StudyTable[]][] {
  return [
    ["detectors", setupTables(results)],
    ["by-cwe", cweTables(results)],
    ["cost", [costTable(results)]],
    ...results.measures.map((measure): [string, StudyTable[]] => [
      measure.own ? `own-${measure.name}` : measure.name,
      measureTables(results, measure),
    ]),
  ];
}
