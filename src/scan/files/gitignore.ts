import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { attempt } from "../../base/cache-sweep.js";
import { causeOf } from "../../base/system-error.js";
import { Tracking } from "./tracking.js";

interface Layer {
  /** The folder that its patterns count from, with a closing separator. */
  readonly base: string;
  readonly rules: Ignore;
}

type OnFault = (path: string, reason: string) => void;

/** What git ignores inside one folder. All paths are absolute and free of links. */
export class IgnoreRules {
  private constructor(
    /** Innermost first, which is their order of precedence. */
    private readonly layers: readonly Layer[],
    private readonly onFault: OnFault,
    private readonly tracking?: Tracking,
    /** The folder is ignored, and entered only for what git tracks in it. */
    private readonly isIgnored: boolean = false,
  ) {}

  /** The rules from the repository's root down to `folder`, or outside a repository the folder's own. */
  static async inside(folder: string, onFault: OnFault = () => {}): Promise<IgnoreRules> {
    const chain = [folder];
    while (!isRepository(chain[0]) && dirname(chain[0]) !== chain[0]) chain.unshift(dirname(chain[0]));
    let rules = new IgnoreRules([], onFault);
    for (const next of isRepository(chain[0]) ? chain : [folder]) rules = await rules.admit(next);
    return rules;
  }

  /** The rules inside `folder`, a child of this one. */
  async enter(folder: string): Promise<IgnoreRules> {
    const isIgnored = this.matches(folder, true) && !isRepository(folder);
    return isIgnored ? new IgnoreRules([], this.onFault, this.tracking, true) : this.admit(folder);
  }

  /** As in git, no pattern applies to a tracked file. */
  async ignores(path: string, isFolder: boolean): Promise<boolean> {
    return this.matches(path, isFolder) && !(await this.tracking?.has(path));
  }

  /** As `enter`, but as if the folder were not ignored. A nested repository starts afresh, as it does for git. */
  async admit(folder: string): Promise<IgnoreRules> {
    const tracking = isRepository(folder) ? new Tracking(folder, this.onFault) : this.tracking;
    const inherited =
      tracking && tracking !== this.tracking
        ? (await tracking.excludeFiles()).flatMap((file) => this.read(file, folder, statSync))
        : this.layers.map((layer) => admitting(layer, folder));
    // Git follows no link to a .gitignore either.
    const own = this.read(join(folder, ".gitignore"), folder, lstatSync);
    return new IgnoreRules([...own, ...inherited], this.onFault, tracking);
  }

  private read(file: string, folder: string, stat: typeof statSync): Layer[] {
    if (!attempt(() => stat(file, { throwIfNoEntry: false })?.isFile())) return [];
    try {
      return [{ base: join(folder, sep), rules: emptyRules().add(readFileSync(file, "utf8")) }];
    } catch (error) {
      this.onFault(file, causeOf(error));
      return [];
    }
  }

  private matches(path: string, isFolder: boolean): boolean {
    for (const layer of this.layers) {
      const { ignored, unignored } = layer.rules.test(pathIn(layer, path, isFolder));
      if (ignored || unignored) return ignored;
    }
    return this.isIgnored;
  }
}

function emptyRules(): Ignore {
  // Without `allowRelativePaths`, a folder named `...` throws.
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

function isRepository(folder: string): boolean {
  return existsSync(join(folder, ".git"));
}

function pathIn(layer: Layer, path: string, isFolder: boolean): string {
  return path.slice(layer.base.length).replaceAll(sep, "/") + (isFolder ? "/" : "");
}

/** We enter an ignored folder when the user names it or an inner file lets it back in. Its contents then count again. */
function admitting(layer: Layer, folder: string): Layer {
  const path = pathIn(layer, folder, true);
  if (!layer.rules.ignores(path)) return layer;
  // Only this folder's contents are tested from here on, so letting in every folder at its depth needs no escaping.
  const sameDepth = `!/${path.replace(/[^/]+/g, "*")}`;
  return { base: layer.base, rules: emptyRules().add(layer.rules).add(sameDepth) };
}
