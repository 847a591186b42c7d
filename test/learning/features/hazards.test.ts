import { expect, test } from "vitest";
import { loadModel } from "../../../src/learning/detectors/model.js";
import { EDGE_TYPES, factGraph } from "../../../src/learning/features/statement-graph.js";
import { graphOfCode } from "../../../src/learning/training/corpus/examples.js";

const lens = await loadModel("lens");
const sql = (value) =>
  `void f(HttpServletRequest in, Statement db) {\n String v = in.getParameter("q");\n db.execute(${value});\n}`;
const CASES = [
  ["c", 416, "void f(char *p) {\n free(p);\n p[0] = 0;\n}", "void f(char *p) {\n p[0] = 0;\n free(p);\n}"],
  ["c", 121, "void f(void) {\n char b[4];\n b[4] = 0;\n}", "void f(void) {\n char b[4];\n b[3] = 0;\n}"],
  ["cpp", 415, "void A::f(int *p) {\n delete p;\n delete p;\n}", "void A::f(int *p) {\n *p = 0;\n delete p;\n}"],
  ["java", 89, sql("v"), sql('"v"')],
];

test.each(CASES)(
  "in %s, a lone function's CWE-%i is a node that the bundled model knows",
  async (language, cwe, ...sides) => {
    const [flawed, fixed] = await Promise.all(sides.map((code) => graphOfCode(code, language)));
    const { cwes, firstHazard, statementOf, to, types } = factGraph.encode(flawed);
    expect([...cwes]).toEqual([cwe]);
    expect(flawed.nodes[statementOf[firstHazard]].line).toBe(3);
    expect(flawed.nodes[to[types.indexOf(EDGE_TYPES.harm)]].line).toBe(3);
    expect(factGraph.encode(fixed).cwes).toHaveLength(0);
    const [before, after] = lens.assess([flawed, fixed]);
    expect(before.score).toBeGreaterThan(0.5);
    expect(after.score).toBeLessThan(0.2);
  },
);

test("a row's context is in sight, and a hazard under the threshold counts", async () => {
  const code = "void f(char *p) {\n drop(p);\n drop(p);\n}";
  expect(factGraph.encode(await graphOfCode(code, "c")).traced).toBe(0);
  expect(factGraph.encode(await graphOfCode(code, "c", "void drop(void *p) { free(p); }")).traced).toBeGreaterThan(0.5);
  const weak = factGraph.encode(await graphOfCode("void f(char *p) { MD5(p, 4, p); }", "c"));
  expect([weak.cwes[0], weak.traced < 0.5]).toEqual([328, true]);
});
