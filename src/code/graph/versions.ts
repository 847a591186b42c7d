import type { Effort } from "../source/effort.js";
import { addArc, type Digraph, digraphOf, filled, markReachable } from "./digraph.js";
import { type DominatorTree, dominatorTree } from "./dominators.js";
import { type Access, isUse } from "./places.js";
import type { GraphEdge } from "./types.js";

/** A join is sorted, made and searched. */
const STEPS_PER_JOIN = 8;

/** A variable's state after one write, or where paths join: static single assignment form. */
export class Version {
  /** At a join, the versions that arrive. Found when first asked for. */
  arriving: Version[] | undefined = undefined;
  /** Scratch space for searches. */
  search = -1;
  searched = 0;

  constructor(
    readonly node: number,
    /** Absent at a join. */
    readonly write: Access | undefined,
    readonly previous: Version | undefined,
  ) {}
}

/**
 * The versions of one variable at a time, after Cytron and others, "Efficiently Computing Static Single Assignment
 * Form and the Control Dependence Graph". The work for a variable grows with its accesses, not with the function.
 */
export class Versions {
  readonly tree: DominatorTree;
  /** For each node, the lowest-numbered one that it might reach. */
  private readonly earliest: number[];
  /** For each join, the tree positions of its predecessors, in order. */
  private readonly arrivals: (number[] | undefined)[];
  private readonly frontiers: (number[] | undefined)[];
  private readonly joinRound: number[];
  private round = 0;
  /** From tree position `starts[i]` up to the next start, nodes end with version `current[i]`. */
  private starts: number[] = [];
  private current: (Version | undefined)[] = [];

  constructor(
    size: number,
    flow: readonly GraphEdge[],
    private readonly effort: Effort,
  ) {
    const graph = valueFlow(size, flow);
    this.tree = dominatorTree(graph, 0);
    const { parent, enter } = this.tree;
    this.joinRound = filled(size, 0);
    this.earliest = earliestReached(graph);
    this.frontiers = parent.map(() => undefined);
    this.arrivals = parent.map(() => undefined);
    // Nothing is read at the exit.
    for (let join = 1; join < size - 1; join++) {
      const predecessors = graph.predecessors[join];
      if (predecessors.length < 2) continue;
      this.arrivals[join] = predecessors.map((node) => enter[node]).sort((a, b) => a - b);
      for (let index = predecessors.length - 1; index >= 0; index--) this.extendFrontiers(predecessors[index], join);
    }
  }

  /**
   * Puts `join` in the frontiers from `start` upwards. It stops where an earlier join leads on to this one, which
   * leaves iterated frontiers the same and keeps a run of labels that fall into each other linear.
   */
  private extendFrontiers(start: number, join: number): void {
    const { frontiers } = this;
    const { parent } = this.tree;
    for (let node = start; node !== parent[join]; node = parent[node]) {
      this.effort.spend(1);
      const frontier = frontiers[node];
      if (frontier) {
        const last = frontier[frontier.length - 1];
        if (last === join || (parent[last] === parent[join] && frontiers[last]?.at(-1) === join)) return;
        frontier.push(join);
      } else frontiers[node] = [join];
    }
  }

  /** Takes a variable's accesses in tree order, and gives the version that each of them meets. */
  load(accesses: readonly Access[]): (Version | undefined)[] {
    const { enter, leave } = this.tree;
    const joins = this.joinsFor(accesses);
    const open: Version[] = [];
    const met: (Version | undefined)[] = [];
    this.starts = [0];
    this.current = [undefined];
    let nextJoin = 0;
    while (met.length < accesses.length || nextJoin < joins.length) {
      const access = met.length < accesses.length ? accesses[met.length] : undefined;
      const isJoin = nextJoin < joins.length && (!access || enter[joins[nextJoin]] <= enter[access.node]);
      const node = isJoin ? joins[nextJoin++] : (access as Access).node;
      this.close(open, enter[node], leave);
      const before = open.length > 0 ? open[open.length - 1] : undefined;
      if (!isJoin) met.push(before);
      if (!isJoin && isUse(access as Access)) continue;
      const version = isJoin ? new Version(node, undefined, undefined) : new Version(node, access, before);
      open.push(version);
      this.starts.push(enter[node]);
      this.current.push(version);
    }
    this.close(open, enter.length, leave);
    return met;
  }

