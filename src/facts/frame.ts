import type { Effort } from "../code/source/effort.js";
import type { Expression, SourceFunction, Variable } from "../code/source/syntax.js";
import type { SourceUnit } from "../code/source/unit.js";
import { Cell } from "./cell.js";
import { LOCAL, OUTSIDE, RANDOM, REMOTE } from "./flags.js";
import { EVIDENCE, type Evidence, type Hazard, type HazardKind } from "./hazards.js";
import type { Library } from "./library.js";
import { State } from "./state.js";
import type { Surroundings } from "./surroundings.js";
import { eventsOf, type Position, type Trail, type Verb } from "./trail.js";
import { noteOf, type Use } from "./uses.js";
import { NOTHING, unknown, type Value } from "./value.js";

/** A history keeps its first events, which say where a value came from. */
const LONGEST_TRAIL = 12;
const MOST_NOTES = 48;
const MOST_HAZARDS = 256;

/** The analysis of one function, with the calls that it follows. */
export class Analysis {
  state: State;
  /** The running statement has ended the program, or cannot be passed. */
  hasStopped = false;
  /** What looks like a read here may be a place that the macro sets. */
  isInMacroArguments = false;
  /** The analysed function's running statement. */
  node = 0;
  calls = 0;
  /** How many more statements of callees may be run. */
  fuel: number;
  /** The cell that the latest value was loaded from, so that a test on the value can narrow the cell. */
  loadedCell: Cell | undefined = undefined;
  loadedValue: Value | undefined = undefined;
  /** Globals are its fields, as are those of the function's own object. */
  readonly world: Cell = new Cell("outside", "");
  /** Places outside the function that hold knowledge which an unknown call could undo. */
  readonly watched: Cell[] = [];
  /** The blocks that must be released. */
  readonly blocks: Cell[] = [];
  readonly notes: (number[] | undefined)[] = [];
  readonly hazards: Map<string, Hazard> = new Map();
  readonly read: Set<string> = new Set();
  private readonly units: (SourceUnit | undefined)[] = [];

  constructor(
    readonly surroundings: Surroundings,
    readonly library: Library,
    fuel: number,
    readonly effort: Effort,
  ) {
    this.state = new State(effort);
    this.fuel = fuel;
    this.world.initial = unknown(OUTSIDE);
  }

  /** Stands for a file in a key. */
  numberOf(unit: SourceUnit | undefined): number {
    if (!this.units.includes(unit)) this.units.push(unit);
    return this.units.indexOf(unit);
  }
}

/** One run of a function, or one use of a macro. */
export class Frame {
  readonly cells: Map<Variable, Cell> = new Map();
  readonly depth: number;
  /** The analysed function's call that this frame is part of. */
  readonly call: number;
  readonly isJava: boolean;
  line: number;
  result: Value = NOTHING;
  /** The value of the latest switch expression or statement expression. */
  yielded: Value = NOTHING;
  /** Objects whose destructors run when the function ends. */
  readonly objects: Cell[] = [];

  constructor(
    readonly analysis: Analysis,
    readonly source: SourceFunction,
    readonly unit: SourceUnit | undefined,
    readonly self: Cell,
    readonly caller?: Frame,
    /** It evaluates a macro's or a constant's text, which has no lines of its own and sees its user's variables. */
    readonly isExpansion: boolean = false,
  ) {
    this.depth = caller ? caller.depth + 1 : 0;
    this.call = !caller || isExpansion ? (caller?.call ?? 0) : caller.call || ++analysis.calls;
    this.isJava = source.language === "java";
    this.line = source.startLine;
  }

  /** The frame whose statement is running. */
  get host(): Frame {
    return this.isExpansion && this.caller ? this.caller.host : this;
  }

  cellOf(variable: Variable): Cell {
    let cell = this.cells.get(variable);
    if (!cell) {
      cell = new Cell(
        variable.storage === "static" ||
          (variable.type.reference && variable.storage === "parameter" && this.depth === 0)
          ? "outside"
          : "frame",
        variable.name,
      );
      cell.type = variable.type;
      this.cells.set(variable, cell);
    }
    return cell;
  }

