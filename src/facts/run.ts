import type { GraphNode } from "../code/graph/types.js";
import type { Expression } from "../code/source/syntax.js";
import { anyElement } from "./collections.js";
import { branch } from "./conditions.js";
import { evaluate } from "./evaluate.js";
import { LOOPED, RESULT } from "./flags.js";
import type { Frame } from "./frame.js";
import { checkLeaks, checkReturned, handOn } from "./lifetimes.js";
import { enterLoop, forgetNamed, widen } from "./loops.js";
import { store } from "./memory.js";
import { finishObjects } from "./objects.js";
import type { Schedule } from "./schedule.js";
import { merge, type State } from "./state.js";
import { Use } from "./uses.js";
import { either, NOTHING, unknown, type Value } from "./value.js";

/** Each level of loops doubles the cost of its body, so deeper ones get only their general turn. */
const DEEPEST_PEELED_LOOP = 3;
/** Jumps backwards can nest without end. Past this depth they are not followed. */
const DEEPEST_LOOP = 12;

/**
 * Runs a function's statements on what is known of their values. A loop runs twice: its first turn exactly, and then
 * one turn that stands for all the others. That is quick, and misses only what takes three turns to travel.
 */
export class Run {
  /** By node, the state of the paths that wait to enter it. */
  private readonly waiting: (State | undefined)[];
  private exit: State | undefined = undefined;
  /** While a loop's head is run, only the paths into its body may be wanted, or only those out of the loop. */
  private gate: { readonly head: number; readonly end: number; readonly lets: "in" | "out" } | undefined = undefined;

  constructor(
    private readonly frame: Frame,
    private readonly schedule: Schedule,
  ) {
    this.waiting = schedule.nodes.map(() => undefined);
  }

  /** The state in which the function ends, if it does. */
  from(start: State): State | undefined {
    this.waiting[0] = start;
    this.stretch(0, this.schedule.order.length - 1, 0);
    return this.exit;
  }

  private stretch(first: number, last: number, depth: number): void {
    const { order, loopEnds } = this.schedule;
    this.frame.analysis.effort.spend(last + 1 - first);
    for (let place = first; place <= last; place++) {
      const end = Math.min(loopEnds[place], last);
      if (end < 0 || !this.waiting[order[place]] || depth >= DEEPEST_LOOP) this.step(place);
      else {
        this.loop(place, end, depth + 1);
        place = end;
      }
    }
  }

  private loop(head: number, end: number, depth: number): void {
    const { frame, schedule, waiting } = this;
    const id = schedule.order[head];
    const assigned = schedule.assignedBetween(head, end);
    const entering = waiting[id] as State;
    enterLoop(frame, entering, assigned);
    const before = entering.fork();
    if (depth <= DEEPEST_PEELED_LOOP) {
      this.step(head);
      this.stretch(head + 1, end, depth);
    }
    const again = waiting[id];
    if (!again || (depth <= DEEPEST_PEELED_LOOP && this.leavesAtOnce(head, end, again))) return;
    const afterFirst = again.fork();
    widen(frame, before, again, assigned);
    // The loop is left from where a turn ends, which its tests have bounded, and not from the widened state.
    const isTest = schedule.nodes[id].kind === "loop" || schedule.nodes[id].kind === "condition";
    if (isTest) this.through(head, end, "in");
    else this.step(head);
    this.stretch(head + 1, end, depth);
    waiting[id] = isTest ? merge(waiting[id], afterFirst) : undefined;
    this.through(head, end, "out");
  }

  /** A loop whose test fails after its first turn needs no other. */
  private leavesAtOnce(head: number, end: number, state: State): boolean {
    const node = this.schedule.nodes[this.schedule.order[head]];
    const [test] = node.expressions;
    if (node.kind !== "loop" || !isSimpleTest(test) || node.syntax?.kind === "foreach") return false;
    this.frame.analysis.state = state.fork();
    if (branch(this.frame, test)[0]) return false;
    this.through(head, end, "out");
    return true;
  }

  private through(head: number, end: number, lets: "in" | "out"): void {
    this.gate = { head, end, lets };
    this.step(head);
    this.gate = undefined;
  }

  private step(place: number): void {
    const { frame, schedule } = this;
    const { analysis } = frame;
    const id = schedule.order[place];
    const state = this.waiting[id];
    if (!state) return;
    this.waiting[id] = undefined;
    const node = schedule.nodes[id];
    frame.line = node.line;
    if (frame.depth > 0) analysis.fuel--;
    else {
      analysis.node = id;
      analysis.notes[id] = [];
    }
    analysis.state = state;
    analysis.hasStopped = false;
    if (schedule.hasHandlers && node.kind !== "throw") {
      for (const { to, label } of schedule.successors[id]) if (label === "exception") this.send(to, state.fork());
    }
    if (node.kind === "condition" || node.kind === "loop") this.decide(node);
    else if (node.kind === "switch") this.select(node);
    else {
      this.perform(node);
      if (!analysis.hasStopped) this.sendAll(node, analysis.state);
    }
  }

