import type { Hazard, Step } from "../../analysis/hazard.js";
import { isOn, type Target } from "../../analysis/probes/remarks.js";
import { PRELUDE_PATH } from "../../analysis/project/prelude.js";
import { judgeFor } from "../../learning/detectors/judging.js";
import { judged } from "../pipeline/judging.js";
import { hazardThresholdFor, type Plan } from "../pipeline/plan.js";
import { Quoter } from "../pipeline/quoter.js";
import type { TracedFile, TracedProject } from "../pipeline/traced-project.js";

/** A hazard as a scan would score it. */
export interface ScoredHazard {
  readonly rule: string;
  readonly cwe: string;
  readonly evidence: string;
  readonly score: number;
  /** The analysis' own, when `score` is the judge's. */
  readonly proposedScore?: number;
  readonly threshold: number;
  readonly path: string;
  readonly line: number;
  readonly steps: readonly Step[];
}

/** The hazards of these files that start, end or are placed at the target. Paths are from the project's root. */
export async function hazardsAt(
  target: Target,
  files: ReadonlyMap<string, TracedFile>,
  project: TracedProject,
  plan: Plan,
): Promise<ScoredHazard[]> {
  const scored: ScoredHazard[] = [];
  for (const [path, { functions, language }] of files) {
    const touches = ({ line, witness }: Hazard): boolean =>
      [{ path, line }, witness[0], witness[witness.length - 1]].some((place) => isOn(target, place));
    const touching = functions.map((found) => ({ ...found, hazards: found.hazards.filter(touches) }));
    const quoter = new Quoter(path, language, (each) => project.lexedOf(each, language));
    const verdicts = await judged(touching, language, quoter, () => judgeFor(plan.model));
    for (const { rule, cwe, evidence, score, line, witness, slice } of verdicts.flatMap(({ hazards }) => hazards)) {
      const threshold = hazardThresholdFor(plan, language, slice && (await judgeFor(plan.model)));
      const steps = witness.map((step) => ({
        ...(step.path === PRELUDE_PATH ? { path, line } : { path: step.path, line: step.line }),
        message: step.message,
      }));
      scored.push({
        rule,
        cwe: `CWE-${cwe}`,
        evidence,
        score,
        proposedScore: slice?.hazard.score,
        threshold,
        path,
        line,
        steps,
      });
    }
  }
  return scored;
}