  /** Skips over predecessors with the same version, as a label that thousands of jumps reach has few. */
  arrivingAt(join: Version): Version[] {
    if (join.arriving) return join.arriving;
    const positions = this.arrivals[join.node] as number[];
    join.arriving = [];
    for (let index = 0; index < positions.length; ) {
      const next = countUpTo(this.starts, positions[index]);
      const version = this.current[next - 1];
      if (version) join.arriving.push(version);
      index = next < this.starts.length ? countUpTo(positions, this.starts[next] - 1) : positions.length;
    }
    return join.arriving;
  }

  /** Ends the versions whose nodes do not dominate tree position `position`. */
  private close(open: Version[], position: number, leave: readonly number[]): void {
    while (open.length > 0 && leave[open[open.length - 1].node] <= position) {
      this.starts.push(leave[(open.pop() as Version).node]);
      this.current.push(open.length > 0 ? open[open.length - 1] : undefined);
    }
  }

  /** The iterated dominance frontier of the writes, without joins that come after every use. */
  private joinsFor(accesses: readonly Access[]): number[] {
    const round = ++this.round;
    const pending: number[] = [];
    let lastUse = 0;
    for (const access of accesses) {
      if (isUse(access)) lastUse = Math.max(lastUse, access.node);
      else pending.push(access.node);
    }
    const joins: number[] = [];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      const frontier = this.frontiers[node];
      if (!frontier) continue;
      for (const join of frontier) {
        if (this.earliest[join] > lastUse) break;
        this.effort.spend(1);
        if (this.joinRound[join] === round) continue;
        this.joinRound[join] = round;
        joins.push(join);
        pending.push(join);
      }
    }
    this.effort.spend(STEPS_PER_JOIN * joins.length);
    const { enter } = this.tree;
    return joins.length > 1 ? joins.sort((a, b) => enter[a] - enter[b]) : joins;
  }
}

/** The paths that values take. Dead code sees the parameters, and hands nothing on to live code. */
function valueFlow(size: number, flow: readonly GraphEdge[]): Digraph {
  let graph = digraphOf(size, flow);
  const marks = filled(size, 0);
  markReachable(graph.successors, 0, marks, 1);
  if (marks.includes(0)) {
    graph = digraphOf(
      size,
      flow.filter(({ from, to }) => marks[from] === 1 || marks[to] === 0),
    );
    for (let node = 1; node < size; node++) {
      if (marks[node] !== 0) continue;
      addArc(graph, 0, node);
      markReachable(graph.successors, node, marks, 2);
    }
  }
  // A statement may throw before it stores anything, so the handler also sees the values from before it.
  const early = flow
    .filter(({ from, label }) => label === "exception" && marks[from] === 1)
    .flatMap(({ from, to }) => graph.predecessors[from].map((before) => ({ from: before, to })));
  for (const { from, to } of early) addArc(graph, from, to);
  return graph;
}

/** A lower bound, from the ranges that backward edges span. It never falls as the node number rises. */
function earliestReached({ successors }: Digraph): number[] {
  const earliest = filled(successors.length, 0);
  let lowest = successors.length;
  for (let node = successors.length - 1; node >= 0; node--) {
    lowest = Math.min(lowest, node);
    for (const next of successors[node]) lowest = Math.min(lowest, next);
    earliest[node] = lowest;
  }
  for (let node = 0; node < earliest.length; node++) earliest[node] = earliest[earliest[node]];
  return earliest;
}

/** How many of the sorted values are at most `limit`. */
function countUpTo(sorted: readonly number[], limit: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
