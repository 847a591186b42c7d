// Times GNNExplainer on many functions, beside PyTorch Geometric's and beside a batched loop in PyTorch.
import type { FunctionGraph } from "../src/code/graph/types.js";
import type { Network as DetectorNetwork } from "../src/learning/detectors/detector.js";
import type { NetworkModel } from "../src/learning/detectors/model.js";
import type { Subject } from "../src/learning/explainers/explainer.js";
import { gnnExplainerMasks } from "../src/learning/explainers/gnnexplainer.js";
import { type GnnExplainerSettings, PRESETS } from "../src/learning/explainers/settings.js";
import type { Backend } from "../src/learning/tensor/index.js";
import { range } from "../src/learning/tensor/ops/links.js";
import { disagreement, type Peer } from "./engine-peer.js";
import { median, printFigures, weightsOf } from "./engine-steps.js";
import { type Graphs, graphsOf, Network, WIDE } from "./engine-work.js";

/** The standard preset, less what the peer lacks. */
const SETTINGS: GnnExplainerSettings = { ...PRESETS.standard.gnnexplainer, sharedScale: false, featureMask: false };
const TURNS = 3;
/** Adam magnifies the rounding of a slope near zero, over all its steps. */
const TOLERANCE = 1e-3;

function subjectOf({ terms, termOffsets, from, to }: Graphs): Subject {
  const encoded = {
    statementOf: range(terms.length),
    terms: Int32Array.from(terms),
    termOffsets: Int32Array.from(termOffsets),
    from: Int32Array.from(from),
    to: Int32Array.from(to),
    types: new Int32Array(from.length),
  };
  // The graph would only seed a random start.
  return { encoded, graph: { nodes: [], edges: [] } as unknown as FunctionGraph };
}

function modelOf(ours: Network): NetworkModel {
  const network: DetectorNetwork = {
    embed: ({ functions, nodes }) =>
      ours.embed(
        functions.flatMap(({ terms }) => [...terms]),
        range(nodes + 1),
      ),
    forward: (batch, features, mask) => ours.forward(batch, features, mask),
  };
  return { engine: ours.store.engine, network } as NetworkModel;
}

export async function benchExplainer(peer: Peer, backend: Backend, functions: number = 100): Promise<void> {
  const workload = { ...WIDE, graphs: functions };
  const network = new Network({ workload, backend: backend.name, threads: 1 }, backend);
  const all = [...range(functions)];
  const each = all.map((graph) => graphsOf(workload, 0, [graph]));
  const [model, subjects] = [modelOf(network), each.map(subjectOf)];
  let masks = new Float32Array();
  const times = Array.from({ length: 1 + TURNS }, () => {
    const start = performance.now();
    masks = Float32Array.from(gnnExplainerMasks(model, subjects, SETTINGS).flatMap(({ edges }) => [...edges.values]));
    return performance.now() - start;
  });
  const ours = median(times.slice(1));

  const batches = [graphsOf(workload, 0, all), ...each];
  await peer.ask("load", { workload, weights: weightsOf(network), batches, threads: 1, explaining: true, rate: 0 });
  for (const [call, note, target] of [
    ["explain_each", "", 10],
    ["explain_together", ", against one batch in PyTorch", undefined],
  ] as const) {
    const title = `GNNExplainer, ${functions} functions${note}`;
    const [theirs, expected] = await peer.ask<[number, Record<string, string>]>(call, { settings: SETTINGS });
    const gap = disagreement({ masks }, expected);
    if (!(gap <= TOLERANCE)) throw new Error(`${title}: ${backend.name} differs from the peer by ${gap}`);
    printFigures({ title, threads: 1, backend: backend.name, ours, theirs, target, gap });
  }
}
