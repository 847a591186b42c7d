import fc from "fast-check";
import { expect, it } from "vitest";
import { diffHunks } from "../../src/data/hunks.js";

const hunks = (before, after) =>
  diffHunks({ keys: [...before] }, { keys: [...after] }).map(({ start, end }) => [start, end]);

it.each([
  ["nothing", "abc", "abc", []],
  [
    "a change and an insertion",
    "abcd",
    "axcdy",
    [
      [1, 2],
      [4, 4],
    ],
  ],
  ["one insertion that repeats what follows it", "afb", "axfrfb", [[1, 1]]],
  ["one deletion that repeats what follows it", "axfrfb", "afb", [[1, 4]]],
  ["a change to the first of two equal items", "abbc", "axbc", [[1, 2]]],
  ["a change into a copy of the next item", "axbc", "abbc", [[1, 2]]],
])("finds %s", (_, before, after, expected) => {
  expect(hunks(before, after)).toEqual(expected);
});

it("puts an ambiguous insertion last, unless another place is cheaper", () => {
  expect(hunks("ab", "axab")).toEqual([[1, 1]]);
  expect(diffHunks({ keys: [..."ab"] }, { keys: [..."axab"], cutCosts: [0, 1, 0, 1, 0] })).toEqual([
    { start: 0, end: 0, added: [0, 2] },
  ]);
});

it("keeps a longest common subsequence", () => {
  const keys = fc.array(fc.constantFrom("a", "b", "c"), { maxLength: 8 });
  const isWithin = (part, whole) => new RegExp(part.join(".*")).test(whole.join(""));
  fc.assert(
    fc.property(keys, keys, (before, after) => {
      const found = hunks(before, after);
      const kept = before.filter((_, at) => !found.some(([start, end]) => at >= start && at < end));
      const subsequences = before.reduce((all, key) => all.flatMap((each) => [each, [...each, key]]), [[]]);
      expect(isWithin(kept, after)).toBe(true);
      expect(kept.length).toBe(
        Math.max(...subsequences.filter((each) => isWithin(each, after)).map((each) => each.length)),
      );
      expect(found.length === 0).toBe(before.join() === after.join());
    }),
  );
});

it("takes a rewrite too large to diff as one hunk", () => {
  const numbered = (prefix) => Array.from({ length: 3000 }, (_, at) => `${prefix}${at}`);
  const side = (prefix) => ["head", ...numbered(prefix), "middle", ...numbered(prefix), "tail"];
  expect(hunks(side("old"), side("new"))).toEqual([[1, 6002]]);
});
