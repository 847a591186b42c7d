import { describe, expect, test, vi } from "vitest";
import type { Network } from "../../../src/learning/detectors/detector.js";
import { HAZARD_START } from "../../../src/learning/detectors/lens.js";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { deepLiftByNode } from "../../../src/learning/explainers/deeplift.js";
import { embed, featuresOf, sumRows } from "../../../src/learning/explainers/embedded.js";
import { gnnLrp } from "../../../src/learning/explainers/gnn-lrp/explainer.js";
import { relevanceByLayer, withTrace } from "../../../src/learning/explainers/gnn-lrp/trace.js";
import { searchWalks } from "../../../src/learning/explainers/gnn-lrp/walks.js";
import { activationsByNode, gradCam } from "../../../src/learning/explainers/gradcam.js";
import { PRESETS } from "../../../src/learning/explainers/settings.js";
import type { StatementGraph } from "../../../src/learning/features/statement-graph.js";
import { rankedIds } from "../../../src/learning/metrics/overlap.js";
import { Engine, Gcn, gcnLinks, linear, ParameterStore, relu, segmentMax } from "../../../src/learning/tensor/index.js";
import { Tape } from "../../../src/learning/tensor/tape.js";
import { idOf } from "../../support/graphs.js";
import {
  ARCHITECTURES,
  type Architecture,
  logitOf,
  plantedCode,
  plantedModel,
  randomModel,
  SAMPLE,
  subjectOf,
  sum,
  TINY,
} from "./support.js";

const LRP = PRESETS.paper["gnn-lrp"];

function expectNear(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  const scale = Math.max(...Array.from(expected, Math.abs));
  expect(scale).toBeGreaterThan(0);
  expect(Array.from(actual, (value) => value / scale)).toEqual(
    Array.from(expected, (value) => expect.closeTo(value / scale, 2.7)),
  );
}

describe.each(Object.keys(ARCHITECTURES) as Architecture[])("on %s", (architecture) => {
  /** The part of the logit that the pool passes on. The rest of a soft maximum is its weights' entropy and fixed shifts. */
  function passedOn({ model, subject }: Awaited<ReturnType<typeof randomModel>>) {
    if (architecture !== "lens") return logitOf(model, subject.encoded);
    const { statementOf, firstHazard } = subject.encoded as StatementGraph;
    const [{ nodeLogits }] = model.assessEncoded([subject.encoded]);
    const pooled = [...statementOf.keys()].filter((node) => statementOf[node] >= 0);
    const learned = (node) => nodeLogits[node] - (node < firstHazard ? -Math.log(firstHazard - 2) : HAZARD_START);
    const weights = pooled.map((node) => Math.exp(nodeLogits[node]));
    return sum(pooled.map((node, at) => learned(node) * weights[at])) / sum(weights);
  }

  test("DeepLIFT adds up to the difference from blank features", async () => {
    const {
      model,
      subject: { encoded },
    } = await randomModel(architecture);
    expectNear([sum(deepLiftByNode(model, encoded))], [logitOf(model, encoded) - logitOf(model, encoded, true)]);
  });

  test("without biases, relevance adds up to the logit in every layer", async () => {
    const made = await randomModel(architecture);
    for (const bias of made.biases) bias.view().fill(0);
    const totals = withTrace(made.model, made.subject.encoded, LRP, relevanceByLayer).map(sum);
    expect(totals).toHaveLength({ ivdetect: 5, deepwukong: 4 }[architecture as string] ?? 3);
    expectNear(
      totals,
      totals.map(() => passedOn(made)),
    );
  });

  test.each([0, 1])("with biases and gamma %d, what they absorb makes up the rest", async (gamma) => {
    const made = await randomModel(architecture);
    const { engine, network } = made.model;
    const embedded = embed(made.model, [made.subject.encoded]);
    const [relevance, ...absorbed] = engine.record({ rule: "lrp", gamma }, (tape) => {
      const watched = [featuresOf(engine, embedded), ...made.biases].map((each) => tape.watch(each));
      tape.backward(network.forward(embedded.batch, watched[0]).logits);
      return watched.map((each) => sum(tape.attribution(each)));
    });
    expect(sum(absorbed)).not.toBe(0);
    expectNear([relevance + sum(absorbed)], [passedOn(made)]);
  });

  test("the sums over all walks, each traced alone, are the one pass's values", async () => {
    const { model, biases } = await randomModel(architecture, 4);
    for (const bias of biases) bias.view().fill(0);
    const { encoded } = await subjectOf(model, TINY);
    const [layers, walks] = withTrace(
      model,
      encoded,
      LRP,
      (trace) => [relevanceByLayer(trace), searchWalks(trace, Infinity)] as const,
    );
    expect(walks.some(({ nodes }) => new Set(nodes).size > 1)).toBe(true);
    for (const [level, layer] of layers.entries()) {
      const summed = layer.map((_, node) =>
        sum(walks.filter(({ nodes }) => (nodes[level] ?? nodes.at(-1)) === node).map(({ relevance }) => relevance)),
      );
      expectNear(summed, layer);
    }
    const joined = new Set(
      [...encoded.from].flatMap((from, edge) => [`${from} ${encoded.to[edge]}`, `${encoded.to[edge]} ${from}`]),
    );
    const largest = Math.max(...walks.map(({ relevance }) => Math.abs(relevance)));
    for (const { nodes } of walks.filter(({ relevance }) => Math.abs(relevance) > largest * 1e-4)) {
      expect(nodes.slice(1).every((node, at) => node === nodes[at] || joined.has(`${nodes[at]} ${node}`))).toBe(true);
    }
  });

  test("GNN-LRP takes one backward pass, on a function with millions of walks too", async () => {
    const { model } = await randomModel(architecture, 3, "steps" in ARCHITECTURES[architecture] ? { steps: 6 } : {});
    const subject = await subjectOf(model, `int f(int n, int m) { ${"if (m) n = use(n);".repeat(60)} }`);
    const backward = vi.spyOn(Tape.prototype, "backward");
    expect(gnnLrp(LRP).explain(model, subject).scores?.every(Number.isFinite)).toBe(true);
    expect(backward).toHaveBeenCalledOnce();
    backward.mockRestore();
  });
});

