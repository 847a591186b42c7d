import type { FunctionGraph } from "../../code/graph/types.js";
import { openDataset } from "../../data/dataset.js";
import { loadModel, type NetworkModel } from "../../learning/detectors/model.js";
import type { Explainer } from "../../learning/explainers/explainer.js";
import { trainPgExplainer } from "../../learning/explainers/pgexplainer/train.js";
import { loadPgWeights, savePgWeights } from "../../learning/explainers/pgexplainer/weights.js";
import { explainerNamed } from "../../learning/explainers/registry.js";
import type { ExplainerOptions } from "../../learning/explainers/settings.js";
import type { DeviceOptions } from "../../learning/tensor/index.js";
import { train } from "../../learning/training/train.js";
import { type ExplainerSetup, examine } from "./examine.js";
import { randomised, type Training } from "./models.js";
import type { StudySettings } from "./presets.js";
import { noiseFor, type RunSeeds, seedFor } from "./seeds.js";
import { readTrainingGraphs, type StudiedFunction, type TestFunction } from "./test-split.js";
import type { Trials } from "./trial.js";
import type { ModelRole, Variant } from "./variants.js";
import { clonesOf, originalOf, versionsOf } from "./versions.js";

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
  readonly explainer: string;
  readonly variants: readonly Variant[];
}

/** What one thread does at a time. Each is plain data, and gives the same result on any thread. */
export type Task =
  | ({ readonly kind: "train"; readonly jobs: number } & Training)
  | ({ readonly kind: "train-pg"; readonly role: ModelRole } & DetectorFiles)
  | ({ readonly kind: "score" | "clone"; readonly functions: readonly TestFunction[] } & DetectorFiles)
  | ({
      readonly kind: "explain";
      readonly specimen: StudiedFunction;
      readonly requests: readonly Request[];
    } & DetectorFiles);

/** For each function, its scores from the model and the twin, or those of its clones. */
export type Scores = readonly (readonly number[])[];

/** Scores, or the trials for each request. Training leaves a file instead. */
export type Outcome = Scores | Trials[] | undefined;

export interface TaskContext extends DeviceOptions {
  readonly data: string;
  readonly cache?: string;
  readonly settings: StudySettings;
  readonly seeds: RunSeeds;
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
    const { seeds } = this.context;
    switch (task.kind) {
      case "train":
        return this.train(task, say);
      case "train-pg":
        return this.trainPg(task, task.role, say);
      case "score":
      case "clone": {
        const scores: number[][] = [];
        for (const tested of task.functions) scores.push(await this.scoresOf(task, tested, task.kind));
        return scores;
      }
      case "explain": {
        const version = versionsOf(task.specimen, seeds.sample);
        const trials: Trials[] = [];
        for (const { explainer, variants } of task.requests) {
          say(explainer);
          const noise = (variant: Variant): number =>
            noiseFor(seeds.explainer, task.detector, explainer, task.specimen.id, variant);
          trials.push(await examine(variants, { version, noise, setup: (role) => this.setup(task, role, explainer) }));
        }
        return trials;
      }
    }
  }

  private async scoresOf(equipment: DetectorFiles, tested: TestFunction, kind: "score" | "clone"): Promise<number[]> {
    const base = await this.model(equipment, "base");
    if (kind === "clone") {
      const graphs = (await clonesOf(tested, this.context.seeds.sample)).map(({ graph }) => graph);
      return graphs.length > 0 ? base.assess(graphs).map(({ score }) => score) : [];
    }
    const { graph } = await originalOf(tested);
    return [base, await this.model(equipment, "twin")].map((model) => model.assess([graph])[0].score);
  }

  private async train(
    { detector, settings, output, jobs }: Training & { jobs: number },
    say: (text: string) => void,
  ): Promise<undefined> {
    await train([this.context.data], {
      detector,
      settings,
      output,
      jobs,
      fixedSplit: true,
      device: this.context.device,
      cache: this.context.cache,
      onRows: (done) => say(`graphs of ${done} rows`),
      onStep: (epoch, done, total, stage) => say(`${stage}, epoch ${epoch}, step ${done} of ${total}`),
    });
  }

  private async trainPg(equipment: DetectorFiles, role: ModelRole, say: (text: string) => void): Promise<undefined> {
    const { data, settings, seeds, explainerOptions } = this.context;
    const model = await this.model(equipment, role);
    this.trainingGraphs ??= await readTrainingGraphs(await openDataset(data), settings, seeds.sample);
    const functions = this.trainingGraphs.map((graph) => model.encoder.encode(graph));
    const onEpoch = (epoch: number, epochs: number): void => say(`epoch ${epoch} of ${epochs}`);
    // Its noise is in its training, so each model's has a seed of its own.
    const seed = role === "base" ? seeds.explainer : seedFor(seeds.explainer, role);
    await savePgWeights(
      equipment.pgWeights[role],
      trainPgExplainer(model, functions, { ...explainerOptions, seed, onEpoch }),
    );
  }

  private async model(equipment: DetectorFiles, role: ModelRole): Promise<NetworkModel> {
    if (role === "reseeded") return this.model(equipment, "base");
    const model =
      this.models.get(role) ??
      (role === "randomised"
        ? // Not the seed itself, which would give the weights that training began from.
          await randomised(await this.model(equipment, "base"), seedFor(this.context.seeds.model, role))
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
