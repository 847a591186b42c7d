import { createHash } from "node:crypto";
import { rm } from "node:fs/promises";
import { checkWritable, writeAtomically } from "../../base/atomic.js";
import { UserError } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import { defaultThreads } from "../../base/pool.js";
import type { Language } from "../../code/source/syntax.js";
import type { Detector } from "../detectors/detector.js";
import { JUDGE } from "../detectors/judging.js";
import {
  encodeModel,
  LANGUAGES,
  type ModelDescription,
  packTerms,
  readModel,
  unpackTerms,
} from "../detectors/model-file.js";
import { detectorNamed, ownDetector, registerDetector } from "../detectors/registry.js";
import { resolveSettings, type Settings, type TrainingSettings } from "../detectors/settings.js";
import { TermCounter, Vocabulary } from "../features/vocabulary.js";
import { groupBy } from "../metrics/groups.js";
import { thresholdForShare } from "../metrics/thresholds.js";
import { backendOn, type DeviceOptions } from "../tensor/index.js";
import { checkSameRun, type EpochRecord, type RunIdentity, readCheckpoint, writeCheckpoint } from "./checkpoint.js";
import type { Corpus } from "./corpus/corpus.js";
import { type Entry, HASH_LENGTH } from "./corpus/examples.js";
import { type CorpusOptions, withCorpus } from "./corpus/open.js";
import { canPickEpoch, readBase, tuningSettings, tuningStage } from "./fine-tuning.js";
import { bestOf } from "./fit.js";
import { Learner, type LearnerSetup } from "./learner.js";
import type { Prediction } from "./measures.js";
import { MOST_PARTS, predictAll } from "./network-stage.js";
import { objectiveFor } from "./objectives.js";
import { stagesFor } from "./recipes.js";
import { ReplicaGroup } from "./replicas.js";
import { NETWORK_STAGE, runStages, type StageEvents } from "./stage.js";

export interface TrainOptions extends CorpusOptions, DeviceOptions, StageEvents {
  /** A name, `lens` by default, or an architecture of your own. */
  readonly detector?: string | Detector;
  /** A lens model to fine-tune, by name or path. It gives the first weights, the settings and the vocabulary. */
  readonly from?: string;
  /** The model file. Until it is written, the run's checkpoint lies beside it. */
  readonly output: string;
  /** Those left out have the detector's defaults. */
  readonly settings?: Partial<Settings>;
  /** Splits each batch by its size, so that the weights do not depend on `jobs`. It is a little slower. */
  readonly fixedSplit?: boolean;
  /** Called once the functions are chosen, before the first step. */
  readonly onStart?: (counts: TrainingCounts) => void;
}

export interface TrainingCounts {
  readonly training: number;
  readonly validation: number;
  /** Functions of those two splits that were left out, by cause. */
  readonly unparsed: number;
  readonly oversized: number;
  /** False when fine-tuning has too few validation flaws, so that the training loss picks the epoch. */
  readonly validates: boolean;
  /** The stage that a checkpoint was made in, and its epochs that were done. Undefined when there was none. */
  readonly resumedStage?: string;
  readonly resumedEpochs?: number;
}

export interface TrainResult {
  readonly counts: TrainingCounts;
  /** The epochs of the graph network. */
  readonly history: readonly EpochRecord[];
  /** The one whose weights were written. */
  readonly best: EpochRecord;
  /** The epochs of each stage, by its name. */
  readonly stages: Readonly<Record<string, readonly EpochRecord[]>>;
}

/** The share of unflawed validation functions that a new model flags. */
const FLAGGED_SHARE = 0.01;
/** With fewer than this, a language's own top hundredth is noise. */
const FEWEST_FOR_THRESHOLD = 100;

