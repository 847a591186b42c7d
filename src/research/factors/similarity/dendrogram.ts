/** A leaf is an index into the distance matrix. */
export type Cluster = number | { readonly height: number; readonly parts: readonly [Cluster, Cluster] };

export function leavesOf(cluster: Cluster): number[] {
  return typeof cluster === "number" ? [cluster] : cluster.parts.flatMap(leavesOf);
}

/** Joins the two closest clusters, by the mean distance between their members, until one is left. */
export function averageLinkage(distances: readonly (readonly number[])[]): Cluster {
  let clusters: Cluster[] = distances.map((_, leaf) => leaf);
  while (clusters.length > 1) {
    const members = clusters.map(leavesOf);
    let best = { height: Number.POSITIVE_INFINITY, first: 0, second: 1 };
    for (let second = 1; second < members.length; second++) {
      for (let first = 0; first < second; first++) {
        let sum = 0;
        for (const a of members[first]) for (const b of members[second]) sum += distances[a][b];
        const height = sum / (members[first].length * members[second].length);
        if (height < best.height) best = { height, first, second };
      }
    }
    const { height, first, second } = best;
    clusters = clusters.with(first, { height, parts: [clusters[first], clusters[second]] }).toSpliced(second, 1);
  }
  return clusters[0];
}
