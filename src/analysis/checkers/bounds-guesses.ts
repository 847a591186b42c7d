/** What an access must be guessed to do, for it to be out of bounds. Each was a common cause of false findings. */
import { HUGE } from "../engine/assume.js";
import type { Event } from "../engine/checker.js";
import { backingOf, regionOf } from "../engine/memory.js";
import { intervalOf } from "../engine/ranges.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { atomsOf, isNamed, rootOf, type Term } from "../engine/terms.js";
import { type Excess, partsOf } from "./extremes.js";
import {
  guessesOfDistance,
  hasMatchedNoCase,
  hasTurned,
  isInUnion,
  lastBranchOf,
  mayHaveSkippedLoop,
} from "./guesses.js";

export interface Extent {
  readonly start: Term;
  readonly size: Term;
}

export interface Overrun {
  readonly event: Event;
  readonly extent: Extent;
  readonly excess: Excess;
  readonly offset: Term;
  /** By how many bytes it goes past the end. */
  readonly past: Term;
  readonly isUnder: boolean;
}

function isLength({ name }: Term): boolean {
  return name === "length";
}

/** A place that was found in a buffer's own text lies in that text, however the search went. */
function isInOwnText(state: State, { event: { kind, size, actor }, extent, offset }: Overrun): boolean {
  const { content, length } = backingOf(state, extent.start);
  const isOwn = (atom: Term): boolean =>
    (length !== undefined && atomsOf(length).includes(atom)) ||
    (isLength(atom) && atom.left !== undefined && regionOf(atom.left) === extent.start) ||
    (isLength(atom) && atom.taint !== undefined && atom.taint.note.site === content?.taint?.note.site);
  const counted = size ? atomsOf(size).flatMap(partsOf) : [];
  // Other text that is appended is another matter.
  if (kind === "write" && actor && counted.some((atom) => atom.taint && !isOwn(atom))) return false;
  return [...atomsOf(offset).flatMap(partsOf), ...counted].some(isOwn);
}

/** A macro such as `min` calls twice, and tests only the first result. */
function isTestedTwin(state: State, { excess, past }: Overrun): boolean {
  const [cause] = excess.causes;
  const own = atomsOf(past).flatMap(partsOf);
  return state.ranges.keys().some((other) => {
    const note = other.taint?.note;
    if (!note || note.time === cause?.time || note.site.line !== cause?.site.line) return false;
    return note.site.column === cause.site.column && !own.includes(other);
  });
}

function isJustClamped({ at }: Run, state: State): boolean {
  const site = lastBranchOf(state)?.site;
  return site?.macro !== undefined && at.site.line - site.line <= 2;
}

/** The guesses that only a range which is not exact needs. */
function guessesOfRange(run: Run, state: State, overrun: Overrun): unknown[] {
  const { event, extent, excess, offset, past, isUnder } = overrun;
  const { actor, within, kind, size } = event;
  const atoms = atomsOf(isUnder ? offset : past);
  const sizes = atomsOf(extent.size);
  return [
    // A callee's loop that reads up to a limit mostly has a second test, for a terminator.
    within && kind === "read" && excess.evidence === "loop",
    // What is left after an offset is counted with care, by a relation that may be lost.
    actor && offset.kind !== "number" && size?.factors.includes(-1) && excess.evidence !== "result",
    // So is any place that is worked out from several values.
    atoms.length > (isUnder ? 1 : 2) ||
      (atoms.length > 1 && !past.taint && excess.evidence === "off by one" && !isPlainIndex(overrun)),
    // In `n - n / base * base` the parts cancel.
    atoms.some(
      (atom) => atom.kind === "operation" && partsOf(atom).some((part) => part !== atom && atoms.includes(part)),
    ),
    // The block was measured for its text, or by a pass like the one that fills it.
    excess.evidence !== "loop" &&
      sizes.some((atom) => (isLength(atom) || atom.origin?.failure === "excess") && atoms.includes(atom)),
    !past.taint && sizes.length > 0 && atomsOf(offset).length === 0 && excess.evidence === "off by one",
    // A size that wraps is reported where the block is made.
    sizes.some(({ name, left }) => name === "wrap" || (name === "convert" && left?.kind === "sum")),
    // A loop over a block's elements mostly goes by the count that the block was made for.
    extent.size.taint && run.loops > 0 && !offset.taint && !size?.taint && excess.evidence !== "loop",
    // A type that is not in sight may be unsigned.
    atoms.some(({ type, taint }) => taint && type.kind === "unknown") && (isUnder || intervalOf(state, past).most <= 0),
    // A callee that reads into a buffer moves about in it by what it has read.
    within && offset.taint?.note.time === run.time && extent.start.kind === "local",
    // A parser tests a count against what is left of its input, by sums that are not all followed.
    excess.evidence === "decoded" && kind === "read" && sizes.length > 0,
    // Decoded bits are never negative, so something else would have to be too small.
    excess.evidence === "decoded" && isUnder && atoms.every((atom) => intervalOf(state, atom).least >= 0),
    isInOwnText(state, overrun),
    isTestedTwin(state, overrun),
    // The block was made for the same decoded count, by arithmetic that was not all followed.
    excess.evidence === "decoded" && size?.taint && size.taint.note.site === extent.size.taint?.note.site,
    // The count is the block's own size, in another type.
    size?.name === "convert" &&
      partsOf(size).some((part) => part.kind !== "operation" && partsOf(extent.size).includes(part)),
  ];
}

