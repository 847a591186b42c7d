import { digestOf } from "../../base/digest.js";
import { Journal } from "../../base/journal.js";
import { defaultThreads } from "../../base/pool.js";
import { checkShard, shareOf } from "../../base/shard.js";
import { type Dataset, openDataset } from "../../data/dataset.js";
import { BASELINES, explainerNamed } from "../../learning/explainers/registry.js";
import {
  PRESETS as EXPLAINER_PRESETS,
  type ExplainerSettings,
  settingsOf,
} from "../../learning/explainers/settings.js";
import { backendOn } from "../../learning/tensor/index.js";
import { cohortsOf, type Screening } from "./cohorts.js";
import { explainAll, participantsOf } from "./explain.js";
import { stampOf } from "./export.js";
import { rosterOf, type StudyOptions } from "./options.js";
import { outsideBaseline, outsideParticipants, outsideScreening } from "./outside.js";
import { type OutsideWork, readOutsideWork } from "./outside-file.js";
import { keyFor, type PreparedDetector, prepareDetector } from "./prepare.js";
import { studySettings } from "./presets.js";
import type { StudyResults } from "./results.js";
import type { StudyRun } from "./run.js";
import { taskRunner } from "./runner.js";
import { type Findings, summarise } from "./summary.js";
import { readTestSplit, type TestSplit } from "./test-split.js";
import { PERCENTS } from "./variants.js";
import { modelWarnings, resultWarnings } from "./warnings.js";

/**
 * Measures explainers on a data set's test split, going on from whatever work `output` holds. A shard and a run that
 * only trains give no results.
 */
export async function study(data: string, options: StudyOptions): Promise<StudyResults | undefined> {
  const { shard, onProgress } = options;
  if (shard) checkShard(shard);
  const dataset = await openDataset(data);
  const { seed } = studySettings(options.preset ?? "standard", options.settings);
  const outside = await readOutsideWork(options.explanations ?? [], stampOf(dataset, seed));
  const run = await begin(data, dataset, options, outside);
  const { preset, settings, roster } = run;
  if (options.trainOnly) return void (await prepareDetector(run, shareOf(roster.detectors, shard)));

  const split = await readTestSplit(dataset, settings, (done) => onProgress?.({ stage: "reading test rows", done }));
  claimMeasuring(run, split);
  // Files come first at each step, so that a fault in one is found before hours of other work.
  const outsiders: Findings[] = [];
  for (const name of roster.outsiders)
    outsiders.push(await ofOutsider(run, name, outside.get(name) as OutsideWork, split));
  const prepared = await prepareDetector(run, roster.detectors);
  const screenings = await screenAll(run, prepared, split);
  const assignments = [];
  for (const [at, { equipment }] of prepared.entries()) {
    const cohorts = cohortsOf(split.specimens, screenings[at], settings);
    const guests = await outsideParticipants(equipment.detector, outside.get(equipment.detector), cohorts, seed);
    assignments.push({ equipment, cohorts, guests });
  }
  await explainAll(run, assignments);
  if (shard) return undefined;

  const insiders = assignments.map((assignment, at): Findings => {
    const [base, twin] = [prepared[at].base, prepared[at].twin].map(({ hash, description }) => ({
      hash,
      settings: description.settings,
    }));
    const participants = [...participantsOf(run, assignment), ...assignment.guests];
    participants.sort((a, b) => Number(a.baseline) - Number(b.baseline));
    return { name: assignment.equipment.detector, models: { base, twin }, screening: screenings[at], participants };
  });
  const detectors = [...insiders, ...outsiders].map((findings, done, { length }) => {
    onProgress?.({ stage: "measuring", done, total: length });
    return summarise(findings, split, settings);
  });
  const { functions, unparsed, specimens } = split;
  const vulnerable = functions.filter(({ label }) => label === 1).length;
  return {
    schemaVersion: 1,
    preset,
    settings,
    explainerSettings: explainerSettingsOf(run),
    data: { hash: dataset.hash, functions: functions.length, unparsed, vulnerable, candidates: specimens.length },
    percents: PERCENTS,
    detectors,
    warnings: [...prepared.flatMap((one) => modelWarnings(one, split)), ...detectors.flatMap(resultWarnings)],
  };
}

async function begin(
  data: string,
  dataset: Dataset,
  options: StudyOptions,
  outside: ReadonlyMap<string, OutsideWork>,
): Promise<StudyRun> {
  const { output, preset = "standard", cache, device, jobs = defaultThreads(), onProgress = () => {} } = options;
  const settings = studySettings(preset, options.settings);
  const roster = await rosterOf(options, outside);
  await backendOn(device);
  const journal = await Journal.open(output, "study");
  journal.claim("study", { data: dataset.hash, preset, seed: settings.seed });
  const explainerOptions = { preset, seed: settings.seed, settings: options.explainerSettings };
  const runTasks = taskRunner(
    { data, cache, device, settings, explainerOptions },
    roster.ownExplainers,
    jobs,
    onProgress,
  );
  return { options, preset, settings, explainerOptions, dataset, roster, journal, jobs, runTasks };
}

function explainerSettingsOf({ roster, explainerOptions }: StudyRun): Partial<ExplainerSettings> {
  const tunable = roster.explainers.filter((name) => Object.hasOwn(EXPLAINER_PRESETS.paper, name));
  return Object.fromEntries(
    tunable.map((name) => [name, settingsOf(name as keyof ExplainerSettings, explainerOptions)]),
  );
}

/** Trained models outlast a change in any of these, and explanations do not. */
function claimMeasuring(run: StudyRun, { specimens }: TestSplit): void {
  run.journal.claim("sample", { ...run.settings, graphs: digestOf(specimens) });
  for (const [name, own] of Object.entries(explainerSettingsOf(run)))
    run.journal.claim(`explainer ${name}`, { ...own });
}

async function screenAll(run: StudyRun, prepared: readonly PreparedDetector[], split: TestSplit): Promise<Screening[]> {
  const { journal, runTasks } = run;
  const tasks = prepared.map(
    ({ equipment }) =>
      ({ kind: "screen", ...equipment, split, key: keyFor(equipment, `screening of ${equipment.detector}`) }) as const,
  );
  const open = tasks.filter(({ key }) => !journal.has(key));
  await runTasks("scoring the test split", open, ({ key }, screening) => journal.put(key, screening));
  return tasks.map(({ key }) => journal.get(key) as Screening);
}

async function ofOutsider(run: StudyRun, name: string, work: OutsideWork, split: TestSplit): Promise<Findings> {
  const { settings, explainerOptions } = run;
  const screening = outsideScreening(name, work, split, settings);
  const cohorts = cohortsOf(split.specimens, screening, settings);
  const participants = await outsideParticipants(name, work, cohorts, settings.seed);
  for (const baseline of BASELINES) {
    participants.push(await outsideBaseline(await explainerNamed(baseline, explainerOptions), cohorts, settings.seed));
  }
  return { name, screening, participants };
}
