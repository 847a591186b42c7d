import { isStatement } from "../../code/graph/types.js";
import type { NetworkModel } from "../../learning/detectors/model.js";
import { type Explainer, explainEach, type Subject } from "../../learning/explainers/explainer.js";
import { scoresWithout } from "../../learning/explainers/occlusion.js";
import { groupBy } from "../../learning/metrics/groups.js";
import { topCount } from "../../learning/metrics/top-k.js";
import { type Trial, type Trials, trialOf } from "./trial.js";
import { type ModelRole, PERCENTS, roleOf, type Variant } from "./variants.js";
import type { Version } from "./versions.js";

/** A model with the explainer that is set up for it. */
export interface ExplainerSetup {
  readonly model: NetworkModel;
  readonly explainer: Explainer;
}

/** One explainer's explanations of one function. */
export async function examine(
  variants: readonly Variant[],
  versionFor: (variant: Variant) => Promise<Version>,
  stationFor: (role: ModelRole) => Promise<ExplainerSetup>,
): Promise<Trials> {
  const trials: Trials = {};
  // The function itself goes alone, since it is timed. Its clones go together, which is faster.
  for (const together of groupBy(variants, (variant) => variant.replace(/\d+$/, "")).values()) {
    const { model, explainer } = await stationFor(roleOf(together[0]));
    const versions: Version[] = [];
    for (const variant of together) versions.push(await versionFor(variant));
    // Where no further transformation applies, a clone has the very text of the one before.
    const texts = [...new Map(versions.map(({ code, graph }) => [code, graph]))];
    const subjects = texts.map(([, graph]) => ({ graph, encoded: model.encoder.encode(graph) }));
    const start = performance.now();
    const explanations = explainEach(explainer, model, subjects);
    const milliseconds = Number((performance.now() - start).toPrecision(3));
    for (const [at, version] of versions.entries()) {
      const explanation = explanations[texts.findIndex(([code]) => code === version.code)] ?? {};
      const trial = trialOf(explanation, version, `the explainer ${explainer.name}`);
      trials[together[at]] =
        together[at] === "base" ? { ...trial, milliseconds, fidelity: fidelityOf(model, subjects[0], trial) } : trial;
    }
  }
  return trials;
}

function fidelityOf(model: NetworkModel, { graph, encoded }: Subject, { top, statements }: Trial): Trial["fidelity"] {
  const ids = graph.nodes.filter(isStatement).map(({ id }) => id);
  const counts = PERCENTS.map((percent) => topCount(percent, statements));
  const distinct = [...new Set(counts)];
  const sets = distinct.flatMap((count) => {
    const picked = new Set(top.slice(0, count));
    return [picked, ids.filter((id) => !picked.has(id))];
  });
  const [whole, ...scores] = scoresWithout(model, encoded, [[], ...sets]);
  const [plus, minus] = [0, 1].map((side) => counts.map((count) => whole - scores[2 * distinct.indexOf(count) + side]));
  return { plus, minus };
}
