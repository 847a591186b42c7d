import { sizeBin } from "../metrics/auc.js";
import type { Corpus } from "./corpus/corpus.js";

/** A term in more functions than this says nothing of where a function comes from. */
const MOST_USERS = 300;
const FARTHEST_BIN = 1;
const KEPT = 8;

/**
 * For each vulnerable function, the unflawed ones of its size that share the most rare names with it. They are likely
 * from its own project, so setting it against them teaches a model what is flawed and not which projects have CVEs.
 */
export function lookalikesOf(
  corpus: Corpus,
  positives: readonly number[],
  negatives: readonly number[],
): Map<number, number[]> {
  const termsOf = (index: number): Set<number> => new Set(corpus.example(index).encoded.terms);
  const users = new Map<number, number[]>();
  const sizes = new Float32Array(corpus.entries.length);
  for (const index of negatives) {
    for (const term of termsOf(index)) {
      const known = users.get(term);
      if (!known) users.set(term, [index]);
      else if (known.length <= MOST_USERS) known.push(index);
    }
  }
  const weightOf = (all: readonly number[]): number => Math.log(negatives.length / all.length) ** 2;
  for (const all of users.values())
    if (all.length <= MOST_USERS) for (const index of all) sizes[index] += weightOf(all);

  const bins = corpus.entries.map(({ tokens }) => sizeBin(tokens));
  const found = new Map<number, number[]>();
  for (const index of positives) {
    const isJava = corpus.entries[index].language === "java";
    const shared = new Map<number, number>();
    for (const term of termsOf(index)) {
      const all = users.get(term);
      if (!all || all.length > MOST_USERS) continue;
      for (const other of all) {
        if (Math.abs(bins[other] - bins[index]) <= FARTHEST_BIN)
          shared.set(other, (shared.get(other) ?? 0) + weightOf(all));
      }
    }
    const likeness = Array.from(shared, ([other, weight]) => [other, weight / Math.sqrt(sizes[other])]);
    const alike = likeness.filter(([other]) => (corpus.entries[other].language === "java") === isJava);
    found.set(
      index,
      alike
        .sort((a, b) => b[1] - a[1] || a[0] - b[0])
        .slice(0, KEPT)
        .map(([other]) => other),
    );
  }
  return found;
}
