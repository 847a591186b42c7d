import { hash } from "node:crypto";
import { SPLITS, type Split } from "../rows.js";
import { heldOutRank, type Outline } from "./outline.js";

export interface Placement {
  readonly group: string;
  readonly split: Split;
}

interface Cluster {
  /** Made from its content, so the order of rows and files does not matter. */
  readonly name: string;
  readonly rows: readonly Outline[];
}

const SHARES: Readonly<Record<Split, number>> = { train: 0.8, valid: 0.1, test: 0.1 };
/** A cluster with more than this share of the rows is placed first, while smaller ones can still make up for it. */
const LARGE_SHARE = 0.05;

/** Gives each row a group and a split, keeping those that it has. */
export function placeRows(rows: readonly Outline[], seed: number): Map<Outline, Placement> {
  const placements = new Map<Outline, Placement>();
  const place = (cluster: Cluster, fallback: Split): void => {
    // A data set's own splits may cut through a cluster, but a group lies in one split.
    const isCut = cluster.rows.some((row) => (row.split ?? fallback) !== fallback);
    for (const row of cluster.rows) {
      const split = row.split ?? fallback;
      placements.set(row, { split, group: row.group ?? (isCut ? `${cluster.name}-${split}` : cluster.name) });
    }
  };
  // Clusters with and without a vulnerable function are dealt apart, so that each split gets its share of both.
  const strata: Cluster[][] = [[], []];
  for (const cluster of clustersOf(rows)) {
    const rank = cluster.rows.reduce((highest, row) => Math.max(highest, heldOutRank(row.split)), -1);
    if (rank >= 0) place(cluster, SPLITS[rank]);
    else strata[Number(cluster.rows.some((row) => row.label === 1))].push(cluster);
  }
  for (const stratum of strata) for (const [cluster, split] of deal(stratum, seed)) place(cluster, split);
  return placements;
}

/** In a seeded order, each cluster goes to the split that is furthest behind its share. */
function* deal(clusters: readonly Cluster[], seed: number): Generator<[Cluster, Split]> {
  const large = LARGE_SHARE * clusters.reduce((sum, cluster) => sum + cluster.rows.length, 0);
  const queue = clusters
    .map((cluster) => ({
      cluster,
      urgency: cluster.rows.length > large ? cluster.rows.length : 0,
      lot: hash("sha256", `${seed} ${cluster.name}`),
    }))
    .sort((a, b) => b.urgency - a.urgency || (a.lot < b.lot ? -1 : 1));
  const counts: Record<Split, number> = { train: 0, valid: 0, test: 0 };
  for (const { cluster } of queue) {
    const fullness = (split: Split): number => (counts[split] + cluster.rows.length / 2) / SHARES[split];
    const split = SPLITS.reduce((best, next) => (fullness(next) < fullness(best) ? next : best));
    counts[split] += cluster.rows.length;
    yield [cluster, split];
  }
}

/** The connected components of rows that share a tie or a body. */
function clustersOf(rows: readonly Outline[]): Cluster[] {
  const parents = rows.map((_, at) => at);
  const rootOf = (start: number): number => {
    let at = start;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  };
  const firstWith = new Map<string, number>();
  rows.forEach((row, at) => {
    for (const key of [...row.ties, ...row.bodies]) {
      const first = firstWith.get(key);
      if (first === undefined) firstWith.set(key, at);
      else parents[rootOf(at)] = rootOf(first);
    }
  });
  const members = new Map<number, Outline[]>();
  rows.forEach((row, at) => {
    const root = rootOf(at);
    if (!members.get(root)?.push(row)) members.set(root, [row]);
  });
  return [...members.values()].map((cluster) => {
    const least = cluster.map((row) => row.bodies[0]).sort()[0];
    return { name: `g${Buffer.from(least, "base64").toString("hex", 0, 6)}`, rows: cluster };
  });
}
