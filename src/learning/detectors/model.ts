import { messageOf, UserError } from "../../base/errors.js";
import type { FunctionGraph } from "../../code/graph/types.js";
import type { Language } from "../../code/source/syntax.js";
import type { Encoded, Encoder } from "../features/encoded.js";
import { Vocabulary } from "../features/vocabulary.js";
import { type Backend, backendOn, type DeviceOptions, Engine, ParameterStore } from "../tensor/index.js";
import type { Network } from "./detector.js";
import { encoderNamed } from "./encoders.js";
import { type Assessment, assessEncoded } from "./inference.js";
import { type ModelDescription, type ModelFile, readModel, unpackTerms } from "./model-file.js";
import { detectorNamed } from "./registry.js";
import { resolveSettings } from "./settings.js";

export type { Assessment } from "./inference.js";

/** What a scan needs of a detector. */
export interface Model {
  readonly name: string;
  readonly hash: string;
  /** Scores from these up are flagged. */
  readonly thresholds: Readonly<Record<Language, number>>;
  /** A function's assessment does not depend on the others. */
  assess(graphs: readonly FunctionGraph[]): Assessment[];
}

/** A model on our engine, open to explainers. */
export interface NetworkModel extends Model {
  /** The file that it was loaded from, if any. */
  readonly path?: string;
  readonly description: ModelDescription;
  readonly engine: Engine;
  readonly encoder: Encoder;
  readonly network: Network;
  assessEncoded(functions: readonly Encoded[]): Assessment[];
}

/** Opens a bundled model by its name, or a model file. Loading a model runs no code from it. */
export async function loadModel(nameOrPath: string, { device }: DeviceOptions = {}): Promise<NetworkModel> {
  const file = readModel(nameOrPath);
  const backend = await backendOn(device);
  try {
    return { ...(await openModel(file, file.checksum, backend)), path: file.path };
  } catch (error) {
    throw error instanceof UserError ? new UserError(`cannot use the model ${file.path}: ${messageOf(error)}`) : error;
  }
}

export async function openModel(
  { description, tensors }: ModelFile,
  hash: string,
  backend?: Backend,
): Promise<NetworkModel> {
  const detector = await detectorNamed(description.detector);
  const settings = resolveSettings(detector.settings, description.settings, detector.name);
  const encoder = encoderNamed(detector, description.features, settings);
  const engine = new Engine({ backend });
  const vocabulary = new Vocabulary(unpackTerms(description.vocabulary));
  const network = detector.build(new ParameterStore(engine, { weights: tensors }), settings, vocabulary);
  return {
    name: detector.name,
    hash,
    thresholds: description.thresholds,
    description,
    engine,
    encoder,
    network,
    assess: (graphs) =>
      assessEncoded(
        engine,
        network,
        graphs.map((graph) => encoder.encode(graph)),
      ),
    assessEncoded: (functions) => assessEncoded(engine, network, functions),
  };
}
