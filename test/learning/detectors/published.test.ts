import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Random } from "../../../src/base/random.js";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { readModel } from "../../../src/learning/detectors/model-file.js";
import { detectorNamed } from "../../../src/learning/detectors/registry.js";
import { resolveSettings } from "../../../src/learning/detectors/settings.js";
import { batchOf } from "../../../src/learning/features/batch.js";
import { TermCounter } from "../../../src/learning/features/vocabulary.js";
import { Engine, ParameterStore } from "../../../src/learning/tensor/index.js";
import { type TrainOptions, train } from "../../../src/learning/training/train.js";
import { graphOf } from "../../support/graphs.js";
import { makeTree } from "../../support/tree.js";

const FILLERS = ["tick();", "note(count);", "count += 2;", "fflush(out);"];

/** The sides differ only in where a brace closes, and no node holds braces: before the fix, `memcpy` is unguarded. */
function guardedPair(random: Random) {
  const filler = () => Array.from({ length: random.below(3) }, () => random.pick(FILLERS)).join(" ");
  const head = `void f(char *out, int count) { ${filler()} if (count < 9) { puts(out); ${filler()}`;
  const tail = `${filler()} }`;
  return { before: `${head} } memcpy(out, in, 9); ${tail}`, after: `${head} memcpy(out, in, 9); } ${tail}` };
}

function setUp(pairs: number, extraRows: object[] = []) {
  const random = new Random(5);
  const rows = Array.from({ length: pairs }, (_, at) => ({
    id: `pair-${at}`,
    split: at % 4 ? "train" : "valid",
    ...guardedPair(random),
  }));
  const lines = [...rows, ...extraRows].map((row) => JSON.stringify({ language: "c", ...row }));
  const root = makeTree({ "data.jsonl": lines.join("\n") });
  return async (name: string, options: Partial<TrainOptions>) => {
    const output = join(root, name);
    await train([join(root, "data.jsonl")], { output, jobs: 1, cache: join(root, "cache"), ...options });
    return output;
  };
}

const SMALL = { width: 16, embedding: 8, embeddingEpochs: 2 };
const VARIANTS = [
  ["devign", { ...SMALL, steps: 2 }],
  ["reveal", { ...SMALL, steps: 2, hidden: 16, dropout: 0.1, classifierBatch: 8, classifierRate: 0.01 }],
  ["ivdetect", { ...SMALL, dropout: 0.1 }],
  ["deepwukong", { ...SMALL, hidden: 16, dropout: 0, rate: 0.005 }],
  ["deepwukong", { ...SMALL, hidden: 16, dropout: 0, rate: 0.005, slices: true, classifier: "sigmoid" }],
] as const;

const SAMPLES = [
  "int f(char *p, int n) { char b[8]; int m = n * 2; if (m > 8) return -1; while (n--) b[n] = *p++; return use(b); }",
  "void g() {}",
  "void h(struct s *s) { free(s->data); log(s->data); }",
];

