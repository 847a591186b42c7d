import { buildGraph } from "../../src/code/graph/build.js";
import { parseSource } from "../../src/code/source/parse.js";
import { factsOf } from "../../src/facts/facts.js";

/** The graph of the function `f` in a file's text. */
export async function graphOfF(text, language) {
  const { functions } = await parseSource(text, language);
  return buildGraph(functions.find(({ name }) => name === "f"));
}

/** "kind evidence" for each hazard of `f`, without those that rest on nothing but a missing test. */
export async function hazardsIn(text, language = "c", { all = false } = {}) {
  const { hazards } = factsOf(await graphOfF(text, language));
  return hazards
    .filter(({ evidence }) => all || evidence !== "unchecked")
    .map(({ kind, evidence }) => `${kind} ${evidence}`);
}
