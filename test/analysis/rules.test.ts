import { describe, expect, it } from "vitest";
import { CHECKERS } from "../../src/analysis/checkers/index.js";
import { hazardsIn } from "./helpers.js";
import { testExamples } from "./rule-examples.js";

const rules = CHECKERS.flatMap(({ rules, language = "c" }) => rules.map((rule) => ({ ...rule, language })));

it("gives each rule an id of its own", () => {
  const ids = rules.map(({ id }) => id);
  expect([...new Set(ids)]).toEqual(ids);
});

describe.each(rules)("the rule $id", (rule) => {
  testExamples(rule, (text) => hazardsIn({ [`a.${rule.language}`]: text }));
});
