import { createRequire } from "node:module";

const SMALL_SCAN_BYTES = 256 * 1024;
const LARGE_SCAN_BYTES = 8 * 2 ** 20;
/** A few files of a huge project can take this much memory, through their headers and callees. */
const MUCH_MEMORY_BYTES = 768 * 2 ** 20;
const MEMORY_CHECK_MILLISECONDS = 1000;

/** Optimising the grammar's lexer takes longer than a small scan, and Node waits for it before it exits. */
const FOR_SMALL_SCANS = "--wasm-tiering-budget=500000000";

/**
 * A scan has hundreds of warm functions and few hot ones, and each thread optimises its own copies. With V8's defaults
 * that takes about as long as the scan itself.
 */
const CHEAPER_OPTIMISING = "--no-turbo-inlining --no-turbo-inline-array-builtins --no-turbo-loop-peeling";

/** For the V8 of Node 20, 22 and 24. V8 complains of a flag that it lacks, so any other keeps its defaults. */
const LATER_OPTIMISING: Readonly<Record<string, string>> = {
  "11.3": "--interrupt-budget=400000 --no-use-osr",
  "12.4": "--invocation-count-for-turbofan=10000",
  "13.6": "--invocation-count-for-turbofan=50000",
};

/** The few files that are kept would teach V8 to put all tokens and syntax where only a full collection frees them. */
const YOUNG_HEAP = "--semi-space-growth-factor=16 --no-allocation-site-pretenuring";

/** Where memory is plentiful, V8 lets each thread's heap reach four times what is in use before it collects. */
const FOR_LARGE_SCANS = "--heap-growing-percent=50";

/** Sets V8 up to analyse this much source. It affects the whole process, so the library leaves it to the command. */
export function tuneForScan(bytes: number): void {
  if (bytes === 0) return;
  const v8: typeof import("node:v8") = createRequire(import.meta.url)("node:v8");
  if (bytes < SMALL_SCAN_BYTES) v8.setFlagsFromString(FOR_SMALL_SCANS);
  if (bytes > LARGE_SCAN_BYTES) v8.setFlagsFromString(FOR_LARGE_SCANS);
  else {
    const check = setInterval(() => {
      if (process.memoryUsage.rss() < MUCH_MEMORY_BYTES) return;
      v8.setFlagsFromString(FOR_LARGE_SCANS);
      clearInterval(check);
    }, MEMORY_CHECK_MILLISECONDS).unref();
  }
  const later = LATER_OPTIMISING[process.versions.v8.split(".", 2).join(".")];
  if (later) v8.setFlagsFromString(`${CHEAPER_OPTIMISING} ${later} ${YOUNG_HEAP}`);
}
