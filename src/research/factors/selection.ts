import { UserError } from "../../base/errors.js";
import { parseLoneFunction } from "../../code/source/parse.js";
import type { SourceFunction } from "../../code/source/syntax.js";
import { groupBy } from "../../learning/metrics/groups.js";
import { commonCwes } from "./classes.js";
import { byCweNumber, drawSamples, type Sample, type SampleSet } from "./samples.js";
import type { SyntaxSettings } from "./settings.js";
import { DECK_GROUPS } from "./similarity/groups.js";

export interface LeftOut {
  readonly cwe: string;
  /** The vulnerable functions that it had for the purpose. */
  readonly functions: number;
  readonly reason: "too few" | "past the limit";
}

/** The CWEs that get a class and a profile. Those of the deck's groups come first, and then the commonest. */
export function chooseCwes(set: SampleSet, settings: SyntaxSettings): { cwes: string[]; leftOut: LeftOut[] } {
  const flawed = set.samples.filter(({ label, cwe }) => label === 1 && cwe !== undefined);
  const common = commonCwes(
    flawed.filter(({ split }) => split === "train"),
    settings.leastTraining,
  );
  if (common.length === 0) {
    throw new UserError(
      `${set.name}: no CWE has the ${settings.leastTraining} vulnerable training functions that a profile needs`,
    );
  }
  const grouped = new Set(Object.values(DECK_GROUPS).flat());
  const cwes = common.toSorted((a, b) => Number(grouped.has(b)) - Number(grouped.has(a))).slice(0, settings.cwes);
  const leftOut = [...groupBy(flawed, ({ cwe }) => cwe as string)]
    .filter(([cwe]) => !cwes.includes(cwe))
    .sort(([a], [b]) => byCweNumber(a, b))
    .map(([cwe, members]): LeftOut => {
      const functions = members.filter(({ split }) => split === "train").length;
      return { cwe, functions, reason: common.includes(cwe) ? "past the limit" : "too few" };
    });
  return { cwes, leftOut };
}

/** A CWE's vulnerable functions in the order in which to explain them: held-out ones first. */
export function candidatesOf({ samples }: SampleSet, cwe: string, seed: number): Sample[] {
  const own = samples.filter((sample) => sample.label === 1 && sample.cwe === cwe);
  const drawn = drawSamples(own, own.length, seed);
  return [...drawn.filter(({ split }) => split !== "train"), ...drawn.filter(({ split }) => split === "train")];
}

/** Undefined for text that holds no function, or one past the parser's limits. */
export function parseSample({ code, language }: Sample): Promise<SourceFunction | undefined> {
  return parseLoneFunction(code, language).catch((error) => {
    if (error instanceof UserError) return undefined;
    throw error;
  });
}
