import { type Call, INT, type Instruction, type Operand, type Scalar } from "../ir/instructions.js";
import { noteType } from "./decoding.js";
import { evaluate, inputIn, localTerm, spell } from "./evaluate.js";
import { backingOf, copy, discard, havoc, load, overwrite, store } from "./memory.js";
import { BORROWED, escapeValue, loseHold } from "./ownership.js";
import { intervalOf } from "./ranges.js";
import type { Run } from "./run.js";
import { resourceWith, type State } from "./state.js";
import { noteCharacter, writeText } from "./strings.js";
import { isNamed, mostOf, rootOf, type Term } from "./terms.js";
import { strideOf } from "./widen.js";

/** Tells the checkers that `size` bytes at an address are touched. */
export function access(
  run: Run,
  state: State,
  kind: "read" | "write",
  address: Term,
  size: Term | undefined,
  subject: () => string,
  actor?: string,
): void {
  const root = rootOf(address);
  if (!isNamed(root) || state.resources.get(root))
    run.emit(state, {
      kind: "dereference",
      value: root,
      size: size?.kind === "number" ? undefined : size,
      subject,
      actor,
    });
  if (size && (size.kind !== "number" || address.kind !== "field" || actor)) {
    run.emit(state, { kind, value: address, size, subject, actor });
  }
}

function accessAt(run: Run, state: State, kind: "read" | "write", operand: Operand, size?: number): Term {
  const address = evaluate(run, state, operand);
  if (kind === "write" && rootOf(address).kind !== "local") run.isPure = false;
  if (operand.op === "local" || operand.op === "global") return address;
  const bytes = size === undefined ? undefined : run.terms.number(size);
  const subject = (): string => run.describer.pointer(operand);
  access(run, state, kind, address, bytes, subject);
  // A member of an element lies within its array only if the element starts there.
  let element = address;
  while (element.kind === "field") element = element.left as Term;
  if (
    element !== address &&
    (element.base || (element.isArray && element.size) || state.resources.get(element)?.size)
  ) {
    const offset = address.left === element ? address.field?.offset : undefined;
    run.emit(state, {
      kind,
      value: element,
      size: run.terms.number(offset !== undefined && size ? offset + size : 1),
      subject,
    });
  }
  return address;
}

function bytesOf({ kind, bits }: Scalar): number | undefined {
  return kind === "unknown" ? undefined : bits % 8 === 0 ? bits / 8 : 1;
}

export function hasVariableIndex(address: Operand): boolean {
  if (address.op === "element")
    return address.index.op !== "number" || address.index.value < 0 || hasVariableIndex(address.base);
  return address.op === "field" && hasVariableIndex(address.base);
}

