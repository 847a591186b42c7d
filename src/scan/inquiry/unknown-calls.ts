import { existsSync } from "node:fs";
import { join } from "node:path";
import type { LibraryFile } from "../../analysis/library/schema.js";
import { javaUnknownCallsProbe, type Reached, unknownCallsProbe } from "../../analysis/probes/unknown-calls.js";
import { checkWritable, writeAtomically } from "../../base/atomic.js";
import { LimitError } from "../../code/source/limits.js";
import { readJson } from "../files/json-file.js";
import { compareText } from "../files/order.js";
import { fromFolder } from "../files/root.js";
import { scopeOf } from "../files/scope.js";
import { withConfig } from "../files/with-config.js";
import { isPlaceholder, readLibraries } from "../pipeline/description.js";
import type { ScanOptions } from "../types.js";
import { openProbed } from "./probing.js";

/** A function or method that neither a body nor a library file describes, and that untrusted data is given to. */
export interface UnknownCall {
  /** The section of a library file in which it belongs, and its key there. */
  readonly section: "c" | "java";
  readonly name: string;
  /** Those that are given untrusted data, as a row counts them. */
  readonly arguments: readonly number[];
  /** Paths are from the working directory. */
  readonly places: readonly { readonly path: string; readonly line: number }[];
}

/** Those that are reached at the most places come first. It analyses the files anew, on the calling thread. */
export async function unknownCalls(paths: readonly string[], given: ScanOptions = {}): Promise<UnknownCall[]> {
  const options = withConfig(given);
  const { files, found } = await scopeOf(paths, options);
  const calls = new Map<string, { section: UnknownCall["section"]; all: Map<string, Reached> }>();
  const taker = (section: UnknownCall["section"]) => (reached: Reached) => {
    const key = `${section} ${reached.name}`;
    const call = calls.get(key) ?? { section, all: new Map() };
    calls.set(key, call);
    call.all.set(JSON.stringify([reached.path, reached.line, reached.argument]), reached);
  };
  const codebase = await openProbed(paths, found, options, {
    checkers: [unknownCallsProbe(taker("c"))],
    javaCheckers: [javaUnknownCallsProbe(taker("java"))],
  });
  for (const [done, { real, language }] of files.entries()) {
    const [project, path] = [codebase.projectFor(language), codebase.pathOf(real)];
    try {
      if (project?.has(path)) project.trace(path);
    } catch (error) {
      // The scan itself lists the file as skipped.
      if (!(error instanceof LimitError)) throw error;
    }
    options.onProgress?.(done + 1, files.length);
  }
  const shown = (path: string): string => fromFolder(process.cwd(), join(codebase.root ?? "", path));
  return Array.from(calls.values(), ({ section, all }): UnknownCall => {
    const reached = [...all.values()].sort((a, b) => compareText(a.path, b.path) || a.line - b.line);
    const places = new Map(reached.map(({ path, line }) => [`${line} ${path}`, { path: shown(path), line }]));
    const numbers = [...new Set(reached.map(({ argument }) => argument))].sort((a, b) => a - b);
    return { section, name: reached[0].name, arguments: numbers, places: [...places.values()] };
  }).sort((a, b) => b.places.length - a.places.length || compareText(a.name, b.name));
}

function todoOf({ arguments: numbers, places }: UnknownCall): string {
  const [{ path, line }] = places;
  const where = places.length === 1 ? "at" : `at ${places.length} places, such as`;
  return `Untrusted data reaches argument${numbers.length > 1 ? "s" : ""} ${numbers.join(", ")} ${where} ${path}:${line}`;
}

/** Writes a library file with a placeholder row for each unknown call. All else in an earlier such file is kept. */
export async function writeUnknownCalls(
  paths: readonly string[],
  output: string,
  options: ScanOptions = {},
): Promise<UnknownCall[]> {
  checkWritable(output);
  const earlier = existsSync(output) ? [output] : [];
  await readLibraries(earlier);
  const file = (earlier.length > 0 ? readJson(output) : { version: 1 }) as LibraryFile;
  const calls = await unknownCalls(paths, { ...options, libraries: [...(options.libraries ?? []), ...earlier] });
  for (const section of ["c", "java"] as const) {
    const filled = Object.entries(file[section]?.calls ?? {}).filter(([, row]) => !isPlaceholder(row));
    const added = calls
      .filter((call) => call.section === section && !filled.some(([name]) => name === call.name))
      .map((call) => [call.name, { todo: todoOf(call) }]);
    if (file[section] || added.length > 0)
      file[section] = { ...(file[section] as object), calls: Object.fromEntries([...filled, ...added]) };
  }
  await writeAtomically(output, `${JSON.stringify(file, null, 2)}\n`);
  return calls;
}
