import { join } from "node:path";
import { Journal } from "../../base/journal.js";
import { defaultThreads } from "../../base/pool.js";
import { shareOf } from "../../base/shard.js";
import { openDataset } from "../../data/dataset.js";
import {
  PRESETS as EXPLAINER_PRESETS,
  type ExplainerSettings,
  settingsOf,
} from "../../learning/explainers/settings.js";
import { groupBy } from "../../learning/metrics/groups.js";
import { backendOn } from "../../learning/tensor/index.js";
import { cohortsOf } from "./cohorts.js";
import { explainAll, participantsOf } from "./explain.js";
import { stampOf } from "./export.js";
import { figuresOf, type Plan } from "./figures.js";
import { MEASURES } from "./measures.js";
import { checkStudyOptions, type StudyOptions, settingsFrom } from "./options.js";
import { outsideFindings, outsideParticipants } from "./outside.js";
import { readOutsideWork } from "./outside-file.js";
import { measuresWith } from "./own-measures.js";
import { type PreparedDetector, prepareDetectors } from "./prepare.js";
import type { StudyResults } from "./results.js";
import { rosterOf } from "./roster.js";
import type { StudyRun, StudySetup } from "./run.js";
import { taskRunner } from "./runner.js";
import { screenAll } from "./screen.js";
import { type RunSeeds, seedsOfRuns } from "./seeds.js";
import { type Findings, summarise } from "./summary.js";
import { dataSummary, graphsDigest, inSeededOrder, readTestSplit, type TestSplit } from "./test-split.js";
import { CURVE_PERCENTS, DEFAULT_K, percentsTo } from "./variants.js";
import { dataWarnings, modelWarnings, resultWarnings, seedWarnings } from "./warnings.js";

/**
 * Measures explainers on a data set's test split, going on from whatever work `output` holds. A shard and a run that
 * only trains give no results.
 */
export async function study(data: string, options: StudyOptions): Promise<StudyResults | undefined> {
  checkStudyOptions(options);
  const { preset = "standard", k = DEFAULT_K, jobs = defaultThreads(), shard, onProgress } = options;
  const plan: Plan = { measures: measuresWith(options.measures), k };
  const settings = settingsFrom(options);
  const seeds = seedsOfRuns(settings.seed, options);
  const dataset = await openDataset(data);
  const outside = await readOutsideWork(options.explanations ?? [], stampOf(dataset, seeds[0].sample), seeds.length);
  const roster = await rosterOf(options, outside);
  await backendOn(options.device);
  const runs: StudyRun[] = [];
  for (const [index, own] of seeds.entries()) {
    runs.push(await begin({ data, options, preset, settings, k, dataset, roster, jobs }, index, own));
  }
  if (options.trainOnly) return void (await prepareDetectors(runs, shareOf(roster.detectors, shard)));

  const split = await readTestSplit(dataset, settings, (done) => onProgress?.({ stage: "reading test rows", done }));
  const splits = seeds.map(({ sample }) => ({ ...split, specimens: inSeededOrder(split.specimens, sample) }));
  for (const run of runs) claimMeasuring(run, splits[run.index]);
  // Files come first at each step, so that a fault in one is found before hours of other work.
  const outsiders: Findings[] = [];
  for (const run of runs) {
    for (const name of roster.outsiders) outsiders.push(await outsideFindings(run, name, splits[run.index]));
  }
  const prepared = await prepareDetectors(runs, roster.detectors);
  const insiders: Findings[] = [];
  for (const run of runs) insiders.push(...(await findingsOf(run, prepared[run.index], splits[run.index])));
  if (shard) return undefined;

  const byDetector = [...groupBy([...insiders, ...outsiders], ({ name }) => name).values()];
  const detectors = byDetector.map((findings, done, { length }) => {
    onProgress?.({ stage: "measuring", done, total: length });
    return summarise(findings, splits[0], settings, plan);
  });
  const summary = dataSummary(dataset, split);
  const warnings = [
    ...dataWarnings(summary),
    ...prepared.flat().flatMap((one) => modelWarnings(one, split)),
    ...seedWarnings(seeds, detectors),
    ...detectors.flatMap((one) => resultWarnings(one, summary)),
  ];
  return {
    schemaVersion: 1,
    preset,
    settings,
    seeds,
    explainerSettings: explainerSettingsOf(runs[0]),
    data: summary,
    percents: percentsTo(k),
    curvePercents: CURVE_PERCENTS,
    measures: Object.entries(plan.measures).map(([name, { title, better, isWhole = false }]) => {
      return { name, title, better, wholeRanking: isWhole, own: !Object.hasOwn(MEASURES, name) };
    }),
    detectors,
    // A detector from a file has other explainers, and would leave only the baselines in common.
    overall: roster.detectors.length > 1 ? figuresOf(insiders, plan) : undefined,
    warnings: [...new Set(warnings)],
  };
}

