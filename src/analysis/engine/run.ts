import { Effort } from "../../code/source/effort.js";
import type { Hazard, Step } from "../hazard.js";
import {
  type Block,
  type Callee,
  type Exit,
  type Instruction,
  type Procedure,
  type Scalar,
  type Site,
  UNKNOWN_TYPE,
} from "../ir/instructions.js";
import type { Library } from "../library/library.js";
import type { Convention } from "../library/releasers.js";
import type { Row } from "../library/rows.js";
import { Numbering } from "../project/bitset.js";
import { append } from "../project/memo.js";
import type { Checker, Event, EventKind, Hooks, Listener } from "./checker.js";
import type { Question } from "./contradictions.js";
import { Describer } from "./describe.js";
import { Flow } from "./flow.js";
import type { Model } from "./models/model.js";
import { hazardOf, IN_MACRO, type Report } from "./report.js";
import type { State } from "./state.js";
import type { Summary } from "./summary.js";
import { type Term, Terms } from "./terms.js";
import type { Note } from "./witness.js";

/** What a run may ask about the code around its function. */
export interface World {
  readonly library: Library;
  /** What a callee does, by its body or by a library's row. Nothing for unknown code. */
  behaviourOf(callee: Callee): { readonly summary: Summary } | { readonly row: Row } | undefined;
  conventionOf(product: string): Convention;
  /** By the names that rows give in `model`. */
  readonly models: Readonly<Record<string, Model>>;
}

export interface Deferred {
  readonly event: Event;
  readonly state: State;
  readonly at: Instruction | Exit;
}

/** The ways in which one event is kept for callers. Those with the fewest conditions are the likeliest to apply. */
const VARIANTS = 2;
/** In tokens of the usual effort. */
const EFFORT_PER_BLOCK = 20;

/** The analysis of one function: what its paths share. */
export class Run {
  readonly terms: Terms = new Terms();
  readonly flow: Flow;
  readonly describer: Describer;
  readonly hooks: readonly Hooks[];
  /** Those that have an `onCall`, and an `onRow`. */
  readonly callWatchers: readonly Hooks[];
  readonly rowWatchers: readonly Hooks[];
  readonly deferred: Map<string, Deferred[]> = new Map();
  /** By epoch: where memory with no value was made. */
  readonly declared: Map<number, Site> = new Map();
  /** The objects into which some path has stored. */
  readonly filled: Set<Term> = new Set();
  /** By value: the variable in which a call has left it. */
  readonly outputs: Map<Term, Term> = new Map();
  readonly givenInLoops: Set<Term> = new Set();
  /** Numbers the symbols of its summary, which then does not depend on how many terms were made on the way. */
  readonly exported: Numbering<Term> = new Numbering();
  readonly questions: Map<Exit, Question> = new Map();
  readonly effort: Effort;
  /** How many loops are around what is being run. */
  loops = 0;
  /** What is being run, and its block. */
  at: Instruction | Exit;
  block: Block;
  /** Counts the instructions run. It is also the epoch of what the present one overwrites. */
  time = 1;
  /** Paths were joined that should have stayed apart. */
  isCut = false;
  /** Some callee may throw. */
  callsThrower = false;
  /** So far it has written only to its own variables, and made nothing. */
  isPure = true;
  private epochs = 0;
  private readonly reachings: Map<Term, number> = new Map();
  private readonly listeners: Map<EventKind, Listener[]> = new Map();
  /** For the present instruction, in threes: a key, its part, and what was made for them. */
  private readonly made: unknown[] = [];
  private madeEnd = 0;
  private readonly reports: Map<string, Hazard> = new Map();

  constructor(
    readonly procedure: Procedure,
    readonly name: string,
    readonly path: string,
    readonly world: World,
    checkers: readonly Checker[],
  ) {
    this.effort = new Effort(EFFORT_PER_BLOCK * procedure.blocks.length);
    this.flow = new Flow(procedure, this.effort);
    this.describer = new Describer(procedure);
    this.block = procedure.blocks[0];
    this.at = this.block.exit;
    this.hooks = checkers.map((checker) => checker.start(this));
    this.callWatchers = this.hooks.filter(({ onCall }) => onCall);
    this.rowWatchers = this.hooks.filter(({ onRow }) => onRow);
    for (const { on = {} } of this.hooks) {
      for (const kind in on) append(this.listeners, kind, on[kind as EventKind]);
    }
  }