describe.each(VARIANTS)("%s %j", (name, given) => {
  async function untrained(texts: string[]) {
    const detector = await detectorNamed(name);
    const settings = resolveSettings(detector.settings, given, name);
    const graphs = await Promise.all(texts.map((text) => graphOf(text)));
    const functions = graphs.map((graph) => detector.encoder(settings).encode(graph));
    const counter = new TermCounter();
    counter.addGroup(functions.map(({ terms }) => terms));
    const engine = new Engine();
    const store = new ParameterStore(engine, { seed: 3 });
    const network = detector.build(store, settings, counter.vocabulary(1, 1000));
    const logitsOf = (some: typeof functions, mask?: number[]) =>
      engine.scope(() => {
        const batch = batchOf(some);
        return [
          ...network.forward(batch, network.embed(batch), mask && engine.tensor(mask.length, 1, mask)).logits.read(),
        ];
      });
    const batch = batchOf(functions.slice(0, 1));
    const features = engine.scope(() => network.embed(batch).read());
    const input = (values: Float32Array) => engine.tensor(batch.nodes, features.length / batch.nodes, values);
    return { engine, store, network, functions, logitsOf, batch, features, input };
  }

  test("learns a rule that only edges reveal, and decides it at 0.5", async () => {
    const settings = { epochs: 10, patience: 10, batch: 8, rate: 0.01, ...given };
    const model = await loadModel(await setUp(80)("model", { detector: name, settings }));
    const random = new Random(99);
    let [ordered, right] = [0, 0];
    for (let pair = 0; pair < 20; pair++) {
      const graphs = await Promise.all(Object.values(guardedPair(random)).map((code) => graphOf(code)));
      const [flawed, fixed] = model.assess(graphs);
      ordered += Number(flawed.score > fixed.score);
      right += Number(flawed.score > 0.5) + Number(fixed.score < 0.5);
      if ("slices" in given) continue;
      const [first, second] = graphs.map((graph) =>
        model.engine.scope(() => model.network.embed(batchOf([model.encoder.encode(graph)])).read()),
      );
      expect(first).toEqual(second);
    }
    expect(ordered / 20).toBeGreaterThanOrEqual(0.9);
    expect(right / 40).toBeGreaterThan(0.7);
  });

  test("a score is finite and the same in any batch, from an empty function to a huge one", async () => {
    const huge = `int f(int n) { ${"if (n) n = g(n, 1);".repeat(600)} return ${"n + ".repeat(600)} 1; }`;
    const { functions, logitsOf } = await untrained([...SAMPLES, huge]);
    const together = logitsOf(functions);
    expect(together.every(Number.isFinite)).toBe(true);
    expect(together).toEqual(functions.flatMap((one) => logitsOf([one])));
  });

  test("a mask of ones changes nothing, and its gradient is the slope", async () => {
    const { engine, network, functions, logitsOf, batch, features, input } = await untrained(SAMPLES);
    const ones = Array.from(batch.from, () => 1);
    const logitWith = (mask?: number[]) => logitsOf(functions.slice(0, 1), mask)[0];
    expect(logitWith(ones)).toBe(logitWith());
    const gradient = engine.record({}, (tape) => {
      const mask = tape.watch(engine.tensor(ones.length, 1, ones));
      const { logits, states } = network.forward(batch, input(features), mask);
      tape.backward(logits);
      expect(states.rows).toBe(batch.nodes);
      expect(tape.gradient(states).some((value) => value !== 0)).toBe(true);
      return tape.gradient(mask);
    });
    const edge = gradient.reduce((best, value, at) => (Math.abs(value) > Math.abs(gradient[best]) ? at : best), 0);
    const slope = (logitWith(ones.with(edge, 1.02)) - logitWith(ones.with(edge, 0.98))) / 0.04;
    expect(slope / gradient[edge]).toBeCloseTo(1, 0.5);
  });

  test("DeepLIFT adds up to the difference, and LRP without biases to the logit", async () => {
    const { engine, store, network, batch, features, input } = await untrained(SAMPLES);
    const shareExplained = (rule: "deeplift" | "lrp") =>
      engine.record({ rule }, (tape) => {
        const x = tape.watch(input(features));
        const { logits } = network.forward(batch, x);
        const zeros = () => network.forward(batch, input(features.map(() => 0))).logits.item();
        const base = rule === "deeplift" ? tape.reference(zeros) : 0;
        tape.backward(logits);
        return tape.attribution(x).reduce((sum, part) => sum + part, 0) / (logits.item() - base);
      });
    expect(shareExplained("deeplift")).toBeCloseTo(1, 2);
    for (const parameter of store.parameters.values()) if (/bias$/i.test(parameter.name)) parameter.view().fill(0);
    expect(shareExplained("lrp")).toBeCloseTo(1, 2);
  });

  test("a run killed in each of its stages ends as an unbroken one", async () => {
    const safe = Array.from({ length: 5 }, (_, at) => ({
      split: "train",
      label: 0,
      code: `int g() { return ${at}; }`,
    }));
    const run = setUp(12, safe);
    const options = { detector: name, settings: { ...given, epochs: 2, batch: 8, weightDecay: 0.01 } };
    const stages = ["word vectors", "network", ...(name === "reveal" ? ["classifier"] : [])];
    const resumed: unknown[] = [];
    const onStart: TrainOptions["onStart"] = ({ resumedStage }) => resumed.push(resumedStage);
    for (const last of stages) {
      const onStep: TrainOptions["onStep"] = (epoch, _done, _total, stage) => {
        if (stage === last && (epoch === 2 || stage === "word vectors")) throw new Error("killed");
      };
      await expect(run("broken", { ...options, onStart, onStep })).rejects.toThrow("killed");
      const foreign = { ...options, settings: { ...options.settings, embedding: 6 } };
      await expect(run("broken", foreign)).rejects.toThrow("other settings (embedding 8)");
    }
    const broken = readFileSync(await run("broken", { ...options, onStart }));
    expect(resumed).toEqual([undefined, ...stages]);
    expect(broken.equals(readFileSync(await run("whole", options)))).toBe(true);
  });
});

test.each([
  ["devign", { batch: 32, width: 256, steps: 4, classifier: "sigmoid" }],
  ["reveal", { batch: 32, width: 256, steps: 4, dropout: 0.2 }],
  ["ivdetect", { batch: 32, width: 256, dropout: 0.5, classifier: "sigmoid" }],
  ["deepwukong", { batch: 32, width: 256, hidden: 256, dropout: 0.5, classifier: "sigmoid" }],
])("the twin of %s is the published one, and scales with it", async (name, changes) => {
  const { settings, twin } = await detectorNamed(name);
  expect(twin?.(resolveSettings(settings, {}, name))).toEqual(changes);
  expect(twin?.(resolveSettings(settings, { width: 50 }, name))).toEqual({ ...changes, width: 64 });
});

test("threads agree with one thread, word vectors stay frozen, and a pair is left out whole", async () => {
  const long = `void f() { ${"g();".repeat(30)} }`;
  const run = setUp(12, [{ id: "grown", split: "train", before: "void f() {}", after: long }]);
  const weightsWith = async (jobs: number, epochs: number) => {
    const settings = { ...SMALL, steps: 1, hidden: 8, epochs, batch: 6, weightDecay: 0.1, maxNodes: 20 };
    const onStart: TrainOptions["onStart"] = (counts) => expect(counts).toMatchObject({ training: 18, oversized: 2 });
    const { tensors } = readModel(await run("model", { detector: "reveal", settings, jobs, onStart }));
    return ["words.table", "gated.message"].map((name) => [...(tensors.get(name)?.data ?? [])]);
  };
  const [words, messages] = await weightsWith(1, 1);
  expect(words.some((value) => Math.abs(value) > 1)).toBe(true);
  expect((await weightsWith(2, 1))[1]).toEqual(messages.map((value) => expect.closeTo(value, 4)));
  expect((await weightsWith(1, 3))[0]).toEqual(words);
});
