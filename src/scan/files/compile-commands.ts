import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { type CompileCommand, type Flags, flagsOfCommands } from "../../analysis/project/commands.js";
import { UserError } from "../../base/errors.js";
import { readJson } from "./json-file.js";

/** Where a project's own is looked for, from its root. */
export const USUAL_COMMANDS: readonly string[] = ["compile_commands.json", "build/compile_commands.json"];

/** Not as a source file, since a large project's may be larger than any of those. */
function readWhole(path: string): string {
  if (!statSync(path).isFile()) throw new UserError("not a regular file");
  return legacyHookDecode(readFileSync(path), "utf-8");
}

// By hand, since loading a schema library would take longer than scanning a small file.
function faultOf(entry: unknown): string | undefined {
  const { directory, file, arguments: words, command } = Object(entry);
  if (typeof file !== "string") return 'has no "file"';
  if (typeof directory !== "string") return 'has no "directory"';
  if (words === undefined) return typeof command === "string" ? undefined : 'has neither "arguments" nor a "command"';
  const isList = Array.isArray(words) && words.every((word) => typeof word === "string");
  return isList ? undefined : 'has "arguments" that are not a list of strings';
}

function slashed(path: string): string {
  return path.replaceAll("\\", "/").replace(/^[a-z]:/i, "");
}

/** What the commands call the root. They may have been made in another checkout, or through a link. */
function rootIn(commands: readonly CompileCommand[], root: string): string | undefined {
  const own = slashed(root);
  const files = commands.map(({ directory, file }) => posix.resolve(own, slashed(directory), slashed(file)));
  if (files.some((file) => file.startsWith(`${own}/`))) return root;
  const votes = new Map<string, number>();
  for (const parts of files.map((file) => file.split("/"))) {
    const at = parts.findIndex((_, first) => first > 0 && existsSync(join(root, ...parts.slice(first))));
    const prefix = `${parts.slice(0, at).join("/")}/`;
    if (at > 0) votes.set(prefix, (votes.get(prefix) ?? 0) + 1);
  }
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** The flags of each file under the root, by its path from there. Folders outside the root are left out. */
export function readCommands(
  path: string,
  root: string,
  read: (path: string) => string = readWhole,
): Record<string, Flags> {
  const stored = readJson(path, read);
  if (!Array.isArray(stored)) throw new UserError(`${path} is not a compilation database: it must hold a list`);
  for (const [at, entry] of stored.entries()) {
    const fault = faultOf(entry);
    if (fault) throw new UserError(`${path} is not a compilation database: entry ${at + 1} ${fault}`);
  }
  const isInside = (place: string): boolean => !/^\.\.(\/|$)/.test(place);
  return Object.fromEntries(
    Object.entries(flagsOfCommands(stored, rootIn(stored, root) ?? root))
      .filter(([file]) => isInside(file))
      .map(([file, { includePaths, forcedIncludes, ...macros }]) => [
        file,
        { ...macros, includePaths: includePaths?.filter(isInside), forcedIncludes: forcedIncludes?.filter(isInside) },
      ]),
  );
}
