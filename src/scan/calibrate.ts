import { checkWritable, writeAtomically } from "../base/atomic.js";
import { UserError } from "../base/errors.js";
import type { Language } from "../code/source/syntax.js";
import { encodeModel, LANGUAGES, readModel } from "../learning/detectors/model-file.js";
import { thresholdForShare } from "../learning/metrics/thresholds.js";
import { type Scores, scoresByLanguage } from "./scan.js";
import type { ScanOptions } from "./types.js";

export interface CalibrateOptions extends Pick<ScanOptions, "jobs" | "onProgress"> {
  /** A bundled model's name or a model file. */
  readonly model: string;
  /** The model file to write, which may be the one read. */
  readonly output: string;
  /** The most that any one tree may have flagged, from 0 to 1. 0.01 by default. */
  readonly share?: number;
}

export interface Calibration {
  readonly language: Language;
  readonly threshold: number;
  /** Only if the traced flaws alone exceed the share: the score from which they are findings. */
  readonly hazardThreshold?: number;
  /** The trees that had enough functions in the language. With none, the threshold is as it was. */
  readonly trees: number;
}

/** Fewer functions than this say little about their highest scores. */
export const FEWEST_FUNCTIONS: number = 200;

const DEFAULT_SHARE = 0.01;

/** Copies a model with new thresholds: for each language, the lowest that keeps every tree within the share. */
export async function calibrate(trees: readonly string[], options: CalibrateOptions): Promise<Calibration[]> {
  const { description, tensors } = readModel(options.model);
  checkWritable(options.output);
  const scores: Record<Language, Scores[]>[] = [];
  for (const tree of trees) scores.push(await scoresByLanguage([tree], options));
  const calibrations = LANGUAGES.map((language): Calibration => {
    const own = scores.map((tree) => tree[language]).filter((all) => all.length >= FEWEST_FUNCTIONS);
    const found =
      own.length > 0
        ? thresholdsFor(own, options.share ?? DEFAULT_SHARE)
        : { threshold: description.thresholds[language] };
    return { language, ...found, trees: own.length };
  });
  if (calibrations.every((calibration) => calibration.trees === 0)) {
    throw new UserError(`no tree has the ${FEWEST_FUNCTIONS} functions of one language that a threshold needs`);
  }
  const thresholds = { ...description.thresholds };
  const hazardThresholds = { ...description.hazardThresholds };
  for (const { language, threshold, hazardThreshold, trees } of calibrations) {
    thresholds[language] = threshold;
    if (trees > 0) hazardThresholds[language] = hazardThreshold;
  }
  const calibrated = { ...description, thresholds, hazardThresholds };
  await writeAtomically(options.output, encodeModel({ description: calibrated, tensors }));
  return calibrations;
}

/** Traced flaws come first, and the network flags what is left of the share. */
function thresholdsFor(trees: readonly Scores[][], share: number): Pick<Calibration, "threshold" | "hazardThreshold"> {
  const lowest = (scoreOf: (scores: Scores) => number): number =>
    Math.max(...trees.map((all) => thresholdForShare(all.map(scoreOf), share) as number));
  const least = lowest(({ traced }) => traced);
  const threshold = lowest(({ traced, network }) => (traced > 0 && traced >= least ? 1 : network));
  const isStricter = trees.some((all) => all.some(({ traced }) => traced > 0 && traced < least));
  return isStricter ? { threshold, hazardThreshold: least } : { threshold };
}
