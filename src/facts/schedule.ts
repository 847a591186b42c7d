import { filled, listsOf, prolong } from "../code/graph/digraph.js";
import type { GraphEdge, GraphNode } from "../code/graph/types.js";
import { childrenOf } from "../code/source/children.js";
import type { Syntax, Variable } from "../code/source/syntax.js";

/** The order in which to run a function's statements, so that each comes after those that lead to it. */
export class Schedule {
  /** Node ids in reverse postorder, without those that nothing reaches. */
  readonly order: number[] = [];
  readonly successors: GraphEdge[][];
  /** Some statement may throw to a handler. */
  readonly hasHandlers: boolean;
  /** Each node's place in `order`. */
  readonly places: number[];
  /** For the place of a loop's head, the last place of its body. Otherwise -1. */
  readonly loopEnds: number[];
  private readonly assigned: (readonly Variable[] | undefined)[] = [];

  constructor(
    readonly nodes: readonly GraphNode[],
    edges: readonly GraphEdge[],
  ) {
    const flow = edges.filter(({ kind }) => kind === "cfg");
    this.hasHandlers = flow.some(({ label }) => label === "exception");
    this.successors = listsOf(nodes.length);
    for (const edge of flow) prolong(this.successors, edge.from, edge);
    this.search();
    this.places = filled(nodes.length, -1);
    for (let place = 0; place < this.order.length; place++) this.places[this.order[place]] = place;
    this.loopEnds = filled(this.order.length, -1);
    for (let place = 0; place < this.order.length; place++) {
      for (const { to } of this.successors[this.order[place]]) {
        if (this.places[to] <= place) this.loopEnds[this.places[to]] = place;
      }
    }
    // An inner loop's body may come after the last way back to the outer loop's head.
    const { loopEnds } = this;
    for (let head = loopEnds.length - 1; head >= 0; head--) {
      for (let place = head + 1; place <= loopEnds[head]; place = Math.max(place, loopEnds[place]) + 1) {
        loopEnds[head] = Math.max(loopEnds[head], loopEnds[place]);
      }
    }
  }

  /** Later statements are searched first and so come out last, which keeps a loop's body together. */
  private search(): void {
    const seen = filled(this.nodes.length, 0);
    const path = [0];
    seen[0] = 1;
    for (const edges of this.successors) {
      if (edges.length > 2 || (edges.length === 2 && byRank(edges[0], edges[1]) > 0)) edges.sort(byRank);
    }
    const left = this.successors.map((edges) => edges.length);
    while (path.length > 0) {
      const node = path[path.length - 1];
      if (left[node] === 0) {
        this.order.push(node);
        path.pop();
        continue;
      }
      const { to } = this.successors[node][--left[node]];
      if (!seen[to]) path.push(to);
      seen[to] = 1;
    }
    this.order.reverse();
  }

  /** The variables that the statements at these places assign. */
  assignedBetween(first: number, last: number): Set<Variable> {
    const variables = new Set<Variable>();
    for (let place = first; place <= last; place++) {
      const id = this.order[place];
      this.assigned[id] ??= assignedIn(this.nodes[id].expressions, []);
      for (const variable of this.assigned[id]) variables.add(variable);
    }
    return variables;
  }
}

function byRank(a: GraphEdge, b: GraphEdge): number {
  return Number(b.label === "true") - Number(a.label === "true") || a.to - b.to;
}

function assignedIn(expressions: readonly Syntax[], found: Variable[]): Variable[] {
  for (const expression of expressions) {
    const isChange = expression.kind === "update" || (expression.kind === "unary" && expression.operator === "&");
    const target = expression.kind === "assignment" ? expression.target : isChange ? expression.operand : undefined;
    if (target?.kind === "name" && target.variable) found.push(target.variable);
    if (expression.kind !== "lambda" && expression.kind !== "embedded") assignedIn(childrenOf(expression), found);
  }
  return found;
}
