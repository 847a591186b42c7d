import { describe, expect, it } from "vitest";
import { CHECKERS } from "../../src/analysis/checkers/index.js";
import { hazardsIn } from "./helpers.js";

const rules = CHECKERS.flatMap(({ rules, language = "c" }) => rules.map((rule) => ({ ...rule, language })));

it("gives each rule an id of its own", () => {
  const ids = rules.map(({ id }) => id);
  expect([...new Set(ids)]).toEqual(ids);
});

describe.each(rules)("the rule $id", ({ id, evidence, examples, language }) => {
  const found = (text: string) => hazardsIn({ [`a.${language}`]: text }).filter(({ rule }) => rule === id);

  it("finds the flaw of its example, on evidence that it lists", () => {
    const hazards = found(examples.flawed);
    expect(hazards).not.toEqual([]);
    for (const hazard of hazards) expect(hazard.score).toBeLessThanOrEqual(evidence[hazard.evidence]);
  });

  it("passes its safe example", () => {
    expect(found(examples.safe)).toEqual([]);
  });

  it("weighs its evidence between 0 and 1", () => {
    expect(Object.entries(evidence).filter(([, weight]) => !(weight > 0 && weight < 1))).toEqual([]);
  });
});