  moveTo(at: Instruction | Exit): void {
    this.at = at;
    this.time++;
    this.madeEnd = 0;
  }

  /** The same thing for every path that runs the present instruction, so that they can be joined without loss. */
  once<Made>(key: unknown, make: () => Made, part?: Term): Made {
    const { made } = this;
    for (let at = 0; at < this.madeEnd; at += 3)
      if (made[at + 1] === part && made[at] === key) return made[at + 2] as Made;
    const value = make();
    made[this.madeEnd++] = key;
    made[this.madeEnd++] = part;
    made[this.madeEnd++] = value;
    return value;
  }

  symbol(key: string | number, type: Scalar = UNKNOWN_TYPE, from?: Term): Term {
    return this.once(key, () => this.terms.symbol(type, from), from);
  }

  /** The epoch for what the present instruction writes. Text of another origin gets another. */
  epoch(content?: Term): number {
    return content ? this.once("epoch", () => --this.epochs, content) : this.time;
  }

  note(say: () => string, inner?: readonly Step[], after?: Note, isLoop?: boolean): Note {
    return { site: this.at.site, time: this.time, say, inner, after, isLoop };
  }

  emit(state: State, event: Event): void {
    const listeners = this.listeners.get(event.kind);
    for (let at = 0; listeners && at < listeners.length && !state.isOver; at++) listeners[at](state, event);
  }

  /** Keeps what a loop's later turns do to the caller's objects, as those turns are not followed to the end. */
  remember({ resources }: State): void {
    resources.forEach(({ status, kind }, term) => {
      if (term.isInput && kind !== "lock" && (status === "released" || status === "escaped"))
        this.givenInLoops.add(term);
    });
  }

  /** Whether callers still have to be told that this pointer of theirs is reached through. */
  wantsDeferred(pointer: Term): boolean {
    return pointer.isInput && pointer.isOpen && pointer.depth <= 1 && (this.reachings.get(pointer) ?? 0) < VARIANTS + 1;
  }

  /** Leaves an event for the function's callers to judge. */
  defer(state: State, event: Event): void {
    if (event.kind === "dereference") {
      // One that holds on every path needs no other.
      const isPlain = !state.trail && !event.within?.isConditional && !event.size;
      this.reachings.set(event.value, isPlain ? Infinity : (this.reachings.get(event.value) ?? 0) + 1);
    }
    const key = `${event.kind} ${event.value.id} ${event.size?.id} ${event.detail}${
      event.kind === "sink" ? (event.within ?? this.at.site).line : ""
    }`;
    const kept = this.deferred.get(key) ?? [];
    const weight = (other: State): number => other.ranges.size + 8 * other.doubt;
    if (kept.length === VARIANTS && weight(kept[VARIANTS - 1].state) <= weight(state)) return;
    kept.push({ event, state: state.fork(), at: this.at });
    kept.sort((a, b) => weight(a.state) - weight(b.state));
    this.deferred.set(key, kept.slice(0, VARIANTS));
  }

  /** Of several reports of one flaw, the likeliest is kept. */
  report(state: State, report: Report): void {
    const { line, column, macro } = report.site ?? this.at.site;
    const [cause] = report.causes;
    const isInMacro = macro && cause?.site.macro === macro && cause.site.line === line && cause.site.column === column;
    const flaw = isInMacro ? `${IN_MACRO}${macro}` : (report.key ?? `${line} ${report.event?.within?.line}`);
    const key = `${report.group ?? report.rule.id}  ${flaw}`;
    const hazard = hazardOf(this, state, report, key, this.reports.get(key)?.score ?? 0);
    if (hazard) this.reports.set(key, hazard);
  }

  hazards(): Hazard[] {
    return [...this.reports.values()];
  }
}
