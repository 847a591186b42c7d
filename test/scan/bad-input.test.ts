import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { loadModel } from "../../src/learning/detectors/model.js";
import { scan, scanSource } from "../../src/scan/scan.js";
import { EXTREMES } from "../support/extremes.js";
import { makeTree } from "../support/tree.js";

const model = await loadModel("lens");
const EXAMPLES = ["c", "cpp", "java"].flatMap((language) =>
  readdirSync(packagePath("examples", language)).map((name) => ({
    name,
    text: readFileSync(packagePath("examples", language, name), "utf8"),
  })),
);
const FLAW =
  "// café\r\nvoid run(int s) {\r\n  char c[64]; /* größe */\r\n  recv(s, c, 64, 0);\r\n  system(c);\r\n}\r\n";

test("truncated and spliced files are scanned and explained, with nothing skipped but what they leave open or garble", async () => {
  const example = fc.constantFrom(...EXAMPLES);
  const damage = fc.tuple(example, example, fc.nat(2500), fc.nat(2500), fc.nat(200), fc.boolean());
  await fc.assert(
    fc.asyncProperty(fc.array(damage, { minLength: 8, maxLength: 8 }), async (all) => {
      const files = all.map(([{ name, text }, donor, at, from, length, isCut], index) => [
        `${index}${name}`,
        text.slice(0, at) + donor.text.slice(from, from + length) + (isCut ? "" : text.slice(at + length)),
      ]);
      const { skipped, summary, functions } = await scan([makeTree(Object.fromEntries(files))], {
        model,
        threshold: 0,
        all: true,
      });
      expect(skipped.filter(({ reason }) => !/never closed|does not parse/.test(reason))).toEqual([]);
      expect(summary).toMatchObject({ files: 8, functions: functions.length });
    }),
    { numRuns: 8 },
  );
});

test("any encoding and any name give the same findings, beside a link loop", async () => {
  const wide = Buffer.from(`\ufeff${FLAW}`, "utf16le");
  const files = {
    "plain.c": FLAW,
    "with a space.c": `\ufeff${FLAW}`,
    "文件/أ.c": wide,
    "big-endian.c": Buffer.from(wide).swap16(),
    "latin.c": Buffer.from(FLAW, "latin1"),
  };
  const root = makeTree(files);
  symlinkSync("loop.c", join(root, "loop.c"));
  const { functions, skipped } = await scan([root], { model });
  const found = functions.map(({ score, findings }) => [
    score,
    findings.map(({ cwe, line, column }) => [cwe, line, column]),
  ]);
  expect(found).toEqual(Object.keys(files).map(() => [functions[0].score, expect.arrayContaining([["CWE-78", 5, 3]])]));
  expect(skipped.map(({ path }) => basename(path))).toEqual(["loop.c"]);
});

test("a thousand jumps in all directions are analysed", async () => {
  const result = await scanSource(FLAW + EXTREMES["gotos.c"](1000), "c", { model });
  expect(result).toMatchObject({ skipped: [], summary: { functions: 2 }, functions: [{ name: "run" }] });
});

test("a function that is too tangled is skipped alone", async () => {
  const { functions, skipped } = await scanSource(FLAW + EXTREMES["live-locals.c"](9000), "c", { model });
  expect(functions.map(({ name }) => name)).toEqual(["run"]);
  expect(skipped).toMatchObject([{ name: "f", reason: "its data flow is too tangled to analyse" }]);
});

test("a chain of aliases longer than the stack is deep is scanned", async () => {
  const aliases = Array.from({ length: 15_000 }, (_, at) => `typedef T${at} T${at + 1};`).join("\n");
  const { summary, skipped } = await scanSource(`${aliases}\nint f(T15000 n) { return n + 1; }`, "c", { model });
  expect([summary.functions, skipped]).toEqual([1, []]);
});

test("thousands of jumps to one label are within the limit on effort", async () => {
  const block = (at) => `int v${at} = next(p); if (v${at} > n) { n += p->items[v${at}]; goto done; } n -= v${at >> 1};`;
  const blocks = Array.from({ length: 2500 }, (_, at) => block(at));
  const text = `int f(struct list *p, int n) {\n${blocks.join("\n")}\ndone: return n; }`;
  expect(await scanSource(text, "c", { model })).toMatchObject({ skipped: [], summary: { functions: 1 } });
});