  private perform(node: GraphNode): void {
    const { frame } = this;
    if (node.kind === "unparsed") forgetNamed(frame, node.expressions);
    if (node.kind === "entry" || node.kind === "unparsed") return;
    let value: Value = NOTHING;
    for (const expression of node.expressions) {
      if (expression.kind === "declarator" && (node.kind === "catch" || node.kind === "case")) {
        store(frame, frame.cellOf(expression.variable), unknown(RESULT));
      } else if (node.kind !== "case") value = evaluate(frame, expression, node.kind !== "expression");
    }
    if (value === NOTHING) return;
    if (node.syntax?.kind === "yield") frame.yielded = either(frame.yielded, value);
    if (node.kind !== "return") return;
    frame.note(Use.returned, value);
    if (frame.depth === 0) {
      checkReturned(frame, value);
      handOn(frame, value);
    }
    frame.result = either(frame.result, value);
  }

  private decide(node: GraphNode): void {
    const { frame } = this;
    const { syntax } = node;
    if (syntax?.kind === "lambda" || syntax?.kind === "foreach") {
      const source = syntax.kind === "foreach" ? syntax.source : undefined;
      const targets = syntax.kind === "foreach" ? syntax.targets : syntax.parameters;
      // A macro that heads a loop may assign any of its arguments.
      if (source && targets.length === 0) forgetNamed(frame, source.kind === "call" ? source.arguments : []);
      const element = source && targets.length > 0 ? anyElement(frame, evaluate(frame, source)) : unknown(RESULT);
      for (const { variable } of targets) store(frame, frame.cellOf(variable), element.withFlags(LOOPED));
      this.sendAll(node, frame.analysis.state);
      return;
    }
    const test = node.expressions[0];
    const outcomes = test ? branch(frame, test) : [frame.analysis.state, undefined];
    if (outcomes[0]) this.sendAll(node, outcomes[0], "true");
    if (outcomes[1]) this.sendAll(node, outcomes[1], "false");
  }

  private select(node: GraphNode): void {
    const { frame, schedule } = this;
    const selector = evaluate(frame, node.expressions[0]);
    const ways = schedule.successors[node.id].filter(({ label }) => label !== "exception");
    let taken = ways;
    if (selector.isExact || selector.text !== undefined) {
      const labelsOf = ({ to }: { to: number }): Value[] =>
        schedule.nodes[to].kind === "case" ? schedule.nodes[to].expressions.map((label) => evaluate(frame, label)) : [];
      const labels = ways.map(labelsOf);
      const isKnown = (label: Value): boolean => (selector.isExact ? label.isExact : label.text !== undefined);
      const isSame = (label: Value): boolean => label.low === selector.low && label.text === selector.text;
      if (labels.every((own) => own.every(isKnown))) {
        taken = ways.filter((_, at) => labels[at].some(isSame));
        if (taken.length === 0) taken = ways.filter((_, at) => labels[at].length === 0);
      }
    }
    const { state } = frame.analysis;
    for (const { to } of taken.length > 0 ? taken : ways) this.send(to, state.fork());
  }

  /** Two branches that lead to one statement share one edge, so a branch with no edge of its own takes any. */
  private sendAll(node: GraphNode, state: State, outcome?: string): void {
    const edges = this.schedule.successors[node.id];
    if (edges.length === 1 && edges[0].label !== "exception") {
      this.send(edges[0].to, state);
      return;
    }
    if (outcome && edges.length === 2 && edges[0].label === "true" && edges[1].label === "false") {
      this.send(edges[outcome === "true" ? 0 : 1].to, state);
      return;
    }
    const own = outcome ? edges.filter(({ label }) => label === outcome) : [];
    const ways = own.length > 0 ? own : edges.filter(({ label }) => label !== "exception" || node.kind === "throw");
    const states = ways.map((_, at) => (at === 0 ? state : state.fork()));
    for (let at = 0; at < ways.length; at++) {
      if (node.kind !== "throw" || this.schedule.nodes[ways[at].to].kind !== "exit") this.send(ways[at].to, states[at]);
    }
  }

  private send(to: number, state: State): void {
    const place = this.schedule.places[to];
    const { gate } = this;
    if (gate && (place >= gate.head && place <= gate.end) !== (gate.lets === "in")) return;
    if (this.schedule.nodes[to].kind !== "exit") this.waiting[to] = merge(this.waiting[to], state);
    else if (this.frame.depth > 0) this.exit = merge(this.exit, state);
    else {
      this.frame.analysis.state = state;
      finishObjects(this.frame);
      checkLeaks(this.frame, this.frame.analysis.state);
    }
  }
}

function isSimpleTest(test: Expression | undefined): test is Expression {
  const isSimple = (side: Expression): boolean => side.kind === "name" || side.kind === "literal";
  return test?.kind === "binary" && isSimple(test.left) && isSimple(test.right);
}
