import { createRequire } from "node:module";
import { packagePath } from "../base/package.js";
import type { Backend, Kernels } from "./kernels.js";

/** One instruction set's kernels. Each reads its arguments from the start of memory, and leaves its result there. */
type Table = Record<keyof Kernels, (call: Float64Array) => void>;

const MOST_ARGUMENTS = 16;

function bind(table: Table, memory: WebAssembly.Memory): Kernels {
  // Passing numbers through memory is cheaper than having N-API unwrap each one.
  const call = new Float64Array(memory.buffer, 0, MOST_ARGUMENTS);
  const kernels = Object.entries(table).map(([name, run]) => [
    name,
    (...values: (number | boolean)[]): number => {
      for (let at = 0; at < values.length; at++) call[at] = Number(values[at]);
      run(call);
      return call[0];
    },
  ]);
  return Object.fromEntries(kernels);
}

/** A back end for each instruction set that this processor has, fastest first. None if the addon does not load. */
export function nativeBackends(addonPath: string = packagePath("build", "native.node")): Backend[] {
  let tables: Record<string, Table>;
  try {
    tables = createRequire(import.meta.url)(addonPath);
  } catch {
    // It was never built, or was built on another kind of machine.
    return [];
  }
  return Object.entries(tables).map(([instructions, table]) => ({
    name: `native ${instructions}`,
    createKernels: (memory) => bind(table, memory),
  }));
}
