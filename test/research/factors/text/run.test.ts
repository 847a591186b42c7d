import { beforeAll, describe, expect, test } from "vitest";
import { Random } from "../../../../src/base/random.js";
import { textFactorsAsHtml } from "../../../../src/report/factors/text-study.js";
import type { PartRun } from "../../../../src/research/factors/part.js";
import type { Sample } from "../../../../src/research/factors/samples.js";
import { explainTokens } from "../../../../src/research/factors/text/agreement.js";
import { bandsOf } from "../../../../src/research/factors/text/bands.js";
import { drawCorpus } from "../../../../src/research/factors/text/corpus.js";
import { TextModel } from "../../../../src/research/factors/text/model.js";
import { type TextFactors, textFactors } from "../../../../src/research/factors/text/run.js";
import { TEXT_PRESETS } from "../../../../src/research/factors/text/settings.js";

const SETTINGS = { ...TEXT_PRESETS.quick, lengths: [16, 64], epochs: 4, explained: 8, orders: 2 };

/** Random calls, and at the very end a comment whose one word gives the label. */
function planted(): Sample[] {
  const random = new Random(5);
  return Array.from({ length: 200 }, (_, at) => {
    const label = at % 2 ? 1 : 0;
    const calls = Array.from({ length: 5 }, () => `${random.pick([..."abcdefgh"])}();`).join(" ");
    const code = `${calls} // <b> ${label ? "planted" : random.pick([..."stuvwxyz"])}`;
    const imports = `import ${random.pick([..."ijk"])};`;
    return {
      id: `${at}`,
      group: `${at}`,
      split: at < 120 ? "train" : at < 140 ? "valid" : "test",
      language: "java",
      cwe: "CWE-1",
      label,
      code,
      imports,
    };
  });
}

function runWith(steps: Map<string, string>): PartRun {
  return {
    preset: "quick",
    seed: 1,
    claim: () => {},
    progress: () => {},
    async step(key, work) {
      if (!steps.has(key)) steps.set(key, JSON.stringify(await work()));
      return JSON.parse(steps.get(key) as string);
    },
  };
}

describe("with a word planted in a last comment", () => {
  const steps = new Map<string, string>();
  let results: TextFactors;
  beforeAll(async () => {
    results = (await textFactors({ samples: planted() }, runWith(steps), SETTINGS)) as TextFactors;
  });

  test("the model learns the classes, unless the input stops short of the word", () => {
    const [short, long] = results.lengths;
    expect([short.cut, long.cut]).toEqual([1, 0]);
    expect([long.retrained.accuracy, long.retrained.f1, results.trivial.accuracy]).toEqual([1, 1, 0.5]);
    expect(short.retrained.auc?.value).toBeLessThan(0.7);
    expect(short.fixed.auc?.value).toBeLessThan(0.7);
  });

  test("just the views with comments tell the labels apart", () => {
    expect(results.types).toHaveLength(8);
    for (const { types, retrained } of results.types) {
      expect((retrained.auc?.value ?? 0) > 0.9, types.join()).toBe(types.includes("comments"));
    }
  });

  test.each(["shap", "predDiff", "meanCentroid"] as const)("the word ranks first by %s", (measure) => {
    expect(results.agreement.tokens.toSorted((a, b) => b[measure] - a[measure])[0].token).toBe("comments planted");
  });

  test("only deleting the top band does harm, and attention is highest on the word", () => {
    const layer = (["first", "last"] as const).find((one) => results.bands[one][9].accuracy < 0.7) ?? "first";
    expect(results.bands[layer].map(({ accuracy }) => accuracy < 0.7)).toEqual([...Array(9).fill(false), true]);
    expect(results.agreement.tokens.toSorted((a, b) => b[layer] / b.count - a[layer] / a.count)[0].token).toBe(
      "comments planted",
    );
  });

  test("the report points to the leak, and shows its line as text", async () => {
    expect(results.telltales[0]).toMatchObject({
      token: "comments planted",
      marks: "vulnerable",
      vulnerable: 1,
      safe: 0,
      holds: true,
    });
    const { markup } = await textFactorsAsHtml(results);
    expect(markup).toMatch(/The comments leak the label.*“planted”/);
    expect(markup).toContain("No leak was found in the imports");
    expect(markup).toContain("// &#60;b&#62; planted");
    expect(markup).not.toMatch(/<b>|NaN|undefined/);
  });

  test("a resumed run gives the same results", async () => {
    const firstSteps = new Map([...steps].slice(0, -3));
    expect(await textFactors({ samples: planted() }, runWith(firstSteps), SETTINGS)).toEqual(results);
  });
});

test("types that the data lacks are named and not measured", async () => {
  const samples = planted().map((one) => ({ ...one, imports: undefined, code: one.code.replace("//", "") }));
  const results = (await textFactors({ samples }, runWith(new Map()), {
    ...SETTINGS,
    epochs: 1,
    explained: 0,
  })) as TextFactors;
  expect(results.types.map(({ types }) => types.join())).toEqual(["code,separators", "code"]);
  expect((await textFactorsAsHtml(results)).markup).toContain("--keep-comments");
});

test("a split with one label is refused by name", async () => {
  const samples = planted().filter(({ split, label }) => split !== "test" || label === 0);
  expect(await textFactors({ samples }, runWith(new Map()))).toEqual({
    skipped: "the test split needs both vulnerable and safe functions",
  });
});

test("bands are equal tenths in order of weight", () => {
  const weights = new Random(1).shuffle(Array.from({ length: 30 }, (_, at) => at));
  expect([...bandsOf(weights)]).toEqual(weights.map((weight) => Math.floor(weight / 3)));
  expect([...bandsOf([0.5])]).toEqual([9]);
});

test("a function's Shapley values add up to its logit less the empty input's", () => {
  const [text] = drawCorpus(planted(), SETTINGS, 1).test;
  const model = new TextModel([...new Set(text.tokens)], 3, SETTINGS, 1);
  const { effects } = explainTokens(model, text, 1, new Random(1));
  const total = effects.reduce((sum, { shapley }) => sum + shapley[0], 0);
  expect(total).toBeCloseTo(effects[0].intact - model.logits([])[text.truth], 6);
});

test("the last of 4,096 tokens reaches the verdict", () => {
  const model = new TextModel(["code a", "code b"], 2, SETTINGS, 1);
  const [a, b] = model.encode(["code a", "code b"]);
  const ids = Array(4096).fill(a);
  expect(model.logits(ids.with(-1, b))).not.toEqual(model.logits(ids));
});
