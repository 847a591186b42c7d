import { readFileSync } from "node:fs";
import { packagePath } from "../../base/package.js";
import type { Backend, Kernels } from "./kernels.js";
import { nativeSupport } from "./native.js";

let compiled: WebAssembly.Module | undefined;

function compileKernels(): WebAssembly.Module {
  // Fused multiply-add needs relaxed SIMD, which Node 20 leaves off.
  const fused = readFileSync(packagePath("dist", "kernels.wasm"));
  return new WebAssembly.Module(
    WebAssembly.validate(fused) ? fused : readFileSync(packagePath("dist", "kernels-unfused.wasm")),
  );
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
  return [...nativeSupport().backends, wasmBackend];
}

/** The fastest back end's name and, for wasm, why there is no native one. */
export function describeBackend(): string {
  const { backends, reason } = nativeSupport();
  return backends[0]?.name ?? `${wasmBackend.name}: ${reason}`;
}
