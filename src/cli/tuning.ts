import { createRequire } from "node:module";

const LARGE_SCAN_BYTES = 256 * 1024;

/** Optimising the grammar's lexer takes longer than a small scan, and Node waits for it before it exits. */
const FOR_SMALL_SCANS = "--wasm-tiering-budget=500000000";

/**
 * A scan has hundreds of warm functions and few hot ones, and each thread optimises its own copies. With V8's defaults
 * that takes about as long as the scan itself.
 */
const FOR_LARGE_SCANS = "--no-turbo-inlining --interrupt-budget=400000 --no-use-osr --semi-space-growth-factor=16";

/** Sets V8 up to analyse this much source. It affects the whole process, so the library leaves it to the command. */
export function tuneForScan(bytes: number): void {
  const isLarge = bytes >= LARGE_SCAN_BYTES;
  // V8 complains of a flag that it lacks, and later versions have another set of compilers.
  if (bytes === 0 || (isLarge && !process.versions.v8.startsWith("11."))) return;
  const v8: typeof import("node:v8") = createRequire(import.meta.url)("node:v8");
  v8.setFlagsFromString(isLarge ? FOR_LARGE_SCANS : FOR_SMALL_SCANS);
}
