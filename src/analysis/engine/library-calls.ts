import { POINTER, SIZE } from "../ir/instructions.js";
import { argumentsOf, type Harm, type Row } from "../library/rows.js";
import { compare, compute } from "./arithmetic.js";
import { assume, bound, exclude, relate } from "./assume.js";
import { touchBuffers } from "./buffers.js";
import { change, type Invocation, setResult, subjectOf } from "./calls.js";
import { countOf, readString, WIDE } from "./extents.js";
import { format, scan } from "./formats.js";
import { havoc, overwrite, store } from "./memory.js";

import { escapeValue, reachedFrom } from "./ownership.js";
import { ANY, canBe, intervalOf, knownValueOf } from "./ranges.js";
import { acquire, giveUpLock, release, setLock } from "./resources.js";
import { rangeWith, type State } from "./state.js";
import { contentOf, equalsOtherLiteral, lengthOf, mixed, someLength, type Text, writeText } from "./strings.js";
import { type Origin, rootOf, type Taint, type Term } from "./terms.js";
import { sanitise } from "./validators.js";

/** Runs a call by its library's row. */

const SOURCES: Readonly<Record<Taint["source"], string>> = {
  remote: "brings in data that a remote user controls",
  local: "reads data from a file or a stream",
  operator: "gives text that whoever starts the program controls",
  decoded: "decodes a number from a packet or a file",
  random: "gives a random number",
};

const MOST_LISTED = 8;

/** Stands for the outside data that this call brings in. */
export function sourceOf({ run, name }: Invocation, source: Taint["source"]): Term {
  const content = run.symbol("source");
  content.taint ??= { source, note: run.note(() => `${name} ${SOURCES[source]}.`) };
  return content;
}

export function originOf({ run, name }: Invocation, failure: Origin["failure"]): Origin {
  const outcome = failure === "negative" ? "-1" : failure === "excess" ? "more than it wrote" : "null";
  return { callee: name, failure, note: run.note(() => `${name} can return ${outcome}.`) };
}

export function callLibrary(invocation: Invocation, state: State, row: Row): State[] {
  const { run, values, name } = invocation;
  for (const hooks of run.rowWatchers) hooks.onRow?.(state, invocation, row);
  const each = (which: Row["into"]): readonly number[] => argumentsOf(which, values.length);
  const literal = values.find(({ kind }) => kind === "string")?.name;
  const isWeak = row.algorithm && literal !== undefined && run.world.library.isWeak(row.algorithm, literal);
  const flaw = isWeak ? `weak-${row.algorithm}` : row.flaw;
  if (flaw) run.emit(state, { kind: "flaw", value: run.terms.zero, detail: flaw, subject: () => name });
  for (const at of each(row.dereferences)) {
    if (at === row.frees && state.resources.get(rootOf(values[at]))?.status === "released") continue;
    run.emit(state, {
      kind: "dereference",
      value: rootOf(values[at]),
      subject: subjectOf(invocation, at),
      actor: name,
    });
  }
  for (const at of each(row.strings)) readString(invocation, state, at);
  for (const at of each(row.updates))
    run.emit(state, { kind: "send", value: values[at], subject: subjectOf(invocation, at), actor: name });
  for (const [harm, which] of Object.entries(row.sinks ?? {}) as [Harm, Row["into"]][]) {
    for (const at of each(which)) {
      const value = contentOf(run.terms, state, values[at]);
      const detail = harm === "command" && /exec[lv]|spawn/.test(name) ? "program" : harm;
      run.emit(state, { kind: "sink", value, detail, subject: subjectOf(invocation, at), actor: name });
    }
  }
  if (row.sinks?.command !== undefined) runShell(invocation, state);
  if (row.asserts !== undefined && values.length > 0 && !assume(run.terms, state, values[0], row.asserts)) return [];
  if (state.isOver || (row.exits && !row.model)) return [];
  const modelled = row.model ? run.world.models[row.model]?.(invocation, state, row) : undefined;
  if (modelled) return modelled;

  for (const at of each(row.keeps)) {
    giveUpLock(invocation, state, values[at]);
    for (const root of reachedFrom(state, [values[at]])) {
      escapeValue(state, root);
      if (root.kind === "local") change(run, state, root);
    }
  }
  if (row.drops !== undefined && row.drops < values.length) {
    run.emit(state, { kind: "drop", value: values[row.drops], subject: subjectOf(invocation, row.drops), actor: name });
    escapeValue(state, values[row.drops], true);
  }
  if (row.frees !== undefined && row.frees < values.length) {
    const what = { family: row.family, kind: row.resource ?? "memory" };
    const subject = subjectOf(invocation, row.frees);
    const { status, wrapped } = state.resources.get(values[row.frees]) ?? {};
    release(invocation, state, values[row.frees], what, subject);
    if (wrapped && status !== "released")
      release(invocation, state, wrapped, { kind: "descriptor" }, () => `the descriptor of ${subject()}`);
  }
  if (row.unlocks !== undefined && row.unlocks < values.length) {
    setLock(invocation, state, values[row.unlocks], "released", subjectOf(invocation, row.unlocks));
  }
  const isTrusted = row.trusts?.some((start) => literal?.startsWith(start));
  const source = row.source && !isTrusted ? sourceOf(invocation, row.source) : undefined;
  const text = row.formats ? format(invocation, state, row) : undefined;
  const written = touchBuffers(invocation, state, row, source);
  if (row.scans !== undefined) scan(invocation, state, row, source);
  else fillOthers(invocation, state, row, source);
  return outcomesOf(invocation, state, row, { source, text, written });
}

