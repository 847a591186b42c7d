import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { UserError } from "../../base/errors.js";
import { Repository } from "../../base/git.js";
import { kindOfPath } from "../../code/source/files.js";
import { MAX_FILE_BYTES } from "../../code/source/limits.js";
import { diffHunks } from "../hunks.js";
import type { ListedFix } from "./fix-list.js";
import { type Fix, type FixChoice, findFixes } from "./fixes.js";
import { KIND_HINTS, kindNamedIn } from "./kinds.js";
import { isTestFile } from "./paths.js";

export interface ListFixesOptions extends FixChoice {
  /** The rows' `repo`. */
  readonly project?: string;
  readonly onProgress?: (fixes: number) => void;
}

export interface FixListing {
  /** Those that a search found come oldest first. */
  readonly fixes: readonly ListedFix[];
  /** How many of the commits that a search found were left out, by reason. */
  readonly leftOut: Readonly<Record<string, number>>;
  /** The commits that were named and are not listed, and those that cannot be read. */
  readonly problems: readonly { readonly at: string; readonly problem: string }[];
}

/** In a larger commit, findings come and go for other reasons than the fix. */
const MAX_FILES = 2;
const MAX_LINES = 30;

/** The small commits to source files whose subject names one kind of bug. One that the user names may be any size. */
export async function listFixes(path: string, options: ListFixesOptions = {}): Promise<FixListing> {
  const repository = await Repository.open(path);
  const { commits, list, range } = options;
  const searches = range !== undefined || (list === undefined && !commits?.length);
  const grep = options.grep ?? (searches ? KIND_HINTS : undefined);
  const { found, missing } = await findFixes(repository, { commits, list, grep, range });
  const fixes: ListedFix[] = [];
  const leftOut: Record<string, number> = {};
  const problems = [...missing];
  for (const fix of [...found.filter(({ isNamed }) => isNamed), ...found.filter(({ isNamed }) => !isNamed).reverse()]) {
    try {
      const row = await rowOf(repository, fix);
      if (typeof row !== "string") fixes.push({ repo: options.project, ...row });
      else if (fix.isNamed) problems.push({ at: fix.id, problem: row });
      else leftOut[row] = (leftOut[row] ?? 0) + 1;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      problems.push({ at: fix.id, problem: error.message });
    }
    options.onProgress?.(fixes.length);
  }
  return { fixes, leftOut, problems };
}

/** A commit's row, or why it has none. */
async function rowOf(repository: Repository, { id, isNamed, note }: Fix): Promise<ListedFix | string> {
  const { parents, message } = await repository.commit(id);
  const [subject] = message.split("\n");
  const kind = kindNamedIn(note) ?? kindNamedIn(subject);
  if (!kind) return "its subject does not name one kind of bug";
  if (!isNamed && /^revert\b/i.test(subject)) return "a revert";
  if (!isNamed && parents.length > 1) return "a merge";
  if (parents.length === 0 || !(await repository.resolve(parents[0]))) return "the repository has no commit before it";
  const changes = (await repository.changedFiles(parents[0], id)).filter(
    ({ path }) => kindOfPath(path) && !isTestFile(path),
  );
  if (changes.length === 0) return "it changes no source file outside tests";
  if (!isNamed && changes.length > MAX_FILES) return `it changes more than ${MAX_FILES} files`;

  const linesOf = async (blob: string): Promise<string[]> =>
    legacyHookDecode(await repository.blob(blob, MAX_FILE_BYTES), "utf-8").split(/\r\n?|\n/);
  const files: Record<string, number[]> = {};
  let size = 0;
  for (const { path, before, after } of changes) {
    const [olds, news] = await Promise.all([linesOf(before), linesOf(after)]);
    const hunks = diffHunks({ keys: olds }, { keys: news });
    const removed = hunks.reduce((sum, { start, end }) => sum + end - start, 0);
    size += Math.max(removed, removed + news.length - olds.length);
    // An insertion is placed by the lines around it.
    const lines = hunks.flatMap(({ start, end }) =>
      end > start ? Array.from({ length: end - start }, (_, at) => start + at + 1) : [Math.max(1, start), start + 1],
    );
    if (lines.length > 0) files[path] = [...new Set(lines)];
  }
  if (size === 0) return "it changes only line ends";
  return !isNamed && size > MAX_LINES ? `it changes more than ${MAX_LINES} lines` : { commit: id, kind, files };
}
