import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scan } from "../../../src/scan/scan.js";
import { fakeModel } from "../../support/fake-model.js";
import { makeTree } from "../../support/tree.js";

const defining = (name, body = "score(0.5);") => `void ${name}(void) { ${body} }`;

/** Scans a tree with a cache, checks the result against a scan without, and names the functions that were assessed. */
function scanner(files) {
  const [root, cache] = [makeTree(files), makeTree()];
  async function assessed(changes = {}, options = {}) {
    const names = new Set();
    function assess(graphs) {
      for (const graph of graphs) names.add(graph.source.name);
      return fakeModel.assess(graphs);
    }
    const model = { ...fakeModel, ...changes };
    const result = await scan([root], { ...options, cache, model: { ...model, assess } });
    expect(result).toEqual(await scan([root], { ...options, model }));
    return [...names].sort();
  }
  return { assessed, write: (name, text) => writeFileSync(join(root, name), text) };
}

test("only changed content is analysed again, whatever the file's name", async () => {
  const { assessed, write } = scanner({ "a.c": defining("a"), "b.c": defining("b"), "blob.c": "\0" });
  expect(await assessed()).toEqual(["a", "b"]);
  write("copy.c", defining("a"));
  expect(await assessed()).toEqual([]);
  write("b.c", defining("b", "score(0.6);"));
  expect(await assessed()).toEqual(["b"]);
});

test("another language, model, back end or threshold is a miss", async () => {
  const { assessed, write } = scanner({ "a.c": defining("a") });
  await assessed();
  write("a.cpp", defining("a"));
  expect(await assessed()).toEqual(["a"]);
  expect(await assessed({ hash: "1" })).toEqual(["a"]);
  expect(await assessed({ engine: { backend: { name: "other" } } })).toEqual(["a"]);
  expect(await assessed({}, { threshold: 0.1 })).toEqual(["a"]);
});

test("a failure that may pass is not kept", async () => {
  const { assessed } = scanner({ "a.c": defining("a"), "huge.c": defining("huge", "explode();") });
  await assessed();
  expect(await assessed()).toEqual(["huge"]);
});

test("scans can share a cache at the same time", async () => {
  const { assessed } = scanner({ "a.c": defining("a"), "b.c": defining("b") });
  await Promise.all([assessed(), assessed(), assessed()]);
  expect(await assessed()).toEqual([]);
});
