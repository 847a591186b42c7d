// Times the numeric engine beside PyTorch Geometric, on the same weights and inputs.
import { setTimeout as sleep } from "node:timers/promises";
import { build } from "esbuild";
import { packagePath } from "../src/base/package.js";
import { Adam, availableBackends, type Parameter, type ParameterStore } from "../src/learning/tensor/index.js";
import { ReplicaGroup } from "../src/learning/training/replicas.js";
import { type Arrays, disagreement, encodeArrays, type Peer, startPeer } from "./engine-peer.js";
import { BATCHES, graphsOf, handsOf, Network, type Setup, type Workload } from "./engine-work.js";

interface Row {
  readonly title: string;
  readonly workload: Workload;
  readonly threads: number;
  readonly explaining: boolean;
  /** Steps in one timed turn. */
  readonly repeats: number;
  readonly targets: { readonly native?: number; readonly wasm?: number };
}

/** One back end, ready to run a row. */
interface Runner {
  readonly backend: string;
  readonly store: ParameterStore;
  /** Outputs and gradients on the first batch. */
  readonly results: Arrays;
  step(batch: number): unknown;
  close(): unknown;
}

const WIDE: Workload = { width: 200, steps: 6, terms: 100, termsPerNode: 1, graphs: 32, spread: 20 };
const NARROW: Workload = { width: 32, steps: 3, terms: 20_000, termsPerNode: 12, graphs: 64, spread: 20 };
const ONE_GRAPH: Workload = { ...WIDE, graphs: 1, spread: 0 };

function trainingRows(title: string, workload: Workload, repeats: number, targets: Row["targets"]): Row[] {
  return [1, 2].map((threads) => ({ title, workload, threads, explaining: false, repeats, targets }));
}

const ROWS: readonly Row[] = [
  ...trainingRows("training step, width 200", WIDE, 1, { native: 1.5, wasm: 0.55 }),
  ...trainingRows("training step, width 32", NARROW, 8, {}),
  {
    title: "edge-mask gradient",
    workload: ONE_GRAPH,
    threads: 1,
    explaining: true,
    repeats: 20,
    targets: { native: 2 },
  },
];

const WARM_UP_TURNS = 2;
const TURNS = 25;
const TOLERANCE = 1e-4;
const RATE = 1e-4;
/** OpenMP's threads spin for up to 200 ms after their work, which would take a core from the next turn. */
const SPIN_MS = 220;
const WORKER = packagePath("build", "engine.worker.js");

function arraysOf(store: ParameterStore, read: (parameter: Parameter) => Float32Array): Arrays {
  return Object.fromEntries([...store.parameters].map(([name, parameter]) => [name, read(parameter)]));
}

async function startRunner(row: Row, backend: string): Promise<Runner> {
  const setup: Setup = { workload: row.workload, backend, threads: row.threads };
  const network = new Network(setup);
  const { store } = network;
  if (row.explaining) {
    return { backend, store, results: network.explain(0), step: (batch) => network.explain(batch), close: () => {} };
  }
  const adam = new Adam(store, { rate: RATE });
  const replicas = await ReplicaGroup.start(network, row.threads, WORKER, setup);
  const learn = (batch: number): Promise<Float32Array[]> =>
    replicas.learn(Array.from({ length: row.threads }, (_, part) => ({ batch, part })));
  const logits = Float32Array.from((await learn(0)).flatMap((part) => [...part]));
  const results = { logits, ...arraysOf(store, (parameter) => store.gradientOf(parameter).read()) };
  store.zeroGradients();
  return {
    backend,
    store,
    results,
    step: (batch) => learn(batch).then(() => adam.step()),
    close: () => replicas.close(),
  };
}

function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Milliseconds a step for the peer and then each runner. They take turns, so other load falls on all alike. */
async function race({ repeats, threads }: Row, peer: Peer, runners: readonly Runner[]): Promise<number[]> {
  const times: number[][] = [[], ...runners.map(() => [])];
  for (let turn = 0; turn < WARM_UP_TURNS + TURNS; turn++) {
    const batches = Array.from({ length: repeats }, (_, at) => (turn * repeats + at) % BATCHES);
    times[0].push(await peer.ask<number>("time", { batches }));
    if (threads > 1) await sleep(SPIN_MS);
    for (const [index, runner] of runners.entries()) {
      const start = performance.now();
      for (const batch of batches) await runner.step(batch);
      times[index + 1].push(performance.now() - start);
    }
  }
  return times.map((each) => median(each.slice(WARM_UP_TURNS)) / repeats);
}

async function benchRow(row: Row, peer: Peer, backends: readonly string[]): Promise<void> {
  const { title, workload, threads, explaining, targets } = row;
  const runners = await Promise.all(backends.map((backend) => startRunner(row, backend)));
  try {
    const weights = encodeArrays(arraysOf(runners[0].store, (parameter) => parameter.read()));
    const batches = Array.from({ length: BATCHES }, (_, batch) =>
      graphsOf(workload, batch, handsOf(workload, batch, threads).flat()),
    );
    const options = { workload, weights, batches, threads, explaining, rate: RATE };
    const expected = await peer.ask<Record<string, string>>("load", options);
    const gaps = runners.map(({ backend, results }) => {
      const gap = disagreement(results, expected);
      if (!(gap <= TOLERANCE)) throw new Error(`${title}: ${backend} differs from the peer by ${gap}`);
      return gap;
    });
    const [theirs, ...ours] = await race(row, peer, runners);
    for (const [at, backend] of backends.entries()) {
      const speed = theirs / ours[at];
      const target = backend === "wasm" ? targets.wasm : targets.native;
      const verdict = target ? `${target}, ${speed >= target ? "met" : "MISSED"}` : "none";
      const figures = [ours[at].toFixed(1), theirs.toFixed(1), speed.toFixed(2), verdict, gaps[at].toExponential(0)];
      console.log(`| ${[title, threads, backend, ...figures].join(" | ")} |`);
    }
  } finally {
    await Promise.all(runners.map((runner) => runner.close()));
  }
}

/** Prints a Markdown table for the fastest back end and for wasm. */
export async function benchEngine(): Promise<void> {
  const peer = startPeer();
  try {
    // Worker threads cannot load TypeScript.
    const entryPoints = [packagePath("bench", "engine.worker.ts")];
    await build({ entryPoints, outfile: WORKER, bundle: true, format: "esm", platform: "node" });
    console.log(`Peer: ${await peer.ask<string>("version")}\n`);
    console.log("| Work | Threads | Back end | Ours, ms | Peer, ms | Times as fast | Target | Disagreement |");
    console.log("|---|--:|---|--:|--:|--:|---|--:|");
    const backends = [...new Set([availableBackends()[0].name, "wasm"])];
    for (const row of ROWS) await benchRow(row, peer, backends);
  } finally {
    peer.close();
  }
}
