import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Collector } from "../../src/scan/findings/collector.js";
import { analyseText } from "../../src/scan/pipeline/analyse-text.js";
import { scan, scanSource } from "../../src/scan/scan.js";
import { fakeModel as model } from "../support/fake-model.js";
import { makeTree } from "../support/tree.js";

const scanC = (text, options = {}) => scanSource(text, "c", { model, path: "a.c", ...options });
const scoring = (...scores) => scores.map((score, index) => `void f${index}(void) { score(${score}); }`).join("\n");
const names = (result) => result.functions.map((listed) => listed.name);

test("reports a flagged function with its statements and one finding", async () => {
  const result = await scanC("void copy(int n) {\n  check(n);\n  score(0.9,\n    n);\n}\nvoid quiet(void) { a(); }");
  expect(result).toEqual({
    schemaVersion: 1,
    model: { name: "fake", hash: "0" },
    summary: {
      files: 1,
      functions: 2,
      partial: 0,
      cut: 0,
      inactive: 0,
      flagged: 1,
      severities: { high: 0, medium: 0, low: 1 },
      inTests: { high: 0, medium: 0, low: 0 },
      suppressed: 0,
      turnedOff: 0,
      markedFalse: 0,
      accepted: 0,
      baselined: 0,
      preexisting: 0,
      excluded: 0,
      ignoredFiles: 0,
      ignoredFolders: 0,
      unsupported: {},
    },
    skipped: [],
    functions: [
      {
        path: "a.c",
        name: "copy",
        startLine: 1,
        endLine: 5,
        parse: "full",
        score: 0.9,
        flagged: true,
        statements: [
          { node: 2, line: 3, endLine: 4, column: 3, weight: 0.75 },
          { node: 1, line: 2, endLine: 2, column: 3, weight: 0.25 },
        ],
        findings: [
          {
            cwe: null,
            rule: null,
            score: 0.9,
            title: "possible vulnerability",
            severity: "low",
            line: 3,
            column: 3,
            fix: null,
            trust: {},
            fingerprint: expect.stringMatching(/^[0-9a-f]{32}$/),
            steps: [
              { path: "a.c", line: 2, message: expect.stringContaining("check(n)") },
              { path: "a.c", line: 3, message: expect.stringContaining("score(0.9, n)") },
            ],
          },
        ],
      },
    ],
  });
});

describe("selection", () => {
  const source = scoring(0.1, 0.4, 0.7, 0.39, 1);

  test("flags from the threshold", async () => {
    const { functions } = await scanC(source);
    expect(functions.map(({ name }) => name)).toEqual(["f4", "f2", "f1"]);
  });

  test("each language has its threshold, unless one is given", async () => {
    const java = "class A { void f() { score(0.7); } }";
    expect(names(await scanSource(java, "java", { model }))).toEqual([]);
    expect(names(await scanSource(java, "java", { model, threshold: 0.7 }))).toEqual(["f"]);
  });

  test("top lists the highest, flagged or not, and the summary counts them all", async () => {
    expect(names(await scanC(source, { top: 4 }))).toEqual(["f4", "f2", "f1", "f3"]);
    expect(await scanC(source, { top: 1 })).toMatchObject({ summary: { flagged: 3 }, functions: [{ name: "f4" }] });
  });

  test("all lists every statement instead of five", async () => {
    const long = `void f(void) { ${"step(); ".repeat(7)} score(1); }`;
    expect((await scanC(long)).functions[0].statements.map(({ node }) => node)).toEqual([8, 1, 2, 3, 4]);
    expect((await scanC(long, { all: true })).functions[0].statements).toHaveLength(8);
  });

  test("a flagged function without statements has its finding on its first line", async () => {
    const { functions } = await scanC("\nvoid f(void) {}", { threshold: 0 });
    expect(functions).toMatchObject([{ statements: [], findings: [{ line: 2, steps: [] }] }]);
  });

  test.each([{ top: 0 }, { threshold: Number.NaN }])("rejects %o", async (options) => {
    await expect(scanC(source, options)).rejects.toThrow(/must be/);
  });

  test("top is the start of the full ranking, in whatever order files arrive", async () => {
    const files = await Promise.all(
      [[0.5, 0.5], [0.9, 0.1, 0.5], [0.5], [0.1, 0.9], [0.2]].map(async (scores, index) => ({
        path: `${index}.c`,
        analysis: await analyseText(
          { text: scoring(...scores).replaceAll("\n", " "), language: "c" },
          { model, floor: 0 },
        ),
      })),
    );
    function listed(order, selection) {
      const collector = new Collector(model, selection);
      for (const { path, analysis } of order) collector.add(path, analysis);
      return collector.result().functions;
    }
    const orders = fc.shuffledSubarray(files, { minLength: files.length });
    fc.assert(
      fc.property(orders, fc.integer({ min: 1, max: 10 }), (order, top) => {
        expect(listed(order, { top })).toEqual(listed(files, { all: true }).slice(0, top));
      }),
    );
  });
});

describe("fingerprints", () => {
  const fingerprints = async (text, options) =>
    (await scanC(text, options)).functions.map((listed) => listed.findings[0].fingerprint);

  test("survive moved lines, layout and other edits", async () => {
    const moved = "int other(void) { return 1; }\n\nvoid f0(void)\n{\n  first();\n  score( 1 /* why */ );\n}";
    expect(await fingerprints(moved)).toEqual(await fingerprints(scoring(1)));
  });

  test("differ by path and name, and between identical definitions", async () => {
    const all = [
      ...(await fingerprints(`#if A\n${scoring(1)}\n#else\n${scoring(1, 1)}\n#endif`)),
      ...(await fingerprints(scoring(1), { path: "b.c" })),
    ];
    expect(new Set(all).size).toBe(4);
  });
});

describe("failures", () => {
  test("a function that the model fails on is skipped alone", async () => {
    const result = await scanC(`${scoring(1)}\nvoid huge(void) { explode(); }`);
    expect(names(result)).toEqual(["f0"]);
    expect(result.skipped).toEqual([
      { path: "a.c", name: "huge", line: 2, reason: "the model failed on it: out of memory" },
    ]);
  });

  test("a score that is not a number ends the scan", async () => {
    const root = makeTree({ "a.c": scoring(1), "b.c": scoring("oops") });
    await expect(scan([root], { model })).rejects.toThrow(/not a number/);
  });

  test("progress counts skipped files too", async () => {
    const root = makeTree({ "a.c": scoring(1), "b.c": new Uint8Array(64) });
    const calls = [];
    await scan([root], { model, onProgress: (done, total) => calls.push(`${done}/${total}`) });
    expect(calls).toEqual(["1/2", "2/2"]);
  });
});
