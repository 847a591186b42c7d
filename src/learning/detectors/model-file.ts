import { existsSync } from "node:fs";
import { UserError } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import type { Language } from "../../code/source/syntax.js";
import { DETECTOR_NAMES } from "./registry.js";
import type { Settings } from "./settings.js";
import { encodeWeights, type FileKind, readWeights, type WeightsFile } from "./weights-file.js";

const MODEL: FileKind = { name: "model", version: 1 };

export const LANGUAGES: readonly Language[] = ["c", "cpp", "java"];

export interface ModelDescription {
  readonly detector: string;
  readonly settings: Settings;
  /** The name, with its version, of the encoder that the weights were trained with. */
  readonly features: string;
  /** The vocabulary's terms, as 32-bit integers in base64. */
  readonly vocabulary: string;
  /** `scan` flags from these scores. */
  readonly thresholds: Readonly<Record<Language, number>>;
  /** From `calibrate`, where the traced flaws alone would flag too many: they are findings from these scores. */
  readonly hazardThresholds?: Readonly<Partial<Record<Language, number>>>;
  /** The hash of the model that this one was fine-tuned from. */
  readonly base?: string;
  /** The hash of each training data set, with those of the base first. */
  readonly data: readonly string[];
  /** The short hashes of the functions trained on, run together. */
  readonly trainedOn: string;
}

export type ModelFile = WeightsFile<ModelDescription>;

export function encodeModel(model: ModelFile): Uint8Array {
  return encodeWeights(MODEL, model);
}

export function packTerms(terms: Int32Array): string {
  return Buffer.from(terms.buffer, terms.byteOffset, terms.byteLength).toString("base64");
}

export function unpackTerms(packed: string): Int32Array {
  const bytes = new Uint8Array(Buffer.from(packed, "base64"));
  return new Int32Array(bytes.buffer, 0, Math.floor(bytes.length / 4));
}

type ReadModel = ModelFile & { readonly path: string; readonly checksum: string };

const LIVE_MODELS: Map<string, ReadModel> = new Map();

/** Gives a name to a model whose weights another program holds. `checksum` stands for those weights. */
export function registerLiveModel(name: string, model: ModelFile, checksum: string): void {
  LIVE_MODELS.set(name, { ...model, path: name, checksum });
}

/** Whether it names a bundled or a running model, and so no file. */
export function isModelName(name: string): boolean {
  return DETECTOR_NAMES.includes(name) || LIVE_MODELS.has(name);
}

/** A bundled model's name always means that model, whatever files lie in the working directory. */
export function readModel(nameOrPath: string): ReadModel {
  const live = LIVE_MODELS.get(nameOrPath);
  if (live) return live;
  const bundled = DETECTOR_NAMES.includes(nameOrPath);
  if (!bundled && !existsSync(nameOrPath)) {
    throw new UserError(`there is no model file ${nameOrPath}; the bundled models are ${DETECTOR_NAMES.join(", ")}`);
  }
  const path = bundled ? packagePath("models", `${nameOrPath}.safetensors`) : nameOrPath;
  const { description, tensors, checksum } = readWeights(MODEL, path);
  if (!isDescription(description)) throw new UserError(`${path} is damaged: its description is incomplete`);
  return { description, tensors, checksum, path };
}

// By hand, since loading a schema library would take longer than scanning a small file.
function isDescription(value: unknown): value is ModelDescription {
  const { detector, features, vocabulary, trainedOn, settings, thresholds, hazardThresholds, data } = Object(value);
  return (
    [detector, features, vocabulary, trainedOn].every((text) => typeof text === "string") &&
    Object(settings) === settings &&
    Array.isArray(data) &&
    Object.values(Object(hazardThresholds)).every(Number.isFinite) &&
    LANGUAGES.every((language) => Number.isFinite(thresholds?.[language]))
  );
}
