import type { SourceFile } from "../files/discover.js";
import type { OwnCheckers } from "../pipeline/description.js";
import { type Codebase, openCodebase } from "../pipeline/project.js";
import type { ScanOptions } from "../types.js";

/** The project as a scan sees it, with probes among its checkers. A probe sees only what is run now, on this thread. */
export function openProbed(
  paths: readonly string[],
  files: readonly SourceFile[],
  options: ScanOptions,
  { checkers = [], javaCheckers = [] }: OwnCheckers,
): Promise<Codebase> {
  const probed: ScanOptions = {
    ...options,
    jobs: 1,
    cache: undefined,
    checkers: [...checkers, ...(options.checkers ?? [])],
    javaCheckers: [...javaCheckers, ...(options.javaCheckers ?? [])],
  };
  return openCodebase(paths, files, probed);
}
