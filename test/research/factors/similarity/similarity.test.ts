import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Profile } from "../../../../src/research/factors/profile.js";
import { averageLinkage } from "../../../../src/research/factors/similarity/dendrogram.js";
import { readGroups } from "../../../../src/research/factors/similarity/groups.js";
import { retrievalOf } from "../../../../src/research/factors/similarity/retrieval.js";
import { similarityOf } from "../../../../src/research/factors/similarity/similarity.js";
import { freshFolder } from "../planted.js";

describe("a CWE's scores", () => {
  const members = [..."abaab"].map((group, at) => ({ at, group, cwe: `CWE-${at}`, dataset: "one" }));

  it("follow from its mates' ranks", () => {
    expect(retrievalOf(members[0], members, [[0, 0.1, 0.2, 0.8, 0.4]])).toEqual({
      top1: 0,
      top3: 1,
      top5: 1,
      mrr: 1 / 2,
      map: (1 / 2 + 2 / 4) / 2,
      similarityScore: (0.25 + 1) / 2,
    });
  });

  it("gain nothing from a tie, or from the same CWE in another data set", () => {
    expect(retrievalOf(members[0], members, [[0, 0, 0, 0, 0]])).toMatchObject({ mrr: 1 / 3, similarityScore: 1 });
    const twin = { ...members[0], at: 1, dataset: "two" };
    expect(retrievalOf(members[0], [members[0], twin], [[0, 0]])).toBeUndefined();
  });
});

describe("the permutation baselines", () => {
  const groups = { low: ["0", "1", "2", "3"], high: ["4", "5", "6", "7"] };
  function pooled(datasetOf: (at: number) => string) {
    const ranked = Array.from({ length: 8 }, (_, at) => {
      const constructs = [..."abcd"].map((name, place) => ({ name, shap: at < 4 ? place : 4 - place }));
      return { dataset: datasetOf(at), cwe: String(at), profile: { constructs } as unknown as Profile };
    });
    return similarityOf(ranked, "shap", groups, 1);
  }

  it("show groups that hold across data sets", () => {
    const { alignments, distances, nearestAtHome } = pooled((at) => `set${at % 2}`);
    expect(distances[0]).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
    expect(alignments.map(({ dataset, average }) => [dataset, average.map])).toEqual([
      [undefined, 1],
      ["set0", 1],
      ["set1", 1],
    ]);
    // Of the 70 ways to deal the rankings, 2 keep the groups whole; and 2 of the 36 that keep to the data sets.
    expect(alignments[0].shuffled.p.map).toBeCloseTo(2 / 70, 1);
    expect(alignments[0].shuffledWithin?.p.similarityScore).toBeCloseTo(2 / 36, 1);
    expect(nearestAtHome).toBe(0);
  });

  it("expose groups that are only the data sets", () => {
    const { alignments, pairKinds, nearestAtHome } = pooled((at) => `set${at >> 2}`);
    expect(alignments[0].shuffled.p.map).toBeLessThan(0.05);
    expect(alignments[0].shuffledWithin).toMatchObject({ mean: { map: 1 }, p: { map: 1 } });
    expect(nearestAtHome).toBe(8);
    expect(pairKinds).toEqual([
      { sameDataset: true, relation: "same group", pairs: 12, distance: 0 },
      { sameDataset: false, relation: "different groups", pairs: 16, distance: 1 },
    ]);
  });
});

it("clusters by the mean distance between members", () => {
  const places = [0, 10, 1, 4];
  expect(averageLinkage(places.map((a) => places.map((b) => Math.abs(a - b))))).toEqual({
    height: 25 / 3,
    parts: [{ height: 3.5, parts: [{ height: 1, parts: [0, 2] }, 3] }, 1],
  });
});

describe("a file of groups", () => {
  function read(text: string | Buffer) {
    const path = join(freshFolder(), "groups.json");
    writeFileSync(path, text);
    return readGroups(path);
  }

  it("may spell a CWE in any usual way", () => {
    expect(read('\uFEFF{"a": ["cwe-022", 23, " CWE 36", "22"]}\r\n')).toEqual({
      a: ["CWE-22", "CWE-23", "CWE-36"],
    });
  });

  it("may be in UTF-16, as PowerShell saves it", () => {
    expect(read(Buffer.from('\uFEFF{"é": [22, 23]}', "utf16le"))).toEqual({ é: ["CWE-22", "CWE-23"] });
  });

  it.each([
    ["a,b", /not valid JSON/],
    ["", /the file is empty/],
    ['{"a": [22, 23,]}', /at line 1: look for a comma/],
    ["[[22, 23]]", /expected names with lists/],
    ['{"a": ["XSS"]}', /"XSS" in "a" is not a CWE/],
    ['{"a": [1, 2], "b": [2, 3]}', /CWE-2 is in both "a" and "b"/],
    ['{"a": [1]}', /no group has two/],
  ])("names the fault in %s", (text, cause) => {
    expect(() => read(text)).toThrow(cause);
  });
});
