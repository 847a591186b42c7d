import type { FunctionGraph, GraphNode } from "../../code/graph/types.js";
import type { Expression } from "../../code/source/syntax.js";
import { DEPENDENCE_EDGES } from "./dependence-graphs.js";
import type { Encoder } from "./encoded.js";
import { GraphBuilder, type WithText } from "./graph-builder.js";
import { firstTokens, type Normalised, normalise } from "./normalised.js";
import { MACRO_STYLE, plainBase } from "./statement-terms.js";
import { branchesOf } from "./syntax-tree.js";
import { addWords, join, type Term, termOf } from "./terms.js";

/** Each node's terms are its sub-tokens, then its variables with their types, then its syntax tree's labels. */
export interface StatementViews extends WithText {
  /** For each node, where in `terms` its variables and its tree begin. */
  readonly variableStarts: Int32Array;
  readonly treeStarts: Int32Array;
  /** For each label in `terms`, its parent's place in the same tree. It is -1 for a root and for other terms. */
  readonly parents: Int32Array;
}

const WORD = termOf("word");
const SYNTAX = termOf("syntax");
const POINTER = termOf("*");
const ARRAY = termOf("[]");
const MOST_TOKENS = 64;
const MOST_TERMS = 16;
const MOST_BRANCHES = 31;

/** IVDetect's graph: the program dependence graph, with three views of each statement's own text. */
export const statementViews: Encoder<StatementViews> = {
  name: "views-1",
  encode(graph) {
    const normalised = normalise(graph.source);
    const wordsAt = splitter(graph, normalised);
    const builder = new GraphBuilder();
    const [variableStarts, treeStarts, parents]: number[][] = [[], [], []];
    for (const node of graph.nodes.slice(0, -1)) {
      const positions = firstTokens(node.spans, MOST_TOKENS);
      const words = positions.flatMap(wordsAt).slice(0, MOST_TERMS);
      const variables = variablesAt(normalised, positions).slice(0, MOST_TERMS);
      const branches = branchesOf(graph, node, MOST_BRANCHES);
      const labels = branches.map(({ expression }) => labelOf(expression, normalised));
      variableStarts.push(parents.length + words.length);
      treeStarts.push(parents.length + words.length + variables.length);
      parents.push(...[...words, ...variables].map(() => -1), -1, ...branches.map(({ parent }) => parent + 1));
      builder.addNode(node, [...words, ...variables, rootLabelOf(node), ...labels]);
    }
    for (const { from, to, kind } of graph.edges) {
      if (kind !== "cfg" && Math.max(from, to) < builder.nodes) builder.addEdge(from, to, DEPENDENCE_EDGES[kind]);
    }
    const encoded = builder.finish();
    return {
      ...encoded,
      text: encoded.terms,
      variableStarts: new Int32Array(variableStarts),
      treeStarts: new Int32Array(treeStarts),
      parents: new Int32Array(parents),
    };
  },
};

/** Gives a token's sub-tokens. Callees, fields and constants are split into words, and punctuation has none. */
function splitter({ source }: FunctionGraph, { terms, roles, variables }: Normalised): (at: number) => Term[] {
  // A type such as `Array<N>` can spell a local's name.
  const hidden = new Set([source.name, ...variables.map((variable) => variable?.name)]);
  return (at) => {
    const { kind, text } = source.tokens[at];
    if (kind === "punctuation") return [];
    const role = roles[at];
    const isConstant = role === "other" && MACRO_STYLE.test(text) && !hidden.has(text);
    if (role !== "field" && !isConstant && (role !== "callee" || text === source.name)) return [terms[at]];
    const words: Term[] = [];
    addWords(words, WORD, text);
    return words;
  };
}

function variablesAt({ terms, variables }: Normalised, positions: readonly number[]): Term[] {
  const found: Term[] = [];
  for (const at of positions) {
    const type = variables[at]?.type;
    if (!type || found.includes(terms[at])) continue;
    found.push(terms[at]);
    addWords(found, WORD, plainBase(type));
    if (type.pointers > 0) found.push(POINTER);
    if (type.dimensions > 0) found.push(ARRAY);
  }
  return found;
}

function rootLabelOf({ kind, syntax }: GraphNode): Term {
  return join(SYNTAX, termOf(syntax?.kind ?? kind));
}

function labelOf(expression: Expression, { terms }: Normalised): Term {
  if (expression.kind === "name" || expression.kind === "literal") return terms[expression.last] ?? SYNTAX;
  return join(termOf(expression.kind), "operator" in expression ? termOf(expression.operator) : SYNTAX);
}
