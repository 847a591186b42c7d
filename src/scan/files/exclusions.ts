import { lstatSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import ignore, { type Ignore } from "ignore";
import { attempt } from "../../base/cache-sweep.js";
import { readSourceNow } from "../../code/source/files.js";
import type { ScanOptions } from "../types.js";
import { inFile } from "./json-file.js";
import { fromFolder, holds, projectFolder } from "./root.js";

export const IGNORE_FILE: string = ".vulnlensignore";

/** Patterns in .gitignore's syntax, as if they stood in a file in `folder`. */
interface Patterns {
  readonly folder: string;
  readonly patterns: readonly string[];
}

interface Layer {
  readonly folder: string;
  readonly rules: Ignore;
}

function layerOf({ folder, patterns }: Patterns): Layer {
  return {
    folder,
    rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns.map((pattern) => pattern.normalize())),
  };
}

/** `--exclude` patterns count both from the working directory and from the root, and may be written as paths. */
function typedPatterns(patterns: readonly string[], root: string): Patterns[] {
  if (patterns.length === 0) return [];
  const working = realpathSync.native(resolve());
  const isPath = (pattern: string): boolean => /^\.\.?[\\/]/.test(pattern);
  const plain = patterns.filter((pattern) => !isPath(pattern));
  const anchored = patterns
    .filter((pattern) => isPath(pattern) || isAbsolute(pattern))
    .map((pattern) => `/${fromFolder(root, resolve(working, pattern))}`);
  return [
    { folder: working, patterns: plain },
    { folder: root, patterns: [...plain, ...anchored] },
  ];
}

/** Gives undefined if there is no such file. */
type ReadIgnoreFile = (path: string) => string | undefined;

export function readIgnoreFile(path: string): string | undefined {
  // Like git with its own ignore files, we follow no link.
  const isFile = attempt(() => lstatSync(path, { throwIfNoEntry: false })?.isFile());
  return isFile ? inFile(path, () => readSourceNow(path)) : undefined;
}

/** What the ignore files, the config file and `exclude` leave out of the project that holds `paths`. */
export function exclusionsFor(
  paths: readonly string[],
  { root, config, exclude = [] }: Pick<ScanOptions, "root" | "config" | "exclude">,
  read?: ReadIgnoreFile,
): Exclusions {
  const folder = projectFolder(paths, root);
  const configured = config !== false && config?.exclude ? [{ folder: config.folder, patterns: config.exclude }] : [];
  return new Exclusions(folder, [...configured, ...typedPatterns(exclude, folder)], read);
}

/** The files that are not reported on. They stay part of their project, so excluding one changes no score. */
export class Exclusions {
  private readonly given: readonly Layer[];
  private readonly layersByFolder: Map<string, readonly Layer[]> = new Map();

  /** Ignore files apply in `root` and below. Each is read once. */
  constructor(
    private readonly root: string,
    given: readonly Patterns[] = [],
    private readonly read: ReadIgnoreFile = readIgnoreFile,
  ) {
    this.given = given.map(layerOf);
  }

  /** `real` is absolute and free of links, and need not exist. */
  has(real: string, isFolder: boolean = false): boolean {
    const test = ({ folder, rules }: Layer): { ignored: boolean; unignored: boolean } | undefined =>
      real !== folder && holds(folder, real)
        ? rules.test(fromFolder(folder, real).normalize() + (isFolder ? "/" : ""))
        : undefined;
    if (this.given.some((layer) => test(layer)?.ignored)) return true;
    for (const layer of this.layersIn(dirname(real))) {
      const verdict = test(layer);
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }

  /** Innermost first, which is their order of precedence. */
  private layersIn(folder: string): readonly Layer[] {
    let layers = this.layersByFolder.get(folder);
    if (layers) return layers;
    if (!holds(this.root, folder)) return [];
    layers = folder === this.root ? [] : this.layersIn(dirname(folder));
    const patterns = this.read(join(folder, IGNORE_FILE))?.split(/\r\n?|\n/);
    if (patterns) layers = [layerOf({ folder, patterns }), ...layers];
    this.layersByFolder.set(folder, layers);
    return layers;
  }
}
