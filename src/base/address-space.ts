import { existsSync, readFileSync } from "node:fs";
import { UserError } from "./errors.js";

const LIMITS = "/proc/self/limits";

/** In bytes: what `ulimit -v` sets on Linux, or infinity. */
export function addressSpaceLimit(): number {
  const limits = existsSync(LIMITS) ? readFileSync(LIMITS, "latin1") : "";
  return Number(/^Max address space +(\d+)/m.exec(limits)?.[1] ?? Number.POSITIVE_INFINITY);
}

/** For a WebAssembly memory that the system refused. Node 20 and 22 reserve 10 GB of addresses for each. */
export function outOfAddressSpace(cause: unknown): UserError {
  const remedy =
    "raise the limit (ulimit -v) or use fewer jobs; a program that calls vulnlens also needs Node's --disable-wasm-trap-handler";
  return new UserError(`out of memory or address space; ${remedy}`, { cause });
}
