import type { Settings } from "../../learning/detectors/settings.js";
import { auc } from "../../learning/metrics/auc.js";
import { bootstrap } from "../../learning/metrics/bootstrap.js";
import { classificationAt } from "../../learning/metrics/precision-recall.js";
import { type CohortName, type Cohorts, cohortsOf, flaggedIn, type Screening, variantsNeeded } from "./cohorts.js";
import { MEASURE_NAMES, MEASURES } from "./measures.js";
import type { StudySettings } from "./presets.js";
import type { DetectorResults, ExplainerSummary, ExplanationResults, ModelSummary } from "./results.js";
import { caseOf, type Participant, rounded, type Sample, samplesOf, seriesOf } from "./series.js";
import type { StudiedFunction, TestSplit } from "./test-split.js";
import { LARGEST_PERCENT, type ModelRole } from "./variants.js";

export interface ModelFacts {
  readonly hash: string;
  readonly settings: Settings;
}

/** All that was found out about one detector. */
export interface Findings {
  readonly name: string;
  readonly models?: { readonly base: ModelFacts; readonly twin: ModelFacts };
  readonly screening: Screening;
  readonly participants: readonly Participant[];
}

export function summarise(findings: Findings, split: TestSplit, settings: StudySettings): DetectorResults {
  const { name, models, screening, participants } = findings;
  const cohorts = cohortsOf(split.specimens, screening, settings);
  const samples = samplesOf(participants);
  const [scores, detected] = [new Map(screening.base), flaggedIn(screening.base, settings.threshold)];
  const explained = split.specimens.filter(({ id }) => participants.some(({ trials }) => trials.has(id)));
  const example = exampleOf(cohorts, samples[samples.length - 1]);
  const sizes = Object.entries(cohorts).map(([cohort, members]) => [cohort, members.length]);
  return {
    name,
    base: { ...models?.base, ...performanceOf(screening.base, split, settings) },
    twin: screening.twin && { ...models?.twin, ...performanceOf(screening.twin, split, settings) },
    cohorts: Object.fromEntries(sizes) as Record<CohortName, number>,
    screened: {
      detected: split.specimens.filter(({ id }) => detected.has(id)).length,
      cloned: screening.clones.length,
      unclonable: screening.clones.filter(([, score]) => score === null).length,
    },
    explainers: participants.map(explainerSummary),
    series: samples.flatMap((sample) => seriesOf(cohorts, sample)),
    example: example && { id: example.id, code: example.code },
    functions: explained.map((specimen) => {
      const { id, group, statements, lines, patch, deleted, slice } = specimen;
      const explanations = participants.flatMap((one) => explanationResults(specimen, one, samples, cohorts));
      return { id, group, score: rounded(scores.get(id) ?? 0), statements, lines, patch, deleted, slice, explanations };
    }),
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

function explainerSummary({ name, baseline, trials }: Participant): ExplainerSummary {
  const own = [...trials.values()].flatMap(({ base }) => base ?? []);
  const flatOn = (role: ModelRole): number => [...trials.values()].filter((one) => one[role]?.top.length === 0).length;
  const notes = own.flatMap(({ note }) => note ?? []);
  const times = own.flatMap(({ milliseconds }) => milliseconds ?? []).sort((a, b) => a - b);
  return {
    name,
    baseline,
    explanations: own.length,
    flat: { base: flatOn("base"), twin: flatOn("twin"), randomised: flatOn("randomised") },
    tied: own.filter(({ tied }) => tied).length,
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

function explanationResults(
  specimen: StudiedFunction,
  participant: Participant,
  samples: readonly Sample[],
  cohorts: Cohorts,
): ExplanationResults[] {
  const sample = samples.find(({ members }) => members.includes(participant));
  if (!sample || !participant.trials.has(specimen.id)) return [];
  const one = caseOf(specimen, participant, sample);
  const values = MEASURE_NAMES.flatMap((name) => {
    const { cohort, value } = MEASURES[name];
    const own = cohorts[cohort].slice(0, sample.size).includes(specimen) ? value(one, LARGEST_PERCENT) : undefined;
    return own === undefined ? [] : [[name, rounded(own)]];
  });
  const top = Object.entries(one.own).map(([variant, trial]) => [variant, trial.top]);
  return [{ explainer: participant.name, top: Object.fromEntries(top), values: Object.fromEntries(values) }];
}
