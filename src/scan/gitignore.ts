import { existsSync, lstatSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";

interface Layer {
  /** The folder that holds the file, with a closing separator. */
  readonly base: string;
  readonly rules: Ignore;
}

/** The .gitignore files that apply inside one folder. All paths are absolute and free of links. */
export class IgnoreRules {
  /** Innermost first, which is their order of precedence. */
  private readonly layers: readonly Layer[];
  private readonly onUnreadable: (path: string, error: unknown) => void;

  private constructor(layers: readonly Layer[], onUnreadable: (path: string, error: unknown) => void) {
    this.layers = layers;
    this.onUnreadable = onUnreadable;
  }

  /** The rules from the repository's root down to `folder`, or outside a repository the folder's own. */
  static inside(folder: string, onUnreadable: (path: string, error: unknown) => void): IgnoreRules {
    const chain = [folder];
    while (!isRepository(chain[0]) && dirname(chain[0]) !== chain[0]) chain.unshift(dirname(chain[0]));
    const folders = isRepository(chain[0]) ? chain : [folder];
    return folders.reduce((rules, next) => rules.enter(next), new IgnoreRules([], onUnreadable));
  }

  /** The rules inside `folder`, a child of this one. A nested repository starts afresh, as it does for git. */
  enter(folder: string): IgnoreRules {
    const inherited = isRepository(folder) ? [] : this.layers.map((layer) => admit(layer, folder));
    const file = join(folder, ".gitignore");
    try {
      // Git follows no link here either.
      if (existsSync(file) && lstatSync(file).isFile()) {
        const rules = emptyRules().add(readFileSync(file, "utf8"));
        inherited.unshift({ base: join(folder, sep), rules });
      }
    } catch (error) {
      this.onUnreadable(file, error);
    }
    return new IgnoreRules(inherited, this.onUnreadable);
  }

  ignores(path: string, isFolder: boolean): boolean {
    for (const layer of this.layers) {
      const { ignored, unignored } = layer.rules.test(pathIn(layer, path, isFolder));
      if (ignored || unignored) return ignored;
    }
    return false;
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
function admit(layer: Layer, folder: string): Layer {
  const path = pathIn(layer, folder, true);
  if (!layer.rules.ignores(path)) return layer;
  // Only this folder's contents are tested from here on, so letting in every folder at its depth needs no escaping.
  const sameDepth = `!/${path.replace(/[^/]+/g, "*")}`;
  return { base: layer.base, rules: emptyRules().add(layer.rules).add(sameDepth) };
}
