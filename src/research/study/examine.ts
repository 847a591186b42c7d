import { isStatement } from "../../code/graph/types.js";
import type { NetworkModel } from "../../learning/detectors/model.js";
import { type Explainer, explainEach, type Subject } from "../../learning/explainers/explainer.js";
import { scoresWithout } from "../../learning/explainers/occlusion.js";
import { groupBy } from "../../learning/metrics/groups.js";
import { countsOf, type Trial, type Trials, trialOf } from "./trial.js";
import { type ModelRole, roleOf, type Variant } from "./variants.js";
import type { Version } from "./versions.js";

/** A model with the explainer that is set up for it. */
export interface ExplainerSetup {
  readonly model: NetworkModel;
  readonly explainer: Explainer;
}

/** Where one explainer's explanations of one function get what they need. */
export interface Sources {
  version(variant: Variant): Promise<Version>;
  setup(role: ModelRole): Promise<ExplainerSetup>;
  noise(variant: Variant): number;
}

/** One explainer's explanations of one function. */
export async function examine(variants: readonly Variant[], sources: Sources): Promise<Trials> {
  const trials: Trials = {};
  // The function itself goes alone, since it is timed. Its clones go together, which is faster.
  for (const together of groupBy(variants, (variant) => variant.replace(/\d+$/, "")).values()) {
    const { model, explainer } = await sources.setup(roleOf(together[0]));
    const versions: Version[] = [];
    for (const variant of together) versions.push(await sources.version(variant));
    const subjects = versions.map(({ graph }, at) => ({
      graph,
      encoded: model.encoder.encode(graph),
      noise: sources.noise(together[at]),
    }));
    const start = performance.now();
    const explanations = explainEach(explainer, model, subjects);
    const milliseconds = Number((performance.now() - start).toPrecision(3));
    for (const [at, variant] of together.entries()) {
      const trial = trialOf(explanations[at] ?? {}, versions[at], variant, `the explainer ${explainer.name}`);
      trials[variant] =
        variant === "base" ? { ...trial, milliseconds, blanked: blankedScores(model, subjects[at], trial) } : trial;
    }
  }
  return trials;
}

function blankedScores(model: NetworkModel, { graph, encoded }: Subject, { top, statements }: Trial): Trial["blanked"] {
  const ids = graph.nodes.filter(isStatement).map(({ id }) => id);
  const picks = countsOf(statements).map((count) => new Set(top.slice(0, count)));
  const rests = picks.map((picked) => ids.filter((id) => !picked.has(id)));
  const scores = scoresWithout(model, encoded, [...picks, ...rests]).map((score) => Number(score.toPrecision(7)));
  return { without: scores.slice(0, picks.length), only: scores.slice(picks.length) };
}
