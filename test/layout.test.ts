import { expect, test } from "vitest";
import { circlesIn, importsIn, importsUnder, misplacedIn } from "./support/imports.js";

/** A file may import from its own entry and from those above. The longest entry that starts its path is its own. */
const ORDER = [
  "base/",
  "code/source/",
  "code/graph/",
  "code/clones/",
  "analysis/ir/",
  "analysis/library/",
  "analysis/project/",
  "analysis/hazard.ts",
  "analysis/engine/",
  "analysis/taint/",
  "analysis/checkers/",
  "analysis/probes/",
  "analysis/results/",
  "analysis/*",
  "data/",
  "learning/tensor/",
  "learning/features/",
  "learning/detectors/",
  "learning/explainers/",
  "learning/metrics/",
  "learning/training/",
  "scan/types.ts",
  "scan/files/",
  "scan/pipeline/",
  "scan/findings/",
  "scan/changes/",
  "scan/*",
  "scan/inquiry/",
  "scan/explain/",
  "scan/replay/",
  "scan/harvest/",
  "research/audit/",
  "research/export/",
  "research/study/",
  "research/factors/",
  "report/common/",
  "report/",
  "api/",
  "lsp/",
  "cli/",
  "index.ts",
];

/** Folders whose files descend a syntax tree together, as statements hold expressions and expressions statements. */
const RECURSIVE_DESCENTS = ["analysis/engine", "analysis/ir"];

const sources = importsUnder("src");
const importsOf = (files) => new Map(Object.entries(files).map(([path, text]) => [path, importsIn(path, text)]));

test("imports point up the list of folders", () => {
  expect(sources.get("index.ts")).toContainEqual({ path: "base/errors.ts", isTypeOnly: false });
  expect(misplacedIn(sources, ORDER)).toEqual([]);
});

test("no files import each other's values in a circle, a recursive descent apart", () => {
  expect(circlesIn(sources, RECURSIVE_DESCENTS)).toEqual([]);
});

test.each(["scan/", "learning/training/"])("in %s not even types close a circle", (folder) => {
  const within = [...sources].filter(([path]) => path.startsWith(folder));
  const asValues = within.map(([path, targets]) => [path, targets.map((to) => ({ ...to, isTypeOnly: false }))]);
  expect(within).not.toEqual([]);
  expect(circlesIn(new Map(asValues), [])).toEqual([]);
});

test.each([
  'import { a } from "../cli/a.js";',
  'import type { A } from "../cli/a.js";',
  'import {\n  a,\n  type A,\n} from "../cli/a.js";',
  'import "../cli/a.js";',
  'export * as a from "../cli/a.js";',
  'export type * from "../cli/a.js";',
  'const { a } = await import("../cli/a.js");',
])("an import that points down is found: %s", (text) => {
  expect(misplacedIn(importsOf({ "base/b.ts": text }), ORDER)).toEqual(["base/b.ts imports cli/a.ts"]);
});

test("the order holds within a folder, and a new folder needs a place in it", () => {
  const files = importsOf({
    "scan/files/a.ts": 'import { b } from "../pipeline/b.js";',
    "scan/pipeline/b.ts": 'import type { C } from "../types.js";\nimport { scan } from "../scan.js";',
    "scan/other/c.ts": "",
  });
  expect(misplacedIn(files, ORDER)).toEqual([
    "scan/files/a.ts imports scan/pipeline/b.ts",
    "scan/pipeline/b.ts imports scan/scan.ts",
    "scan/other/c.ts has no place in the order",
  ]);
});

test("a circle is found, unless a type closes it or it lies within a recursive descent", () => {
  const closedBy = (text, last = "x/c") =>
    importsOf({
      "x/a.ts": 'import { b } from "./b.js";',
      "x/b.ts": `import { c } from "../${last}.js";`,
      [`${last}.ts`]: `${text} from "../x/a.js";`,
    });
  expect(circlesIn(closedBy("import { a }"), [])).toEqual([["x/a.ts", "x/b.ts", "x/c.ts"]]);
  expect(circlesIn(closedBy("import type { A }"), [])).toEqual([]);
  expect(circlesIn(closedBy("import { a }"), ["x"])).toEqual([]);
  expect(circlesIn(closedBy("import { a }", "y/c"), ["x", "y"])).toHaveLength(1);
});
