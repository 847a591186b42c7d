import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { digestOf } from "../../base/digest.js";
import { buildStamps } from "../../base/stamps.js";
import { loadModel } from "../../learning/detectors/model.js";
import type { ModelDescription } from "../../learning/detectors/model-file.js";
import { settingsOf } from "../../learning/explainers/settings.js";
import { type ModelPair, planModels } from "./models.js";
import type { StudyRun } from "./run.js";
import { seedFor } from "./seeds.js";
import type { DetectorFiles } from "./tasks.js";
import { byRole, MODEL_ROLES, type ModelRole } from "./variants.js";

export interface TrainedModel {
  readonly hash: string;
  readonly description: ModelDescription;
}

export interface PreparedDetector {
  readonly equipment: DetectorFiles;
  readonly base: TrainedModel;
  readonly twin: TrainedModel;
}

/** Trains whatever these detectors still lack in each run: the base model, its twin, and a PGExplainer for each model. */
export async function prepareDetectors(
  runs: readonly StudyRun[],
  detectors: readonly string[],
): Promise<PreparedDetector[][]> {
  const [first] = runs;
  const { options, preset, dataset, roster, jobs } = first;
  const pairs: ModelPair[][] = runs.map(() => []);
  for (const { index, folder, seeds } of runs) {
    const isOwn = seeds.model !== first.seeds.model;
    const choices = {
      ...roster,
      output: isOwn ? folder : first.folder,
      sharedOutput: first.folder,
      preset,
      seed: seeds.model,
      isSeedFixed: isOwn || options.modelSeed !== undefined,
      data: dataset.hash,
    };
    for (const name of detectors) {
      const own = options.detectorSettings?.[name];
      const training = own ? { ...options.training, ...own } : options.training;
      pairs[index].push(await planModels(name, { ...choices, training }));
    }
  }
  // All runs' models are trained in one stage, so that threads are shared among them all.
  const trainings = new Map(pairs.flat().flatMap(({ trainings }) => trainings.map((one) => [one.output, one])));
  const untrained = [...trainings.values()].filter(({ output }) => !existsSync(output));
  // On a GPU the models take turns, and threads only build their graphs.
  const shares = options.device === "gpu" ? untrained.map(() => jobs) : threadShares(jobs, untrained.length);
  await first.runTasks(
    "training detectors",
    untrained.map((one, at) => ({ kind: "train", ...one, jobs: shares[at] })),
  );

  const prepared: PreparedDetector[][] = runs.map(() => []);
  for (const run of runs) {
    for (const pair of pairs[run.index]) prepared[run.index].push(await equippedOf(run, pair));
    if (roster.explainers.includes("pgexplainer")) await trainPgExplainers(run, prepared[run.index]);
  }
  return prepared;
}

async function trainPgExplainers(run: StudyRun, prepared: readonly PreparedDetector[]): Promise<void> {
  const tasks = prepared.flatMap(({ equipment }) =>
    MODEL_ROLES.map((role) => ({ kind: "train-pg", role, ...equipment }) as const),
  );
  await run.runTasks(
    "training PGExplainers",
    tasks.filter(({ pgWeights, role }) => !existsSync(pgWeights[role])),
  );
  if (run.options.trainOnly) return;
  for (const { pgWeights, role } of tasks) {
    run.journal.claim(`file ${basename(pgWeights[role])}`, { weights: digestOf(readFileSync(pgWeights[role])) });
  }
}

/** Each model's threads: one, and an even share of those that would otherwise be idle. */
export function threadShares(threads: number, models: number): number[] {
  return Array.from({ length: models }, (_, at) => Math.max(1, Math.ceil((threads - at) / models)));
}

/** The journal's key for a detector's work. What another analysis gave is done again, so that no figure mixes two. */
export function keyFor({ readsFacts }: DetectorFiles, work: string): string {
  return readsFacts ? `${work} ${buildStamps().frontEnd}` : work;
}

async function equippedOf(
  { folder, settings, seeds, explainerOptions, journal }: StudyRun,
  pair: ModelPair,
): Promise<PreparedDetector> {
  const { detector } = pair;
  const models = { base: await loadModel(pair.base), twin: await loadModel(pair.twin) };
  const readsFacts = Object.values(models).some(({ encoder }) => encoder.readsFacts);
  const [base, twin] = (["base", "twin"] as const).map((role) => {
    const { hash, description } = models[role];
    // Two machines can train slightly different models from one seed.
    journal.claim(`${role} model of ${detector}`, { weights: hash });
    return { hash, description };
  });
  const { pgFunctions, minStatements, maxStatements } = settings;
  const recipe = [settingsOf("pgexplainer", explainerOptions), pgFunctions, minStatements, maxStatements];
  const pathOf = (role: ModelRole): string => {
    // Only the base model's is trained from the seed that the journal vouches for.
    const stamp = digestOf(role === "base" ? recipe : [...recipe, seedFor(seeds.explainer, role)]);
    return join(folder, "work", `${detector}-${role}-${stamp}.pgexplainer.safetensors`);
  };
  const pgWeights = byRole(pathOf);
  return { equipment: { detector, base: pair.base, twin: pair.twin, pgWeights, readsFacts }, base, twin };
}