async function begin(setup: StudySetup, index: number, seeds: RunSeeds): Promise<StudyRun> {
  const { data, options, preset, settings, dataset, roster, jobs } = setup;
  const { cache, device, seeds: count = 1, onProgress } = options;
  const folder = index === 0 ? options.output : join(options.output, `run-${index + 1}`);
  const journal = await Journal.open(folder, "study");
  const apart = (seed: number): number | undefined => (seed === seeds.sample ? undefined : seed);
  journal.claim("study", {
    data: dataset.hash,
    preset,
    seed: seeds.sample,
    "model seed": apart(seeds.model),
    "explainer seed": apart(seeds.explainer),
  });
  const explainerOptions = { preset, seed: seeds.explainer, settings: options.explainerSettings };
  const context = { data, cache: cache || undefined, device, settings, seeds, explainerOptions };
  const runTasks = taskRunner(context, roster.ownExplainers, jobs, (progress) => {
    const isOfRun = count > 1 && progress.stage !== "training detectors";
    onProgress?.(isOfRun ? { ...progress, stage: `run ${index + 1} of ${count}, ${progress.stage}` } : progress);
  });
  return { ...setup, index, folder, seeds, explainerOptions, journal, runTasks };
}

function explainerSettingsOf({ roster, explainerOptions }: StudyRun): Partial<ExplainerSettings> {
  const tunable = roster.explainers.filter((name) => Object.hasOwn(EXPLAINER_PRESETS.paper, name));
  return Object.fromEntries(
    tunable.map((name) => [name, settingsOf(name as keyof ExplainerSettings, explainerOptions)]),
  );
}

/** Trained models outlast a change in any of these, and explanations do not. */
function claimMeasuring(run: StudyRun, { specimens }: TestSplit): void {
  run.journal.claim("sample", { ...run.settings, seed: run.seeds.sample, graphs: graphsDigest(specimens) });
  for (const [name, own] of Object.entries(explainerSettingsOf(run)))
    run.journal.claim(`explainer ${name}`, { ...own });
}

/** Screens and explains. A shard finds nothing, since it makes only some of the explanations. */
async function findingsOf(run: StudyRun, prepared: readonly PreparedDetector[], split: TestSplit): Promise<Findings[]> {
  const screenings = await screenAll(
    run,
    prepared.map(({ equipment }) => equipment),
    split,
  );
  const assignments = [];
  for (const [at, { equipment }] of prepared.entries()) {
    const cohorts = cohortsOf(split.specimens, screenings[at], run.settings);
    assignments.push({ equipment, cohorts, guests: await outsideParticipants(run, equipment.detector, cohorts) });
  }
  await explainAll(run, assignments);
  if (run.options.shard) return [];

  return assignments.map((assignment, at): Findings => {
    const { equipment, cohorts, guests } = assignment;
    const [base, twin] = [prepared[at].base, prepared[at].twin].map(({ hash, description }) => ({
      hash,
      settings: description.settings,
    }));
    const participants = [...participantsOf(run, assignment), ...guests];
    participants.sort((a, b) => Number(a.baseline) - Number(b.baseline));
    const screening = screenings[at];
    return { name: equipment.detector, run: run.index, models: { base, twin }, screening, cohorts, participants };
  });
}
