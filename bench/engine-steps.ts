// Times one kind of step on some back ends, in turns with the peer.
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "../src/base/package.js";
import { Adam, type Backend, type Parameter, type ParameterStore } from "../src/learning/tensor/index.js";
import { ReplicaGroup } from "../src/learning/training/replicas.js";
import { type Arrays, disagreement, encodeArrays, type Peer } from "./engine-peer.js";
import { BATCHES, graphsOf, handsOf, Network, type Setup, type Workload } from "./engine-work.js";

export interface Row {
  readonly title: string;
  readonly workload: Workload;
  readonly threads: number;
  readonly explaining?: boolean;
  /** Steps in one timed turn. */
  readonly repeats: number;
  /** By the back end's name. */
  readonly targets?: Readonly<Record<string, number>>;
}

/** One back end, ready to run a row. */
interface Runner {
  readonly network: Network;
  /** Outputs and gradients on the first batch. */
  readonly results: Arrays;
  step(batch: number): unknown;
  close(): unknown;
}

/** A line of the table. Times are in milliseconds. */
export interface Figures {
  readonly title: string;
  readonly threads: number;
  readonly backend: string;
  readonly ours: number;
  readonly theirs: number;
  readonly target?: number;
  readonly gap: number;
}

export const WORKER: string = packagePath("build", "engine.worker.js");

const WARM_UP_TURNS = 2;
const TURNS = 25;
const TOLERANCE = 1e-4;
const RATE = 1e-4;
/** OpenMP's threads spin for up to 200 ms after their work, which would take a core from the next turn. */
const SPIN_MS = 220;

function arraysOf(store: ParameterStore, read: (parameter: Parameter) => Float32Array): Arrays {
  return Object.fromEntries([...store.parameters].map(([name, parameter]) => [name, read(parameter)]));
}

export function weightsOf({ store }: Network): Record<string, string> {
  return encodeArrays(arraysOf(store, (parameter) => parameter.read()));
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export function printFigures({ title, threads, backend, ours, theirs, target, gap }: Figures): void {
  const speed = theirs / ours;
  const verdict = target ? `${target}, ${speed >= target ? "met" : "MISSED"}` : "none";
  const figures = [ours.toFixed(1), theirs.toFixed(1), speed.toFixed(2), verdict, gap.toExponential(0)];
  console.log(`| ${[title, threads, backend, ...figures].join(" | ")} |`);
}

async function startRunner(row: Row, backend: Backend): Promise<Runner> {
  const setup: Setup = { workload: row.workload, backend: backend.name, threads: row.threads };
  const network = new Network(setup, backend);
  const { store } = network;
  if (row.explaining) {
    return { network, results: network.explain(0), step: (batch) => network.explain(batch), close: () => {} };
  }
  const adam = new Adam(store, { rate: RATE });
  const replicas = await ReplicaGroup.start(network, row.threads, WORKER, setup);
  const learn = (batch: number): Promise<Float32Array[]> =>
    replicas.learn(Array.from({ length: row.threads }, (_, part) => ({ batch, part })));
  const logits = Float32Array.from((await learn(0)).flatMap((part) => [...part]));
  const results = { logits, ...arraysOf(store, (parameter) => store.gradientOf(parameter).read()) };
  store.zeroGradients();
  return { network, results, step: (batch) => learn(batch).then(() => adam.step()), close: () => replicas.close() };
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
      runner.network.settle();
      times[index + 1].push(performance.now() - start);
    }
  }
  return times.map((each) => median(each.slice(WARM_UP_TURNS)) / repeats);
}

export async function benchRow(row: Row, peer: Peer, backends: readonly Backend[]): Promise<void> {
  const { title, workload, threads, explaining = false, targets } = row;
  const runners = await Promise.all(backends.map((backend) => startRunner(row, backend)));
  try {
    const batches = Array.from({ length: BATCHES }, (_, batch) =>
      graphsOf(workload, batch, handsOf(workload, batch, threads).flat()),
    );
    const options = { workload, weights: weightsOf(runners[0].network), batches, threads, explaining, rate: RATE };
    const expected = await peer.ask<Record<string, string>>("load", options);
    const gaps = runners.map(({ results }, at) => {
      const gap = disagreement(results, expected);
      if (!(gap <= TOLERANCE)) throw new Error(`${title}: ${backends[at].name} differs from the peer by ${gap}`);
      return gap;
    });
    const [theirs, ...ours] = await race(row, peer, runners);
    for (const [at, { name }] of backends.entries()) {
      printFigures({ title, threads, backend: name, ours: ours[at], theirs, target: targets?.[name], gap: gaps[at] });
    }
  } finally {
    await Promise.all(runners.map((runner) => runner.close()));
  }
}