/** Runs anything but a call. `stepped` learns which addresses hold counters. */
export function execute(run: Run, state: State, at: Exclude<Instruction, Call>, stepped: Map<Term, number>): void {
  const { terms } = run;
  switch (at.op) {
    case "set": {
      const value = evaluate(run, state, at.value);
      const { name, type } = run.procedure.registers[at.to];
      if (at.value.op === "*") noteWidening(run, state, at.value, value, type);
      if (value.taint?.source === "decoded") noteType(run, value, type);
      if (at.value.op === "undefined") nameUnset(run, value, name);
      else if (value === terms.zero && name && at.value.op === "number") {
        state.trail = { previous: state.trail, time: run.time, at, to: at.to };
      }
      state.registers[run.flow.slots[at.to]] = value;
      return;
    }
    case "load": {
      const address = accessAt(run, state, "read", at.address, bytesOf(at.type));
      let value = load(terms, state, address, at.type);
      if (at.address.op === "global" && value.kind === "load" && run.world.library.isInput(at.address.global.name))
        value = inputIn(run, at.address.global.name);
      if (at.address.op === "global" && at.address.global.name === "errno" && value.kind === "load")
        value = errorCodeAt(run, state) ?? value;
      // A temporary that the source does not name is unset only where some code was not understood.
      if (value.kind === "undefined" && rootOf(address).kind === "local" && !rootOf(address).name)
        value = run.symbol("unset");
      // Which elements are set is mostly told by a count that is not followed.
      if (
        value.kind === "undefined" &&
        (hasVariableIndex(at.address) || (rootOf(address).isArray && address.base)) &&
        run.filled.has(rootOf(address))
      )
        value = run.symbol("unset");
      if (value.kind === "undefined" && !value.origin) nameUnset(run, value, run.describer.place(at.address));
      state.registers[run.flow.slots[at.to]] = value;
      return;
    }
    case "store": {
      const value = evaluate(run, state, at.value);
      const address = accessAt(run, state, "write", at.address, bytesOf(at.type));
      if (value.kind === "undefined" && (rootOf(address).kind !== "local" || at.step !== undefined)) {
        run.emit(state, {
          kind: "use",
          value,
          detail: at.step === undefined ? "store" : "update",
          subject: spell(run, at.value),
        });
      }
      if (at.value.op === "*") noteWidening(run, state, at.value, value, at.type);
      if (value.taint?.source === "decoded") noteType(run, value, at.type);
      const step = at.step === undefined ? undefined : at.step * strideOf(at.value);
      if (step !== undefined) stepped.set(address, stepped.has(address) && stepped.get(address) !== step ? NaN : step);
      // Only a loop's first turns are followed, so what it puts in an array cannot be followed out again.
      if (value.kind !== "number" && hasVariableIndex(at.address)) escapeValue(state, value);
      if (value.isPointer || state.resources.get(value))
        run.emit(state, { kind: "store", value, size: address, subject: () => run.describer.place(at.address) });
      const old = state.cells.get(address);
      if (old !== value && !state.registers.includes(old)) {
        loseHold(state, old, () =>
          run.note(() => `${run.describer.place(at.address)} is overwritten before what it points to is released.`),
        );
      }
      // A type that is not in sight may be a struct's, whose members are then all assigned.
      if (at.type.kind === "unknown" && value.kind !== "number" && !value.isPointer)
        overwrite(state, address, { kind: "unknown", epoch: run.time });
      if (at.address.op !== "local") run.filled.add(rootOf(address));
      const isCharacter = at.type.bits === 8 || (at.address.op === "element" && at.type.bits === 32);
      const before = isCharacter ? backingOf(state, address) : undefined;
      store(state, address, value, run.epoch(value.taint && value));
      if (before) noteCharacter(terms, state, address, value, before);
      if (value === terms.zero && at.type.kind === "pointer" && at.value.op === "number") {
        state.trail = { previous: state.trail, time: run.time, at, to: address.id };
      }
      return;
    }
    case "copy": {
      const from = accessAt(run, state, "read", at.from, at.from.op === "string" ? undefined : at.size);
      const to = accessAt(run, state, "write", at.to, at.from.op === "string" ? undefined : at.size);
      if (to.field?.isInUnion) havoc(state, to.left as Term, run.time);
      if (from.kind !== "string") copy(terms, state, to, from);
      // The rows of a table are texts of their own.
      else if (to.base) writeText(terms, state, to, { content: from }, run.time);
      else
        writeText(terms, state, to, { content: from, length: terms.number((from.size ?? 1) - from.value) }, run.time);
      return;
    }
    case "begin": {
      const local = localTerm(run, at.local);
      overwrite(state, local, { kind: at.content, epoch: run.time });
      if (at.size) state.resources.set(local, resourceWith(BORROWED, { size: evaluate(run, state, at.size) }));
      else state.resources.delete(local);
      if (at.content === "undefined") run.declared.set(run.time, at.site);
      return;
    }
    case "end": {
      const local = localTerm(run, at.local);
      discard(state, local);
      const released = run.note(() => `${local.name || "A temporary"} goes out of scope.`);
      state.resources.set(local, resourceWith(BORROWED, { status: "released", family: "stack", released }));
    }
  }
}

/** Code that takes `errno` after a test, and does not test it in turn, has seen a call fail. */
function errorCodeAt(run: Run, { trail }: State): Term | undefined {
  const { exit } = run.block;
  if (trail?.at.op !== "branch" || (exit.op === "branch" && exit.site.line === run.at.site.line)) return undefined;
  const code = run.symbol("errno", INT);
  code.least = 1;
  return code;
}

/** A factor this great is a change of units, and leaves room for only a few thousand. */
const GREAT_FACTOR = 1_000_000;

function noteWidening(run: Run, state: State, product: Operand & { type: Scalar }, value: Term, to: Scalar): void {
  const exact = value.name === "wrap" ? (value.left as Term) : value;
  if (to.kind !== "integer" || to.bits <= product.type.bits || Math.abs(exact.scale) < GREAT_FACTOR) return;
  if (intervalOf(state, exact).most > mostOf(product.type) && !state.ranges.get(exact.core)?.isCapped)
    run.emit(state, { kind: "widen", value, subject: spell(run, product) });
}

/** An unset value's origin is its declaration, or the allocation of its block. */
function nameUnset(run: Run, value: Term, name = "A variable"): void {
  const isInMemory = value.left !== undefined;
  const site = (isInMemory && run.declared.get(value.value)) || run.at.site;
  const verb = !isInMemory || rootOf(value.left as Term).kind === "local" ? "is declared" : "is allocated";
  const say = (): string => `${name} ${verb} with no value.`;
  value.origin ??= { callee: name, note: { site, time: isInMemory ? value.value : run.time, say } };
}