  event(verb: Verb, subject: string, previous?: Trail): Trail {
    if (previous && previous.length >= LONGEST_TRAIL) return previous;
    const { unit, line } = this.host;
    const length = (previous?.length ?? 0) + 1;
    return { verb, subject, previous, length, unit, line, node: this.analysis.node, call: this.call };
  }

  note(use: Use, value: Value): void {
    if (this.depth > 0) return;
    const notes = this.analysis.notes[this.analysis.node];
    if (notes && notes.length < MOST_NOTES) notes.push(noteOf(use, value));
  }

  /** A hazard that lies wholly within one callee is that function's own, and is left to its analysis. */
  warn(
    kind: HazardKind,
    evidence: Evidence,
    subject: string,
    trails: readonly (Trail | undefined)[],
    circumstance: string = "",
  ): void {
    const { analysis, call } = this;
    const causes = trails.filter((trail) => trail !== undefined);
    if (kind === "uninitialised" && analysis.isInMacroArguments) return;
    if (call !== 0) {
      const comesFromOutside = causes.some((trail) => eventsOf(trail)[0].call !== call);
      if (!comesFromOutside || evidence === "unchecked") return;
      // A null that only an object's own methods handle would be reported again at each of its users.
      const isNull = kind === "null-dereference" || kind === "unchecked-result";
      if (isNull && !causes.flatMap(eventsOf).some((event) => event.call === 0)) return;
    }
    const { unit, line } = this.host;
    // One call can lead to several sinks, and each is a flaw of its own.
    const site = call === 0 ? analysis.node : `${analysis.node} ${analysis.numberOf(unit)}:${line}`;
    const key = `${causeOf(kind, causes) ?? site} ${kind}`;
    const known = analysis.hazards.get(key);
    if (known ? EVIDENCE.indexOf(known.evidence) <= EVIDENCE.indexOf(evidence) : analysis.hazards.size >= MOST_HAZARDS)
      return;
    analysis.hazards.set(key, { kind, evidence, subject, causes, circumstance, unit, line, node: analysis.node, call });
  }

  /** The keys of the warnings of one kind at statements that made a value, such as the `new File` that made a path. */
  warningsBehind(kind: HazardKind, { trail }: Value): string[] {
    const { node, hazards } = this.analysis;
    const makers = eventsOf(trail).filter(({ verb }) => verb === "assigned");
    // All the statements behind the running call share its node, so their lines tell them apart.
    const isAt = (hazard: Hazard, maker: Trail): boolean =>
      hazard.node === maker.node &&
      (maker.node !== node || (maker.call !== 0 && isSameLine(hazard, maker) && !isSameLine(maker, this.host)));
    return [...hazards]
      .filter(([, hazard]) => hazard.kind === kind && makers.some((maker) => isAt(hazard, maker)))
      .map(([key]) => key);
  }

  /** An expression's text, for a sentence. */
  spell({ first, last }: Expression): string {
    const tokens = this.source.tokens.slice(first, Math.min(last + 1, first + LONGEST_TRAIL));
    const text = tokens.map(({ text }, at) =>
      at > 0 && /^\w/.test(text) && /\w$/.test(tokens[at - 1].text) ? ` ${text}` : text,
    );
    return text.join("") + (last - first >= LONGEST_TRAIL ? "…" : "");
  }
}

function isSameLine(a: Pick<Position, "unit" | "line">, b: Pick<Position, "unit" | "line">): boolean {
  return a.unit === b.unit && a.line === b.line;
}

/** The evidence that an untrusted value gives. */
export function originOf({ flags }: Value): Evidence {
  return flags & REMOTE ? "remote" : flags & LOCAL ? "local" : flags & RANDOM ? "random" : "unchecked";
}

/** One `free`, allocation or unchecked number is one flaw, however many statements suffer from it. */
function causeOf(kind: HazardKind, causes: readonly Trail[]): string | undefined {
  const [first, last] = [causes[0], causes[causes.length - 1]];
  if (!last) return undefined;
  if (kind === "use-after-free" || kind === "leak" || kind === "unterminated") return `from ${last.node}`;
  if (kind === "uninitialised") return `from ${last.node} ${last.subject}`;
  if (kind === "overflow" || kind === "underflow") return `from ${eventsOf(last)[0].node}`;
  return causes.length > 1 ? `from ${first.node} and ${eventsOf(last)[0].node}` : undefined;
}
