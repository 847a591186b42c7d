import { groupBy } from "../../../learning/metrics/groups.js";
import { mean } from "../../../learning/metrics/mean.js";
import { kendallDistance } from "../kendall.js";
import type { Method, Profile } from "../profile.js";
import { averageLinkage, type Cluster } from "./dendrogram.js";
import type { CweGroups } from "./groups.js";
import {
  type Baseline,
  type Member,
  meanRetrieval,
  permutationBaseline,
  type Retrieval,
  retrievalOf,
} from "./retrieval.js";

export interface Ranked {
  readonly dataset: string;
  readonly cwe: string;
  readonly profile: Profile;
}

/** How well distances recover the groups, among the CWEs that the groups name. */
export interface Alignment {
  /** Absent when the data sets are pooled. */
  readonly dataset?: string;
  readonly rows: readonly (Omit<Member, "at"> & { readonly scores?: Retrieval })[];
  readonly average: Retrieval;
  readonly shuffled: Baseline;
  /** For pooled data sets: shuffles that keep each ranking in its own. */
  readonly shuffledWithin?: Baseline;
}

export interface PairKind {
  readonly sameDataset: boolean;
  readonly relation: "same CWE" | "same group" | "different groups";
  readonly pairs: number;
  readonly distance: number;
}

export interface Similarity {
  readonly method: Method;
  readonly items: readonly { readonly dataset: string; readonly cwe: string; readonly group?: string }[];
  /** Normalised Kendall tau distances between the items' rankings of the constructs. */
  readonly distances: readonly (readonly number[])[];
  readonly tree: Cluster;
  /** The pooled one first. A scope is absent when no two of its CWEs share a group. */
  readonly alignments: readonly Alignment[];
  readonly pairKinds: readonly PairKind[];
  /** How many items have their nearest neighbour in their own data set. */
  readonly nearestAtHome: number;
}

/** Needs two CWEs or more. A construct that a CWE's functions lack is tied last in its ranking. */
export function similarityOf(ranked: readonly Ranked[], method: Method, groups: CweGroups, seed: number): Similarity {
  const names = [...new Set(ranked.flatMap(({ profile }) => profile.constructs.map(({ name }) => name)))];
  const scores = ranked.map(({ profile }) =>
    names.map((name) => profile.constructs.find((construct) => construct.name === name)?.[method] ?? 0),
  );
  const distances = scores.map((first) => scores.map((second) => kendallDistance(first, second)));
  const items = ranked.map(({ dataset, cwe }) => {
    return { dataset, cwe, group: Object.keys(groups).find((group) => groups[group].includes(cwe)) };
  });
  const members = items.flatMap(({ group, ...item }, at): Member[] =>
    group === undefined ? [] : [{ ...item, group, at }],
  );

  const align = (scope: readonly Member[], dataset?: string): Alignment[] => {
    const average = meanRetrieval(scope, distances);
    if (!average) return [];
    const rows = scope.map((member) => {
      const { at: _, ...named } = member;
      return { ...named, scores: retrievalOf(member, scope, distances) };
    });
    const shuffled = permutationBaseline(scope, distances, () => "", seed);
    if (dataset !== undefined) return [{ dataset, rows, average, shuffled }];
    return [
      { rows, average, shuffled, shuffledWithin: permutationBaseline(scope, distances, (one) => one.dataset, seed) },
    ];
  };
  const bySet = [...groupBy(members, ({ dataset }) => dataset)];
  const alignments = [...(bySet.length > 1 ? align(members) : []), ...bySet.flatMap(([name, own]) => align(own, name))];

  const nearestAtHome = items.filter(({ dataset }, at) => {
    const nearest = (isHome: boolean): number =>
      Math.min(...distances[at].filter((_, other) => other !== at && (items[other].dataset === dataset) === isHome));
    return nearest(true) < nearest(false);
  }).length;
  const tree = averageLinkage(distances);
  return { method, items, distances, tree, alignments, pairKinds: pairKindsOf(members, distances), nearestAtHome };
}

function pairKindsOf(members: readonly Member[], distances: Similarity["distances"]): PairKind[] {
  const pairs = members.flatMap((a, at) =>
    members.slice(0, at).map((b): Omit<PairKind, "pairs"> => {
      const relation = a.cwe === b.cwe ? "same CWE" : a.group === b.group ? "same group" : "different groups";
      return { sameDataset: a.dataset === b.dataset, relation, distance: distances[a.at][b.at] };
    }),
  );
  return [...groupBy(pairs, ({ sameDataset, relation }) => `${sameDataset} ${relation}`)]
    .sort(([a], [b]) => (a < b ? 1 : -1))
    .map(([, kind]) => ({
      ...kind[0],
      pairs: kind.length,
      distance: mean(kind.map((pair) => pair.distance)) as number,
    }));
}
