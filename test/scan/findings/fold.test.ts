import { join } from "node:path";
import { expect, test } from "vitest";
import { scanAsJson } from "../../../src/report/scan/json.js";
import { mergeShards } from "../../../src/scan/findings/merge.js";
import { scan, writeBaseline } from "../../../src/scan/scan.js";
import { makeRepository, placesOf } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const SHARED = {
  "io.h": "void take(int s, char *c);\nvoid run(char *c);\n",
  "io.c": "void take(int s, char *c) {\n  recv(s, c, 63, 0);\n}\nvoid run(char *c) {\n  system(c);\n}\n",
};
const caller = (name, more = "") =>
  `#include "io.h"\nvoid ${name}(int s) {\n  char c[64] = "";\n  take(s, c);\n  run(c);\n${more}}\n`;
const CALLERS = { "a.c": caller("a"), "b.c": caller("b"), "c.c": caller("c", "  recv(s, c, 63, 0); system(c);\n") };
const json = (result) => [...scanAsJson(result)].join("");

test("a flaw that callers in several files bring about is one finding", async () => {
  const root = makeTree({ ...SHARED, ...CALLERS });
  const result = await scan([root]);
  expect(placesOf(result)).toEqual(["a.c:5", "c.c:6"]);
  expect(result.summary).toMatchObject({ flagged: 2, severities: { high: 2, medium: 0, low: 0 } });
  expect(result.functions).toHaveLength(2);
  expect(placesOf(await scan([join(root, "b.c")], { root }))).toEqual(["b.c:5"]);
});

test.each([{}, { all: true }, { top: 1 }, { top: 2 }, { top: 3 }])(
  "shards fold as the whole does: %j",
  async (choice) => {
    const root = makeTree({ ...SHARED, ...CALLERS, "d.c": caller("d"), "e.c": caller("e") });
    const whole = json(await scan([root], choice));
    for (const count of [2, 3]) {
      const paths: string[] = [];
      for (let index = 1; index <= count; index++) {
        const report = json(await scan([root], { ...choice, shard: { index, count } }));
        paths.push(join(makeTree({ "shard.json": report }), "shard.json"));
      }
      expect(json(mergeShards(paths.reverse()))).toBe(whole);
    }
  },
);

test("a known flaw stays hidden whichever caller goes, and hides no new caller", async () => {
  const { root, write } = makeRepository({ ...SHARED, "a.c": caller("a"), "b.c": caller("b") });
  const baseline = join(makeTree(), "known.json");
  await writeBaseline([root], baseline);
  for (const options of [{ baseline }, { diff: "HEAD" }]) {
    write({ "a.c": "", "z.c": "" });
    expect(placesOf(await scan([root], options))).toEqual([]);
    write({ "z.c": caller("z") });
    expect(placesOf(await scan([root], options))).toEqual(["z.c:5"]);
  }
});

test("in Java a helper that many endpoints reach is three findings, in a whole scan and in shards", async () => {
  const helper =
    "class Db { static java.sql.Statement s; static void run(String q) throws Exception { s.execute(q); } }";
  const endpoint = (name) =>
    `class ${name} { void f(HttpServletRequest r) throws Exception { Db.run(r.getParameter("a")); } }`;
  const root = makeTree({
    "Db.java": helper,
    ...Object.fromEntries([..."ABCEFG"].map((name) => [`${name}.java`, endpoint(name)])),
  });
  const whole = await scan([root]);
  expect(placesOf(whole)).toEqual(["A.java:1", "B.java:1", "C.java:1"]);
  const paths: string[] = [];
  for (const index of [1, 2])
    paths.push(join(makeTree({ "s.json": json(await scan([root], { shard: { index, count: 2 } })) }), "s.json"));
  expect(json(mergeShards(paths))).toBe(json(whole));
});
