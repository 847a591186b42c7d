import type { Expression, Span, Syntax, Token } from "../source/syntax.js";
import { filled } from "./digraph.js";
import type { GraphEdge, GraphNode, NodeKind } from "./types.js";

/** A node while the flow is being built. Its `id` is set once all nodes are known. */
export type Draft = { -readonly [Key in keyof GraphNode]: GraphNode[Key] };

/**
 * A place between statements, such as a label or the end of an `if`. Edges aim at points before the statement that
 * follows is known, and points vanish from the finished graph.
 */
export class Point {
  node: Draft | undefined = undefined;
  next: Point | undefined = undefined;
  /** Further ways on: the arms of an `#if`, or where to go after a `finally`. */
  forks: Set<Point> | undefined = undefined;
  /** The only way on as far as control dependence goes, for which the arms of an `#if` run one after another. */
  detour: Point | undefined = undefined;
  reached = false;
  visit = -1;
}

/** The branch that a constant condition rules out. It counts for control dependence only. */
export const NEVER = "never";

interface Exit {
  readonly from: Draft;
  readonly to: Point;
  readonly label: string | undefined;
}

export interface ControlFlow {
  readonly nodes: readonly GraphNode[];
  /** Grouped by `from`. */
  readonly edges: readonly GraphEdge[];
  /** The flow that control dependence is read from. */
  readonly decisions: readonly GraphEdge[];
  /** Values that pass between a statement and those nested in its expressions. */
  readonly values: readonly (readonly [from: GraphNode, to: GraphNode])[];
}

/** Joins nodes and points, and at the end turns them into numbered nodes and edges. */
export class Wiring {
  /** Where control stands now. */
  at: Point = new Point();
  readonly values: [Draft, Draft][] = [];
  readonly drafts: Draft[] = [];
  private readonly exits: Exit[] = [];
  private decisionsDiffer = false;
  private visits = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  /** Puts a node at the current point. The caller says where it leads. */
  place(kind: NodeKind, spans: readonly Span[], expressions: readonly Expression[], syntax?: Syntax): Draft {
    const first = this.tokens[spans[0]?.first ?? this.tokens.length - 1];
    const last = this.tokens[spans[spans.length - 1]?.last ?? this.tokens.length - 1] ?? first;
    const line = first?.line ?? 1;
    const endLine = Math.max(line, last?.endLine ?? 1);
    const node: Draft = { id: 0, kind, line, endLine, column: first?.column ?? 1, spans, expressions, syntax };
    this.drafts.push(node);
    this.at.node = node;
    return node;
  }

  edge(from: Draft, to: Point, label?: string): Point {
    this.exits.push({ from, to, label });
    if (label === NEVER) this.decisionsDiffer = true;
    else to.reached = true;
    return to;
  }

  /** Goes on from `from` by a new edge. */
  leave(from: Draft, label?: string): void {
    this.at = this.edge(from, new Point(), label);
  }

  /** Leads the current point to `target`, and goes on from `resume`. */
  flowTo(target: Point, resume: Point = target): void {
    this.at.next = target;
    target.reached ||= this.at.reached;
    this.at = resume;
  }

  fork(from: Point, to: Point): Point {
    from.forks ??= new Set();
    from.forks.add(to);
    to.reached = true;
    return to;
  }

  detour(from: Point, to: Point): void {
    from.detour = to;
    this.decisionsDiffer = true;
  }

  /** The first node placed must be the entry, and the last the exit. */
  finish(): ControlFlow {
    const [entry, exit] = [this.drafts[0], this.drafts[this.drafts.length - 1]];
    const statements = this.drafts.slice(1, -1).sort((a, b) => a.spans[0].first - b.spans[0].first);
    const nodes = [entry].concat(statements, exit);
    for (let id = 0; id < nodes.length; id++) nodes[id].id = id;
    this.exits.sort((a, b) => a.from.id - b.from.id);
    const edges = this.resolve(false);
    return { nodes, edges, decisions: this.decisionsDiffer ? this.resolve(true) : edges, values: this.values };
  }

  private resolve(forControl: boolean): GraphEdge[] {
    const edges: GraphEdge[] = [];
    const exit = this.drafts.length - 1;
    const lastSource = filled(this.drafts.length, -1);
    const lastEdge = filled(this.drafts.length, -1);
    const pending: Point[] = [];
    for (const { from, to, label: written } of this.exits) {
      if (written === NEVER && !forControl) continue;
      const label = written === NEVER ? "false" : written;
      const visit = this.visits++;
      for (let point: Point | undefined = to; point; point = pending.pop()) {
        point = skipAhead(point);
        if (point.visit === visit) continue;
        point.visit = visit;
        if (forControl && point.detour) pending.push(point.detour);
        else if (point.next) pending.push(point.next);
        else if (point.forks) for (const fork of [...point.forks].reverse()) pending.push(fork);
        else {
          // A point that leads nowhere is a label that a partial function lacks.
          const target = point.node?.id ?? exit;
          const edge: GraphEdge = { from: from.id, to: target, kind: "cfg", label };
          if (lastSource[target] !== from.id) lastEdge[target] = edges.push(edge) - 1;
          // A way that is also taken without an exception is labelled as that.
          else if (edges[lastEdge[target]].label === "exception") edges[lastEdge[target]] = edge;
          lastSource[target] = from.id;
        }
      }
    }
    return edges;
  }
}

/** Follows plain links and shortens them, since every arm of a long `else if` chain ends in the same run of points. */
function skipAhead(start: Point): Point {
  let end = start;
  while (end.next && !end.detour) end = end.next;
  for (let point = start; point !== end; ) {
    const next = point.next as Point;
    point.next = end;
    point = next;
  }
  return end;
}
