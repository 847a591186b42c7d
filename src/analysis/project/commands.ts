import { posix } from "node:path";
import type { Meaning } from "./conditions.js";
import { macroFrom } from "./macros.js";

/** What a compiler is told, for one file or for all. Paths are from the project's root. */
export interface Flags {
  /** As after `-D`: `NAME`, `NAME=value` or `NAME(x)=value`. */
  readonly defines?: readonly string[];
  readonly undefines?: readonly string[];
  readonly includePaths?: readonly string[];
  /** As after `-include`. */
  readonly forcedIncludes?: readonly string[];
}

/** An entry of `compile_commands.json`. It has `arguments` or a `command`. */
export interface CompileCommand {
  readonly directory: string;
  readonly file: string;
  readonly arguments?: readonly string[];
  readonly command?: string;
}

const FLAG = /^(-D|-U|-I|-isystem|-iquote|-idirafter|-include(?!-))(.*)$/s;

/** In the format, only the double quote and the backslash are special. CMake also writes single quotes. */
function argumentsOf(command: string): string[] {
  const written = command.match(/(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^\s\\])+/gs) ?? [];
  return written.map((word) => word.replace(/\\(["'\\ ])|'([^']*)'|"/g, "$1$2"));
}

/** Each file's flags, by its path from `root`, which is absolute. A file's first command counts. */
export function flagsOfCommands(commands: readonly CompileCommand[], root: string): Record<string, Flags> {
  const slashed = (path: string): string => path.replaceAll("\\", "/").replace(/^[a-z]:/i, "");
  const byPath = new Map<string, Flags>();
  for (const entry of commands) {
    const fromRoot = (path: string): string =>
      posix.relative(slashed(root), posix.resolve(slashed(root), slashed(entry.directory), slashed(path)));
    const words = entry.arguments ?? argumentsOf(entry.command ?? "");
    const macros = new Map<string, { flag: string; value: string }>();
    const includePaths: string[] = [];
    const forcedIncludes: string[] = [];
    for (let at = 1; at < words.length; at++) {
      const [, flag, joined] = FLAG.exec(words[at]) ?? [];
      if (!flag) continue;
      const value = joined || (words[++at] ?? "");
      if (flag === "-D" || flag === "-U") macros.set(value.split(/[=(]/)[0], { flag, value });
      else (flag === "-include" ? forcedIncludes : includePaths).push(fromRoot(value));
    }
    const after = (wanted: string): string[] =>
      [...macros.values()].flatMap(({ flag, value }) => (flag === wanted ? value : []));
    const path = fromRoot(entry.file);
    if (!byPath.has(path))
      byPath.set(path, { defines: after("-D"), undefines: after("-U"), includePaths, forcedIncludes });
  }
  return Object.fromEntries(byPath);
}

export function settingsOf({ defines = [], undefines = [] }: Flags): Map<string, Meaning> {
  const settings = new Map<string, Meaning>();
  for (const macro of defines.map(macroFrom)) if (macro) settings.set(macro.name, macro);
  for (const name of undefines) settings.set(name, undefined);
  return settings;
}