/** What follows `-c` among a program's arguments is a shell's command. They are given one by one, or in an array. */
function runShell(invocation: Invocation, state: State): void {
  const { run, values, name } = invocation;
  const { terms } = run;
  const listed = (array: Term): Term[] =>
    Array.from(
      { length: MOST_LISTED },
      (_, at) => state.cells.get(terms.moved(array, terms.number((at * POINTER.bits) / 8))) ?? [],
    ).flat();
  // What follows the null that ends them is the environment.
  const end = values.indexOf(terms.zero, 2);
  const words = (/execle$/.test(name) && end > 0 ? values.slice(0, end) : values).flatMap((value) =>
    value.kind === "local" && state.cells.get(value) ? listed(value) : [value],
  );
  const flag = words.findIndex((word) => word.kind === "string" && /^(-c|\/[cC])$/.test(word.name));
  for (const word of flag < 0 ? [] : words.slice(flag + 1)) {
    run.emit(state, {
      kind: "sink",
      value: contentOf(terms, state, word),
      detail: "command",
      subject: () => "the command",
      actor: name,
    });
  }
}

/** Whatever a row says nothing of, the function may write through. */
function fillOthers(invocation: Invocation, state: State, row: Row, source: Term | undefined): void {
  const { run, values, call } = invocation;
  const { terms } = run;
  const filled = argumentsOf(row.into, values.length);
  const { writes, copies, copiesString, fills, formats, allocates } = row;
  const described = [
    ...[row.strings, row.sets, row.reads?.at].flatMap((which) => argumentsOf(which, values.length)),
    ...[writes?.at, copies?.to, copies?.from, copiesString?.to, copiesString?.from, fills?.at, formats?.to],
    ...[row.frees, row.drops, row.locks, row.unlocks, allocates?.into, allocates?.resizes, allocates?.duplicates],
  ];
  const isPure = row.value !== undefined && row.value !== "count";
  for (const [at, value] of values.entries()) {
    const { type, isReadOnly } = call.arguments[at];
    if (value.kind === "number" || type.kind === "integer" || type.kind === "float") continue;
    if (described.includes(at) && !(at === allocates?.into && filled.includes(at))) continue;
    if (filled.includes(at)) {
      const content =
        source ??
        row.strings?.reduce<Term | undefined>(
          (all, from) => (from < values.length ? mixed(terms, all, contentOf(terms, state, values[from])) : all),
          undefined,
        );
      const kept = content?.taint || content?.isOpen ? content : undefined;
      havoc(state, value, run.epoch(kept), kept);
    } else if (!isReadOnly && !isPure && !(formats && at >= formats.at) && !row.sinks && filled.length === 0)
      change(run, state, value);
  }
}

interface Done {
  readonly source: Term | undefined;
  /** What a format made. */
  readonly text: Text | undefined;
  /** How much was asked to be moved, or where the string that was written ends. */
  readonly written: Term | undefined;
}

