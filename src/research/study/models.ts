import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/errors.js";
import type { Detector } from "../../learning/detectors/detector.js";
import { type NetworkModel, openModel } from "../../learning/detectors/model.js";
import { readModel, unpackTerms } from "../../learning/detectors/model-file.js";
import { DETECTOR_NAMES, detectorNamed } from "../../learning/detectors/registry.js";
import {
  changedSettings,
  resolveSettings,
  type Settings,
  type TrainingSettings,
} from "../../learning/detectors/settings.js";
import { Vocabulary } from "../../learning/features/vocabulary.js";
import { Engine, ParameterStore } from "../../learning/tensor/index.js";
import { PRESETS, type PresetName } from "./presets.js";

/** A model that the study trains, unless its file is there already. */
export interface Training {
  readonly detector: string;
  readonly settings: Settings;
  readonly output: string;
}

/** Where a detector's two models are, or will be: a bundled model's name, or a file. */
export interface ModelPair {
  readonly detector: string;
  readonly base: string;
  readonly twin: string;
  readonly trainings: readonly Training[];
}

export interface ModelChoices {
  /** Where models trained from `seed` go, and where the twins of given models go, which no seed changes. */
  readonly output: string;
  readonly sharedOutput: string;
  readonly preset: PresetName;
  readonly seed: number;
  /** The seed was asked for, so a bundled model, which has its own, will not do. */
  readonly isSeedFixed: boolean;
  /** The data set's hash. */
  readonly data: string;
  /** The models that the user gave, by detector. */
  readonly bases: ReadonlyMap<string, string>;
  readonly twins: ReadonlyMap<string, string>;
  readonly training?: Partial<Settings>;
}

export function byDetector(models: readonly string[]): Map<string, string> {
  const found = new Map<string, string>();
  for (const model of models) {
    const { detector } = readModel(model).description;
    if (found.has(detector)) {
      throw new UserError(`${found.get(detector)} and ${model} are both ${detector} models, and a study takes one`);
    }
    found.set(detector, model);
  }
  return found;
}

export async function planModels(name: string, choices: ModelChoices): Promise<ModelPair> {
  const detector = await detectorNamed(name);
  const trainings: Training[] = [];
  const given = choices.bases.get(name);
  const toTrain = (file: string, wanted: object): string => {
    const folder = join(given === undefined ? choices.output : choices.sharedOutput, "models");
    mkdirSync(folder, { recursive: true });
    const settings = resolveSettings(detector.settings, wanted, name);
    const training = { detector: name, settings, output: join(folder, `${file}.safetensors`) };
    if (existsSync(training.output)) checkTrained(training, detector, choices.data);
    trainings.push(training);
    return training.output;
  };

  const isReduced = PRESETS[choices.preset].training === "bundled" && DETECTOR_NAMES.includes(name);
  const known = given !== undefined || isReduced ? readModel(given ?? name).description : undefined;
  const isUnchanged = !choices.training && !choices.isSeedFixed;
  const isReused = given !== undefined || (isUnchanged && isDeepStrictEqual(known?.data, [choices.data]));
  const wanted = isReused ? { ...known?.settings } : { ...known?.settings, ...settingsOf(detector, choices) };
  const settings: TrainingSettings = resolveSettings(detector.settings, wanted, name);
  const base = isReused ? (given ?? name) : toTrain(name, settings);
  const changes = detector.twin?.(settings) ?? { seed: settings.seed + 1 };
  const twin = choices.twins.get(name) ?? toTrain(`${name}-twin`, { ...settings, ...changes });
  return { detector: name, base, twin, trainings };
}

/** A preset speaks for all detectors at once, so each takes the settings that it has. */
function settingsOf(detector: Detector, { preset, seed, training }: ModelChoices): Partial<Settings> {
  const { training: presets } = PRESETS[preset];
  const all = { ...(presets === "bundled" ? {} : presets), seed, ...training };
  return Object.fromEntries(Object.entries(all).filter(([key]) => key in detector.settings));
}

function checkTrained({ output, settings }: Training, detector: Detector, data: string): void {
  const { description } = readModel(output);
  const [difference] = changedSettings(detector.settings, description.settings, settings).map(
    ([key, was]) => `${key} ${was}, not ${settings[key]}`,
  );
  if (difference || !isDeepStrictEqual(description.data, [data])) {
    throw new UserError(`${output} was trained with ${difference ?? "other data"}; use another output folder`);
  }
}

/** The same architecture and vocabulary with every weight drawn afresh, as before training. */
export async function randomised({ description, hash, engine }: NetworkModel, seed: number): Promise<NetworkModel> {
  const detector = await detectorNamed(description.detector);
  const store = new ParameterStore(new Engine(), { seed });
  const settings = resolveSettings(detector.settings, description.settings, detector.name);
  detector.build(store, settings, new Vocabulary(unpackTerms(description.vocabulary)));
  return openModel({ description, tensors: store.save() }, `${hash} randomised by ${seed}`, engine.backend);
}
