import { type Call, type Exit, POINTER } from "../ir/instructions.js";
import { assume, bound, exclude, isComparison, type Test } from "./assume.js";
import { call } from "./calls.js";
import type { Hooks, Outcome } from "./checker.js";
import { evaluate, spell } from "./evaluate.js";
import { execute } from "./execute.js";
import { boundMemory, forgetEscaped } from "./forget.js";
import { MOST_RANGES, merge, outlineOf } from "./merge.js";
import { intervalOf } from "./ranges.js";
import type { Run } from "./run.js";
import { State } from "./state.js";
import { type Term, usedAsPointer } from "./terms.js";
import { canSkipBlock } from "./try-macros.js";
import { countersOf, widen } from "./widen.js";
import type { Turn } from "./witness.js";

/** How many paths are kept apart at one place, in a function of ordinary size and in a very long one. */
const MOST_PATHS = 16;
const FEWEST_PATHS = 4;
const PATHS_IN_HASTE = 2;
const STEPS_PER_INSTRUCTION = 8;
const GENEROUS_EFFORT = 5_000_000;
const USUAL_BLOCKS = 300;
/** Loops nested deeper than these get two passes, and then one. */
const THREE_PASSES = 1;
const TWO_PASSES = 3;
/** In haste, a longer loop gets one pass too. */
const LONG_LOOP_BLOCKS = 100;

/** Runs every path of a function, block by block, and gives the ways out. In haste, few paths are kept apart. */
export function explore(run: Run, isHasty = false): Outcome[] {
  return new Exploration(run, isHasty).outcomes();
}

/** Whether a test compares two values, neither of them a constant. */
function isIdentityTest(exit: Exit): boolean {
  const condition = exit.op === "branch" ? exit.condition : undefined;
  return (
    (condition?.op === "==" || condition?.op === "!=") &&
    condition.left.op !== "number" &&
    condition.right.op !== "number"
  );
}

/** A variable starts as null so that no pointer equals it, as in `if (previous == next->start)`. */
function isAgainstNoneYet(exit: Exit, { left, right }: Term): boolean {
  return (
    right?.kind === "number" && right.value === 0 && left?.kind === "load" && left.isPointer && isIdentityTest(exit)
  );
}

class Exploration {
  private readonly pending: State[][];
  private readonly found: Outcome[] = [];
  private readonly testers: readonly Hooks[];
  private most: number;
  private spent = 0;
  private stepped: Map<Term, number> = new Map();

  constructor(
    private readonly run: Run,
    private readonly isHasty: boolean,
  ) {
    this.pending = run.procedure.blocks.map(() => []);
    this.testers = run.hooks.filter(({ onTest }) => onTest);
    const share = Math.floor((MOST_PATHS * USUAL_BLOCKS) / run.flow.order.length);
    this.most = isHasty ? PATHS_IN_HASTE : Math.max(MOST_PATHS / 2, Math.min(MOST_PATHS, share));
    run.isCut = isHasty;
  }

  outcomes(): Outcome[] {
    this.pending[0].push(this.entry());
    this.runPlaces(0, this.run.flow.order.length - 1, 0);
    return this.found;
  }

  private entry(): State {
    const { run } = this;
    const { terms, flow, procedure } = run;
    const state = new State(new Array(flow.slotCount).fill(undefined));
    for (let index = 0; index < procedure.parameters; index++) {
      const { name, type } = procedure.registers[index];
      const parameter = terms.named("parameter", index, (term) => terms.typed(term, type));
      if (index === 0 && procedure.isMethod) parameter.least = 1;
      if (index === 1 && /^w?main$/.test(run.name) && type.kind === POINTER.kind) {
        const say = (): string => `${name} holds the command line.`;
        parameter.taint = { source: "operator", note: { site: procedure.site, time: 0, say } };
      }
      state.registers[flow.slots[index]] = parameter;
    }
    return state;
  }

