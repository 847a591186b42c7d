import type { Backend } from "../kernels.js";
import { gpuKernels } from "./kernels.js";
import { Queue } from "./queue.js";

export interface GpuBackend extends Backend {
  /** Whether the processor is only playing a GPU, which is far slower than the other back ends. */
  readonly isSoftware: boolean;
}

/** More than this gains little on the largest GPUs. */
const MOST_NODES_PER_PASS = 8192;
/** About twice what a node takes in a training step of Devign. A pass that needs more is halved. */
const BYTES_PER_NODE = 2 ** 18;

let opened: Promise<GpuBackend> | undefined;

async function open(): Promise<GpuBackend> {
  const queue = await Queue.open();
  const { name, isSoftware, limitBytes } = queue.adapter;
  return {
    name: `WebGPU ${name}`,
    isSoftware,
    limitBytes,
    nodesPerPass: Math.min(MOST_NODES_PER_PASS, Math.round(limitBytes / BYTES_PER_NODE)),
    createKernels: (memory) => gpuKernels(queue, memory),
  };
}

/** The back end on WebGPU's best adapter, which all of a thread's engines share. A `UserError` says why there is none. */
export function gpuBackend(): Promise<GpuBackend> {
  opened ??= open();
  return opened;
}
