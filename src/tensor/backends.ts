import { readFileSync } from "node:fs";
import { packagePath } from "../base/package.js";
import type { Backend, Kernels } from "./kernels.js";
import { nativeBackends } from "./native.js";

let native: Backend[] | undefined;
let compiled: WebAssembly.Module | undefined;

export const wasmBackend: Backend = {
  name: "wasm",
  createKernels(memory: WebAssembly.Memory): Kernels {
    compiled ??= new WebAssembly.Module(readFileSync(packagePath("dist", "kernels.wasm")));
    return new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Kernels;
  },
};

/** The back ends that work on this machine, fastest first. The tests run on each. */
export function availableBackends(): Backend[] {
  native ??= nativeBackends();
  return [...native, wasmBackend];
}
