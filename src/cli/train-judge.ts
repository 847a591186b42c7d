import type { HazardRow } from "../data/hazards.js";
import { type JudgeOptions, trainJudge } from "../learning/training/train-judge.js";
import { markedHazards } from "../scan/harvest/marked.js";
import { writeMessage } from "./output.js";
import { withProgress } from "./progress.js";

/** `train` for a judge, whose data are files of hazards and marks files. */
export async function runTrainJudge(paths: readonly string[], options: JudgeOptions): Promise<void> {
  const data: (string | HazardRow)[] = [];
  for (const path of paths) {
    const marked = /\.json$/i.test(path) ? await markedHazards(path) : undefined;
    if (marked?.stale) writeMessage(`${path}: ${marked.stale} of its marks match no present finding`);
    for (const each of marked?.rows ?? [path]) data.push(each);
  }
  const { hazards, real, verdicts, newTerms, threshold } = await withProgress("fits", (onProgress) =>
    trainJudge(data, { ...options, onProgress }),
  );
  const calibration = verdicts > 0 ? `calibrated on ${verdicts} verdicts` : "too few verdicts to calibrate anew";
  writeMessage(`learned from ${hazards} hazards, ${real} of them real, with ${newTerms} new terms; ${calibration}`);
  writeMessage(`wrote ${options.output}, which reports from ${threshold}; use it with scan --model`);
}
