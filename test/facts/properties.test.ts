import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { commonFileSchema } from "../../src/analysis/library/common-schema.js";
import { WEAKNESSES } from "../../src/analysis/weaknesses.js";
import { packagePath } from "../../src/base/package.js";
import { cloneSource } from "../../src/code/clones/clone.js";
import { buildGraph } from "../../src/code/graph/build.js";
import { parseSource } from "../../src/code/source/parse.js";
import { factsOf } from "../../src/facts/facts.js";
import { cweOf, HAZARD_KINDS } from "../../src/facts/hazards.js";
import { combine } from "../../src/facts/ranges.js";
import { between } from "../../src/facts/value.js";
import { factGraph } from "../../src/learning/features/statement-graph.js";

const EXAMPLES = ["c", "cpp", "java"].flatMap((language) =>
  readdirSync(packagePath("examples", language)).map((name) => ({
    language,
    text: readFileSync(join(packagePath("examples", language), name), "utf8"),
  })),
);

test("a result always lies in the range that is computed for it", () => {
  const range = fc
    .array(fc.integer({ min: -300, max: 300 }), { minLength: 3, maxLength: 3 })
    .map((all) => all.sort((a, b) => a - b));
  const operators = {
    "+": (a, b) => a + b,
    "-": (a, b) => a - b,
    "*": (a, b) => a * b,
    "/": (a, b) => Math.trunc(a / b),
    "%": (a, b) => a % b,
    "&": (a, b) => a & b,
    "|": (a, b) => a | b,
    "^": (a, b) => a ^ b,
  };
  fc.assert(
    fc.property(
      range,
      range,
      fc.boolean(),
      fc.constantFrom(...Object.keys(operators)),
      ([a0, a, a1], [b0, b, b1], isExact, operator) => {
        fc.pre(b !== 0);
        const { low, high } = combine(operator, between(a0, a1), isExact ? between(b, b) : between(b0, b1));
        expect(operators[operator](a, b)).toBeGreaterThanOrEqual(low);
        expect(operators[operator](a, b)).toBeLessThanOrEqual(high);
      },
    ),
    { numRuns: 2000 },
  );
});

test("renaming changes nothing that the model reads, and no rewrite changes which CWEs are traced", async () => {
  const cwes = (graph) => [...new Set(factsOf(graph).hazards.map(cweOf))].sort();
  for (const { language, text } of EXAMPLES) {
    for (const { graph, original } of (await cloneSource(text, language, { transforms: [1], seed: 1 })).functions) {
      expect(factGraph.encode(graph)).toEqual(factGraph.encode(original));
    }
    const transforms = Array.from({ length: 14 }, (_, at) => at + 1);
    for (const { graph, original } of (await cloneSource(text, language, { transforms, seed: 2 })).functions) {
      expect(cwes(graph), original.source.name).toEqual(cwes(original));
    }
  }
});

test("truncated and spliced source is analysed without a crash", async () => {
  const cut = fc.tuple(fc.constantFrom(...EXAMPLES), fc.nat(2500), fc.nat(2500), fc.nat(40));
  await fc.assert(
    fc.asyncProperty(cut, async ([{ language, text }, from, to, length]) => {
      const spliced = text.slice(0, from) + text.slice(to, to + length) + text.slice(from + length);
      for (const source of (await parseSource(spliced, language)).functions) {
        const graph = buildGraph(source);
        expect(factsOf(graph).hazards.every(({ node }) => node < graph.nodes.length)).toBe(true);
      }
    }),
    { numRuns: 150 },
  );
});

test("the bundled libraries are in the format that users' are checked against", () => {
  for (const name of ["c.json", "java.json"]) {
    const stored = JSON.parse(readFileSync(packagePath("library", name), "utf8"));
    expect(commonFileSchema.parse(stored)).toEqual(stored);
  }
});

test("every hazard's CWE has a title and a fix", () => {
  expect(Object.values(HAZARD_KINDS).filter(({ cwe }) => !WEAKNESSES.has(cwe))).toEqual([]);
});
