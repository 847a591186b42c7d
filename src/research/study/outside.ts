import { UserError } from "../../base/errors.js";
import type { Explainer } from "../../learning/explainers/explainer.js";
import { statementGraph } from "../../learning/features/statement-graph.js";
import { type Cohorts, flaggedIn, type Screening, variantsNeeded } from "./cohorts.js";
import { exportedId } from "./export.js";
import type { OutsideWork } from "./outside-file.js";
import type { StudySettings } from "./presets.js";
import type { Participant } from "./series.js";
import type { TestSplit } from "./test-split.js";
import { type Trials, trialOf } from "./trial.js";
import { CLONE_VARIANTS, roleOf } from "./variants.js";
import { versionsOf } from "./versions.js";

/** The verdicts of a detector that joined through a file. A function with no score is left out of its study. */
export function outsideScreening(
  name: string,
  { scores, explainers }: OutsideWork,
  { functions, specimens }: TestSplit,
  { threshold }: StudySettings,
): Screening {
  const [base, twin] = [scores.base, scores.twin].map((given) =>
    functions.filter(({ id }) => given.has(id)).map(({ id }) => [id, given.get(id) as number] as const),
  );
  if (base.length === 0) {
    throw new UserError(
      `the explanations name the detector ${name}, which is not in this study and scores no test function`,
    );
  }
  for (const explanations of explainers.values()) {
    for (const role of ["base", "twin"] as const) {
      const [id, unscored] = [...explanations[role]].find(([one]) => !scores[role].has(one)) ?? [];
      if (unscored)
        throw new UserError(`${unscored.place}: ${id} is explained, and has no "score" from the ${role} model`);
    }
  }
  const detected = flaggedIn(base, threshold);
  const clones = specimens.flatMap(({ id }) => {
    const given = CLONE_VARIANTS.flatMap((variant) => scores.base.get(exportedId(id, variant)) ?? []);
    return detected.has(id) && given.length === CLONE_VARIANTS.length ? [[id, Math.min(...given)] as const] : [];
  });
  return { base, twin: twin.length > 0 ? twin : undefined, clones };
}

/** An explainer may leave out the twin, the randomised model or the clones, but not some of a cohort's functions. */
export async function outsideParticipants(
  detector: string,
  work: OutsideWork | undefined,
  cohorts: Cohorts,
  seed: number,
): Promise<Participant[]> {
  const participants: Participant[] = [];
  for (const [name, given] of work?.explainers ?? []) {
    const trials = new Map<string, Trials>();
    const needed = variantsNeeded(cohorts, undefined);
    const offered = new Set(
      [...needed].flatMap(([{ id }, variants]) =>
        [...variants].filter((variant) => variant === "base" || given[roleOf(variant)].has(exportedId(id, variant))),
      ),
    );
    for (const [specimen, variants] of needed) {
      const versionFor = versionsOf(specimen, seed);
      const own: Trials = {};
      for (const variant of [...variants].filter((one) => offered.has(one))) {
        const [id, role] = [exportedId(specimen.id, variant), roleOf(variant)];
        const found = given[role].get(id);
        if (!found) throw new UserError(`the explanations lack ${name}'s of ${id} on the ${role} model of ${detector}`);
        const { place, scores, milliseconds } = found;
        const explanation = { scores: scores && Float32Array.from(scores) };
        own[variant] = { ...trialOf(explanation, await versionFor(variant), place), milliseconds };
      }
      trials.set(specimen.id, own);
    }
    participants.push({ name, baseline: false, trials });
  }
  return participants;
}

/** A baseline needs no model, so it can stand beside a detector that we cannot run. */
export async function outsideBaseline(baseline: Explainer, cohorts: Cohorts, seed: number): Promise<Participant> {
  const trials = new Map<string, Trials>();
  for (const [specimen, variants] of variantsNeeded(cohorts, undefined)) {
    const versionFor = versionsOf(specimen, seed);
    const own: Trials = {};
    for (const variant of variants) {
      const version = await versionFor(variant);
      const subject = { graph: version.graph, encoded: statementGraph.encode(version.graph) };
      own[variant] = trialOf(baseline.explain(undefined as never, subject), version, baseline.name);
    }
    trials.set(specimen.id, own);
  }
  return { name: baseline.name, baseline: true, trials };
}