  private runPlaces(first: number, last: number, depth: number): void {
    const { order, loopEnds } = this.run.flow;
    for (let place = first; place <= last; place++) {
      if (loopEnds[place] < 0) this.runBlock(order[place]);
      else {
        this.runLoop(place, loopEnds[place], depth);
        place = loopEnds[place];
      }
    }
  }

  /** The first pass is the first turn, and the second stands for all the others. A third lets out what that changed. */
  private runLoop(head: number, end: number, depth: number): void {
    const { run, pending } = this;
    const block = run.flow.order[head];
    run.effort.spend(end - head);
    run.loops = depth + 1;
    const counters = countersOf(run, head, end);
    const outer = this.stepped;
    this.stepped = new Map();
    const seen = new Set<string>();
    const { instructions, exit } = run.procedure.blocks[block];
    const turn: Turn = { op: "turn", site: (instructions[0] ?? exit).site };
    const last = depth < THREE_PASSES && !this.isHasty ? 2 : 1;
    const isOnce = depth >= TWO_PASSES || (this.isHasty && end - head > LONG_LOOP_BLOCKS);
    for (let pass = isOnce ? 1 : 0; pass <= last; pass++) {
      if (pass > 0 && pending[block].length > 0) {
        run.moveTo(run.procedure.blocks[block].exit);
        const states = merge(run, pending[block], run.flow.liveAt(block, 0), this.most);
        if (pass === 1) for (const state of states) widen(run, state, counters, this.stepped);
        for (const state of states) run.remember(state);
        pending[block] = states.filter((state) => !seen.has(outlineOf(state)));
        for (const state of pending[block]) {
          seen.add(outlineOf(state));
          state.trail = { previous: state.trail, time: run.time, at: turn, to: block };
        }
        if (pass === 2) for (const state of pending[block]) widen(run, state, counters, this.stepped);
      }
      this.runBlock(block);
      this.runPlaces(head + 1, end, depth + 1);
      if (pending[block].length === 0) break;
    }
    for (const state of pending[block]) run.remember(state);
    pending[block] = [];
    run.loops = depth;
    for (const [address, step] of this.stepped) outer.set(address, step);
    this.stepped = outer;
  }

  private runBlock(index: number): void {
    const { run } = this;
    let states = this.pending[index];
    if (states.length === 0) return;
    this.pending[index] = [];
    if (this.isHasty) states.forEach(forgetEscaped);
    run.block = run.procedure.blocks[index];
    const { instructions, exit } = run.block;
    const cost = states.length * (STEPS_PER_INSTRUCTION * (2 + instructions.length) + run.flow.slotCount / 8);
    run.effort.spend(cost);
    this.spent += cost;
    // Fewer paths reach the end of a function that would otherwise be given up.
    if (this.spent > GENEROUS_EFFORT) this.most = Math.min(this.most, FEWEST_PATHS);
    const isMeeting =
      states.length > (run.flow.meetings[index] > 1 ? 1 : this.most) || states[0].ranges.size > MOST_RANGES;
    if (isMeeting && (instructions.length > 0 || exit.op !== "jump" || states.length > 1))
      states = merge(run, states, run.flow.liveAt(index, 0), this.most);
    for (let at = 0; at < instructions.length; at++) {
      const instruction = instructions[at];
      run.moveTo(instruction);
      if (instruction.op === "call") {
        const before = states.length;
        states = before === 1 ? call(run, states[0], instruction) : this.callOnEach(states, instruction);
        const isForked = states.length > before && (instruction.to === undefined || states.length > 2 * this.most);
        if (isForked && at + 1 < instructions.length)
          states = merge(run, states, run.flow.liveAt(index, at + 1), this.most);
      } else {
        let isAnyOver = false;
        for (let path = 0; path < states.length; path++) {
          execute(run, states[path], instruction, this.stepped);
          if (instruction.op === "copy") boundMemory(run, states[path]);
          isAnyOver ||= states[path].isOver;
        }
        if (isAnyOver) states = states.filter((state) => !state.isOver);
      }
    }
    run.moveTo(exit);
    for (let path = 0; path < states.length; path++) this.leave(states[path], exit);
  }

