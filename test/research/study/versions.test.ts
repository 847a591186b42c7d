import { expect, it } from "vitest";
import { lens } from "../../../src/learning/detectors/lens.js";
import { resolveSettings } from "../../../src/learning/detectors/settings.js";
import { clonesOf, versionsOf } from "../../../src/research/study/versions.js";

const code = "void f(int n) {\n  char *line = fetch();\n  if (n > 0) system(line);\n}";
const specimen = { id: "f", code, language: "c" };

it("lets a function and its clones see the row's context", async () => {
  const encoder = lens.encoder(resolveSettings(lens.settings, {}, "lens"));
  const termsOf = async (one, variant) => encoder.encode((await versionsOf(one, 1)(variant)).graph).terms;
  const informed = { ...specimen, context: 'char *fetch(void) { return getenv("LINE"); }' };
  expect(await termsOf(informed, "base")).not.toEqual(await termsOf(specimen, "base"));
  expect(await termsOf(informed, "clone1")).toEqual(await termsOf(informed, "base"));
});

it("gives no clones of a function that cannot be rewritten", async () => {
  expect(await clonesOf(specimen, 1)).toHaveLength(4);
  expect(await clonesOf({ ...specimen, code: code.replace("fetch()", "fetch(,] @") }, 1)).toEqual([]);
});
