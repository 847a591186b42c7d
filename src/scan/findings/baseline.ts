import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { writeAtomically } from "../../base/atomic.js";
import { UserError } from "../../base/errors.js";
import { readList } from "../files/json-file.js";
import { fromFolder } from "../files/root.js";
import { checkVersion } from "../files/validate.js";
import type { FileAnalysis } from "../pipeline/analyse.js";
import { flawsIn, type KnownFlaw } from "./known.js";
import { listText } from "./marks-format.js";

export interface Baseline {
  /** The known flaws of the file at an absolute path. */
  readonly in: (real: string, analysis: FileAnalysis) => readonly KnownFlaw[];
  /** The absolute path of each entry's file. */
  readonly files: readonly string[];
}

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
export function isEntry(value: unknown, hasEnds: boolean): value is Entry {
  const { path, function: name, cwe, statement, source, sink, steps, context } = Object(value);
  const ends = hasEnds ? [source, sink] : [];
  return [path, name, cwe === null ? "" : cwe, statement, ...ends, steps, context].every(
    (text) => typeof text === "string",
  );
}

function folderOf(path: string): string {
  return realpathSync.native(dirname(path));
}

/** Gives the entries of the file at an absolute path. Their own paths count from `folder`. */
export function byFile<Item extends Entry>(entries: readonly Item[], folder: string): (real: string) => Item[] {
  // A checkout on macOS may spell an accented name with other code points than the one that wrote the file.
  const keyOf = (file: string): string => resolve(folder, file).normalize();
  const known = new Map<string, Item[]>(entries.map((entry) => [keyOf(entry.path), []]));
  for (const entry of entries) known.get(keyOf(entry.path))?.push(entry);
  return (real) => known.get(keyOf(real)) ?? [];
}

/** `root` is the project's repository, or its root in a copy that has none. */
export function readBaseline(path: string, root: string, read?: (path: string) => string): Baseline {
  const stored = readList(path, read);
  const { format, schemaVersion, relativeTo, findings }: Partial<BaselineFile> = Object(stored);
  if (format !== FORMAT) throw new UserError(`${path} is not a baseline; make one with --write-baseline`);
  checkVersion(stored, path, VERSION);
  const isWhole = Array.isArray(findings) && findings.every((entry) => isEntry(entry, schemaVersion === VERSION));
  if (!(isWhole && (relativeTo === "repository" || relativeTo === "file"))) {
    throw new UserError(`the baseline ${path} is damaged; make it again with --write-baseline`);
  }
  const folder = relativeTo === "file" ? folderOf(path) : root;
  const knownIn = byFile(findings, folder);
  return {
    in: schemaVersion === 1 ? (real, analysis) => [...knownIn(real), ...movedTo(real, analysis, knownIn)] : knownIn,
    files: findings.map((entry) => resolve(folder, entry.path)),
  };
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

export async function saveBaseline(
  path: string,
  baseline: ReadonlyMap<string, readonly KnownFlaw[]>,
  repository: string | undefined,
): Promise<void> {
  const folder = repository ?? folderOf(path);
  const lines = [...baseline].flatMap(([real, flaws]) =>
    flaws.map((flaw) => JSON.stringify({ path: fromFolder(folder, real), ...flaw, copy: undefined })),
  );
  const head: Omit<BaselineFile, "findings"> = {
    format: FORMAT,
    schemaVersion: VERSION,
    relativeTo: repository === undefined ? "file" : "repository",
  };
  await writeAtomically(path, listText(head, "findings", lines));
}
