import { stripVTControlCharacters } from "node:util";
import { messageOf, UserError } from "../../base/errors.js";
import type { Repository } from "../../base/git.js";
import { readSource } from "../../code/source/files.js";
import { KIND_HINTS } from "./kinds.js";

export interface FixChoice {
  /** Names of commits: ids, tags or anything else that git resolves. */
  readonly commits?: readonly string[];
  /** A file with a commit's id or address on each line, and perhaps its CVE and CWEs. */
  readonly list?: string;
  /** An extended regular expression for commit messages, in any letter case. */
  readonly grep?: string;
  /** The history that `grep` searches, such as `v1.0..main`. By default, `HEAD`. */
  readonly range?: string;
}

export interface Fix {
  readonly id: string;
  /** The user named it, as opposed to a pattern finding it. */
  readonly isNamed: boolean;
  /** Its line of the list. */
  readonly note: string;
}

export interface Fixes {
  /** Each commit once. */
  readonly found: Fix[];
  readonly missing: { readonly at: string; readonly problem: string }[];
}

const COMMIT_ID = /(?<![\w-])[\da-f]{7,64}(?![\w-])/gi;

export async function findFixes(
  repository: Repository,
  { commits = [], list, grep, range }: FixChoice,
): Promise<Fixes> {
  if (commits.length === 0 && list === undefined && grep === undefined) {
    throw new UserError("say which commits are fixes, with --commits, --list or --grep");
  }
  if (range !== undefined && grep === undefined) throw new UserError("--range needs --grep");
  const found = new Map<string, Fix>();
  const missing: Fixes["missing"] = [];
  const add = async (at: string, name: string, note: string): Promise<void> => {
    const id = await repository.resolve(name);
    if (id === undefined) missing.push({ at, problem: `the repository has no commit ${name}` });
    else if (!found.has(id)) found.set(id, { id, isNamed: true, note });
  };
  for (const [index, line] of (await linesOf(list)).entries()) {
    if (/^\s*#/.test(line) || !/[\p{L}\p{N}]/u.test(line)) continue;
    const at = `${list}:${index + 1}`;
    // Of several ids, the longest is least likely to be a date or a count.
    const [name] = (line.match(COMMIT_ID) ?? []).toSorted((a, b) => b.length - a.length);
    if (name) await add(at, name, line);
    // Before the first id it is a title or a header. Later it may be a fix whose id a spreadsheet took for a number.
    else if (found.size + missing.length > 0) missing.push({ at, problem: "this line has no commit's id" });
  }
  if (list !== undefined && found.size + missing.length === 0)
    throw new UserError(`${list}: no line has a commit's id`);
  for (const name of commits) await add("--commits", name, "");
  for (const id of grep === undefined ? [] : await repository.search(grep, range ?? "HEAD")) {
    if (!found.has(id)) found.set(id, { id, isNamed: false, note: "" });
  }
  if (found.size + missing.length === 0) {
    throw new UserError(`no commit's message ${grep === KIND_HINTS ? "names a kind of bug" : `matches ${grep}`}`);
  }
  return { found: [...found.values()], missing };
}

async function linesOf(list: string | undefined): Promise<string[]> {
  try {
    // `git log` may have been saved with its colours.
    return list === undefined ? [] : stripVTControlCharacters(await readSource(list)).split(/\r\n?|\n/);
  } catch (error) {
    throw new UserError(`${list}: ${messageOf(error)}`);
  }
}
