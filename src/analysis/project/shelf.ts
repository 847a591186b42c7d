import { Recent } from "../../base/recent.js";
import { lex } from "../../code/source/tokens/lexer.js";
import { type FileIndex, indexSource } from "./file-index.js";
import type { Dialect } from "./macros.js";
import { Source } from "./source.js";
import type { Tree } from "./tree.js";

const MOST_TOKENS = 3_000_000;
const TOKENS_OF_ALL_THREADS = 6_000_000;
/** The headers of one file of the Linux kernel, and of its callees, take two thirds of this. */
const FEWEST_TOKENS = 1_500_000;
const MOST_INDEX_BYTES = 256 * 2 ** 20;

function bytesOf({ keys, includes, stored, bases }: FileIndex): number {
  return keys.byteLength + includes.length + stored.length + bases.length + 500;
}

function keyOf(tree: Tree, path: string, dialect: Dialect): string {
  return `${dialect} ${tree.stamp(path)} ${path}`;
}

/** Lexed and indexed files, by stamp. Successive projects can share one. What it holds affects only time and memory. */
export class Shelf {
  private readonly sources: Recent<Source>;
  private readonly indexes = new Recent<FileIndex>(MOST_INDEX_BYTES, bytesOf);

  /** A token takes about 80 bytes, with what is worked out from it. A project holds as many again, mostly the same ones. */
  constructor(readonly mostTokens: number = MOST_TOKENS) {
    this.sources = new Recent(mostTokens, ({ weight }) => weight);
  }

  /** For one of so many threads. */
  static among(threads: number): Shelf {
    return new Shelf(Math.max(FEWEST_TOKENS, Math.min(MOST_TOKENS, TOKENS_OF_ALL_THREADS / threads)));
  }

  sourceOf(tree: Tree, path: string, dialect: Dialect): Source {
    const known = this.sources.get(keyOf(tree, path, dialect));
    return known ?? this.keep(tree, new Source(path, dialect, lex(tree.read(path) ?? "", dialect)));
  }

  /** As the one that was used last. */
  keep(tree: Tree, source: Source): Source {
    source.pack();
    return this.sources.set(keyOf(tree, source.path, source.dialect), source);
  }

  indexOf(tree: Tree, path: string): FileIndex {
    const key = `${tree.stamp(path)} ${path}`;
    const known = this.indexes.get(key);
    if (known) return known;
    const source = Source.detect(path, tree.read(path) ?? "");
    return this.indexes.set(key, indexSource(this.keep(tree, source)));
  }
}
