import type { FunctionGraph } from "../../code/graph/types.js";
import { openDataset } from "../../data/dataset.js";
import { loadModel, type NetworkModel } from "../../learning/detectors/model.js";
import { DETECTOR_NAMES } from "../../learning/detectors/registry.js";
import type { Explainer } from "../../learning/explainers/explainer.js";
import { trainPgExplainer } from "../../learning/explainers/pgexplainer/train.js";
import { loadPgWeights, savePgWeights } from "../../learning/explainers/pgexplainer/weights.js";
import { explainerNamed } from "../../learning/explainers/registry.js";
import type { ExplainerOptions } from "../../learning/explainers/settings.js";
import type { DeviceOptions } from "../../learning/tensor/index.js";
import { train } from "../../learning/training/train.js";
import type { Screening } from "./cohorts.js";
import { type ExplainerSetup, examine } from "./examine.js";
import { randomised, type Training } from "./models.js";
import type { StudySettings } from "./presets.js";
import { screen } from "./screen.js";
import { readTrainingGraphs, type StudiedFunction, seedFor, type TestSplit } from "./test-split.js";
import type { Trials } from "./trial.js";
import type { ModelRole, Variant } from "./variants.js";
import { versionsOf } from "./versions.js";

/** A detector's files. */
export interface DetectorFiles {
  readonly detector: string;
  readonly base: string;
  readonly twin: string;
  readonly pgWeights: Readonly<Record<ModelRole, string>>;
  /** Whether its scores depend on the data-flow analysis. */
  readonly readsFacts: boolean;
}

export interface Request {
  /** Where the answer is kept in the journal. */
  readonly key: string;
  readonly explainer: string;
  readonly variants: readonly Variant[];
}

/** What one thread does at a time. Each is plain data, and gives the same result on any thread. */
export type Task =
  | ({ readonly kind: "train"; readonly jobs: number } & Training)
  | ({ readonly kind: "train-pg"; readonly role: ModelRole } & DetectorFiles)
  | ({ readonly kind: "screen"; readonly split: TestSplit } & DetectorFiles)
  | ({
      readonly kind: "explain";
      readonly specimen: StudiedFunction;
      readonly requests: readonly Request[];
    } & DetectorFiles);

/** A screening, or the trials for each request. Training leaves a file instead. */
export type Outcome = Screening | Trials[] | undefined;

export interface TaskContext extends DeviceOptions {
  readonly data: string;
  readonly cache?: string;
  readonly settings: StudySettings;
  readonly explainerOptions: ExplainerOptions;
}

/** Does tasks, and keeps the models of the detector that it last worked on. */
export class TaskExecutor {
  private detector: string | undefined;
  private readonly models: Map<ModelRole, NetworkModel> = new Map();
  private readonly explainers: Map<string, Explainer> = new Map();
  private trainingGraphs: FunctionGraph[] | undefined;

  constructor(
    private readonly context: TaskContext,
    private readonly ownExplainers: readonly Explainer[] = [],
    private readonly onDetail: (text: string) => void = () => {},
  ) {}

  async executeAll(tasks: readonly Task[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const task of tasks) outcomes.push(await this.execute(task));
    return outcomes;
  }

  private async execute(task: Task): Promise<Outcome> {
    if (task.detector !== this.detector) for (const kept of [this.models, this.explainers]) kept.clear();
    this.detector = task.detector;
    const say = (text: string): void => this.onDetail(`${task.detector}: ${text}`);
    const { settings } = this.context;
    switch (task.kind) {
      case "train":
        return this.train(task, say);
      case "train-pg":
        return this.trainPg(task, task.role, say);
      case "screen": {
        const models = { base: await this.model(task, "base"), twin: await this.model(task, "twin") };
        return screen(models, task.split, settings, say);
      }
      case "explain": {
        const versionFor = versionsOf(task.specimen, settings.seed);
        const trials: Trials[] = [];
        for (const { explainer, variants } of task.requests) {
          say(explainer);
          trials.push(await examine(variants, versionFor, (role) => this.setup(task, role, explainer)));
        }
        return trials;
      }
    }
  }

  private async train(
    { detector, settings, output, jobs }: Training & { jobs: number },
    say: (text: string) => void,
  ): Promise<undefined> {
    await train([this.context.data], {
      detector,
      settings,
      output,
      // A user's own detector lives on this thread alone.
      jobs: DETECTOR_NAMES.includes(detector) ? jobs : 1,
      fixedSplit: true,
      device: this.context.device,
      // The cache knows an encoder only by its name, and a user's own may still be changing.
      cache: DETECTOR_NAMES.includes(detector) ? this.context.cache : undefined,
      onRows: (done) => say(`graphs of ${done} rows`),
      onStep: (epoch, done, total, stage) => say(`${stage}, epoch ${epoch}, step ${done} of ${total}`),
    });
  }

  private async trainPg(equipment: DetectorFiles, role: ModelRole, say: (text: string) => void): Promise<undefined> {
    const { data, settings, explainerOptions } = this.context;
    const model = await this.model(equipment, role);
    this.trainingGraphs ??= await readTrainingGraphs(await openDataset(data), settings);
    const functions = this.trainingGraphs.map((graph) => model.encoder.encode(graph));
    const onEpoch = (epoch: number, epochs: number): void => say(`epoch ${epoch} of ${epochs}`);
    await savePgWeights(
      equipment.pgWeights[role],
      trainPgExplainer(model, functions, { ...explainerOptions, onEpoch }),
    );
  }

  private async model(equipment: DetectorFiles, role: ModelRole): Promise<NetworkModel> {
    const model =
      this.models.get(role) ??
      (role === "randomised"
        ? // Not the seed itself, which would give the weights that training began from.
          await randomised(await this.model(equipment, "base"), seedFor(this.context.settings.seed, role))
        : await loadModel(equipment[role], this.context));
    this.models.set(role, model);
    return model;
  }

  private async setup(equipment: DetectorFiles, role: ModelRole, name: string): Promise<ExplainerSetup> {
    const key = `${role} ${name}`;
    const explainer =
      this.explainers.get(key) ??
      this.ownExplainers.find((own) => own.name === name) ??
      (await explainerNamed(name, {
        ...this.context.explainerOptions,
        pgWeights: name === "pgexplainer" ? loadPgWeights(equipment.pgWeights[role]) : undefined,
      }));
    this.explainers.set(key, explainer);
    return { model: await this.model(equipment, role), explainer };
  }
}
