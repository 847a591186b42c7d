import { join } from "node:path";
import { expect, test } from "vitest";
import { loadModel } from "../../src/learning/detectors/model.js";
import { calibrate } from "../../src/scan/calibrate.js";
import { scan } from "../../src/scan/scan.js";
import { makeTree } from "../support/tree.js";

const CALLS = ["free(p);", "memcpy(p, q, n);", "n++;", "if (!p) return;", "p[n] = q[n];", "q = malloc(n);"];

function source(count: number, prefix: string) {
  const body = (at: number) => [...at.toString(CALLS.length)].map((digit) => CALLS[Number(digit)]).join(" ");
  return Array.from({ length: count }, (_, at) => `void f${at}(char *p, char *q, int n) { ${prefix} ${body(at)} }\n`);
}

test("no tree is flagged past the share, and other languages keep their thresholds", async () => {
  const root = makeTree({ "a/a.c": source(300, "").join(""), "b/b.c": source(200, "n = q[0] * 4;").join("") });
  const [trees, output] = [["a", "b"].map((tree) => join(root, tree)), join(root, "model")];
  await calibrate(trees, { model: "lens", output, share: 0.1 });
  const results = await Promise.all(trees.map((tree) => scan([tree], { model: output })));
  const highest = Math.max(...results.map(({ summary }) => summary.flagged / summary.functions));
  expect(highest).toBeLessThanOrEqual(0.1);
  expect(highest).toBeGreaterThan(0.05);
  expect((await loadModel(output)).thresholds.java).toBe((await loadModel("lens")).thresholds.java);
});

test("too few functions are refused", async () => {
  const root = makeTree({ "a.c": source(20, "").join("") });
  await expect(calibrate([root], { model: "lens", output: join(root, "m"), share: 0.1 })).rejects.toThrow(
    /200 functions/,
  );
});
