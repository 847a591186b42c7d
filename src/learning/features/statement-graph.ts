import { type FunctionGraph, isStatement } from "../../code/graph/types.js";
import { type Facts, factsOf } from "../../facts/facts.js";
import { cweOf, type Hazard } from "../../facts/hazards.js";
import { eventsOf } from "../../facts/trail.js";
import { type Encoded, type Encoder, NO_STATEMENT } from "./encoded.js";
import { addHazardTerms, addNoteTerms, type Way } from "./fact-terms.js";
import { Places } from "./place-terms.js";
import { addStatementTerms } from "./statement-terms.js";
import { type Term, termOf } from "./terms.js";

/** A hazard's node sends a `harm` edge to its statement, and a `cause` edge to each one on the way there. */
export const EDGE_TYPES = { cfg: 0, data: 1, control: 2, harm: 3, cause: 4 } as const;

/** The graph's own nodes, and then one for each hazard, in the order of `Facts.hazards`. */
export interface StatementGraph extends Encoded {
  readonly firstHazard: number;
  readonly cwes: Int32Array;
  /** The nodes that cannot run. They have no edges. */
  readonly dead: Int32Array;
  readonly tokens: number;
}

const DEAD = termOf("dead");

function encode(graph: FunctionGraph, facts: Facts | undefined): StatementGraph {
  const { nodes, source } = graph;
  const hazards = facts?.hazards ?? [];
  const isLive = (node: number): boolean => !facts || facts.notes[node] !== undefined || node === nodes.length - 1;
  const edges = graph.edges.filter(({ from, to }) => isLive(from) && isLive(to));

  const terms: Term[] = [];
  const termOffsets = new Int32Array(nodes.length + hazards.length + 1);
  const statementOf = new Int32Array(nodes.length + hazards.length);
  const places = new Places(nodes.length);
  const dead: number[] = [];
  for (const node of nodes) {
    if (isLive(node.id)) {
      const start = terms.length;
      addStatementTerms(terms, source, node);
      const end = terms.length;
      addNoteTerms(terms, facts?.notes[node.id] ?? []);
      places.reserve(terms, node.id, start, end);
    } else {
      terms.push(DEAD);
      dead.push(node.id);
    }
    termOffsets[node.id + 1] = terms.length;
    statementOf[node.id] = isStatement(node) ? node.id : NO_STATEMENT;
  }
  places.fill(terms, nodes, edges);
  const links: { from: number; to: number; kind: keyof typeof EDGE_TYPES }[] = edges;
  for (const [at, hazard] of hazards.entries()) {
    const from = nodes.length + at;
    addHazardTerms(terms, hazard, source.language === "java", wayTo(graph, hazard));
    termOffsets[from + 1] = terms.length;
    statementOf[from] = statementOf[hazard.node];
    links.push({ from, to: hazard.node, kind: "harm" });
    for (const to of causesOf(hazard)) links.push({ from, to, kind: "cause" });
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
    cwes: new Int32Array(hazards.map(cweOf)),
    dead: new Int32Array(dead),
    tokens: source.tokens.length,
  };
}

/** The other statements of the function that lead to a hazard. */
export function causesOf({ causes, node }: Hazard): number[] {
  return [...new Set(causes.flatMap(eventsOf).map((event) => event.node))].filter((cause) => cause !== node);
}

function wayTo({ edges }: FunctionGraph, { causes, node }: Hazard): Way {
  const latest = causes.at(-1)?.node ?? 0;
  const controls = edges.filter(({ from, kind }) => kind === "control" && from > latest);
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
    dead: none,
    tokens,
  };
}

/** One node for each statement and each hazard, with a bag of terms from its tokens and its data-flow facts. */
export const factGraph: Encoder<StatementGraph> = {
  name: "facts-1",
  readsFacts: true,
  encode: (graph) => encode(graph, factsOf(graph)),
  hazardsAlone,
};

/** The same from tokens alone. */
export const statementGraph: Encoder<StatementGraph> = {
  name: "tokens-1",
  encode: (graph) => encode(graph, undefined),
};
