import { messageOf, UserError } from "../../base/errors.js";
import { openDataset } from "../../data/dataset.js";
import { openTable } from "../../data/import/tables/open.js";
import { type Cells, columnKey } from "../../data/import/tables/table.js";
import { labelOf, quoted, textOf } from "../../data/import/values.js";
import type { Entry } from "./corpus/examples.js";
import type { Prediction } from "./measures.js";

const ID_COLUMNS = ["id", "idx", "index"];
const SCORE_COLUMNS = ["score", "probability", "prob", "prediction", "pred"];
/** A decimal comma is no thousands separator here, since scores are not written with those. */
const NUMBER = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;

/** Sets another tool's scores beside the functions. One that it left out ranks last, as nothing flagged it. */
export async function readPredictions(
  path: string,
  datasets: readonly string[],
  entries: readonly Entry[],
): Promise<{ judged: Prediction[]; warnings: string[] }> {
  const [scores, fixIds] = [await readScores(path), await ownIdsOfFixes(datasets)];
  function scoreOf({ id, role }: Entry): number | undefined {
    const fixId = fixIds.get(id);
    if (role === "after") return scores.get(`${id}:after`) ?? (fixId === undefined ? undefined : scores.get(fixId));
    return (role === "before" ? scores.get(`${id}:before`) : undefined) ?? scores.get(id);
  }
  const missing = entries.filter((entry) => scoreOf(entry) === undefined);
  const [first] = missing;
  const example = first && quoted(["before", "after"].includes(first.role) ? `${first.id}:${first.role}` : first.id);
  if (missing.length === entries.length)
    throw new UserError(`${path} has none of the functions' ids, such as ${example}`);
  return {
    judged: entries.map((entry) => ({ ...entry, score: scoreOf(entry) ?? Number.NEGATIVE_INFINITY })),
    warnings: first ? [`${missing.length} functions, such as ${example}, have no prediction and count as safe`] : [],
  };
}

/** Where a data set gave a pair's two sides a row each, the fix's id by the pair's. */
async function ownIdsOfFixes(datasets: readonly string[]): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  for (const path of datasets) {
    for await (const row of (await openDataset(path)).rows()) {
      if (row.role === "pair" && row.afterId !== undefined) ids.set(row.id, row.afterId);
    }
  }
  return ids;
}

function firstOf(wanted: readonly string[], names: readonly string[]): string | undefined {
  return wanted.find((key) => names.some((name) => columnKey(name) === key));
}

async function readScores(path: string): Promise<Map<string, number>> {
  const table = await openTable(path, (names) => [ID_COLUMNS, SCORE_COLUMNS].every((keys) => firstOf(keys, names)));
  try {
    const [idKey, scoreKey] = [firstOf(ID_COLUMNS, table.columns), firstOf(SCORE_COLUMNS, table.columns)];
    if (!idKey || !scoreKey) throw new UserError(`${path} needs the columns "id" and "score"`);
    const scores = new Map<string, number>();
    for await (const row of table.rows(new Set([idKey, scoreKey]))) {
      try {
        if ("problem" in row) throw new UserError(row.problem);
        const id = textOf(row.cells.get(idKey));
        if (id === undefined) throw new UserError("the id is empty");
        const score = scoreIn(row.cells, scoreKey);
        if ((scores.get(id) ?? score) !== score) throw new UserError(`${quoted(id)} has two scores`);
        scores.set(id, score);
      } catch (error) {
        throw new UserError(`${row.at}: ${messageOf(error)}`);
      }
    }
    return scores;
  } finally {
    await table.close();
  }
}

function scoreIn(cells: Cells, key: string): number {
  const text = textOf(cells.get(key));
  if (text === undefined) throw new UserError("the score is empty");
  if (NUMBER.test(text)) return Number(text.replace(",", "."));
  try {
    return labelOf(text) as number;
  } catch {
    throw new UserError(`the score ${quoted(text)} is not a number`);
  }
}
