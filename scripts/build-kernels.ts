import { mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { packagePath } from "../src/base/package.js";
import { MAXIMUM_PAGES } from "../src/learning/tensor/kernels.js";

function modified(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

export async function buildKernels(): Promise<void> {
  await compile("kernels.wasm", "simd,relaxed-simd,threads");
  await compile("kernels-unfused.wasm", "simd,threads");
}

/** Compiles kernels/ to a file in dist/, unless that is newer than everything it is made from. */
async function compile(file: string, features: string): Promise<void> {
  const output = packagePath("dist", file);
  const inputs = [
    ...readdirSync(packagePath("kernels")).map((name) => packagePath("kernels", name)),
    packagePath("scripts", "build-kernels.ts"),
    packagePath("src", "learning", "tensor", "kernels.ts"),
  ];
  if (inputs.every((input) => modified(input) < modified(output))) return;

  const asc = await import("assemblyscript/asc");
  const { default: binaryen } = await import("assemblyscript/binaryen");
  // Vector helpers are only fast when inlined, and most are larger than the optimiser's default limit.
  binaryen.setAlwaysInlineMaxSize(150);
  mkdirSync(packagePath("dist"), { recursive: true });
  const partial = `${output}.${process.pid}`;
  const { error, stderr } = await asc.main([
    ...["kernels/index.ts", "--baseDir", packagePath(), "--outFile", partial],
    ...["-O3", "--noAssert", "--runtime", "stub", "--enable", features],
    ...["--importMemory", "--sharedMemory", "--initialMemory", "1", "--maximumMemory", String(MAXIMUM_PAGES)],
  ]);
  if (error) throw new Error(`The kernels did not compile: ${error.message}\n${stderr.toString()}`);
  renameSync(partial, output);
}
