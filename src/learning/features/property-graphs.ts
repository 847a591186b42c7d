// The graphs of the two gated detectors. A node is a kind and a bag of normalised tokens.
import { postDominatorTree } from "../../code/graph/control-dependence.js";
import { digraphOf } from "../../code/graph/digraph.js";
import { dominatorTree } from "../../code/graph/dominators.js";
import type { Encoder } from "./encoded.js";
import { GraphBuilder, type WithText } from "./graph-builder.js";
import { firstTerms, normalise } from "./normalised.js";
import { branchesOf, EXPRESSION_KINDS, nestingOf, STATEMENT_KINDS } from "./syntax-tree.js";

export interface PropertyGraph extends WithText {
  /** Each node's kind, below its encoder's `kinds`. */
  readonly kinds: Int32Array;
}

export interface PropertyEncoder extends Encoder<PropertyGraph> {
  readonly kinds: number;
  readonly edgeTypes: number;
}

const MOST_TOKENS = 64;
const MOST_BRANCHES = 64;
/** Past this many nodes, statements get no expression nodes. */
const MOST_NODES = 50_000;

export const JOINT_EDGES = { syntax: 0, cfg: 1, data: 2, sequence: 3 } as const;

/** Devign's graph: the syntax tree in source order, with control flow, data flow and the order of its leaves. */
export const jointGraph: PropertyEncoder = {
  name: "joint-1",
  kinds: STATEMENT_KINDS.length + EXPRESSION_KINDS.length,
  edgeTypes: Object.keys(JOINT_EDGES).length,
  encode(graph) {
    const normalised = normalise(graph.source);
    const builder = new GraphBuilder();
    const kinds: number[] = [];
    const leaves: number[] = [];
    const roots = graph.nodes.map((node) => {
      const root = builder.addNode(node, firstTerms(normalised, node, MOST_TOKENS));
      kinds.push(STATEMENT_KINDS.indexOf(node.kind));
      const branches = branchesOf(graph, node, root < MOST_NODES ? MOST_BRANCHES : 0);
      if (branches.length === 0) leaves.push(root);
      for (const [place, { expression, parent }] of branches.entries()) {
        const own = builder.addNode(node, firstTerms(normalised, expression, MOST_TOKENS));
        kinds.push(STATEMENT_KINDS.length + EXPRESSION_KINDS.indexOf(expression.kind));
        builder.addEdge(root + 1 + parent, own, JOINT_EDGES.syntax);
        if (branches[place + 1]?.parent !== place) leaves.push(own);
      }
      return root;
    });
    for (const { from, to } of nestingOf(graph)) builder.addEdge(roots[from], roots[to], JOINT_EDGES.syntax);
    for (const { from, to, kind } of graph.edges) {
      if (kind !== "control") builder.addEdge(roots[from], roots[to], JOINT_EDGES[kind]);
    }
    for (let at = 1; at < leaves.length; at++) builder.addEdge(leaves[at - 1], leaves[at], JOINT_EDGES.sequence);
    return { ...builder.finish(), kinds: new Int32Array(kinds), text: normalised.terms };
  },
};

export const PROPERTY_EDGES = { cfg: 0, data: 1, control: 2, syntax: 3, dominator: 4, postDominator: 5 } as const;

/** ReVeal's graph: the statements, with every kind of edge that a code property graph has between them. */
export const propertyGraph: PropertyEncoder = {
  name: "property-1",
  kinds: STATEMENT_KINDS.length,
  edgeTypes: Object.keys(PROPERTY_EDGES).length,
  encode(graph) {
    const { nodes, edges } = graph;
    const normalised = normalise(graph.source);
    const builder = new GraphBuilder();
    for (const node of nodes) builder.addNode(node, firstTerms(normalised, node, MOST_TOKENS));
    for (const { from, to, kind } of edges) builder.addEdge(from, to, PROPERTY_EDGES[kind]);
    for (const { from, to } of nestingOf(graph)) builder.addEdge(from, to, PROPERTY_EDGES.syntax);
    const flow = edges.filter(({ kind }) => kind === "cfg");
    for (const [{ parent }, type] of [
      [dominatorTree(digraphOf(nodes.length, flow), 0), PROPERTY_EDGES.dominator],
      [postDominatorTree(nodes.length, flow), PROPERTY_EDGES.postDominator],
    ] as const) {
      for (const [node, above] of parent.entries()) if (above >= 0) builder.addEdge(above, node, type);
    }
    const kinds = Int32Array.from(nodes, ({ kind }) => STATEMENT_KINDS.indexOf(kind));
    return { ...builder.finish(), kinds, text: normalised.terms };
  },
};
