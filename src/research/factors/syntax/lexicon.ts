import { groupBy } from "../../../learning/metrics/groups.js";
import type { SyntaxSettings } from "../settings.js";
import { CONSTRUCTS } from "./constructs.js";
import type { Example } from "./corpus.js";
import type { Route } from "./paths.js";

export const UNKNOWN_WORD: number = 0;

/** Numbers the words and paths of the training split. */
export class Lexicon {
  readonly wordCount: number;
  readonly labelCount: number;
  private readonly words: ReadonlyMap<string, number>;
  private readonly labels: ReadonlyMap<Route, number>;

  constructor(train: readonly Example[], settings: SyntaxSettings) {
    const groups = [...groupBy(train, ({ sample }) => sample.group).values()];
    // Counted by group, so that the names of one fix or one family of test cases get no vectors.
    const commonest = <Key>(keysOf: (example: Example) => readonly Key[], most: number, first: number) => {
      const counts = new Map<Key, number>();
      for (const group of groups)
        for (const key of new Set(group.flatMap(keysOf))) counts.set(key, (counts.get(key) ?? 0) + 1);
      const kept = [...counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]);
      return new Map(kept.slice(0, most).map(([key], at) => [key, first + at]));
    };
    this.words = commonest(({ graph }) => graph.words, settings.vocabulary, UNKNOWN_WORD + 1);
    this.labels = commonest(({ graph }) => graph.routes, settings.labels, CONSTRUCTS.length);
    this.wordCount = this.words.size + 1;
    this.labelCount = this.labels.size + CONSTRUCTS.length;
  }

  wordId(word: string): number {
    return this.words.get(word) ?? UNKNOWN_WORD;
  }

  /** Rare paths share an id with the others that turn at the same construct. */
  labelId(route: Route): number {
    return this.labels.get(route) ?? CONSTRUCTS.indexOf(route.branch);
  }
}
