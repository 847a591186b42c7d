import type { Hazard } from "../../analysis/hazard.js";
import { type FunctionGraph, isStatement } from "../../code/graph/types.js";
import { type Encoded, type Encoder, NO_STATEMENT } from "./encoded.js";
import { addHazardTerms, type Way } from "./hazard-terms.js";
import { Places } from "./place-terms.js";
import { addStatementTerms } from "./statement-terms.js";
import type { Term } from "./terms.js";
import { harmIn, stepsIn, type Traced, tracedIn } from "./traced.js";

/** A hazard's node sends a `harm` edge to its statement, and a `cause` edge to each one on the way there. */
export const EDGE_TYPES = { cfg: 0, data: 1, control: 2, harm: 3, cause: 4 } as const;

/** The graph's own nodes, and then one for each hazard. */
export interface StatementGraph extends Encoded {
  readonly firstHazard: number;
  readonly cwes: Int32Array;
  readonly tokens: number;
}

function encode(graph: FunctionGraph, { path, hazards }: Traced): StatementGraph {
  const { nodes, edges, source } = graph;
  const terms: Term[] = [];
  const termOffsets = new Int32Array(nodes.length + hazards.length + 1);
  const statementOf = new Int32Array(nodes.length + hazards.length);
  const places = new Places(nodes.length);
  for (const node of nodes) {
    const start = terms.length;
    addStatementTerms(terms, source, node);
    places.reserve(terms, node.id, start, terms.length);
    termOffsets[node.id + 1] = terms.length;
    statementOf[node.id] = isStatement(node) ? node.id : NO_STATEMENT;
  }
  places.fill(terms, nodes, edges);
  const links: { from: number; to: number; kind: keyof typeof EDGE_TYPES }[] = [...edges];
  for (const [at, hazard] of hazards.entries()) {
    const from = nodes.length + at;
    const harm = nodeOf(graph, hazard);
    const causes = stepsIn(graph, hazard, path).filter((step) => step !== harm);
    addHazardTerms(terms, hazard, source.language === "java", wayTo(graph, causes[0] ?? 0, harm));
    termOffsets[from + 1] = terms.length;
    statementOf[from] = statementOf[harm];
    links.push({ from, to: harm, kind: "harm" });
    for (const to of causes) links.push({ from, to, kind: "cause" });
  }
  const from = new Int32Array(links.length);
  const to = new Int32Array(links.length);
  const types = new Int32Array(links.length);
  for (let at = 0; at < links.length; at++) {
    from[at] = links[at].from;
    to[at] = links[at].to;
    types[at] = EDGE_TYPES[links[at].kind];
  }
  return {
    statementOf,
    terms: new Int32Array(terms),
    termOffsets,
    from,
    to,
    types,
    keptFrom: termOffsets[nodes.length],
    firstHazard: nodes.length,
    cwes: new Int32Array(hazards.map(({ cwe }) => cwe)),
    traced: hazards.reduce((best, { score }) => Math.max(best, score), 0),
    tokens: source.tokens.length,
  };
}

/** A hazard at a closing brace counts toward the statement before it. */
function nodeOf(graph: FunctionGraph, hazard: Hazard): number {
  return (
    (harmIn(graph, hazard) ?? graph.nodes.findLast((node) => isStatement(node) && node.line <= hazard.line))?.id ?? 0
  );
}

function wayTo({ edges }: FunctionGraph, cause: number, node: number): Way {
  const controls = edges.filter(({ from, kind }) => kind === "control" && from > cause);
  return {
    tests: new Set(controls.filter(({ from }) => from < node).map(({ from }) => from)).size,
    isGuarded: controls.some(({ to }) => to === node),
  };
}

/** A function's hazards with nothing else, for the examples that teach only those. */
export function hazardsAlone({ firstHazard, terms, termOffsets, cwes, tokens }: StatementGraph): StatementGraph {
  const [start, none] = [termOffsets[firstHazard], new Int32Array(0)];
  return {
    statementOf: new Int32Array(cwes.length + 1).fill(NO_STATEMENT),
    terms: terms.slice(start),
    termOffsets: Int32Array.from([start, ...termOffsets.subarray(firstHazard)], (offset) => offset - start),
    from: none,
    to: none,
    types: none,
    keptFrom: 0,
    firstHazard: 1,
    cwes,
    tokens,
  };
}

/** One node for each statement and each hazard, with a bag of terms from its tokens or from what the analysis knows of it. */
export const factGraph: Encoder<StatementGraph> = {
  name: "facts-1",
  readsFacts: true,
  encode: (graph) => encode(graph, tracedIn(graph.source)),
  hazardsAlone,
};

/** The same from tokens alone. */
export const statementGraph: Encoder<StatementGraph> = {
  name: "tokens-1",
  encode: (graph) => encode(graph, { path: "", hazards: [] }),
};
