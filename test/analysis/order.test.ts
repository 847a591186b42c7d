import fc from "fast-check";
import { expect, it } from "vitest";
import { analysisOf } from "./helpers.js";

const COUNT = 9;
const PATHS = ["a.c", "b.c", "c.c"];

/** Any function may call any other, so there is recursion within and between files. */
const callee = fc.nat(COUNT - 1).map((at) => `f${at}`);
const statement = fc.oneof(
  callee.map((name) => `${name}(p, n);`),
  callee.map((name) => `if (n > 0) return ${name}(p, n - 1);`),
  callee.map((name) => `if (${name}(p, 0)) return -1;`),
  callee.map((name) => `{ char *q = malloc(4); if (q) ${name}(q, n); }`),
  fc.constantFrom(
    "free(p);",
    "if (n == 1) { free(p); return 1; }",
    "p[n] = 0;",
    "if (!p) work();",
    "if (n < 0) abort();",
  ),
);
/** Longer callees are followed less deep. */
const padding = fc.constantFrom(0, 0, 0, 25, 60, 120).map((count) => "work();".repeat(count));
const body = fc.tuple(padding, fc.array(statement, { minLength: 1, maxLength: 3 })).map((parts) => parts.flat());
const project = fc.array(fc.tuple(fc.constantFrom(...PATHS), body), { minLength: COUNT, maxLength: COUNT });
const order = fc.shuffledSubarray([...Array(COUNT).keys()], { minLength: COUNT });

it("gives a function the same hazards whatever was analysed before", () => {
  let hazards = 0;
  fc.assert(
    fc.property(project, order, fc.shuffledSubarray(PATHS, { minLength: PATHS.length }), (functions, order, paths) => {
      const files = Object.fromEntries(PATHS.map((path) => [path, ""]));
      for (const [at, [path, lines]] of functions.entries()) {
        files[path] += `int f${at}(char *p, int n) {\n${lines.join("\n")}\nreturn 0;\n}\n`;
      }
      const one = (analysis, at: number) =>
        analysis.hazardsIn(functions[at][0], ({ name }) => name === `f${at}`).functions[0];
      const alone = order.map((at) => one(analysisOf(files), at));
      hazards += alone.flatMap((each) => each.hazards).length;

      const byFunction = analysisOf(files);
      expect(order.map((at) => one(byFunction, at))).toEqual(alone);
      const byFile = analysisOf(files);
      const all = paths.flatMap((path) => byFile.hazardsIn(path).functions);
      expect(order.map((at) => all.find(({ name }) => name === `f${at}`))).toEqual(alone);
    }),
    { seed: 1, numRuns: 12 },
  );
  expect(hazards).toBeGreaterThan(12);
});
