// Times the numeric engine beside PyTorch Geometric, on the same weights and inputs.
import { build } from "esbuild";
import { messageOf } from "../src/base/errors.js";
import { packagePath } from "../src/base/package.js";
import { availableBackends, type Backend, backendOn } from "../src/learning/tensor/index.js";
import { benchExplainer } from "./engine-explainer.js";
import { ONLY_AVX2, type Peer, startPeer } from "./engine-peer.js";
import { benchRow, type Row, WORKER } from "./engine-steps.js";
import { WIDE, type Workload } from "./engine-work.js";

const NARROW: Workload = { width: 32, steps: 3, terms: 20_000, termsPerNode: 12, graphs: 64, spread: 20 };
const AVX2 = "native AVX2";

const STEP: Row = { title: "training step, width 200", workload: WIDE, threads: 1, repeats: 1 };
const NARROW_STEP: Row = { title: "training step, width 32", workload: NARROW, threads: 1, repeats: 8 };
const GRADIENT: Row = {
  title: "edge-mask gradient",
  workload: { ...WIDE, graphs: 1, spread: 0 },
  threads: 1,
  repeats: 20,
  explaining: true,
};

const ON_PROCESSOR: readonly Row[] = [
  ...[1, 2].map((threads) => ({ ...STEP, threads, targets: { "native AVX-512": 1.5, [AVX2]: 1.4, wasm: 0.55 } })),
  ...[1, 2].map((threads) => ({ ...NARROW_STEP, threads })),
  { ...GRADIENT, targets: { "native AVX-512": 2 } },
];

async function withPeer(settings: NodeJS.ProcessEnv, work: (peer: Peer) => Promise<void>): Promise<void> {
  const peer = startPeer(settings);
  await work(peer).finally(peer.close);
}

async function printHeading(peer: Peer, device: string, note: string = ""): Promise<void> {
  console.log(`\nPeer: ${await peer.ask<string>("use", { device })}${note}\n`);
  console.log("| Work | Threads | Back end | Ours, ms | Peer, ms | Times as fast | Target | Disagreement |");
  console.log("|---|--:|---|--:|--:|--:|---|--:|");
}

/** Prints a Markdown table for the processor's back ends. AVX2 has its own, with the peer held to AVX2 as well. */
export async function benchProcessor(): Promise<void> {
  // Worker threads cannot load TypeScript.
  const entryPoints = [packagePath("bench", "engine.worker.ts")];
  await build({ entryPoints, outfile: WORKER, bundle: true, format: "esm", platform: "node" });
  for (const isAvx2 of [false, true]) {
    const backends = availableBackends().filter(({ name }) => (name === AVX2) === isAvx2);
    if (backends.length === 0) continue;
    await withPeer(isAvx2 ? ONLY_AVX2 : {}, async (peer) => {
      await printHeading(peer, "cpu", isAvx2 ? ", held to AVX2" : "");
      for (const row of ON_PROCESSOR) await benchRow(row, peer, backends);
    });
  }
}

/** Prints a Markdown table for the GPU, or why there is none. */
export async function benchGpu(): Promise<void> {
  let backend: Backend;
  try {
    backend = await backendOn("gpu");
  } catch (error) {
    return console.log(`\n${messageOf(error)}`);
  }
  const rows: Row[] = [
    { ...STEP, repeats: 8, targets: { [backend.name]: 2 } },
    { ...STEP, title: `${STEP.title}, 128 graphs`, workload: { ...WIDE, graphs: 128 }, repeats: 8 },
    NARROW_STEP,
    GRADIENT,
  ];
  await withPeer({}, async (peer) => {
    await printHeading(peer, "cuda");
    for (const row of rows) await benchRow(row, peer, [backend]);
    await benchExplainer(peer, backend);
  });
}

export async function benchEngine(): Promise<void> {
  await benchProcessor();
  await benchGpu();
}
