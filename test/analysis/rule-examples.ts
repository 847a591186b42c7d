import { expect, it } from "vitest";
import type { Hazard } from "../../src/analysis/hazard.js";

/** The tests that every rule passes, in any language. */
export function testExamples({ id, evidence, examples }, hazardsOf: (text: string) => readonly Hazard[]) {
  const found = (text: string) => hazardsOf(text).filter(({ rule }) => rule === id);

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
}