  private callOnEach(states: readonly State[], instruction: Call): State[] {
    const returned: State[] = [];
    for (let at = 0; at < states.length; at++) {
      const next = call(this.run, states[at], instruction);
      for (let each = 0; each < next.length; each++) returned.push(next[each]);
    }
    return returned;
  }

  private go(state: State, exit: Exit, to: number, isChoice: boolean): void {
    if (isChoice) state.trail = { previous: state.trail, time: this.run.time, at: exit, to };
    this.pending[to].push(state);
  }

  private leave(state: State, exit: Exit): void {
    const { run } = this;
    if (exit.op === "jump") {
      this.go(state, exit, exit.to, exit.keyword === "goto");
      return;
    }
    const operand = exit.op === "branch" ? exit.condition : exit.op === "throw" ? undefined : exit.value;
    let value = operand && evaluate(run, state, operand);
    if (operand && value?.kind === "undefined") {
      run.emit(state, { kind: "use", value, detail: exit.op, subject: spell(run, operand) });
      value = run.symbol("unset");
    }
    if (state.isOver) return;
    if (value && exit.op === "return" && run.procedure.returns?.kind === "pointer") usedAsPointer(value);
    if (exit.op === "branch") this.branch(state, exit, value as Term);
    else if (exit.op === "switch") this.select(state, exit, value as Term);
    else if (value && isComparison(value)) {
      // A caller can tell the two apart only if they are two cases.
      const other = state.fork();
      if (assume(run.terms, state, value, true)) this.found.push({ state, exit, value: run.terms.one });
      if (assume(run.terms, other, value, false)) this.found.push({ state: other, exit, value: run.terms.zero });
    } else this.found.push({ state, exit, value });
  }

  private testOf(exit: Exit, subject: () => string, isLoop: boolean): Test {
    const { run } = this;
    // A macro's test is made for all its users, and says nothing of what this one expects.
    const note =
      exit.site.macro || isIdentityTest(exit)
        ? undefined
        : run.note(() => `${subject()} is tested here.`, undefined, undefined, isLoop);
    return { note, isLoop };
  }

  private branch(state: State, exit: Extract<Exit, { op: "branch" }>, condition: Term): void {
    const { run } = this;
    for (const hooks of this.testers) hooks.onTest?.(state, condition);
    const test = run.once("test", () => this.testOf(exit, spell(run, exit.condition), exit.isLoop));
    // A constant needs no copy, as it narrows nothing.
    const other = condition.kind === "number" ? state : state.fork();
    const canHold = assume(run.terms, state, condition, true, test);
    const canFail = (exit.isLoop || canSkipBlock(run, other, exit)) && assume(run.terms, other, condition, false, test);
    const isChoice = (canHold && canFail) || condition.left?.origin !== undefined || condition.origin !== undefined;
    if (canHold && canFail && isAgainstNoneYet(exit, condition)) (condition.name === "==" ? state : other).doubt += 2;
    if (canHold) this.go(state, exit, exit.ifTrue, isChoice);
    if (canFail) this.go(other, exit, exit.ifFalse, isChoice);
  }

  private select(state: State, exit: Extract<Exit, { op: "switch" }>, value: Term): void {
    const { terms } = this.run;
    const test: Test = { note: undefined, isLoop: false };
    const known = intervalOf(state, value);
    let isOpen = true;
    for (const { least, most, to } of exit.cases) {
      if (most < known.least || least > known.most) continue;
      const taken = state.fork();
      if (bound(terms, taken, value, least, most, test)) this.go(taken, exit, to, true);
      if (least <= known.least && most >= known.most) isOpen = false;
    }
    for (const { least, most } of exit.cases) if (least === most) isOpen &&= exclude(terms, state, value, least);
    if (isOpen) this.go(state, exit, exit.otherwise, true);
  }
}