/** The index and the size are all that there is to it. */
function isPlainIndex({ offset, extent }: Overrun): boolean {
  return atomsOf(offset).length <= 1 && atomsOf(extent.size).length <= 1;
}

/** A callee that gives a block and a count has made them fit, though its summary keeps only one size. */
function comesWithLength({ describer, loops }: Run, state: State, { extent, past }: Overrun): boolean {
  const acquired = state.resources.get(extent.start)?.acquired;
  if (!acquired?.inner || loops === 0 || past.taint) return false;
  const given = describer.callAt(acquired.site)?.arguments ?? [];
  return given.some(({ value, isReadOnly }) => value.op === "local" && !isReadOnly);
}

/** A block whose size the code works out has one known size only on some path, as where no loop has run. */
function isSizedByPath(run: Run, state: State, { start, size }: Extent): boolean {
  const acquired = state.resources.get(start)?.acquired;
  const given = (acquired && run.describer.callAt(acquired.site)?.arguments) ?? [];
  const isWorkedOut =
    (start.kind === "local" && start.size === undefined) ||
    given.some(({ value, type }) => type.kind === "integer" && value.op !== "number");
  return size.kind === "number" && isWorkedOut && state.trail !== undefined;
}

/** As `row[4]` is, in an array of four. No test on the way to it can matter. */
function isSpeltOut({ at }: Run, { extent }: Overrun): boolean {
  if ((at.op !== "load" && at.op !== "store") || at.address.op !== "element") return false;
  return at.address.index.op === "number" && at.address.base.op === "local" && extent.start.size !== undefined;
}

/** Whether so many bytes from a member on go past the whole variable or block that it is in. */
function leavesObject({ resources }: State, member: Term, bytes: Term): boolean {
  const object = rootOf(member);
  const block = resources.get(object)?.size;
  const whole = isNamed(object) ? object.size : block?.kind === "number" ? block.value : undefined;
  return whole !== undefined && (member.field?.offset ?? 0) + bytes.value > whole;
}

export function doubtOf(run: Run, state: State, overrun: Overrun): number {
  const { event, extent, excess, past, isUnder } = overrun;
  const { kind, actor, within, size } = event;
  const { evidence, causes } = excess;
  const isCertain = evidence === "certain";
  if (isCertain && isSpeltOut(run, overrun)) return 0;
  const guesses = [
    within?.isConditional && (within.calls.length > 0 || (evidence !== "remote" && evidence !== "local")),
    // Members that follow each other are often cleared or copied together, from the first one's address.
    extent.start.kind === "field" &&
      actor &&
      isCertain &&
      size?.kind === "number" &&
      !leavesObject(state, extent.start, size),
    // The entries of a table, or its length, may stand in a file that the build generates.
    rootOf(extent.start).kind === "global" && extent.size === run.terms.one,
    atomsOf(extent.size).some((atom) => atom.kind === "constant"),
    isInUnion(extent.start) && (!isCertain || within),
    isUnder && within && causes[0]?.inner,
    // A count that a macro has just cut down to the room in the target is mostly far less.
    kind === "read" && actor && isCertain && isJustClamped(run, state),
    // A callee stops at the end of a text that it reads.
    within && kind === "read" && !isUnder && extent.size === run.terms.one,
    comesWithLength(run, state, overrun),
    isCertain && (hasMatchedNoCase(state) || isSizedByPath(run, state, extent)),
    // A callee that moves about in a text keeps to it by tests of its characters.
    isCertain && within && kind === "read" && extent.size.kind !== "number",
    // An index that a loop has carried from turn to turn is mostly kept in range by each.
    kind === "read" && evidence === "local" && causes[0] && hasTurned(state, causes[0].time),
    ...(isCertain ? [] : guessesOfRange(run, state, overrun)),
  ];
  const isWild = isCertain && (isUnder || extent.size === run.terms.zero || intervalOf(state, past).least > HUGE);
  const distance = guessesOfDistance(run, state, event, causes[0]?.time);
  return Math.max(guesses.filter(Boolean).length, distance) + (isWild && mayHaveSkippedLoop(run, state) ? 2 : 0);
}
