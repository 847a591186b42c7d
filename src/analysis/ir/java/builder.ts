/** Collects one procedure's blocks. They are numbered as they start, so only a loop jumps backwards. */

import {
  type Argument,
  type Block,
  BOOLEAN,
  type Call,
  type Callee,
  type Dispatch,
  type Exit,
  type Field,
  type Instruction,
  type Operand,
  POINTER,
  type Register,
  type Site,
} from "../instructions.js";
import type { PackedRun } from "./packed-run.js";
import { type ClassSymbol, type FileSymbol, type Libraries, resolve, type TypeScope } from "./symbols.js";
import type { Expression, TypeName } from "./syntax.js";
import { isPrimitive, isString, scalarOf, type Type, UNKNOWN, unboxed } from "./types.js";

export interface Typed {
  readonly value: Operand;
  readonly type: Type;
  /** Its class is exactly its type. */
  readonly isExact?: boolean;
}

export interface Variable {
  readonly register: number;
  readonly type: Type;
  /** What its declaration gave it, if nothing else assigns it. */
  readonly exact?: Type;
  readonly lambda?: Expression;
}

export interface Label {
  index?: number;
  isUsed?: boolean;
}

export interface JumpTarget {
  readonly name?: string;
  readonly leave: Label;
  readonly next?: Label;
  /** A `break` with no label may mean it. */
  readonly isBreakable: boolean;
}

/** Where a lambda's `return` or a switch's `yield` leaves its value. */
export interface Collector {
  readonly register: number;
  readonly done: Label;
  type: Type;
}

/** What `break`, `return`, `yield` and `throw` mean at a place. */
export interface Jumps {
  readonly targets: readonly JumpTarget[];
  readonly result?: Collector;
  readonly choice?: Collector;
  /** The nearest `finally`. */
  readonly last?: Label;
  readonly handler?: { readonly label: Label; readonly thrown: number };
}

export interface JavaCall extends Call {
  /** For a method of the project: the class of its object, as far as the call's text shows. */
  readonly receiver?: ClassSymbol;
}

type OpenExit = (indexOf: (label: Label) => number) => Exit;

export const ANY_TRUTH: Operand = { op: "unknown", type: BOOLEAN };
/** Whether the next statement throws. */
export const FAILURE: Operand = { op: "unknown", type: BOOLEAN };
export const NOTHING: Typed = { value: { op: "unknown", type: POINTER }, type: UNKNOWN };

export function register(index: number): Operand {
  return { op: "register", register: index };
}

export function plainField(name: string, owner: string = ""): Field {
  return { name, owner, isArray: false, isInUnion: false };
}

export class Builder implements TypeScope {
  readonly file: FileSymbol;
  readonly libraries: Libraries;
  readonly registers: Register[] = [];
  jumps: Jumps = { targets: [] };
  variables: ReadonlyMap<string, Variable> = new Map();
  localClasses: ReadonlyMap<string, Type> = new Map();
  /** Absent in a static method. */
  self: Operand | undefined;
  isPartial = false;
  /** The present statement has not yet been given its way to a handler. */
  mayThrow = false;
  /** Those of the scope around, which a scope shares until it declares something. */
  private outerVariables: ReadonlyMap<string, Variable> | undefined;
  private deadEnd: Label | undefined;
  private readonly blocks: { instructions: Instruction[]; exit?: OpenExit }[] = [{ instructions: [] }];

  /** `owner` changes within a local class. */
  constructor(
    readonly tokens: PackedRun,
    private readonly scope: TypeScope,
    public owner: ClassSymbol,
    readonly returns: Type,
    readonly isAssignedOnce: (name: string) => boolean,
  ) {
    this.file = scope.file;
    this.libraries = scope.file.classpath.libraries;
  }

  typeCalled(simple: string): Type | undefined {
    return this.localClasses.get(simple) ?? this.scope.typeCalled(simple);
  }

  /** The types that are in sight now, for what outlives the builder. */
  snapshot(): TypeScope {
    const { file, scope, localClasses } = this;
    return { file, typeCalled: (simple) => localClasses.get(simple) ?? scope.typeCalled(simple) };
  }

  resolve(name: TypeName): Type {
    return resolve(name, this);
  }

  siteOf(at: number): Site {
    return { line: this.tokens.line(at), column: this.tokens.column(at) };
  }

  newRegister(type: Type, name?: string): number {
    return this.registers.push({ name, type: scalarOf(type) }) - 1;
  }

  declare(name: string, type: Type, known: Pick<Variable, "exact" | "lambda"> = {}): number {
    const index = this.newRegister(type, name);
    this.ownVariables().set(name, { register: index, type, exact: known.exact, lambda: known.lambda });
    return index;
  }

