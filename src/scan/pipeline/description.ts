import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { JavaChecker } from "../../analysis/checkers/java/checker.js";
import type { Checker } from "../../analysis/engine/checker.js";
import type { Threat } from "../../analysis/java.js";
import type { LibraryFile } from "../../analysis/library/schema.js";
import type { Flags } from "../../analysis/project/commands.js";
import { attempt } from "../../base/cache-sweep.js";
import { UserError } from "../../base/errors.js";
import { spellingErrors } from "../../base/spelling.js";
import { readCommands, USUAL_COMMANDS } from "../files/compile-commands.js";
import { fileWithin, readJson } from "../files/json-file.js";
import { DEFINITION, MACRO_NAME } from "../files/macro-options.js";
import { fromFolder } from "../files/root.js";
import { threatsOf } from "../files/threats.js";
import { describeIssue } from "../files/validate.js";
import type { ProjectOptions } from "../types.js";

/** A program's own checkers, which run beside the bundled ones. They cannot cross threads or key a cache. */
export interface OwnCheckers {
  readonly checkers?: readonly Checker[];
  readonly javaCheckers?: readonly JavaChecker[];
}

/** What a user says of a project, beyond its source. Plain data but for its checkers, with no absolute path. */
export interface Description extends OwnCheckers {
  readonly libraryFiles: readonly LibraryFile[];
  readonly threats: readonly Threat[];
  readonly flags: Flags & { readonly commands?: Readonly<Record<string, Flags>> };
}

export const OWN_LIBRARY: string = "vulnlens.library.json";

/** A row that has only a `todo`. An empty row would promise that its call keeps nothing. */
export function isPlaceholder(row: object): boolean {
  return Object.keys(row).join() === "todo";
}

function withoutPlaceholders({ version, c, java }: LibraryFile): LibraryFile {
  const filled = <Section extends { calls?: Record<string, object> }>(section: Section): Section => ({
    ...section,
    calls: section.calls && Object.fromEntries(Object.entries(section.calls).filter(([, row]) => !isPlaceholder(row))),
  });
  return { version, c: c && filled(c), java: java && filled(java) };
}

export async function readLibraries(paths: readonly string[], read?: (path: string) => string): Promise<LibraryFile[]> {
  if (paths.length === 0) return [];
  const { libraryFileSchema } = await import("../../analysis/library/schema.js");
  return paths.map((path) => {
    const { data, error } = libraryFileSchema.safeParse(readJson(path, read), { error: spellingErrors });
    if (!error) return withoutPlaceholders(data);
    const misspelt = error.issues.find(({ code }) => code === "unrecognized_keys" || code === "invalid_value");
    throw new UserError(`${path}: ${describeIssue(misspelt ?? error.issues[0])}`);
  });
}

export function macrosOf({ defines = [], undefines = [] }: ProjectOptions): Flags {
  const definition = defines.find((text) => !DEFINITION.test(text));
  if (definition !== undefined) throw new UserError(`cannot define "${definition}": expected NAME or NAME=value`);
  const name = undefines.find((text) => !MACRO_NAME.test(text));
  if (name !== undefined) throw new UserError(`cannot undefine "${name}": expected a macro's name`);
  return { defines, undefines };
}

export function includePathOf(root: string, folder: string): string {
  if (!attempt(() => statSync(folder).isDirectory()))
    throw new UserError(`cannot look for headers in ${folder}: it is not a folder`);
  return fromFolder(root, realpathSync.native(folder));
}

/** The flags of the options, and of the compile commands that they name or that the project has. */
export function flagsOf(root: string, options: ProjectOptions): Description["flags"] {
  const { compileCommands: named, includePaths = [] } = options;
  const path = named ?? USUAL_COMMANDS.map((usual) => join(root, usual)).find((usual) => existsSync(usual));
  const commands = path ? readCommands(path, root) : undefined;
  if (named && Object.keys(commands ?? {}).length === 0)
    throw new UserError(`${named} has no command for a file in ${root}`);
  return { ...macrosOf(options), includePaths: includePaths.map((folder) => includePathOf(root, folder)), commands };
}

/** For source that lies in no project. */
export async function describeAlone(options: ProjectOptions): Promise<Description> {
  return {
    libraryFiles: await readLibraries(options.libraries ?? []),
    threats: threatsOf(options.threats),
    flags: macrosOf(options),
    checkers: options.checkers,
    javaCheckers: options.javaCheckers,
  };
}

export async function describeProject(root: string, options: ProjectOptions, hasC: boolean): Promise<Description> {
  const own = existsSync(join(root, OWN_LIBRARY)) ? [fileWithin(root, OWN_LIBRARY)] : [];
  const alone = await describeAlone({ ...options, libraries: [...own, ...(options.libraries ?? [])] });
  return { ...alone, flags: hasC ? flagsOf(root, options) : {} };
}
