import { createRequire } from "node:module";
import { join } from "node:path";
import { messageOf } from "../../base/errors.js";
import { packagePath } from "../../base/package.js";
import { userCacheFolder } from "../../base/user-cache.js";
import { addonsIn, buildAddon, isPrivate } from "./addon.js";
import { mayCompile } from "./compiling.js";
import type { Backend, Kernels } from "./kernels.js";

/** One instruction set's kernels. Each reads its arguments from the start of memory, and leaves its result there. */
type Table = Record<string, (call: Float64Array) => void>;

export interface NativeSupport {
  /** One for each instruction set that this processor has, fastest first. */
  readonly backends: readonly Backend[];
  /** Why there is none. */
  readonly reason?: string;
}

const MOST_ARGUMENTS = 16;

let found: NativeSupport | undefined;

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

/** Undefined if no addon loads, as when each was built on another kind of machine. */
function load(addons: readonly string[]): NativeSupport | undefined {
  for (const path of addons) {
    let tables: Record<string, Table>;
    try {
      tables = createRequire(import.meta.url)(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ERR_DLOPEN_DISABLED") throw new Error("Node's addons are off");
      continue;
    }
    const backends = Object.entries(tables).map(
      ([instructions, table]): Backend => ({
        name: `native ${instructions}`,
        createKernels: (memory) => bind(table, memory),
      }),
    );
    return backends.length > 0 ? { backends } : { backends, reason: "this processor lacks AVX2 or FMA" };
  }
  return undefined;
}

function loadOrCompile(): NativeSupport {
  const folder = join(userCacheFolder(), "native");
  const ready = load(addonsIn(packagePath("build"))) ?? load(isPrivate(folder) ? addonsIn(folder) : []);
  if (ready) return ready;
  if (!mayCompile()) throw new Error("the native back end is not compiled yet");
  buildAddon(folder);
  return load(addonsIn(folder)) ?? { backends: [], reason: `the native back end in ${folder} does not load` };
}

/** A checkout's build makes the addon. An installed package compiles it into the user's cache when it is first needed. */
export function nativeSupport(): NativeSupport {
  try {
    found ??= loadOrCompile();
  } catch (error) {
    found = { backends: [], reason: messageOf(error) };
  }
  return found;
}
