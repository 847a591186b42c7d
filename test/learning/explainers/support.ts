import { codeOf } from "../../../src/code/graph/code.js";
import type { FunctionGraph } from "../../../src/code/graph/types.js";
import type { Network } from "../../../src/learning/detectors/detector.js";
import { assessEncoded } from "../../../src/learning/detectors/inference.js";
import type { NetworkModel } from "../../../src/learning/detectors/model.js";
import { detectorNamed } from "../../../src/learning/detectors/registry.js";
import { resolveSettings } from "../../../src/learning/detectors/settings.js";
import { batchOf } from "../../../src/learning/features/batch.js";
import type { Encoded, Encoder } from "../../../src/learning/features/encoded.js";
import { statementGraph } from "../../../src/learning/features/statement-graph.js";
import { TermCounter } from "../../../src/learning/features/vocabulary.js";
import {
  add,
  type Backend,
  Engine,
  gate,
  linear,
  messageLinks,
  messageRound,
  ParameterStore,
  propagate,
  segmentSum,
  sliceColumns,
} from "../../../src/learning/tensor/index.js";
import { graphOf } from "../../support/graphs.js";

export const SAMPLE =
  "int f(char *p, int n) { char b[8]; int m = n * 2; if (m > 8) return -1; while (n--) b[n] = *p++; note(m); m += 3; free(p); return use(b, m); }";
export const TINY = "void g(char *p) { int n = read(p); if (n) free(p); }";

const SMALL = { width: 12, embedding: 6 };
export const ARCHITECTURES = {
  lens: { width: 12, steps: 2, sizePrior: 0, shift: 0 },
  devign: { ...SMALL, steps: 2 },
  reveal: { ...SMALL, steps: 2, hidden: 16 },
  ivdetect: SMALL,
  deepwukong: { ...SMALL, hidden: 16 },
};
export type Architecture = keyof typeof ARCHITECTURES;

function modelOf(name: string, hash: string, engine: Engine, encoder: Encoder, network: Network) {
  const assess = (functions: readonly Encoded[]) => assessEncoded(engine, network, functions);
  return {
    name,
    hash,
    engine,
    encoder,
    network,
    thresholds: { c: 0.5, cpp: 0.5, java: 0.5 },
    assess: (graphs: readonly FunctionGraph[]) => assess(graphs.map((graph) => encoder.encode(graph))),
    assessEncoded: assess,
  } as unknown as NetworkModel;
}

export async function subjectOf({ encoder }: NetworkModel, code: string) {
  const graph = await graphOf(code);
  return { graph, encoded: encoder.encode(graph) };
}

export async function randomModel(name: Architecture, seed = 3, changes: object = {}, backend?: Backend) {
  const detector = await detectorNamed(name);
  const settings = resolveSettings(detector.settings, { ...ARCHITECTURES[name], ...changes }, name);
  const encoder = detector.encoder(settings);
  const counter = new TermCounter();
  counter.addGroup([encoder.encode(await graphOf(SAMPLE)).terms, encoder.encode(await graphOf(TINY)).terms]);
  const engine = new Engine({ backend });
  const store = new ParameterStore(engine, { seed });
  const model = modelOf(
    name,
    `${name}-${seed}`,
    engine,
    encoder,
    detector.build(store, settings, counter.vocabulary(1, 1000)),
  );
  const biases = [...store.parameters.values()].filter((each) => /bias$|offset$/i.test(each.name));
  return { model, store, biases, subject: await subjectOf(model, SAMPLE) };
}

export function logitOf({ engine, network }: NetworkModel, encoded: Encoded, blank = false) {
  return engine.scope(() => {
    const batch = batchOf([encoded]);
    const features = network.embed(batch);
    if (blank) features.view().fill(0);
    return network.forward(batch, features).logits.item();
  });
}

export const sum = (values: Iterable<number>) => [...values].reduce((a, b) => a + b, 0);

/** The planted model's logit is 8 for each edge from a `receive` to a `copy`, less 3. Its third feature is unused. */
export function plantedModel() {
  const engine = new Engine();
  const encoder: Encoder = {
    name: "planted",
    encode: (graph) => ({
      ...statementGraph.encode(graph),
      terms: Int32Array.from(graph.nodes, (node) =>
        [/receive/, /copy/, /./, /^/].findIndex((word) => word.test(codeOf(graph, node))),
      ),
    }),
  };
  const network: Network = {
    embed: ({ functions, nodes }) =>
      engine.tensor(
        nodes,
        3,
        functions.flatMap(({ terms }) => [...terms].flatMap((term) => [0, 1, 2].map((kind) => Number(term === kind)))),
      ),
    forward({ nodes, from, to, offsets }, features, mask) {
      const links = messageLinks(engine, nodes, { from, to });
      const states = messageRound(features, (x) => {
        const hits = gate(sliceColumns(propagate(x, links, mask), 0, 1), sliceColumns(x, 1, 2));
        return add(
          linear(hits, engine.tensor(1, 4, [1, 0, 0, 0])),
          linear(x, engine.tensor(3, 4, [0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])),
        );
      });
      return {
        states,
        logits: linear(segmentSum(states, offsets), engine.tensor(4, 1, [8, 0, 0, 0]), engine.full(1, 1, -3)),
      };
    },
  };
  return modelOf("planted", "planted", engine, encoder, network);
}

export function plantedCode(before: number, between: number, after: number) {
  const filler = (count: number) => Array.from({ length: count }, (_, at) => `n = step(n, ${at}, n + 1);`).join("\n");
  return `void f(char *out, int n) {\n${filler(before)}\nint a = receive();\n${filler(between)}\ncopy(out, a);\n${filler(after)}\n}`;
}
