/** Chooses the configurations that between them show all the code of a file's functions. */
import type { Configuration } from "./configuration.js";
import type { FileDeclaration } from "./declaration.js";
import type { Arm, Segment } from "./directives.js";
import { Solver } from "./solver.js";
import type { Extent } from "./source.js";
import type { FileUnit } from "./unit.js";

/** A function with code that no unit shows. */
export interface Uncovered {
  readonly name: string;
  readonly startLine: number;
  readonly endLine: number;
  /**
   * `excluded`: the project's own `#define`s or the options rule out the whole function. `limit`: it, or an arm in it,
   * needs a configuration beyond those that were tried.
   */
  readonly reason: "excluded" | "limit";
}

export interface Coverage {
  /** Each unit, with its functions that hold code which no earlier one has. */
  readonly parts: readonly { readonly unit: FileUnit; readonly functions: readonly FileDeclaration[] }[];
  readonly uncovered: readonly Uncovered[];
}

const USUAL_UNITS = 8;
const MOST_ATTEMPTS = 128;
/** Further units are made until they hold this many tokens to analyse, which takes a few seconds. */
const MOST_TOKENS = 500_000;
/** To split a file anew costs about as much as to analyse this share of it. */
const SHARE_TO_SPLIT = 1 / 16;
const MOST_EARLIER_ARMS = MOST_ATTEMPTS;

/** So far down a chain of `#elif`s that solving it is slow, and no unit would be left for it. */
function isFar(arm: Arm | undefined): boolean {
  let earlier = 0;
  for (let other = arm; other && earlier <= MOST_EARLIER_ARMS; other = other.previous ?? other.parent) earlier++;
  return earlier > MOST_EARLIER_ARMS;
}

export function coverageOf(first: FileUnit, unitUnder: (configuration: Configuration) => FileUnit): Coverage {
  const { evaluation, configuration } = first;
  const { source } = evaluation;
  const { tokens } = source;
  const parts = [{ unit: first, functions: first.functions }];
  const overlaps = (segment: Segment, start: number, end: number): boolean =>
    tokens.offsetAt(segment.first) <= end && tokens.offsetAt(segment.end - 1) >= start;
  const isIn = (segment: Segment, { first, last }: Extent): boolean => overlaps(segment, first, last);
  const hidden = source.directives.segments.filter(
    (segment) => !evaluation.isActive(segment.arm) && source.functionsOfAllArms.some((extent) => isIn(segment, extent)),
  );
  if (hidden.length === 0) return { parts, uncovered: [] };
  const possible = new Set(hidden.filter(({ arm }) => isFar(arm) || new Solver(configuration).add(arm, evaluation)));
  const unseen = new Set(hidden);
  let goals = [...possible].filter(({ arm }) => !isFar(arm));
  let spent = 0;
  for (let attempt = 0; goals.length > 0 && attempt < MOST_ATTEMPTS; attempt++) {
    if (parts.length >= USUAL_UNITS && spent > MOST_TOKENS) break;
    const solver = new Solver(configuration);
    const aimed = goals.filter(({ arm }) => solver.add(arm, evaluation));
    const under = (chosen: Solver): FileUnit =>
      unitUnder(configuration.build.configurationWith(new Map([...configuration.changes, ...chosen.changes])));
    let unit = under(solver);
    if (!aimed.some(({ arm }) => unit.evaluation.isActive(arm))) {
      const alone = new Solver(configuration);
      alone.add(goals[0].arm, evaluation);
      unit = under(alone);
      // Even on its own it stays inactive, so something in the project rules it out.
      if (!unit.evaluation.isActive(goals[0].arm)) possible.delete(goals[0]);
    }
    const shown = [...unseen].filter(({ arm }) => unit.evaluation.isActive(arm));
    for (const segment of shown) unseen.delete(segment);
    goals = goals.filter((segment) => unseen.has(segment) && possible.has(segment));
    if (shown.length === 0) continue;
    const active = unit.split.tokens;
    const functions = unit.functions.filter(({ piece }) =>
      shown.some((segment) => overlaps(segment, active.offsetAt(piece.first), active.offsetAt(piece.last))),
    );
    if (functions.length > 0) parts.push({ unit, functions });
    spent += functions.reduce((sum, { size }) => sum + size, SHARE_TO_SPLIT * active.length);
  }
  const missed = [...unseen].filter((segment) => possible.has(segment));
  const uncovered = source.functionsOfAllArms.flatMap((extent): Uncovered[] => {
    const { name, startLine, endLine, body } = extent;
    if (missed.some((segment) => isIn(segment, extent))) return [{ name, startLine, endLine, reason: "limit" }];
    const isHidden = [...unseen].some((segment) => overlaps(segment, body, body));
    return isHidden ? [{ name, startLine, endLine, reason: "excluded" }] : [];
  });
  return { parts, uncovered };
}
