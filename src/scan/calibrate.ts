import { checkWritable, writeAtomically } from "../base/atomic.js";
import { UserError } from "../base/errors.js";
import type { Language } from "../code/source/syntax.js";
import { encodeModel, LANGUAGES, readModel } from "../learning/detectors/model-file.js";
import { thresholdForShare } from "../learning/metrics/thresholds.js";
import { scoresByLanguage } from "./scan.js";
import type { ScanOptions } from "./types.js";

export interface CalibrateOptions extends Pick<ScanOptions, "jobs" | "onProgress"> {
  /** A bundled model's name or a model file. */
  readonly model: string;
  /** The model file to write, which may be the one read. */
  readonly output: string;
  /** The most that any one tree may have flagged, from 0 to 1. */
  readonly share: number;
}

export interface Calibration {
  readonly language: Language;
  readonly threshold: number;
  /** The trees that had enough functions in the language. With none, the threshold is as it was. */
  readonly trees: number;
}

/** Fewer functions than this say little about their highest scores. */
export const FEWEST_FUNCTIONS: number = 200;

/** Copies a model with new thresholds: for each language, the lowest that keeps every tree within the share. */
export async function calibrate(trees: readonly string[], options: CalibrateOptions): Promise<Calibration[]> {
  const { description, tensors } = readModel(options.model);
  checkWritable(options.output);
  const scores: Record<Language, number[]>[] = [];
  for (const tree of trees) scores.push(await scoresByLanguage([tree], options));
  const calibrations = LANGUAGES.map((language): Calibration => {
    const own = scores.map((tree) => tree[language]).filter((all) => all.length >= FEWEST_FUNCTIONS);
    const thresholds = own.map((all) => thresholdForShare(all, options.share) as number);
    const threshold = own.length > 0 ? Math.max(...thresholds) : description.thresholds[language];
    return { language, threshold, trees: own.length };
  });
  if (calibrations.every((calibration) => calibration.trees === 0)) {
    throw new UserError(`no tree has the ${FEWEST_FUNCTIONS} functions of one language that a threshold needs`);
  }
  const thresholds = { ...description.thresholds };
  for (const { language, threshold } of calibrations) thresholds[language] = threshold;
  await writeAtomically(options.output, encodeModel({ description: { ...description, thresholds }, tensors }));
  return calibrations;
}
