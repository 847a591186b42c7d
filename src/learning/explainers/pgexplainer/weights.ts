import { existsSync } from "node:fs";
import { UserError } from "../../../base/errors.js";
import type { NetworkModel } from "../../detectors/model.js";
import { encodeWeights, type FileKind, readWeights, type WeightsFile } from "../../detectors/weights-file.js";

const KIND: FileKind = { name: "PGExplainer", version: 1 };

export interface PgDescription {
  /** The hash of the one model that it explains. */
  readonly model: string;
  /** How it was trained, for the record. */
  readonly training?: object;
}

export interface PgWeights extends WeightsFile<PgDescription> {
  /** That of the file that they were read from, if any. */
  readonly checksum?: string;
}

/** Where a model file's PGExplainer lies: `a.safetensors` has `a.pgexplainer.safetensors`. */
export function pgPathOf(modelPath: string): string {
  return `${modelPath.replace(/\.safetensors$/, "")}.pgexplainer.safetensors`;
}

export async function savePgWeights(path: string, weights: PgWeights): Promise<void> {
  const { writeAtomically } = await import("../../../base/atomic.js");
  await writeAtomically(path, encodeWeights(KIND, weights));
}

export function loadPgWeights(path: string): PgWeights {
  const { description, tensors, checksum } = readWeights(KIND, path);
  if (typeof Object(description).model !== "string") throw new UserError(`${path} is damaged: it names no model`);
  return { description: description as PgDescription, tensors, checksum };
}

/** The given weights, or else those beside the model's file. They must have been trained for this very model. */
export function pgWeightsFor(model: NetworkModel, given?: PgWeights): PgWeights {
  const path = given || model.path === undefined ? undefined : pgPathOf(model.path);
  const weights = path !== undefined && existsSync(path) ? loadPgWeights(path) : given;
  const remedy = `run vulnlens train-explainer DATA --model ${model.path ?? "FILE"}`;
  if (!weights) throw new UserError(`this model has no trained PGExplainer; ${remedy}`);
  if (weights.description.model !== model.hash) {
    throw new UserError(`${path ?? "the PGExplainer"} was trained for another model; ${remedy}`);
  }
  return weights;
}
