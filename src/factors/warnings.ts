import type { DatasetFactors } from "./results.js";
import type { SampleSet } from "./samples.js";

/** Balanced accuracy or AUC below this is hardly better than a coin's. */
const WEAK_DETECTION = 0.6;
const MOST_NAMED = 12;

/** What a reader must know before trusting a data set's figures. */
export function warningsOf({ name, constructs, text }: DatasetFactors, { straddling }: SampleSet): string[] {
  const warnings: string[] = [];
  const dropped = straddling + (constructs?.data.copies ?? 0);
  if (dropped > 0)
    warnings.push(`${dropped} held-out functions were dropped, as their group or code is in another split`);
  if (constructs) {
    const few = constructs.leftOut.filter(({ reason }) => reason === "too few").map(({ cwe }) => cwe);
    if (few.length > 0) warnings.push(`left out for too few functions: ${listOf(few)}`);
    const [{ detection }] = constructs.classifiers;
    if (detection !== undefined && detection < WEAK_DETECTION) {
      warnings.push(
        `TextCNN hardly tells vulnerable from safe functions (balanced accuracy ${detection.toFixed(2)}), so its profile says little about flaws`,
      );
    }
  }
  if (text && "skipped" in text) warnings.push(`text factors were not measured: ${text.skipped}`);
  else if (text && (text.reference.retrained.auc?.value ?? 0) < WEAK_DETECTION) {
    warnings.push(
      "the text Transformer hardly tells vulnerable from safe functions, so its factors say little about flaws",
    );
  }
  return warnings.map((warning) => `${name}: ${warning}`);
}

function listOf(cwes: readonly string[]): string {
  const rest = cwes.length - MOST_NAMED;
  return cwes.slice(0, MOST_NAMED).join(", ") + (rest > 0 ? ` and ${rest} more, which the report names` : "");
}
