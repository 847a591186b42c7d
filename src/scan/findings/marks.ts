import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { attempt } from "../../base/cache-sweep.js";
import { UserError } from "../../base/errors.js";
import { suggestion } from "../../base/spelling.js";
import { fileWithin, readList } from "../files/json-file.js";
import { commonFolder, fromFolder, projectFolder, repositoryOf, rootChoices } from "../files/root.js";
import { checkVersion } from "../files/validate.js";
import type { FileAnalysis } from "../pipeline/analyse.js";
import type { StoredFinding } from "../pipeline/detail.js";
import type { Mark, MarkEntry, MarksFile, ScanOptions } from "../types.js";
import { byFile, isEntry } from "./baseline.js";
import { matchKnown } from "./known.js";
import { MARKS_FILE, MARKS_FORMAT, MARKS_VERSION, VERDICTS } from "./marks-format.js";

/** `entry` is its place in the file. */
export type StoredMark = MarkEntry & { readonly entry: number };

/** The marks of one source file, and its path as they spell it. */
export interface FileMarks {
  readonly path: string;
  readonly entries: readonly StoredMark[];
}

type MarksOptions = Pick<ScanOptions, "marks" | "config" | "root">;

/** A project's marks. */
export class Marks {
  private readonly entriesIn: (real: string) => readonly StoredMark[];

  /** The entries' paths count from `folder`. Only the `applied` ones concern a scan. */
  constructor(
    readonly file: MarksFile,
    readonly folder: string,
    private readonly applied: readonly MarkEntry[] = file.entries,
  ) {
    this.entriesIn = byFile(
      applied.map((stored, entry) => ({ ...stored, entry })),
      folder,
    );
  }

  /** The absolute path of each entry's file. */
  get files(): string[] {
    return this.applied.map(({ path }) => resolve(this.folder, path));
  }

  /** `real` is a source file's absolute path. */
  in(real: string): FileMarks {
    return { path: fromFolder(this.folder, real), entries: this.entriesIn(real) };
  }

  /** The mark of each of the file's findings that has one. */
  of(real: string, analysis: FileAnalysis): Map<StoredFinding, Mark> {
    return matchKnown(analysis, this.entriesIn(real));
  }
}

/** Where a marks file is looked for, in order: beside the config file, and at the project's root. */
export function usualMarks(paths: readonly string[], { config, root }: MarksOptions): string[] {
  const folders = [...(config ? [config.folder] : []), ...rootChoices(paths, root).map(({ folder }) => folder)];
  return [...new Set(folders)].map((folder) => join(folder, MARKS_FILE));
}

/** The marks that a scan of `paths` uses. With no file there are none, at the place where one would be found. */
export function findMarks(paths: readonly string[], options: MarksOptions = {}): Marks {
  const repository = repositoryOf(commonFolder(paths));
  const root = repository ?? projectFolder(paths, options.root);
  const named = options.marks ?? (options.config || undefined)?.marks;
  if (named === false) {
    // A file that is written from this scan's result is to lose no mark.
    const stored = attempt(() => findMarks(paths, { ...options, marks: undefined }));
    if (stored) return new Marks(stored.file, stored.folder, []);
  }
  if (named) return readMarks(named, root);
  const usual = usualMarks(paths, options);
  const found = named === false ? undefined : usual.find((path) => existsSync(path));
  if (found) {
    fileWithin(dirname(found), MARKS_FILE);
    return readMarks(relative("", found), root);
  }
  const relativeTo = repository === undefined ? "file" : "repository";
  return new Marks({ path: shown(usual[0]), relativeTo, entries: [] }, repository ?? dirname(usual[0]));
}

function shown(path: string): string {
  return fromFolder(resolve(), resolve(path));
}

/** `root` is the project's repository, or its root in a copy that has none. */
export function readMarks(path: string, root: string, read?: (path: string) => string): Marks {
  const stored = readList(path, read);
  const { format, schemaVersion, relativeTo, marks } = Object(stored);
  if (format !== MARKS_FORMAT) throw new UserError(`${path} is not a marks file; export one from an HTML report`);
  checkVersion(stored, path, MARKS_VERSION);
  function damaged(cause: string): never {
    throw new UserError(`the marks file ${path} is damaged: ${cause}`);
  }
  if (schemaVersion !== MARKS_VERSION) damaged(`schemaVersion must be ${MARKS_VERSION}`);
  if (relativeTo !== "repository" && relativeTo !== "file") damaged('relativeTo must be "repository" or "file"');
  if (!Array.isArray(marks)) damaged("it has no list of marks");
  const entries = marks.map((given: unknown, at): MarkEntry => {
    const { verdict: written, note, copy = 0 } = Object(given);
    // JSON's own `false` is an easy slip for the word.
    const word = String(written).trim().toLowerCase();
    const verdict = VERDICTS.find((each) => each === word);
    if (!isEntry(given, true) || !Number.isInteger(copy)) damaged(`mark ${at + 1} lacks part of its finding's key`);
    if (!verdict)
      damaged(`the verdict of mark ${at + 1} is not one of ${VERDICTS.join(", ")}${suggestion(word, VERDICTS)}`);
    if (typeof (note ?? "") !== "string") damaged(`the note of mark ${at + 1} is not text`);
    return { ...given, verdict, note: note || undefined };
  });
  const folder = relativeTo === "file" ? realpathSync.native(dirname(path)) : root;
  return new Marks({ path: shown(path), relativeTo, entries }, folder);
}
