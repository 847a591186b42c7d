import { Random } from "../../../base/random.js";
import { groupBy } from "../../../learning/metrics/groups.js";
import { mean } from "../../../learning/metrics/mean.js";

export const MEASURES = ["top1", "top3", "top5", "mrr", "map", "similarityScore"] as const;
export type Measure = (typeof MEASURES)[number];
/** Higher is better, except in `similarityScore`: the deck's S-bar, which is a mean of distances. */
export type Retrieval = Readonly<Record<Measure, number>>;

/** A CWE as one data set's model sees it. */
export interface Member {
  /** Its index into the distance matrix. */
  readonly at: number;
  readonly dataset: string;
  readonly cwe: string;
  readonly group: string;
}

type Distances = readonly (readonly number[])[];

const PERMUTATIONS = 2000;

/**
 * How near a CWE's group mates are among the others. Undefined if it has none. The same CWE in another data set does
 * not count, and ties go against the mates.
 */
export function retrievalOf(query: Member, members: readonly Member[], distances: Distances): Retrieval | undefined {
  const others = members
    .filter(({ cwe }) => cwe !== query.cwe)
    .map(({ at, group }) => ({ distance: distances[query.at][at], isMate: group === query.group }))
    .sort((a, b) => a.distance - b.distance || Number(a.isMate) - Number(b.isMate));
  const ranks = others.flatMap(({ isMate }, at) => (isMate ? [at + 1] : []));
  if (ranks.length === 0) return undefined;
  const furthest = others[others.length - 1].distance;
  return {
    top1: Number(ranks[0] <= 1),
    top3: Number(ranks[0] <= 3),
    top5: Number(ranks[0] <= 5),
    mrr: 1 / ranks[0],
    map: mean(ranks.map((rank, found) => (found + 1) / rank)) as number,
    similarityScore: mean(ranks.map((rank) => (furthest > 0 ? others[rank - 1].distance / furthest : 1))) as number,
  };
}

function eachMeasure(figureOf: (measure: Measure) => number | undefined): Retrieval {
  return Object.fromEntries(MEASURES.map((measure) => [measure, figureOf(measure)])) as Retrieval;
}

export function meanRetrieval(members: readonly Member[], distances: Distances): Retrieval | undefined {
  const rows = members.flatMap((query) => retrievalOf(query, members, distances) ?? []);
  return rows.length > 0 ? eachMeasure((measure) => mean(rows.map((row) => row[measure]))) : undefined;
}

export interface Baseline {
  readonly mean: Retrieval;
  /** The share of shuffles, with the real order as one of them, that do at least as well. */
  readonly p: Retrieval;
}

/** Deals the rankings out afresh among the members of each stratum. Some member must have a mate. */
export function permutationBaseline(
  members: readonly Member[],
  distances: Distances,
  stratumOf: (member: Member) => string,
  seed: number,
): Baseline {
  const random = new Random(seed);
  const strata = [...groupBy(members, stratumOf).values()];
  const real = meanRetrieval(members, distances) as Retrieval;
  const shuffles = Array.from({ length: PERMUTATIONS }, () => {
    const dealt = strata.flatMap((stratum) => {
      const places = random.shuffle(stratum.map(({ at }) => at));
      return stratum.map((member, turn) => ({ ...member, at: places[turn] }));
    });
    return meanRetrieval(dealt, distances) as Retrieval;
  });
  const matches = (measure: Measure): number => {
    const sign = measure === "similarityScore" ? -1 : 1;
    return shuffles.filter((shuffle) => sign * (shuffle[measure] - real[measure]) > -1e-9).length;
  };
  return {
    mean: eachMeasure((measure) => mean(shuffles.map((shuffle) => shuffle[measure]))),
    p: eachMeasure((measure) => (matches(measure) + 1) / (PERMUTATIONS + 1)),
  };
}
