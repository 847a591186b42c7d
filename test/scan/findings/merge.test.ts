import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scanAsJson } from "../../../src/report/scan/json.js";
import { mergeShards } from "../../../src/scan/findings/merge.js";
import { scan } from "../../../src/scan/scan.js";
import { fakeModel } from "../../support/fake-model.js";
import { placesOf, QUERY, servlet } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const json = (result) => [...scanAsJson(result)].join("");

function saved(result) {
  return join(makeTree({ "shard.json": json(result) }), "shard.json");
}

async function shardsOf(root, count, options) {
  const paths: string[] = [];
  for (let index = 1; index <= count; index++)
    paths.push(saved(await scan([root], { ...options, shard: { index, count } })));
  return paths;
}

test("merged shards are the whole scan, byte for byte", async () => {
  const files = fc.array(fc.array(fc.constantFrom(0.1, 0.5, 0.9), { maxLength: 3 }), { minLength: 1, maxLength: 5 });
  const selection = fc.record({ all: fc.boolean(), top: fc.integer({ min: 1, max: 4 }) }, { requiredKeys: [] });
  await fc.assert(
    fc.asyncProperty(files, fc.integer({ min: 1, max: 6 }), selection, async (scores, count, chosen) => {
      const texts = scores.map((own, at) => [
        `f${at}.c`,
        own.map((score) => `void f() { score(${score}); }`).join("\n"),
      ]);
      const others = { "blob.c": "\0", "gen.c": "", "quiet.c": "void q() { score(1); } // vulnlens-ignore" };
      const root = makeTree({ ...Object.fromEntries(texts), ...others });
      const options = { ...chosen, model: fakeModel, exclude: ["gen.c"] };
      expect(json(mergeShards((await shardsOf(root, count, options)).reverse()))).toBe(
        json(await scan([root], options)),
      );
    }),
    { numRuns: 15 },
  );
});

test("a callee that is excluded, or in another shard, is still followed", async () => {
  const root = makeTree({
    "Page.java": servlet("Page", "Store.load(db, id);"),
    "Store.java": `class Store { static void load(Statement db, String id) throws Exception { ${QUERY} } }`,
  });
  const whole = await scan([root]);
  expect(placesOf(whole)).toContain("Page.java:4");
  expect(mergeShards(await shardsOf(root, 2, {}))).toEqual(whole);
  const pages = whole.functions.filter(({ name }) => name.endsWith("find"));
  expect((await scan([root], { exclude: ["Store.java"] })).functions).toEqual(pages);
});

test("a missing, repeated, foreign or damaged shard is named", async () => {
  const root = makeTree({ "a.c": "void a() { score(0.5); }", "b.c": "void b() { score(0.5); }" });
  const options = { model: fakeModel };
  const [first, second] = await shardsOf(root, 2, options);
  const refuses = (other, cause) => expect(() => mergeShards([first, ...other])).toThrow(cause);
  refuses([], "shard 2/2 is missing");
  refuses([second, first], "both shard 1/2");
  refuses((await shardsOf(root, 3, options)).slice(1), "one of 3 shards");
  refuses((await shardsOf(root, 2, { ...options, threshold: 0.2 })).slice(1), "other options");
  refuses((await shardsOf(root, 2, { model: { ...fakeModel, hash: "1" } })).slice(1), "another model");
  refuses([saved(await scan([root], options))], "not a shard's report");
  refuses(
    [saved({ ...(await scan([root], { ...options, shard: { index: 2, count: 2 } })), functions: [{}] })],
    "functions.0.path",
  );
  writeFileSync(join(root, "a.c"), "void a() { score(0.6); }");
  refuses((await shardsOf(root, 2, options)).slice(1), "other source files");
});
