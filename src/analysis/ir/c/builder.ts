/** Collects the blocks, registers and locals of one procedure. */
import type { Block, Exit, Instruction, Local, Operand, Procedure, Register, Scalar, Site } from "../instructions.js";
import { mentions } from "./operands.js";
import type { RecordDefinition, Variable } from "./symbols.js";
import type { Expression } from "./syntax.js";
import { scalarOf, type Type, VOID } from "./types.js";
import type { Unit } from "./unit.js";
import type { Value } from "./values.js";

/** What must happen when a scope is left. Each links to the one declared before it. */
export interface Cleanup {
  readonly previous: Cleanup | undefined;
  readonly local?: number;
  readonly run?: (site: Site) => void;
}

/** Where a jump goes, and the cleanups that are pending there. */
export interface Target {
  readonly block: number;
  readonly cleanup: Cleanup | undefined;
}

export interface Temporary {
  readonly address: Operand;
  readonly type: Type;
}

/** A point between two instructions. */
export interface Mark {
  readonly block: number;
  readonly index: number;
  readonly writes: number;
}

interface OpenBlock {
  readonly instructions: Instruction[];
  exit: Exit | undefined;
}

function successors(exit: Exit): number[] {
  if (exit.op === "jump") return [exit.to];
  if (exit.op === "branch") return [exit.ifTrue, exit.ifFalse];
  return exit.op === "switch" ? [exit.otherwise, ...exit.cases.map(({ to }) => to)] : [];
}

function renumbered(exit: Exit, indexes: Int32Array): Exit {
  if (exit.op === "jump") return { ...exit, to: indexes[exit.to] };
  if (exit.op === "branch") {
    const { op, site, whole, condition, isLoop } = exit;
    return { op, site, whole, condition, ifTrue: indexes[exit.ifTrue], ifFalse: indexes[exit.ifFalse], isLoop };
  }
  if (exit.op !== "switch") return exit;
  return {
    ...exit,
    otherwise: indexes[exit.otherwise],
    cases: exit.cases.map((each) => ({ ...each, to: indexes[each.to] })),
  };
}

export class Builder {
  readonly isCpp: boolean;
  readonly registers: Register[] = [];
  readonly locals: Local[] = [];
  readonly nested: Procedure[] = [];
  readonly storage = new Map<Variable, Value>();
  /** The variables that the text so far assigns. */
  readonly assigned = new Set<Variable>();
  /** The sizes of variable-length arrays. */
  readonly sizes = new Map<Type, Operand>();
  /** Objects to destroy at the end of the full expression. */
  readonly temporaries: Temporary[] = [];
  /** The classes whose implicit members are being written out, which ill-formed code could do for ever. */
  readonly constructing = new Set<RecordDefinition>();
  /** The variables whose lambdas' captures are being lowered. */
  readonly exposing = new Set<Variable>();
  /** Two `#if` arms that are not meant to go together may each have a label of one name. */
  readonly labels = new Map<string, { readonly target: Target; readonly gotosBefore: number }[]>();
  readonly gotos: { from: Target; label: string; site: Site }[] = [];
  /** What leaves a variable unset from the start, where a `goto` may jump past its declaration. */
  readonly skippable: Instruction[] = [];
  /** The same for variables in scope that no label has followed yet. The others would only weigh on every path. */
  readonly beforeLabel: Instruction[] = [];
  takenLabels: readonly string[] = [];
  cleanup: Cleanup | undefined;
  breakTo: Target | undefined;
  continueTo: Target | undefined;
  catchAt: Target | undefined;
  cases: { least: Expression | undefined; most: Expression | undefined; to: number }[] | undefined;
  /** `this`. */
  self: Value | undefined;
  record: RecordDefinition | undefined;
  returns: Type = VOID;
  /** A variable that was given an address after it had been a register, so the function must be lowered again. */
  isStale = false;
  /** Counts assignments to named registers. */
  writes = 0;
  private readonly blocks: OpenBlock[] = [{ instructions: [], exit: undefined }];
  private readonly order: number[] = [0];
  private current = 0;
  private site: Site | undefined;

  /** A scratch builder only finds an expression's type or constant value, and its code is dropped. */
  constructor(
    readonly unit: Unit,
    readonly isScratch: boolean,
  ) {
    this.isCpp = unit.language === "cpp";
  }

  newBlock(): number {
    return this.blocks.push({ instructions: [], exit: undefined }) - 1;
  }

  /** Continues in a new block, into which the current one falls. */
  start(block: number, site: Site): void {
    this.jump(block, site);
    this.order.push(block);
    this.current = block;
  }

  /** Continues in a block that was left without an exit. */
  resume(block: number): void {
    this.current = block;
  }

  /** Leaves the current block without an exit, and returns it. */
  suspend(): number {
    const block = this.open();
    this.current = -1;
    return block;
  }

