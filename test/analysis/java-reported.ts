import { expect } from "vitest";
import { DEFAULT_THRESHOLD } from "../../src/analysis/hazard.js";
import { indexJavaFile, JavaAnalysis } from "../../src/analysis/java.js";

export function hazardsOfMembers(members: string) {
  const text = `class A { ${members} }`;
  const tree = { paths: ["A.java"], read: () => text, stamp: () => "" };
  const { functions, skipped } = new JavaAnalysis(tree, [indexJavaFile("A.java", text)]).hazardsIn("A.java");
  expect(skipped).toEqual([]);
  return functions.flatMap(({ hazards }) => hazards);
}

/** The findings in a class with these members, each as its rule and evidence. */
export function reported(members: string) {
  return hazardsOfMembers(members).flatMap(({ rule, evidence, score }) =>
    score >= DEFAULT_THRESHOLD ? `${rule} ${evidence}` : [],
  );
}
