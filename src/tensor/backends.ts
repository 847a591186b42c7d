import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { packagePath } from "../base/package.js";
import type { Backend, Kernels } from "./kernels.js";
import { nativeBackends } from "./native.js";

let native: Backend[] | undefined;
let compiled: WebAssembly.Module | undefined;

function compileKernels(): WebAssembly.Module {
  // Node 20 has wasm's fused multiply-add, but leaves it switched off.
  if (process.versions.v8.startsWith("11.3.")) {
    const v8: typeof import("node:v8") = createRequire(import.meta.url)("node:v8");
    v8.setFlagsFromString("--experimental-wasm-relaxed-simd");
  }
  return new WebAssembly.Module(readFileSync(packagePath("dist", "kernels.wasm")));
}

export const wasmBackend: Backend = {
  name: "wasm",
  createKernels(memory: WebAssembly.Memory): Kernels {
    compiled ??= compileKernels();
    return new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Kernels;
  },
};

/** The back ends that work on this machine, fastest first. The tests run on each. */
export function availableBackends(): Backend[] {
  native ??= nativeBackends();
  return [...native, wasmBackend];
}