/** The call succeeds and, where that changes more than its result, also fails. */
function outcomesOf(invocation: Invocation, state: State, row: Row, done: Done): State[] {
  const { run, call, values } = invocation;
  const { terms } = run;
  const { allocates, fails } = row;
  const isResizing =
    allocates?.resizes !== undefined && knownValueOf(state, values[allocates.resizes] ?? terms.zero) !== 0;
  const isSplit = fails
    ? row.sets !== undefined || row.locks !== undefined || allocates?.into !== undefined
    : isResizing && row.mayFail;
  const states = [state];
  let result =
    allocates && allocates.into === undefined
      ? run.symbol("block", row.resource === "descriptor" ? call.type : POINTER)
      : resultOf(invocation, state, row, done);
  if (isSplit && call.to !== undefined) {
    const failed = state.fork();
    const failure = run.symbol("failure");
    failure.isPointer = !fails;
    failure.origin ??= originOf(invocation, fails ? undefined : "allocation");
    // Asked for no bytes, `realloc` gives null because it has freed the block.
    const size = isResizing ? countOf(invocation, failed, allocates.size, false) : undefined;
    const canFail = !size || exclude(terms, failed, size, 0);
    const code = terms.number(fails === "negative" ? -1 : 0);
    if (canFail && relate(terms, failed, failure, fails === "nonzero" ? "!=" : "==", code)) states.push(failed);
    if (allocates?.into !== undefined) failed.isOutOfMemory = true;
    const old = values[allocates?.resizes ?? -1];
    if (old?.kind === "load" && old.stable.isInput && !failed.resources.get(old)?.acquired) {
      const acquired = run.note(() => `${invocation.name} fails, and leaves the old block allocated.`);
      failed.resources.set(old, { status: "held", kind: "memory", acquired, loans: [] });
    }
    setResult(invocation, failed, failure);
  }
  if (isSplit && fails === "nonzero") result = terms.zero;
  else if (isSplit && row.range?.[1] === 0) result = terms.zero;
  else if (isSplit) relate(terms, state, result, fails === "negative" ? ">=" : fails ? ">" : "!=", terms.zero);
  else if (result.kind === "symbol" && !result.origin) {
    if (row.mayFail) result.origin = originOf(invocation, allocates && !row.resource ? "allocation" : "null");
    else if (fails === "negative" && !result.isPointer) {
      result.origin = originOf(invocation, "negative");
      result.least = Math.max(result.least, -1);
    }
    if (allocates && allocates.into === undefined && !row.mayFail && !fails) result.least = 1;
    if (allocates && fails === "negative" && result.isPointer) state.ranges.set(result, rangeWith(ANY, { holes: [0] }));
    else if (allocates && fails === "negative") result.least = -1;
  }
  // The standard streams are open, so a new descriptor is none of theirs.
  if (allocates && allocates.into === undefined && row.resource === "descriptor")
    for (const taken of [0, 1, 2]) exclude(terms, state, result, taken);
  for (const at of argumentsOf(row.sets, values.length)) {
    havoc(state, values[at], run.epoch(done.source), done.source);
  }
  if (row.locks !== undefined && row.locks < values.length) {
    setLock(invocation, state, values[row.locks], "held", subjectOf(invocation, row.locks));
  }
  if (allocates?.into === undefined) {
    if (allocates) allocate(invocation, state, row, result, done);
  } else if (allocates.into < values.length) {
    const block = run.symbol("block", POINTER);
    block.least = row.resource === "descriptor" ? 0 : 1;
    allocate(invocation, state, row, block, done);
    if (values[allocates.into].kind !== "number") store(state, values[allocates.into], block, run.time);
  }
  if (invocation.into) havoc(state, invocation.into, run.time);
  sanitise(invocation, state, row, result);
  setResult(invocation, state, result);
  return states;
}

function allocate(invocation: Invocation, state: State, row: Row, block: Term, done: Done): void {
  const { run, values, name } = invocation;
  const { terms } = run;
  const { size: factors, duplicates, resizes, zeroed, stack, managed } = row.allocates ?? {};
  let size = countOf(invocation, state, factors, false);
  const sizeAt = Math.min(values.length - 1, Math.max(...[factors ?? 0].flat()));
  if (size) run.emit(state, { kind: "allocate", value: size, subject: subjectOf(invocation, sizeAt), actor: name });
  let text: Text | undefined = done.text ?? (done.source && { content: done.source });
  if (duplicates !== undefined && duplicates < values.length) {
    const isWhole = !size && values.length === 1;
    const length = isWhole ? lengthOf(terms, state, values[duplicates]) : undefined;
    text = { content: contentOf(terms, state, values[duplicates]), length };
    size ??= length && terms.plus(length, row.wide ? 4 : 1);
  }
  if (resizes !== undefined && resizes < values.length) {
    const old = values[resizes];
    text = { content: contentOf(terms, state, old) };
    for (const member of reachedFrom(state, [old])) if (member !== rootOf(old)) escapeValue(state, member);
    release(invocation, state, old, { family: row.family, kind: "memory" }, subjectOf(invocation, resizes));
  }
  // Some readers fill an object that they are given, and make one only if given none.
  // What they fill after that is a cursor or a length.
  const [reused] = argumentsOf(row.into, values.length);
  const isGiven = reused !== undefined && reused !== row.allocates?.into && values[reused] !== terms.zero;
  const status = stack || managed || (isGiven && !row.fails) ? "escaped" : "held";
  acquire(invocation, state, block, {
    kind: row.resource ?? "memory",
    family: stack ? "stack" : row.family,
    size,
    status,
    wrapped: values[row.allocates?.wraps ?? -1],
  });
  if (text) writeText(terms, state, block, text, run.epoch(text.content));
  // A mapping has its file's content.
  else if (size && (zeroed || row.resource !== "handle")) {
    overwrite(state, block, { kind: zeroed ? "zeroed" : "undefined", epoch: run.time });
    run.declared.set(run.time, run.at.site);
  }
}