/** Trains on the data sets' `train` rows, stops early on their `valid` rows, and never looks at the rest. */
export async function train(paths: readonly string[], options: TrainOptions): Promise<TrainResult> {
  const { output, device, jobs = defaultThreads() } = options;
  if (typeof options.detector === "object") registerDetector(options.detector);
  const name = typeof options.detector === "object" ? options.detector.name : options.detector;
  const named = name ?? (options.from && readModel(options.from).description.detector);
  if (named === JUDGE) throw new UserError("a judge learns from hazards, and not from data sets; use trainJudge");
  const base = options.from === undefined ? undefined : await readBase(options.from, name);
  const detector = await detectorNamed(name ?? "lens");
  if (detector.lacks) throw new UserError(`${name} runs in another program, which must train it and its twin`);
  const given = options.settings ?? {};
  const settings = resolveSettings(detector.settings, base ? tuningSettings(base, given) : given, detector.name);
  const [objective, stages] = [objectiveFor(detector.name), stagesFor(detector.name)];
  const checkpointPath = `${output}.checkpoint`;
  checkWritable(output);
  checkWritable(checkpointPath);
  // Before the graphs are built, so that a missing GPU is found at once.
  await backendOn(device);

  const stored = readCheckpoint(checkpointPath);
  const features = base?.description.features ?? featuresOf(detector, settings, stored?.identity);
  const choice = { detector: detector.name, features, settings };

  return withCorpus(paths, ["train", "valid"], choice, options, async (corpus, data) => {
    const { training, validation, counts } = chooseFunctions(corpus, settings, !!base, objective.wholePairs);
    const packed = base?.description.vocabulary ?? stored?.terms;
    const vocabulary =
      packed === undefined ? vocabularyOf(corpus, training, settings) : new Vocabulary(unpackTerms(packed));
    const { terms } = vocabulary;
    const termsHash = createHash("sha256").update(terms).digest("hex");
    const identity: RunIdentity = {
      detector: detector.name,
      features,
      data: [...(base?.description.data ?? []), ...data],
      settings,
      vocabulary: termsHash,
      ...(base && { base: base.checksum }),
    };
    if (stored) checkSameRun(checkpointPath, stored.identity, identity, detector.settings);
    const resumed = stored?.checkpoint;
    options.onStart?.({ ...counts, resumedStage: resumed?.stage, resumedEpochs: resumed?.history.length });

    const setup: LearnerSetup = { detector: detector.name, settings, terms, corpusPaths: corpus.paths, device };
    const learner = await Learner.create(setup, corpus);
    if (base) learner.store.load(base.tensors);
    // A GPU is best used by one thread with whole batches.
    const fixedSplit = options.fixedSplit && device !== "gpu";
    const threads = device === "gpu" || ownDetector(detector.name) ? 1 : fixedSplit ? Math.min(jobs, MOST_PARTS) : jobs;
    const replicas = await ReplicaGroup.start(learner, threads, packagePath("dist", "learner.worker.js"), setup);
    try {
      const run = { corpus, training, validation, vocabulary, settings, learner, replicas, fixedSplit };
      const histories = await runStages(base ? [tuningStage] : stages, run, {
        ...options,
        resumed,
        save: (checkpoint) => writeCheckpoint(checkpointPath, { identity, terms: packTerms(terms), checkpoint }),
      });
      const languages = validation.map((index) => corpus.entries[index].language);
      const inherited = base?.description.trainedOn.match(new RegExp(`.{${HASH_LENGTH}}`, "g")) ?? [];
      const description: ModelDescription = {
        ...identity,
        vocabulary: packTerms(terms),
        // The base's thresholds were set against its hazards' scores, which fine-tuning keeps.
        thresholds: base?.description.thresholds ?? thresholdsOf(await predictAll(replicas, validation), languages),
        trainedOn: [...new Set([...inherited, ...training.map((index) => corpus.entries[index].hash)])].sort().join(""),
      };
      await writeAtomically(output, encodeModel({ description, tensors: learner.store.save() }));
      await rm(checkpointPath, { force: true });
      const history = histories[NETWORK_STAGE];
      return { counts, history, best: bestOf(history), stages: histories };
    } finally {
      await replicas.close();
    }
  });
}

/** A run goes on with the encoder that it began with, even where new models now get another. */
function featuresOf(detector: Detector, settings: TrainingSettings, begun: RunIdentity | undefined): string {
  return (detector.encoders?.find(({ name }) => name === begun?.features) ?? detector.encoder(settings)).name;
}

function chooseFunctions(
  corpus: Corpus,
  { maxNodes }: TrainingSettings,
  isTuning: boolean,
  wholePairs: boolean = false,
): { training: number[]; validation: number[]; counts: TrainingCounts } {
  const { entries } = corpus;
  const sidesOf = (index: number): Entry[] => {
    const { role } = entries[index];
    const other = role === "before" ? index + 1 : role === "after" ? index - 1 : index;
    return [entries[index], entries[wholePairs ? other : index]];
  };
  const [training, validation] = ["train", "valid"].map((wanted) => {
    const inSplit = corpus.select(({ split }) => split === wanted);
    const chosen = inSplit.filter((index) =>
      sidesOf(index).every(({ failure, nodes }) => !failure && nodes <= maxNodes),
    );
    if (isTuning && wanted === "valid") return chosen;
    if (inSplit.length === 0) throw new UserError(`the data has no rows with "split": "${wanted}"`);
    for (const [label, name] of ["safe", "vulnerable"].entries()) {
      if (!chosen.some((index) => corpus.entries[index].label === label)) {
        throw new UserError(`the ${wanted} split has no ${name} function that parses and is within maxNodes`);
      }
    }
    return chosen;
  });
  const unparsed = corpus.select((_, index) => sidesOf(index).some(({ failure }) => failure)).length;
  const oversized = corpus.entries.length - unparsed - training.length - validation.length;
  const validates = !isTuning || canPickEpoch(corpus, validation);
  return {
    training,
    validation,
    counts: { training: training.length, validation: validation.length, unparsed, oversized, validates },
  };
}

function vocabularyOf(corpus: Corpus, training: readonly number[], settings: TrainingSettings): Vocabulary {
  const counter = new TermCounter();
  function* termsOf(group: readonly number[]): Generator<Int32Array> {
    for (const index of group) {
      const { terms, keptFrom } = corpus.example(index).encoded;
      if (keptFrom !== undefined) counter.keep(terms.subarray(keptFrom));
      yield terms;
    }
  }
  const groups = groupBy(training, (index) => corpus.entries[index].group);
  for (const group of groups.values()) counter.addGroup(termsOf(group));
  // A data set of a few groups would otherwise have no vocabulary at all.
  return counter.vocabulary(Math.min(settings.minCount, Math.ceil(groups.size / 10)), settings.vocabulary);
}

function thresholdsOf(judged: readonly Prediction[], languages: readonly Language[]): Record<Language, number> {
  const safeScores = (wanted?: Language): number[] =>
    judged
      .filter(({ label }, at) => label === 0 && (wanted ?? languages[at]) === languages[at])
      .map((one) => one.score);
  const thresholds = LANGUAGES.map((language) => {
    const own = safeScores(language);
    return [language, thresholdForShare(own.length >= FEWEST_FOR_THRESHOLD ? own : safeScores(), FLAGGED_SHARE)];
  });
  return Object.fromEntries(thresholds);
}
