import type { Random } from "../../base/random.js";
import type { StatementGraph } from "../features/statement-graph.js";
import { groupBy } from "../metrics/groups.js";
import { customLoss, logistic, type Tensor } from "../tensor/index.js";
import type { Entry } from "./corpus/examples.js";
import type { LossInput, Unit } from "./objective.js";

/** Rows that teach hazards are a few nodes each, so many make one unit. */
const ROWS_PER_UNIT = 16;
/** Each CWE gets this many flawed rows in an epoch, however many the data has. */
const FLAWS_PER_CWE = 400;
/** A hazard that is as often real as not gets this logit, which is somewhat above where functions are flagged. */
const EVEN_ODDS = 3.25;
const ROW_WEIGHT = 0.25;

export function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}

/** Draws an epoch's rows that teach hazards: all the safe ones, and as many flawed ones of each CWE. */
export function hazardPlanner(entries: readonly Entry[], training: readonly number[]): (random: Random) => Unit[] {
  const rows = training.filter((index) => entries[index].teaches === "hazards" && entries[index].nodes > 1);
  const safe = rows.filter((index) => entries[index].label === 0);
  const flawed = rows.filter((index) => entries[index].label === 1);
  const byCwe = [...groupBy(flawed, (index) => `${entries[index].language === "java"} ${entries[index].cwe}`).values()];
  return (random) => {
    const drawn = random.shuffle([
      ...safe,
      ...byCwe.flatMap((own) => Array.from({ length: FLAWS_PER_CWE }, () => random.pick(own))),
    ]);
    return Array.from({ length: Math.ceil(drawn.length / ROWS_PER_UNIT) }, (_, at) =>
      drawn.slice(at * ROWS_PER_UNIT, (at + 1) * ROWS_PER_UNIT),
    );
  };
}

/**
 * A flawed row says that one of its hazards of its CWE is real, and a safe row that none is. Neither says anything of
 * other CWEs, since a test of one flaw is often careless about others. A safe row with no CWE speaks for all.
 */
export function hazardLoss({ entries, examples, batch, output }: LossInput): Tensor {
  const nodeLogits = output.nodeLogits as Tensor;
  const logits = nodeLogits.view();
  const gradient = new Float32Array(batch.nodes);
  let total = 0;
  for (const [index, { teaches, label, cwe }] of entries.entries()) {
    if (teaches !== "hazards") continue;
    const { cwes, firstHazard } = examples[index].encoded as StatementGraph;
    const rows = [...cwes.keys()]
      .filter((at) => cwe?.includes(`CWE-${cwes[at]}`) ?? true)
      .map((at) => batch.offsets[index] + firstHazard + at);
    if (rows.length === 0) continue;
    const largest = Math.max(...rows.map((row) => logits[row]));
    const pooled = largest + Math.log(rows.reduce((sum, row) => sum + Math.exp(logits[row] - largest), 0));
    const sign = label === 1 ? -1 : 1;
    total += ROW_WEIGHT * softplus(sign * (pooled - EVEN_ODDS));
    for (const row of rows)
      gradient[row] = ROW_WEIGHT * sign * logistic(sign * (pooled - EVEN_ODDS)) * Math.exp(logits[row] - pooled);
  }
  return customLoss(nodeLogits, total, gradient);
}
