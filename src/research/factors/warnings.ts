import type { DatasetFactors } from "./results.js";
import type { SampleSet } from "./samples.js";
import type { CweGroups } from "./similarity/groups.js";
import { TREE_VERSION } from "./syntax/constructs.js";
import { isRecognised } from "./syntax/masking.js";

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
    const unknown = Object.keys(constructs.cwes).filter((cwe) => !isRecognised(constructs, cwe));
    if (unknown.length > 0)
      warnings.push(`not ranked or compared, as TextCNN misnames most of their functions: ${listOf(unknown)}`);
    if (constructs.treeVersion !== TREE_VERSION) {
      warnings.push(
        "an earlier vulnlens made its profiles, from fewer constructs; use another output folder to make them again",
      );
    }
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

/** A CWE that the user has grouped must not drop out of the comparison unseen. */
export function unrankedWarnings(groups: CweGroups, datasets: readonly DatasetFactors[]): string[] {
  const found = datasets.flatMap(({ constructs }) => constructs ?? []);
  if (found.length === 0) return ["the groups were not used, as CWE similarity needs the constructs part"];
  const unranked = Object.values(groups)
    .flat()
    .filter((cwe) => !found.some(({ cwes }) => cwe in cwes));
  if (unranked.length === 0) return [];
  const isLimited = found.some(({ leftOut }) =>
    leftOut.some(({ cwe, reason }) => reason === "past the limit" && unranked.includes(cwe)),
  );
  const advice = isLimited ? "; to profile more CWEs, raise --cwes and use another output folder" : "";
  return [`these CWEs of the groups have no profile and were not compared: ${listOf(unranked)}${advice}`];
}

function listOf(cwes: readonly string[]): string {
  const rest = cwes.length - MOST_NAMED;
  return cwes.slice(0, MOST_NAMED).join(", ") + (rest > 0 ? ` and ${rest} more, which the report names` : "");
}
