import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Cache, cacheKey, releaseGraphs } from "../../src/base/cache.js";
import { DAY, sweep, sweepIfDue } from "../../src/base/cache-sweep.js";
import { makeTree } from "../support/tree.js";

const KEY = cacheKey("test");

function age(path, days) {
  const then = new Date(Date.now() - days * DAY);
  utimesSync(path, then, then);
}

function opened(files = {}) {
  const root = makeTree(files);
  return { root, cache: Cache.open(root), entry: join(root, "entries", KEY) };
}

test("parts that join to the same text have different keys", () => {
  const keys = [["ab", "c"], ["a", "bc"], ["abc"], ["abc", ""], ["a:2:bc"]].map((parts) => cacheKey(...parts));
  expect(new Set(keys).size).toBe(keys.length);
});

test("gives another opener the last value set", () => {
  const { root, cache } = opened();
  expect(cache.get(KEY)).toBeUndefined();
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
      cache.set(KEY, value);
      expect(JSON.stringify(Cache.open(root).get(KEY))).toBe(JSON.stringify(value));
    }),
  );
});

test("an entry that is cut, altered or under another's name is a miss", () => {
  const { root, cache, entry } = opened();
  cache.set(KEY, { score: 0.123456 });
  const whole = readFileSync(entry);
  writeFileSync(join(root, "entries", cacheKey("other")), whole);
  expect(cache.get(cacheKey("other"))).toBeUndefined();
  for (let at = 0; at < whole.length; at++) {
    for (const damaged of [whole.subarray(0, at), whole.with(at, whole[at] ^ 1)]) {
      writeFileSync(entry, damaged);
      expect(cache.get(KEY)).toBeUndefined();
    }
  }
});

test("a failed write is quiet and leaves nothing behind", () => {
  const { root, cache, entry } = opened();
  mkdirSync(entry);
  cache.set(KEY, 1);
  expect(cache.get(KEY)).toBeUndefined();
  expect(readdirSync(join(root, "entries"))).toEqual([KEY]);
  rmSync(root, { recursive: true });
  cache.set(KEY, 1);
  cache.close();
  expect(existsSync(root)).toBe(false);
});

test.skipIf(process.platform === "win32")("only its owner can read it", () => {
  const { root, cache, entry } = opened();
  cache.set(KEY, 1);
  expect([join(root, "entries"), entry].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("closing removes old entries, graphs and leftovers, and nothing else", () => {
  const kept = { "graphs/aa.graphs": 29, "graphs/ab.graphs.1.tmp": 0.5, "graphs/mine.txt": 99, "entries/mine": 99 };
  const old = {
    "graphs/ac.graphs": 31,
    "graphs/ad.graphs.1.tmp": 2,
    [`entries/${cacheKey("old")}`]: 31,
    [`entries/${KEY}.1.tmp`]: 2,
  };
  const ages = Object.entries({ ...kept, ...old });
  const { root, cache, entry } = opened(Object.fromEntries(ages.map(([path]) => [path, "x"])));
  for (const [path, days] of ages) age(join(root, path), days);
  cache.set(KEY, "in use");
  age(entry, 31);
  cache.get(KEY);
  cache.close();
  expect(ages.map(([path]) => path).filter((path) => existsSync(join(root, path)))).toEqual(Object.keys(kept));
  expect(cache.get(KEY)).toBe("in use");
});

test("past the limit, the least recently used go", () => {
  const root = makeTree(Object.fromEntries([1, 2, 3, 4].map((days) => [`shelf/${days}`, "x".repeat(100_000)])));
  for (const days of [1, 2, 3, 4]) age(join(root, "shelf", `${days}`), days);
  sweep(root, { folder: "shelf", names: /^\d$/, limitBytes: 280_000 });
  expect(readdirSync(join(root, "shelf"))).toEqual(["1", "2"]);
});

test("a second sweep in one day waits until much has been written", () => {
  const root = makeTree({ "shelf/1": "x" });
  const close = (megabytes) =>
    sweepIfDue(root, [{ folder: "shelf", names: /^\d$/, limitBytes: 0 }], megabytes * 2 ** 20);
  close(0);
  writeFileSync(join(root, "shelf", "1"), "x");
  close(40);
  expect(readdirSync(join(root, "shelf"))).toContain("1");
  close(40);
  expect(readdirSync(join(root, "shelf"))).not.toContain("1");
});

test("graphs age out without a scan, except those just used", () => {
  const root = makeTree({ "graphs/aa.graphs": "x", "graphs/ab.graphs": "x" });
  for (const name of ["aa", "ab"]) age(join(root, "graphs", `${name}.graphs`), 31);
  releaseGraphs(root, [join(root, "graphs", "ab.graphs")]);
  expect(readdirSync(join(root, "graphs"))).toEqual(["ab.graphs"]);
});