function resultOf(invocation: Invocation, state: State, row: Row, { source, text, written }: Done): Term {
  const { run, call, values } = invocation;
  const { terms } = run;
  const [first = terms.zero, second = terms.zero] = values;
  const type = call.type;
  const ranged = (result: Term): Term => {
    if (row.range) [result.least, result.most] = row.range;
    return result;
  };
  if (text?.length && row.formats?.to !== undefined) return printedOf(invocation, state, row, text.length);
  switch (row.value) {
    case "same":
      return first;
    case "length": {
      const length = lengthOf(terms, state, first);
      return row.wide ? compute(terms, state, "/", length, terms.number(WIDE), SIZE) : length;
    }
    case "size":
      return someLength(terms, state, undefined, values.at(-1));
    case "end":
      return written ?? terms.moved(first, someLength(terms, state, undefined));
    case "failed":
      return invocation.name.endsWith("NULL") && !canBe(state, first, 1)
        ? terms.one
        : compare(terms, invocation.name.endsWith("NULL") ? "<=" : "<", first, terms.zero, type);
    case "comparison": {
      const [text, literal] = first.kind === "string" ? [second, first] : [first, second];
      if (first === second) return terms.zero;
      if (literal.kind !== "string" || text.base) break;
      if (text.kind === "string") return terms.number(text === literal ? 0 : 1);
      const compared = terms.operation("compared", contentOf(terms, state, text), literal);
      if (equalsOtherLiteral(state, compared)) exclude(terms, state, compared, 0);
      return compared;
    }
    case "part": {
      if (!row.mayFail) return terms.moved(first, someLength(terms, state, undefined));
      const content = contentOf(terms, state, first);
      const part = run.symbol("part", POINTER, content.taint ? content : undefined);
      part.atoms = [rootOf(first)];
      return part;
    }
    case "count": {
      const count = run.symbol("count", type);
      count.most = Math.min(count.most, 2 ** 48);
      count.least = row.fails === "negative" || (type.isSigned && type.kind === "integer") ? -1 : 0;
      if (count.least < 0 && source) count.origin ??= originOf(invocation, "negative");
      const factors = row.writes?.count ?? row.reads?.count;
      const most = typeof factors === "number" || !factors ? written : values[factors[factors.length - 1]];
      if (most && intervalOf(state, most).most >= 0) bound(terms, state, terms.add(count, most, -1), -Infinity, 0);
      if (source && most?.kind === "number") count.taint = source.taint;
      return count;
    }
    case "number": {
      const isText = call.arguments[0]?.type.kind === "pointer";
      const from = isText ? contentOf(terms, state, first) : first;
      const isFollowed = from.taint || (from.isOpen && !source);
      const make = (): Term => ranged(run.symbol("number", type, isFollowed ? from : source));
      return isText || values.length !== 1 ? make() : sameEachTime(invocation, make);
    }
  }
  const gives = source && row.into === undefined && row.sets === undefined && !row.writes && row.value !== "clean";
  const make = (): Term =>
    ranged(run.symbol("result", type.kind === "unknown" && row.mayFail ? POINTER : type, gives ? source : undefined));
  return row.source === "operator" && first.kind === "string" ? sameEachTime(invocation, make) : make();
}

/** For a result that its one argument decides, as a setting's or a swapped number's is. */
function sameEachTime({ run, name, values }: Invocation, make: () => Term): Term {
  const asked = run.terms.operation(name, values[0]);
  asked.from ??= make();
  return asked.from;
}

/** What `sprintf` and its kin give. */
function printedOf(invocation: Invocation, state: State, row: Row, length: Term): Term {
  const { run } = invocation;
  const room = countOf(invocation, state, row.formats?.count, row.wide);
  if (!room) return length;
  if (row.formats?.truncates) return someLength(run.terms, state, undefined, run.terms.plus(room, -1));
  if (intervalOf(state, run.terms.add(room, length, -1)).least > 0) return length;
  const wanted = run.symbol("wanted", SIZE);

  wanted.most = 2 ** 28;
  // Text of the program's own mostly fits, unless a loop goes on adding to it.
  if (length.taint || run.loops > 0) wanted.origin ??= originOf(invocation, "excess");
  const { most } = intervalOf(state, length);
  if (most < wanted.most) bound(run.terms, state, wanted, 0, most);
  return wanted;
}