test("the top walk is the planted flow", async () => {
  const model = plantedModel();
  const subject = await subjectOf(model, plantedCode(2, 2, 2));
  const statements = ["int a = receive()", "copy(out, a)"].map((text) => idOf(subject.graph, text));
  expect(gnnLrp({ ...LRP, walks: 3 }).explain(model, subject).walks).toEqual([{ statements, relevance: 8 }]);
});

test("under a sum and a linear head, GradCAM's scores add up to the logit less the bias", async () => {
  const model = plantedModel();
  expect(sum(activationsByNode(model, (await subjectOf(model, plantedCode(2, 2, 2))).encoded))).toBeCloseTo(8, 4);
});

describe("on a ReLU network with a maximum", async () => {
  const engine = new Engine();
  const store = new ParameterStore(engine, { seed: 2 });
  const layers = [new Gcn(store, "a", 3, 4), new Gcn(store, "b", 4, 4)];
  const head = [1, -2, 0.5, 3];
  const network: Network = {
    embed: ({ nodes }) =>
      engine.tensor(
        nodes,
        3,
        Array.from({ length: nodes * 3 }, (_, at) => Math.sin(at * at)),
      ),
    forward(batch, features) {
      const states = layers.reduce((x, layer) => relu(layer.apply(x, gcnLinks(engine, batch.nodes, batch))), features);
      return { states, logits: linear(segmentMax(states, batch.offsets), engine.tensor(4, 1, head)) };
    },
  };
  const model = { ...plantedModel(), engine, network };
  const { encoded } = await subjectOf(model, SAMPLE);
  const embedded = embed(model, [encoded]);
  const { states, products } = engine.record({}, (tape) => {
    const features = tape.watch(featuresOf(engine, embedded));
    const output = network.forward(embedded.batch, features);
    tape.backward(output.logits);
    return { states: output.states.read(), products: sumRows(tape.attribution(features), 3) };
  });

  test("LRP with gamma 0 is gradient times input", () => {
    expectNear(withTrace(model, encoded, { firstGamma: 0, gamma: 0, walks: 0 }, relevanceByLayer)[0], products);
  });

  test("GradCAM's channel weights are the pooled gradient over the number of nodes", () => {
    expectNear(
      activationsByNode(model, encoded),
      sumRows(
        states.map((value, at) => (value * head[at % 4]) / products.length),
        4,
      ),
    );
  });
});

test("GradCAM on lens finds the harm, whose hazard reaches the score round the graph layers", async () => {
  const model = await loadModel("lens");
  const code = "void f(int n) { char *p = malloc(8); if (!p) return; trace(n); free(p); n++; free(p); done(n); }";
  const subject = await subjectOf(model, code);
  const { scores = [] } = gradCam.explain(model, subject);
  expect(rankedIds(scores)[0]).toBe(idOf(subject.graph, "n++") + 1);
});
