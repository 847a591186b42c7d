import { appendFileSync, cpSync, readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Journal } from "../../src/base/journal.js";
import { parseShard, shareOf } from "../../src/base/shard.js";
import { place, written } from "../research/study/support.js";

const fileOf = (name) => place(name, "work", readdirSync(place(name, "work"))[0]);

it("keeps all that was finished before a kill", async () => {
  (await Journal.open(place("killed"), "job")).put("a", [1, "\u2028"]);
  appendFileSync(fileOf("killed"), '{"key":"b","val');
  (await Journal.open(place("killed"), "job")).put("c", 3);
  const journal = await Journal.open(place("killed"), "job");
  expect([..."abc"].map((key) => journal.get(key))).toEqual([[1, "\u2028"], undefined, 3]);
});

it("merges folders that are copied together, unless their work depends on different things", async () => {
  for (const [name, seed] of Object.entries({ one: 1, two: 1, odd: 2 })) {
    const journal = await Journal.open(place(name), "job");
    journal.claim("run", { seed, budget: Number.POSITIVE_INFINITY });
    journal.put(name, true);
  }
  cpSync(place("two"), place("one"), { recursive: true });
  const merged = await Journal.open(place("one"), "job");
  merged.claim("run", { seed: 1, budget: Number.POSITIVE_INFINITY });
  expect(["one", "two", "odd"].map((key) => merged.has(key))).toEqual([true, true, false]);
  expect(() => merged.claim("run", { seed: 3 })).toThrow("the run differs in its seed (1, not 3)");
  cpSync(place("odd"), place("one"), { recursive: true });
  await expect(Journal.open(place("one"), "job")).rejects.toThrow("differs in its seed");
});

it("refuses another job's folder, a newer format and a file", async () => {
  await Journal.open(place("used"), "study");
  await expect(Journal.open(place("used"), "factors")).rejects.toThrow("(study, not factors)");
  appendFileSync(fileOf("used"), '{"format":"vulnlens-journal","schemaVersion":2}\n');
  await expect(Journal.open(place("used"), "study")).rejects.toThrow("upgrade vulnlens");
  await expect(Journal.open(written("file", []), "study")).rejects.toThrow("cannot write to the folder");
});

it("gives each item to exactly one shard", () => {
  const property = fc.property(fc.nat(30), fc.integer({ min: 1, max: 9 }), (length, count) => {
    const items = Array.from({ length }, (_, at) => at);
    const shares = Array.from({ length: count }, (_, at) => shareOf(items, parseShard(`${at + 1}/${count}`)));
    expect(shares.flat().sort((a, b) => a - b)).toEqual(items);
    expect(shares[0].length - shares[count - 1].length).toBeLessThanOrEqual(1);
  });
  fc.assert(property, { seed: 1 });
  for (const text of ["0/2", "3/2", "1", "1/0", "-1/2", "1.5/2", ""]) expect(() => parseShard(text)).toThrow("I/N");
});
