import { rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { mergeShards, scan, writeBaseline } from "../../../src/index.js";
import { makeRepository, placesOf, SHELL } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const IGNORE = " // vulnlens-ignore: command-injection";
const sink = (comment) => `void put(char *c) {\n  system(c);${comment}\n}\n`;
const caller = (name) => `void put(char *c);\nvoid ${name}(int s) { char c[64]; recv(s, c, 64, 0); put(c); }\n`;
const CALLERS = { "a.c": caller("a"), "b/b.c": caller("b") };
const noticesOf = ({ notices = [] }) => notices.map(({ path, line, kind }) => `${basename(path)}:${line} ${kind}`);

test.each([0, 1, 2])("a comment on line %i of a wrapped statement hides its finding, and not the next", async (at) => {
  const lines = ["system(", "c", ");"].map((line, own) => (own === at ? line + IGNORE : line));
  const result = await scan([makeTree({ "a.c": SHELL.replace("system(c);", `${lines.join("\n")}\nsystem(c);`) })], {
    rules: { "unterminated-string": "off" },
  });
  expect([placesOf(result), noticesOf(result)]).toEqual([["a.c:7"], []]);
});

test("a comment at the harm hides every caller's finding, with a cache and in shards too", async () => {
  const root = makeTree({ ...CALLERS, "lib/put.c": sink(" // plain") });
  const options = { cache: makeTree(), showHidden: true };
  expect(placesOf(await scan([root], options))).toEqual(["a.c:2", "b.c:2"]);
  writeFileSync(join(root, "lib/put.c"), `${sink(IGNORE)}int other;${IGNORE}\n`);
  const whole = await scan([root], options);
  expect([placesOf(whole), whole.summary.suppressed, noticesOf(whole)]).toEqual([[], 2, ["put.c:4 unused-comment"]]);
  expect(whole.hidden[0].findings[0].hidden).toMatchObject({ by: "suppressed", comment: { line: 2 } });
  const shards = [1, 2, 3].map((index) => join(makeTree(), `${index}.json`));
  for (const [at, path] of shards.entries())
    writeFileSync(path, JSON.stringify(await scan([root], { ...options, shard: { index: at + 1, count: 3 } })));
  expect(mergeShards(shards)).toEqual(whole);
});

test("a change's comment at the harm is listed even in an excluded file, and taking one away makes its findings new", async () => {
  const { root, write, commit } = makeRepository({ "lib/put.c": sink(""), ".vulnlensignore": "lib/\n" });
  write({ ...CALLERS, "lib/put.c": sink(IGNORE) });
  const added = await scan([root], { diff: "main" });
  expect([placesOf(added), added.diff.notices]).toMatchObject([[], [{ line: 2 }]]);
  commit();
  write({ "lib/put.c": sink("") });
  expect(placesOf(await scan([root], { diff: "main" }))).toEqual(["a.c:2", "b.c:2"]);
  // What is staged still has it.
  expect(placesOf(await scan([root], { staged: true, all: true }))).toEqual([]);
});

test("a baseline's entries are named when their finding or their file is gone", async () => {
  const root = makeTree({ "a.c": SHELL, "b.c": SHELL, "c.c": SHELL });
  const baseline = join(root, "known.json");
  await writeBaseline([root], baseline);
  writeFileSync(join(root, "a.c"), SHELL.replace("system", "puts"));
  rmSync(join(root, "b.c"));
  expect((await scan([root], { baseline })).notices.map(({ path, message }) => `${basename(path)} ${message}`)).toEqual(
    [
      "a.c The baseline has a CWE-78 in run that matches no finding.",
      "b.c The baseline has findings in this file, which does not exist.",
    ],
  );
  expect((await scan([join(root, "c.c")], { baseline })).notices).toBeUndefined();
});
