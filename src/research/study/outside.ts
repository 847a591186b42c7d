import { UserError } from "../../base/errors.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import { explanationOfEdges } from "../../learning/explainers/explainer.js";
import { BASELINES, explainerNamed } from "../../learning/explainers/registry.js";
import { statementGraph } from "../../learning/features/statement-graph.js";
import { type Cohorts, cohortsOf, flaggedIn, type Screening, variantsNeeded } from "./cohorts.js";
import { exportedId } from "./export.js";
import type { OutsideExplanation, OutsideWork } from "./outside-file.js";
import type { Participant } from "./panel.js";
import type { StudySettings } from "./presets.js";
import type { StudyRun } from "./run.js";
import { noiseFor } from "./seeds.js";
import type { Findings } from "./summary.js";
import type { TestSplit } from "./test-split.js";
import { type Trials, trialOf } from "./trial.js";
import { CLONE_VARIANTS, roleOf } from "./variants.js";
import { versionsOf } from "./versions.js";

/** A detector that joined through a file, with its explainers and the baselines. */
export async function outsideFindings(run: StudyRun, name: string, split: TestSplit): Promise<Findings> {
  const { index, settings, roster } = run;
  const screening = outsideScreening(name, roster.outside.get(name)?.[index] as OutsideWork, split, settings);
  const cohorts = cohortsOf(split.specimens, screening, settings);
  const participants = await outsideParticipants(run, name, cohorts);
  for (const baseline of BASELINES) participants.push(await outsideBaseline(run, name, baseline, cohorts));
  return { name, run: index, screening, cohorts, participants };
}

/** The verdicts of a detector that joined through a file. A function with no score is left out of its study. */
function outsideScreening(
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

/** An explainer may leave out any model but the base, or the clones, but not some of a cohort's functions. */
export async function outsideParticipants(
  { roster, index, seeds }: StudyRun,
  detector: string,
  cohorts: Cohorts,
): Promise<Participant[]> {
  const participants: Participant[] = [];
  for (const [name, given] of roster.outside.get(detector)?.[index].explainers ?? []) {
    const trials = new Map<string, Trials>();
    const needed = variantsNeeded(cohorts, undefined);
    const offered = new Set(
      [...needed].flatMap(([{ id }, variants]) =>
        [...variants].filter((variant) => variant === "base" || given[roleOf(variant)].has(exportedId(id, variant))),
      ),
    );
    for (const [specimen, variants] of needed) {
      const versionFor = versionsOf(specimen, seeds.sample);
      const own: Trials = {};
      for (const variant of [...variants].filter((one) => offered.has(one))) {
        const [id, role] = [exportedId(specimen.id, variant), roleOf(variant)];
        const found = given[role].get(id);
        if (!found) throw new UserError(`the explanations lack ${name}'s of ${id} on the ${role} model of ${detector}`);
        const version = await versionFor(variant);
        const trial = trialOf({ scores: nodeScores(found, version.graph) }, version, variant, found.place);
        own[variant] = { ...trial, milliseconds: found.milliseconds };
      }
      trials.set(specimen.id, own);
    }
    participants.push({ name, baseline: false, trials });
  }
  return participants;
}

/** An edge mask becomes scores as our own explainers' masks do. */
function nodeScores(
  { place, scores, edgeMask }: OutsideExplanation,
  graph: FunctionGraph,
): ArrayLike<number> | undefined {
  if (!edgeMask) return scores;
  const { nodes, edges } = graph;
  if (edgeMask.length !== edges.length) {
    throw new UserError(`${place} gives ${edgeMask.length} mask entries for a function of ${edges.length} edges`);
  }
  const [from, to] = (["from", "to"] as const).map((end) => Int32Array.from(edges, (edge) => edge[end]));
  const encoded = { from, to, statementOf: Int32Array.from(nodes.keys()) };
  return explanationOfEdges({ graph, encoded }, Float32Array.from(edgeMask)).scores;
}

/** A baseline needs no model, so it can stand beside a detector that we cannot run. */
async function outsideBaseline(run: StudyRun, detector: string, name: string, cohorts: Cohorts): Promise<Participant> {
  const baseline = await explainerNamed(name, run.explainerOptions);
  const trials = new Map<string, Trials>();
  for (const [specimen, variants] of variantsNeeded(cohorts, undefined)) {
    const versionFor = versionsOf(specimen, run.seeds.sample);
    const own: Trials = {};
    for (const variant of variants) {
      const version = await versionFor(variant);
      const noise = noiseFor(run.seeds.explainer, detector, name, specimen.id, variant);
      const subject = { graph: version.graph, encoded: statementGraph.encode(version.graph), noise };
      own[variant] = trialOf(baseline.explain(undefined as never, subject), version, variant, name);
    }
    trials.set(specimen.id, own);
  }
  return { name, baseline: true, trials };
}
