import { dice } from "../../learning/metrics/overlap.js";
import { topCount } from "../../learning/metrics/top-k.js";
import type { Agreement, MethodResult } from "./types.js";

/** The share of statements that explainers are compared on, and that reports mark. */
export const TOP_PERCENT: number = 20;

export function topOf({ statements }: MethodResult): MethodResult["statements"] {
  return statements.slice(0, topCount(TOP_PERCENT, statements.length));
}

export function agreementOf(results: readonly MethodResult[]): Agreement | undefined {
  const ranked = results.filter(({ statements }) => statements.length > 0);
  if (ranked.length < 2) return undefined;
  const tops = ranked.map((result) => topOf(result).map(({ node }) => node));
  const matrix = tops.map((first) => tops.map((second) => dice(first, second) as number));
  const pairs = matrix.flatMap((row, at) => row.slice(at + 1));
  return {
    percent: TOP_PERCENT,
    top: tops[0].length,
    explainers: ranked.map(({ explainer }) => explainer),
    dice: matrix,
    mean: pairs.reduce((sum, each) => sum + each) / pairs.length,
    chance: tops[0].length / ranked[0].statements.length,
  };
}
