import type { Settings } from "../../learning/detectors/settings.js";
import { auc } from "../../learning/metrics/auc.js";
import { bootstrap } from "../../learning/metrics/bootstrap.js";
import { classificationAt } from "../../learning/metrics/precision-recall.js";
import { type CohortName, type Cohorts, flaggedIn, type Screening, variantsNeeded } from "./cohorts.js";
import { figuresOf, type Plan } from "./figures.js";
import { caseOf, type Member, type Observation, type Panel, type Sample, samplesOf } from "./panel.js";
import type { StudySettings } from "./presets.js";
import type {
  DetectorResults,
  ExplainerSummary,
  ExplanationResults,
  FunctionResults,
  ModelSummary,
  RunSummary,
} from "./results.js";
import { rounded } from "./series.js";
import type { StudiedFunction, TestSplit } from "./test-split.js";
import { isTied, topOf } from "./trial.js";
import type { ModelRole } from "./variants.js";

export interface ModelFacts {
  readonly hash: string;
  readonly settings: Settings;
}

/** All that one run found out about one detector. */
export interface Findings extends Panel {
  readonly name: string;
  readonly models?: { readonly base: ModelFacts; readonly twin: ModelFacts };
  readonly screening: Screening;
}

/** `all` has the detector's findings from each run. */
export function summarise(
  all: readonly Findings[],
  split: TestSplit,
  settings: StudySettings,
  plan: Plan,
): DetectorResults {
  const samples = samplesOf(all);
  const everyone = samples[samples.length - 1];
  const runs = all.map((findings) => runSummary(findings, split, settings));
  const example = exampleOf(all[0].cohorts, everyone);
  return {
    name: all[0].name,
    ...runs[0],
    runs,
    explainers: everyone.members.map((member) => explainerSummary(member, all, plan.k)),
    ...figuresOf(all, plan),
    example: example && { id: example.id, code: example.code },
    functions: all.flatMap((findings) => functionResults(findings, split, samples, plan)),
  };
}

function runSummary({ models, screening, cohorts }: Findings, split: TestSplit, settings: StudySettings): RunSummary {
  const detected = flaggedIn(screening.base, settings.threshold);
  const sizes = Object.entries(cohorts).map(([cohort, members]) => [cohort, members.length]);
  return {
    base: { ...models?.base, ...performanceOf(screening.base, split, settings) },
    twin: screening.twin && { ...models?.twin, ...performanceOf(screening.twin, split, settings) },
    cohorts: Object.fromEntries(sizes) as Record<CohortName, number>,
    screened: {
      detected: split.specimens.filter(({ id }) => detected.has(id)).length,
      cloned: screening.clones.length,
      unclonable: screening.clones.filter(([, score]) => score === null).length,
    },
  };
}

function performanceOf(scores: Screening["base"], split: TestSplit, { threshold }: StudySettings): ModelSummary {
  const known = new Map(scores);
  const judged = split.functions.flatMap(({ id, group, label }) => {
    const score = known.get(id);
    return score === undefined ? [] : [{ group, label, score }];
  });
  const [f1, precision, recall] = (["f1", "precision", "recall"] as const).map((figure) =>
    bootstrap(judged, (sample) => classificationAt(sample, threshold)[figure]),
  );
  const trivialF1 = classificationAt(judged, Number.NEGATIVE_INFINITY).f1;
  return { functions: judged.length, f1, precision, recall, auc: bootstrap(judged, auc), trivialF1 };
}

function explainerSummary({ name, baseline }: Member, panels: readonly Panel[], k: number): ExplainerSummary {
  const trials = panels
    .flatMap(({ participants }) => participants.filter((one) => one.name === name))
    .flatMap((one) => [...one.trials.values()]);
  const own = trials.flatMap(({ base }) => base ?? []);
  const flatOn = (role: ModelRole): number => trials.filter((one) => one[role]?.top.length === 0).length;
  const notes = own.flatMap(({ note }) => note ?? []);
  const times = own.flatMap(({ milliseconds }) => milliseconds ?? []).sort((a, b) => a - b);
  return {
    name,
    baseline,
    explanations: own.length,
    flat: { base: flatOn("base"), twin: flatOn("twin"), randomised: flatOn("randomised") },
    tied: own.filter((trial) => isTied(trial, k)).length,
    noted: notes.length,
    note: notes[0],
    milliseconds: times[times.length >> 1],
  };
}

/** Of the functions with a ground truth and the most kinds of explanation, the first. How well it went plays no part. */
function exampleOf(cohorts: Cohorts, { size }: Sample): StudiedFunction | undefined {
  const ranked = [...variantsNeeded(cohorts, size)].map(([specimen, variants]) => ({
    specimen,
    merit: 2 * variants.size + Number(specimen.patch.length > 0),
  }));
  return ranked.sort((a, b) => b.merit - a.merit)[0]?.specimen;
}

function functionResults(panel: Findings, split: TestSplit, samples: readonly Sample[], plan: Plan): FunctionResults[] {
  const scores = new Map(panel.screening.base);
  return split.specimens.flatMap((specimen) => {
    const { id, group, cwe, statements, lines, patch, deleted, slice } = specimen;
    const explanations = panel.participants
      .filter(({ trials }) => trials.has(id))
      .flatMap(({ name }) => explanationResults({ specimen, panel }, name, samples, plan));
    const facts = { id, run: panel.run + 1, group, cwe, score: rounded(scores.get(id) ?? 0), statements, lines };
    return explanations.length > 0 ? { ...facts, patch, deleted, slice, explanations } : [];
  });
}

function explanationResults(
  observation: Observation,
  explainer: string,
  samples: readonly Sample[],
  { measures, k }: Plan,
): ExplanationResults[] {
  const sample = samples.find(({ members }) => members.some(({ name }) => name === explainer));
  if (!sample) return [];
  const one = caseOf(observation, explainer, sample);
  const values = Object.entries(measures).flatMap(([name, { cohort, value }]) => {
    const isIn = observation.panel.cohorts[cohort].slice(0, sample.size).includes(one.specimen);
    const own = isIn ? value(one, k) : undefined;
    return own === undefined ? [] : [[name, rounded(own)]];
  });
  const top = Object.fromEntries(Object.entries(one.own).map(([variant, trial]) => [variant, topOf(trial, k)]));
  return [{ explainer, top, scores: one.own.base?.scores, values: Object.fromEntries(values) }];
}
