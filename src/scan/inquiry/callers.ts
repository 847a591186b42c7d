import type { FunctionHazards } from "../../analysis/hazard.js";
import { attempt } from "../../base/cache-sweep.js";
import { kindOfPath } from "../../code/source/files.js";
import { compareText } from "../files/order.js";
import type { TracedFile, TracedProject } from "../pipeline/traced-project.js";

/** A flaw is reported where its cause is, which may be in a caller. These bound the search for callers. */
const MOST_CALLS_AWAY = 3;
const MOST_FILES = 40;

export interface Callers {
  /** By path. The function's own file is among them. */
  readonly files: ReadonlyMap<string, TracedFile>;
  /** Further files that name it or one of its callers, and were not analysed. */
  readonly leftOut: number;
}

/** Analyses the files that seem to call a function, then those that call its callers, the nearest first. */
export function traceCallers(
  project: TracedProject,
  paths: readonly string[],
  own: readonly [path: string, file: TracedFile],
  { name }: FunctionHazards,
): Callers {
  const files = new Map([own]);
  const leftOut = new Set<string>();
  const sharedWith = (path: string): number => [...path].findIndex((letter, at) => letter !== own[0][at]) >>> 0;
  const sources = paths
    .filter((path) => project.has(path) && kindOfPath(path))
    .sort((a, b) => sharedWith(b) - sharedWith(a) || compareText(a, b));
  const known = new Set([name]);
  let names = [name];
  for (let away = 0; away < MOST_CALLS_AWAY && names.length > 0 && leftOut.size === 0; away++) {
    const words = names.filter((each) => /^\w+$/.test(each) && each !== "main");
    const pattern = new RegExp(`\\b(?:${words.join("|")})\\s*[(<]|::(?:${words.join("|")})\\b`);
    names = [];
    for (const path of words.length > 0 ? sources : []) {
      const text = project.textOf(path);
      if (!pattern.test(text)) continue;
      if (!files.has(path) && files.size >= MOST_FILES) {
        leftOut.add(path);
        continue;
      }
      const file = files.get(path) ?? attempt(() => project.trace(path));
      if (!file) continue;
      files.set(path, file);
      const lines = text.split(/\r\n?|\n/);
      for (const caller of file.functions) {
        if (known.has(caller.name) || !pattern.test(lines.slice(caller.startLine - 1, caller.endLine).join("\n")))
          continue;
        known.add(caller.name);
        names.push(caller.name);
      }
    }
  }
  return { files, leftOut: leftOut.size };
}
