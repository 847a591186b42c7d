import { expect } from "vitest";
import { Analysis } from "../../src/analysis/analysis.js";
import { DEFAULT_THRESHOLD } from "../../src/analysis/hazard.js";
import { Library } from "../../src/analysis/library/library.js";
import { projectOf, treeOf } from "../../src/analysis/project/project.js";

/** Texts by path, or the text of `a.c`. */
type Files = string | Record<string, string>;

const library = new Library();
const byPath = (files: Files) => (typeof files === "string" ? { "a.c": files } : files);

export const analysisOf = (files: Files, rows = library) => new Analysis(projectOf(treeOf(byPath(files))), rows);

/** The functions of all files. Each must be understood whole, so that silence means something. */
export function functionsIn(files: Files) {
  const analysis = analysisOf(files);
  const results = Object.keys(byPath(files)).map((path) => analysis.hazardsIn(path));
  const functions = results.flatMap((result) => result.functions);
  expect(results.flatMap(({ skipped }) => skipped)).toEqual([]);
  expect(functions.filter(({ isPartial }) => isPartial).map(({ name }) => name)).toEqual([]);
  expect(functions).not.toEqual([]);
  return functions;
}

export const hazardsIn = (files: Files) => functionsIn(files).flatMap(({ hazards }) => hazards);

/** The hazards that a default scan reports. */
export const reportedIn = (files: Files) => hazardsIn(files).filter(({ score }) => score >= DEFAULT_THRESHOLD);

export const rulesIn = (files: Files) => reportedIn(files).map(({ rule }) => rule);

/** For code with `[[flawed|safe]]` where the twins differ: the first has one hazard, of `rule`, and the second none. */
export function expectTwins(rule: string, files: Files): void {
  const twin = (side: number) =>
    Object.fromEntries(
      Object.entries(byPath(files)).map(([path, text]) => [
        path,
        text.replace(/\[\[(.*?)\|(.*?)\]\](?!\])/g, (...parts) => parts[side]),
      ]),
    );
  expect({ flawed: rulesIn(twin(1)), safe: rulesIn(twin(2)) }).toEqual({ flawed: [rule], safe: [] });
}