  /** Runs `lower` with these jumps. What it declares ends with it. */
  scoped(lower: () => void, changes?: Partial<Jumps>): void {
    const { jumps, variables, outerVariables } = this;
    if (changes) this.jumps = { ...jumps, ...changes };
    this.outerVariables = variables;
    lower();
    this.jumps = jumps;
    this.variables = variables;
    this.outerVariables = outerVariables;
  }

  /** The present scope's variables, to change. */
  ownVariables(): Map<string, Variable> {
    if (this.variables === this.outerVariables) this.variables = new Map(this.variables);
    return this.variables as Map<string, Variable>;
  }

  emit(instruction: Instruction): void {
    this.open().instructions.push(instruction);
  }

  set(to: number, value: Operand, at: number): void {
    this.emit({ op: "set", site: this.siteOf(at), to, value });
  }

  load(address: Operand, type: Type, at: number): Typed {
    const to = this.newRegister(type);
    this.emit({ op: "load", site: this.siteOf(at), to, address, type: scalarOf(type) });
    return { value: register(to), type };
  }

  store(address: Operand, { value, type }: Typed, at: number): void {
    this.emit({ op: "store", site: this.siteOf(at), address, value, type: scalarOf(type) });
  }

  call(
    callee: Callee,
    given: readonly Typed[],
    type: Type,
    at: number,
    dispatch?: Dispatch,
    receiver?: ClassSymbol,
  ): Typed {
    const { handler } = this.jumps;
    if (handler && this.mayThrow) this.maybe(handler.label, at, FAILURE);
    this.mayThrow = false;
    const to = type.name === "void" ? undefined : this.newRegister(type);
    const list = given.map(
      ({ value, type }): Argument => ({
        value,
        type: scalarOf(type),
        isReadOnly: false,
        isHarmless: this.isHarmless(type),
        holds: type.dimensions > 0 ? "array" : isString(type) ? "text" : type.declared && "own",
      }),
    );
    const site = this.siteOf(at);
    const call: JavaCall = {
      op: "call",
      site,
      callee: { op: "function", callee },
      dispatch,
      receiver,
      arguments: list,
      to,
      type: scalarOf(type),
    };
    this.emit(call);
    return to === undefined ? NOTHING : { value: register(to), type };
  }

  /** A call of what a library file describes, for what the language does itself. */
  builtIn(owner: string, name: string, given: readonly Typed[], type: Type, at: number): Typed {
    const types = given.map((each) => each.type);
    return this.call(this.libraries.method([owner], name, types, false), given, type, at);
  }

  isHarmless(type: Type): boolean {
    if (type.dimensions > 0) return false;
    const plain = unboxed(type);
    if (isPrimitive(plain)) return plain.name !== "char" && plain.name !== "byte";
    return type.declared ? type.declared.syntax.kind === "enum" : this.libraries.isHarmless(type.name);
  }

  start(label: Label): void {
    const last = this.blocks[this.blocks.length - 1];
    if (!last.exit) {
      const site = last.instructions.at(-1)?.site ?? this.siteOf(0);
      last.exit = (indexOf) => ({ op: "jump", site, to: indexOf(label) });
    }
    label.index = this.blocks.push({ instructions: [] }) - 1;
  }

  jump(to: Label, at: number, keyword?: "break" | "continue"): void {
    const site = this.siteOf(at);
    to.isUsed = true;
    this.open().exit = (indexOf) => ({ op: "jump", site, to: indexOf(to), keyword });
  }

  branch(condition: Operand, yes: Label, no: Label, at: number, isLoop: boolean = false): void {
    const site = this.siteOf(at);
    yes.isUsed = true;
    no.isUsed = true;
    this.open().exit = (indexOf) => ({
      op: "branch",
      site,
      condition,
      ifTrue: indexOf(yes),
      ifFalse: indexOf(no),
      isLoop,
    });
  }

  /** Goes to `to`, or on. */
  maybe(to: Label, at: number, condition: Operand = ANY_TRUTH): void {
    const next: Label = {};
    this.branch(condition, to, next, at);
    this.start(next);
  }

  /** For a way that is never taken. */
  nowhere(): Label {
    this.deadEnd ??= {};
    return this.deadEnd;
  }

  leave(exit: Exit): void {
    this.open().exit = () => exit;
  }

  finish(at: number): Block[] {
    const site = this.siteOf(at);
    this.leave({ op: "return", site });
    if (this.deadEnd) {
      this.start(this.deadEnd);
      this.leave({ op: "throw", site });
    }
    const indexOf = (label: Label): number => label.index as number;
    return this.blocks.map(({ instructions, exit }) => ({ instructions, exit: (exit as OpenExit)(indexOf) }));
  }

  /** Code after a jump gets a block that nothing reaches. */
  private open(): { instructions: Instruction[]; exit?: OpenExit } {
    if (this.blocks[this.blocks.length - 1].exit) this.blocks.push({ instructions: [] });
    return this.blocks[this.blocks.length - 1];
  }
}
