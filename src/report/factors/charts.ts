import type { Contribution, Method } from "../../research/factors/profile.js";
import { type Cluster, leavesOf } from "../../research/factors/similarity/dendrogram.js";
import type { Similarity } from "../../research/factors/similarity/similarity.js";
import { type Chart, PALETTE } from "../common/chart.js";
import { cweLabel } from "./cwe-names.js";

export const METHOD_NAMES: Readonly<Record<Method, string>> = { shap: "SHAP", meanCentroid: "Mean-Centroid PredDiff" };
const UNITS: Readonly<Record<Method, string>> = {
  shap: "mean |SHAP| (logits)",
  meanCentroid: "Mean-Centroid PredDiff (radians)",
};

export function ranking(contributions: readonly Contribution[], method: Method): string[] {
  return contributions.toSorted((a, b) => b[method] - a[method]).map(({ name }) => name);
}

/** The two methods side by side, in SHAP's order. */
export function contributionBars(contributions: readonly Contribution[]): Chart {
  // Orders are given as domains, since `sort` becomes an expression, in which Vega misreads the string "if".
  const y = { field: "name", type: "nominal", title: null, scale: { domain: ranking(contributions, "shap") } } as const;
  return {
    description: "Contributions by SHAP and by Mean-Centroid PredDiff",
    // Vega marks the objects that it is given.
    data: { values: contributions.map((one) => ({ ...one })) },
    hconcat: (["shap", "meanCentroid"] as const).map((method, at) => ({
      width: 280,
      height: { step: 15 },
      mark: { type: "bar", color: PALETTE[at], aria: false },
      encoding: { y, x: { field: method, type: "quantitative", title: UNITS[method], axis: { tickCount: 5 } } },
    })),
  };
}

/** A row for each list, as shares of its sum, so that models with logits of different sizes can be compared. */
export function shareMap(rows: readonly (readonly [string, readonly Contribution[]])[], method: Method): Chart {
  const totals = new Map<string, number>();
  const values = rows.flatMap(([row, contributions]) => {
    const sum = contributions.reduce((total, one) => total + one[method], 0) || 1;
    return contributions.map((one) => ({ row, name: one.name, share: one[method] / sum }));
  });
  for (const { name, share } of values) totals.set(name, (totals.get(name) ?? 0) + share);
  const order = [...totals].sort((a, b) => b[1] - a[1]).map(([name]) => name);
  return {
    description: `Shares of the contributions by ${METHOD_NAMES[method]}`,
    data: { values },
    width: { step: 22 },
    height: { step: 16 },
    mark: { type: "rect", aria: false },
    encoding: {
      x: { field: "name", type: "nominal", title: null, scale: { domain: order }, axis: { labelAngle: -50 } },
      y: { field: "row", type: "nominal", title: null, sort: null, axis: { labelLimit: 0 } },
      color: { field: "share", type: "quantitative", scale: { scheme: "blues" }, legend: { format: ".0%" } },
    },
  };
}

export function labelsOf({ items }: Similarity): string[] {
  const isPooled = items.some(({ dataset }) => dataset !== items[0].dataset);
  return items.map(({ cwe, dataset }) => cweLabel(cwe) + (isPooled ? ` (${dataset})` : ""));
}

export function distanceMap(similarity: Similarity): Chart {
  const labels = labelsOf(similarity);
  const domain = leavesOf(similarity.tree).map((leaf) => labels[leaf]);
  const values = similarity.distances.flatMap((row, a) =>
    row.map((distance, b) => ({ a: labels[a], b: labels[b], distance })),
  );
  const largest = Math.max(...similarity.distances.flat());
  const step = labels.length > 30 ? 20 : 28;
  return {
    description: "Kendall tau distances between the CWEs' rankings",
    data: { values },
    width: { step },
    height: { step },
    encoding: {
      x: { field: "a", type: "nominal", title: null, scale: { domain }, axis: { labelLimit: 0 } },
      y: { field: "b", type: "nominal", title: null, scale: { domain }, axis: { labelLimit: 0 } },
    },
    layer: [
      {
        mark: { type: "rect", aria: false },
        encoding: { color: { field: "distance", type: "quantitative", scale: { scheme: "viridis" } } },
      },
      {
        // The scheme runs from dark to light.
        mark: {
          type: "text",
          fontSize: step / 2.8,
          aria: false,
          color: { expr: `datum.distance > ${0.55 * largest} ? "black" : "white"` },
        },
        encoding: { text: { field: "distance", type: "quantitative", format: ".2f" } },
      },
    ],
  };
}

export function dendrogram(similarity: Similarity): Chart {
  const labels = labelsOf(similarity);
  const order = leavesOf(similarity.tree);
  const lines: { x: number; x2: number; y: number; y2: number }[] = [];
  const draw = (cluster: Cluster): { x: number; y: number } => {
    if (typeof cluster === "number") return { x: 0, y: order.indexOf(cluster) };
    const [first, second] = cluster.parts.map(draw);
    const x = cluster.height;
    for (const end of [first, second]) lines.push({ ...end, x2: x, y2: end.y });
    lines.push({ x, x2: x, y: first.y, y2: second.y });
    return { x, y: (first.y + second.y) / 2 };
  };
  draw(similarity.tree);
  const leaves = order.map((leaf, y) => ({ x: 0, y, label: labels[leaf], group: similarity.items[leaf].group }));
  const x = { field: "x", type: "quantitative", title: "mean distance", axis: { tickCount: 6 } } as const;
  const y = {
    field: "y",
    type: "quantitative",
    axis: null,
    scale: { domain: [order.length, -1] as number[], nice: false },
  } as const;
  return {
    description: "The CWEs, clustered by average linkage",
    width: 440,
    height: 15 * (order.length + 1),
    layer: [
      {
        data: { values: lines },
        mark: { type: "rule", color: "#59636e", aria: false },
        encoding: { x, y, x2: { field: "x2" }, y2: { field: "y2" } },
      },
      {
        data: { values: leaves },
        mark: { type: "text", align: "right", dx: -9 },
        encoding: { x, y, text: { field: "label" } },
      },
      {
        data: { values: leaves.filter(({ group }) => group !== undefined) },
        mark: { type: "circle", size: 90, opacity: 1, aria: false },
        encoding: { x, y, color: { field: "group", type: "nominal", legend: { labelLimit: 0 } } },
      },
    ],
  };
}
