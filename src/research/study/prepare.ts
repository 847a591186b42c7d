import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../../base/digest.js";
import { buildStamps } from "../../base/stamps.js";
import { loadModel } from "../../learning/detectors/model.js";
import type { ModelDescription } from "../../learning/detectors/model-file.js";
import { settingsOf } from "../../learning/explainers/settings.js";
import { type ModelPair, planModels } from "./models.js";
import type { StudyRun } from "./run.js";
import type { DetectorFiles } from "./tasks.js";
import { MODEL_ROLES, type ModelRole } from "./variants.js";

export interface TrainedModel {
  readonly hash: string;
  readonly description: ModelDescription;
}

export interface PreparedDetector {
  readonly equipment: DetectorFiles;
  readonly base: TrainedModel;
  readonly twin: TrainedModel;
}

/** Trains whatever these detectors still lack: the base model, its twin, and a PGExplainer for each model. */
export async function prepareDetector(run: StudyRun, detectors: readonly string[]): Promise<PreparedDetector[]> {
  const { options, preset, settings, dataset, roster, journal, runTasks } = run;
  const { output, training } = options;
  const choices = { ...roster, output, training, preset, seed: settings.seed, data: dataset.hash };
  const pairs: ModelPair[] = [];
  for (const name of detectors) pairs.push(await planModels(name, choices));
  const untrained = pairs.flatMap(({ trainings }) => trainings).filter((one) => !existsSync(one.output));
  // On a GPU the models take turns, and threads only build their graphs.
  const shares = options.device === "gpu" ? untrained.map(() => run.jobs) : threadShares(run.jobs, untrained.length);
  await runTasks(
    "training detectors",
    untrained.map((one, at) => ({ kind: "train", ...one, jobs: shares[at] })),
  );

  const prepared: PreparedDetector[] = [];
  for (const pair of pairs) prepared.push(await equippedOf(run, pair));
  if (!roster.explainers.includes("pgexplainer")) return prepared;
  const tasks = prepared.flatMap(({ equipment }) =>
    MODEL_ROLES.map((role) => ({ kind: "train-pg", role, ...equipment }) as const),
  );
  await runTasks(
    "training PGExplainers",
    tasks.filter(({ pgWeights, role }) => !existsSync(pgWeights[role])),
  );
  if (options.trainOnly) return prepared;
  for (const { detector, pgWeights, role } of tasks) {
    journal.claim(`PGExplainer of the ${role} ${detector}`, { weights: digestOf(readFileSync(pgWeights[role])) });
  }
  return prepared;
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
  { options, settings, explainerOptions, journal }: StudyRun,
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
  const stamp = digestOf([settingsOf("pgexplainer", explainerOptions), pgFunctions, minStatements, maxStatements]);
  const pathOf = (role: ModelRole): string =>
    join(options.output, "work", `${detector}-${role}-${stamp}.pgexplainer.safetensors`);
  const pgWeights = { base: pathOf("base"), twin: pathOf("twin"), randomised: pathOf("randomised") };
  return { equipment: { detector, base: pair.base, twin: pair.twin, pgWeights, readsFacts }, base, twin };
}
