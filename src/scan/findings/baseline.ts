import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { writeAtomically } from "../../base/atomic.js";
import { UserError } from "../../base/errors.js";
import type { SourceFile } from "../files/discover.js";
import { readJson } from "../files/json-file.js";
import { compareText } from "../files/order.js";
import { fromFolder } from "../files/root.js";
import { checkVersion } from "../files/validate.js";
import type { FileAnalysis } from "../pipeline/analyse.js";
import { flawsIn, type KnownFlaw } from "./known.js";

/** Gives the known flaws of the file at an absolute path. */
export type Baseline = (real: string, analysis: FileAnalysis) => readonly KnownFlaw[];

/** Gives the flaws of a scanned file that are to be hidden as known. */
export type Baselined = (file: SourceFile, analysis: FileAnalysis) => readonly KnownFlaw[];

interface Entry extends KnownFlaw {
  readonly path: string;
}

interface BaselineFile {
  readonly format: typeof FORMAT;
  /** Version 1 has no `source` and no `sink`. */
  readonly schemaVersion: 1 | typeof VERSION;
  /** Paths count from the top of the git repository or, for a project outside any, from this file's folder. */
  readonly relativeTo: "repository" | "file";
  readonly findings: readonly Entry[];
}

const FORMAT = "vulnlens-baseline";
const VERSION = 2;

// By hand, since loading a schema library would take longer than scanning a small file.
function isEntry(value: unknown, version: unknown): value is Entry {
  const { path, function: name, cwe, statement, source, sink, steps, context } = Object(value);
  const ends = version === VERSION ? [source, sink] : [];
  return [path, name, cwe === null ? "" : cwe, statement, ...ends, steps, context].every(
    (text) => typeof text === "string",
  );
}

function folderOf(path: string): string {
  return realpathSync.native(dirname(path));
}

/** `root` is the project's repository, or its root in a copy that has none. */
export function readBaseline(path: string, root: string, read?: (path: string) => string): Baseline {
  const stored = readJson(path, read);
  const { format, schemaVersion, relativeTo, findings }: Partial<BaselineFile> = Object(stored);
  if (format !== FORMAT) throw new UserError(`${path} is not a baseline; make one with --write-baseline`);
  checkVersion(stored, path, VERSION);
  const isWhole = Array.isArray(findings) && findings.every((entry) => isEntry(entry, schemaVersion));
  if (!(isWhole && (relativeTo === "repository" || relativeTo === "file"))) {
    throw new UserError(`the baseline ${path} is damaged; make it again with --write-baseline`);
  }
  const folder = relativeTo === "file" ? folderOf(path) : root;
  // A checkout on macOS may spell an accented name with other code points than the one that wrote the file.
  const keyOf = (file: string): string => resolve(folder, file).normalize();
  const known = new Map<string, KnownFlaw[]>(findings.map((entry) => [keyOf(entry.path), []]));
  for (const entry of findings) known.get(keyOf(entry.path))?.push(entry);
  const knownIn = (real: string): KnownFlaw[] => known.get(keyOf(real)) ?? [];
  return schemaVersion === 1 ? (real, analysis) => [...knownIn(real), ...movedTo(real, analysis, knownIn)] : knownIn;
}

/** The flaws of a file that the first release placed in another, on the way to their harm. */
function movedTo(real: string, analysis: FileAnalysis, knownIn: (real: string) => KnownFlaw[]): KnownFlaw[] {
  return [...flawsIn(analysis)]
    .filter(([{ elsewhere = [] }, { cwe }]) =>
      elsewhere.some(({ path, statement }) =>
        knownIn(resolve(dirname(real), path)).some((entry) => entry.cwe === cwe && entry.statement === statement),
      ),
    )
    .map(([, flaw]) => flaw);
}

/** One sorted line for each finding, so that a review of the file shows what came and went. */
export async function saveBaseline(
  path: string,
  baseline: ReadonlyMap<string, readonly KnownFlaw[]>,
  repository: string | undefined,
): Promise<void> {
  const folder = repository ?? folderOf(path);
  const lines = [...baseline]
    .flatMap(([real, flaws]) =>
      flaws.map((flaw) => `\n    ${JSON.stringify({ path: fromFolder(folder, real), ...flaw })}`),
    )
    .sort(compareText);
  const head: Omit<BaselineFile, "findings"> = {
    format: FORMAT,
    schemaVersion: VERSION,
    relativeTo: repository === undefined ? "file" : "repository",
  };
  const keys = Object.entries(head).map(([key, value]) => `  "${key}": ${JSON.stringify(value)},\n`);
  await writeAtomically(path, `{\n${keys.join("")}  "findings": [${lines.join(",")}\n  ]\n}\n`);
}