  emit(instruction: Instruction): void {
    this.blocks[this.open()].instructions.push(this.site ? { ...instruction, site: this.site } : instruction);
  }

  /** Puts instructions before all others. No mark may be in use. */
  prepend(instructions: readonly Instruction[]): void {
    this.blocks[0].instructions.unshift(...instructions);
  }

  /** Changes the instruction that was just emitted. */
  amend(change: (last: Instruction) => Instruction): void {
    const instructions = this.blocks[this.current]?.instructions ?? [];
    if (instructions.length > 0) instructions.push(change(instructions.pop() as Instruction));
  }

  /** Lowers code that was written elsewhere, such as a default argument, as if it stood at the site. */
  atSite<Result>(site: Site, lower: () => Result): Result {
    const outer = this.site;
    this.site ??= site;
    const result = lower();
    this.site = outer;
    return result;
  }

  exit(exit: Exit): void {
    if (this.current >= 0) this.blocks[this.current].exit = this.site ? { ...exit, site: this.site } : exit;
    this.current = -1;
  }

  jump(to: number, site: Site): void {
    if (this.current >= 0) this.exit({ op: "jump", site, to });
  }

  /** The macro whose body holds the keyword or operator of the condition being lowered. */
  testingMacro: string | undefined;
  /** The outermost condition that is being lowered. */
  testing: Site | undefined;

  branch(condition: Operand, ifTrue: number, ifFalse: number, site: Site, isLoop = false): void {
    if (condition.op === "number") this.jump(condition.value ? ifTrue : ifFalse, site);
    else
      this.exit({
        op: "branch",
        site: this.testingMacro ? { ...site, macro: this.testingMacro } : site,
        whole: this.testing ?? site,
        condition,
        ifTrue,
        ifFalse,
        isLoop,
      });
  }

  newRegister(type: Scalar, name?: string): number {
    return this.registers.push({ name, type }) - 1;
  }

  newLocal(local: Local): Operand & { op: "local" } {
    return { op: "local", local: this.locals.push(local) - 1 };
  }

  /** Copies the operand to a new temporary. */
  keep(value: Operand, type: Scalar, site: Site): Operand {
    const to = this.newRegister(type);
    this.emit({ op: "set", site, to, value });
    return { op: "register", register: to };
  }

  mark(): Mark {
    const block = this.open();
    return { block, index: this.blocks[block].instructions.length, writes: this.writes };
  }

  /** The value as it was at the mark, even if a variable in it has been assigned since. Take later marks first. */
  asOf(mark: Mark, value: Value, site: Site): Value {
    if (mark.writes === this.writes || value.place === "register") return value;
    const isNamed = (part: Operand): boolean =>
      part.op === "register" && this.registers[part.register].name !== undefined;
    if (!mentions(value.operand, isNamed)) return value;
    const to = this.newRegister(scalarOf(value.place ? { kind: "pointer", to: value.type } : value.type));
    this.blocks[mark.block].instructions.splice(mark.index, 0, { op: "set", site, to, value: value.operand });
    return { ...value, operand: { op: "register", register: to } };
  }

  defer(cleanup: Omit<Cleanup, "previous">): void {
    this.cleanup = { previous: this.cleanup, local: cleanup.local, run: cleanup.run };
  }

  /** Runs the cleanups that are not pending at the destination. */
  unwind(to: Cleanup | undefined, site: Site): void {
    if (this.current < 0 || to === this.cleanup) return;
    const pending = new Set<Cleanup>();
    for (let each = to; each; each = each.previous) pending.add(each);
    for (let each = this.cleanup; each && !pending.has(each); each = each.previous) {
      each.run?.(site);
      if (each.local !== undefined) this.emit({ op: "end", site, local: each.local });
    }
  }

  /** Runs every cleanup, but that of the local which is returned. */
  leaveFunction(site: Site, spared?: number): void {
    for (let each = this.cleanup; each && this.current >= 0; each = each.previous) {
      if (spared === undefined || each.local !== spared) each.run?.(site);
    }
  }

  /** The blocks that can be reached, in the order of the source. */
  finish(end: Site): Block[] {
    const exitOf = (block: number): Exit => this.blocks[block].exit ?? { op: "return", site: end };
    const indexes = new Int32Array(this.blocks.length).fill(-1);
    indexes[0] = 0;
    const reached = [0];
    for (const block of reached) {
      for (const next of successors(exitOf(block))) {
        if (indexes[next] < 0) reached.push(next);
        indexes[next] = 0;
      }
    }
    const kept = this.order.filter((block) => indexes[block] === 0);
    kept.forEach((block, index) => {
      indexes[block] = index;
    });
    return kept.map((block) => ({
      instructions: this.blocks[block].instructions,
      exit: renumbered(exitOf(block), indexes),
    }));
  }

  private open(): number {
    if (this.current < 0) {
      this.current = this.newBlock();
      this.order.push(this.current);
    }
    return this.current;
  }
}
