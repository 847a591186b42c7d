import type { Field, Scalar } from "../ir/instructions.js";
import { BORROWED, escapeValue, escapeWithin, reachedFrom } from "./ownership.js";
import { knownValueOf } from "./ranges.js";
import type { Backing, State } from "./state.js";
import type { Table } from "./table.js";
import { isWithin, rootOf, type Term, type Terms } from "./terms.js";

/** Memory is a map from addresses to values. Two addresses are the same only if their terms are. */

const NOT_WRITABLE: ReadonlySet<string> = new Set(["number", "string", "function", "constant"]);
/** A container's pointer to its block. */
export const DATA: Field = { name: "data()", owner: "std", isArray: false, isInUnion: false };
const MOST_CELLS = 64;
const ENTRY: Backing = { kind: "unknown", epoch: 0 };

/** The nearest region around an address that has a backing. */
export function backedRegionOf(state: State, address: Term): Term | undefined {
  if (state.backings.size === 0) return undefined;
  for (let at: Term | undefined = address; at; at = at.parent) if (state.backings.get(at)) return at;
  return undefined;
}

export function backingOf(state: State, address: Term): Backing {
  for (let at: Term | undefined = address; at; at = at.parent) {
    const backing = state.backings.get(at);
    if (backing) return backing;
  }
  return state.globals !== 0 && rootOf(address).kind === "global" ? { kind: "unknown", epoch: state.globals } : ENTRY;
}

/** The place in `to` that an address has in `from`. */
export function rebased(terms: Terms, address: Term, from: Term, to: Term): Term {
  if (address === from) return to;
  const parent = address.parent as Term;
  const moved = rebased(terms, parent, from, to);
  return address.field ? terms.field(moved, address.field) : terms.moved(moved, terms.add(address, parent, -1));
}

export function load(terms: Terms, state: State, address: Term, type: Scalar): Term {
  const stored = state.cells.get(address);
  // One byte of a word that was stored whole is not that word.
  if (stored?.kind === "number" && type.bits === 8 && stored.value > 0xff) return terms.load(address, 0, type);
  if (stored && type.kind !== "unknown") return stored;
  if (
    (type.kind === "unknown" || (address.kind === "local" && address.derived)) &&
    !address.isArray &&
    state.cells.keysWithin(address).some((part) => part !== address)
  ) {
    // A struct whose declaration is not in sight is read whole, and its members go with it.
    escapeWithin(state, address);
    return terms.symbol(type);
  }
  if (stored) return stored;
  const twin = address.field?.isInUnion && twinOf(state, address, type);
  if (twin) return twin;
  const root = rootOf(address);
  if (root.kind === "string") return characterAt(terms, state, address, root, type);
  const backing = backingOf(state, address);
  // An empty text starts with its terminator.
  if (backing.length === terms.zero && type.bits === 8 && state.backings.get(address) === backing) return terms.zero;
  // A member of a struct that is not in sight may be an array.
  const mayBeArray = type.kind === "unknown" && address.field?.owner === "";
  if (backing.kind === "zeroed" && !mayBeArray && !mayBeStored(state, address)) return terms.zero;
  // A scalar that was set whole may be read by its bytes.
  const isPunned = address.base && !address.base.isArray && (state.cells.get(address.base)?.type.bits ?? 0) > type.bits;
  // What is a number in this configuration may be a struct in another.
  const isSetWhole = address.kind === "field" && state.cells.get(address.left as Term) !== undefined;
  const isInBuffer = mayBeArray && (root.kind !== "local" || root.isArray);
  if (backing.kind === "undefined" && isFixed(address) && !isPunned && !isSetWhole && !isInBuffer) {
    return terms.named("undefined", `${address.id} ${backing.epoch}`, (term) => {
      term.left = address;
      term.value = backing.epoch;
    });
  }
  const { source, epoch, content } = backing;
  const place = source ? rebased(terms, address, backedRegionOf(state, address) as Term, source) : address;
  const value = terms.load(place, epoch, type, content ?? (root.taint ? root : undefined));
  // A container's block is a part of it, so that callers hear of its elements as they do of members.
  if (root.left?.field === DATA && type.bits > 8) value.depth = place.depth;
  return value;
}

/** Whether an unknown subscript may pick an element that has been given something other than zero. */
function mayBeStored(state: State, address: Term): boolean {
  if (isFixed(address)) return false;
  const region = overlappedBy(address) as Term;
  const isAlike = ({ field }: Term): boolean => !field || !address.field || field.name === address.field.name;
  return (
    state.cells
      .keysWithin(region)
      .some((at) => isAlike(at) && knownValueOf(state, state.cells.get(at) as Term) !== 0) ||
    state.backings.keysWithin(region).some((at) => state.backings.get(at)?.kind !== "zeroed")
  );
}

/** What was stored through another member of a union, if that holds the same kind of value in the same bytes. */
function twinOf(state: State, { left, field }: Term, type: Scalar): Term | undefined {
  for (const other of state.cells.keysWithin(left as Term)) {
    const value = state.cells.get(other) as Term;
    const isTwin = other.left === left && other.field?.offset === field?.offset && other.size === field?.size;
    const isAlike = value.type.kind === type.kind && value.type.isSigned === type.isSigned;
    if (isTwin && field?.offset !== undefined && type.bits === 8 * (field.size ?? 0))
      return isAlike || (value.kind === "number" && value.value === 0) ? value : undefined;
  }
  return undefined;
}

function characterAt(terms: Terms, state: State, address: Term, literal: Term, type: Scalar): Term {
  const at = knownValueOf(state, terms.add(address, literal, -1));
  const isPlain = at !== undefined && at >= 0 && type.bits === 8 && literal.size === literal.name.length + 1;
  return isPlain ? terms.number(literal.name.charCodeAt(at) || 0) : terms.load(address, 0, type);
}

/** It has no subscript that is not known. */
export function isFixed(address: Term): boolean {
  for (let at: Term | undefined = address; at; at = at.parent) if (at.base && at.atoms.length > 1) return false;
  return true;
}

/** The outermost array in which an address has an unknown subscript, or union of which it is a member. */
function overlappedBy(address: Term): Term | undefined {
  let region: Term | undefined;
  for (let at: Term | undefined = address; at; at = at.parent) {
    if ((at.base && at.atoms.length > 1) || at.field?.isInUnion) region = at.parent;
  }
  return region;
}

export function store(state: State, address: Term, value: Term, epoch: number): void {
  const region = overlappedBy(address);
  if (region) {
    const { content, length } = state.backings.get(region) ?? backingOf(state, region);
    const isUnion = isFixed(address);
    forget(state, region, isUnion ? undefined : address);
    // What has been masked or worked on is no longer as free as the input was.
    const isRaw = value.taint && (value.kind !== "operation" || value.name === "convert");
    const kept = content?.taint ? content : isRaw && address.kind !== "field" ? value : content;
    state.backings.set(region, { kind: "unknown", epoch, content: kept, length: isUnion ? undefined : length });
    if (!isUnion) escapeValue(state, value);
  }
  const target = regionOf(value);
  if (value.isPointer && rootOf(address) !== rootOf(target) && (address.kind === "field" || rootOf(address).isArray)) {
    // What holds a buffer's address is mostly given to something that fills it.
    const isUnset =
      backingOf(state, target).kind === "undefined" &&
      (rootOf(target).kind === "local" || rootOf(address).kind === "local");
    const isGiven =
      target.kind === "parameter" && rootOf(address).kind === "local" && !state.backings.get(target) && !target.derived;
    // An array of what the caller gave is mostly a list of arguments, which is only read.
    if (isUnset || (isGiven && address.kind === "field")) state.backings.set(target, { kind: "unknown", epoch });
  }
  if (state.cells.size >= MOST_CELLS && !state.cells.get(address)) {
    const [oldest] = state.cells.keys();
    havoc(state, rootOf(oldest), epoch);
  }
  state.cells.set(address, value);
}

/** Drops what is known of a region's parts. What they pointed to may still be reached through it. */
function forget(state: State, region: Term, spared?: Term): void {
  for (const address of state.cells.keysWithin(region)) {
    if (spared && isBeside(address, spared)) continue;
    escapeValue(state, state.cells.get(address) as Term);
    state.cells.delete(address);
  }
  forgetBackings(state, region);
}

/** Two members of one element. */
function isBeside(a: Term, b: Term): boolean {
  return a.kind === "field" && b.kind === "field" && a.left === b.left && !a.field?.isInUnion;
}

function forgetBackings(state: State, region: Term): void {
  for (const address of state.backings.keysWithin(region)) state.backings.delete(address);
}

/** Gives a region new content, and loses what it held. */
export function overwrite(state: State, region: Term, backing: Backing): void {
  for (const address of state.cells.keysWithin(region)) state.cells.delete(address);
  forgetBackings(state, region);
  state.backings.set(region, backing);
}

/** Drops an object that no longer exists. */
export function discard(state: State, region: Term): void {
  overwrite(state, region, ENTRY);
  state.backings.delete(region);
}

/** The array that a pointer moves in, or else what it points to. */
export function regionOf(pointer: Term): Term {
  return pointer.base ?? pointer;
}

/** Something that is not known has written to a region. */
export function havoc(state: State, pointer: Term, epoch: number, content?: Term): void {
  const region = regionOf(pointer);
  if (NOT_WRITABLE.has(region.kind) || (region.type.kind === "integer" && !region.isPointer)) return;
  forget(state, region);
  // The other members of a union are set with it.
  if (region.field?.isInUnion && backingOf(state, region).kind === "undefined")
    state.backings.set(region.left as Term, { kind: "unknown", epoch });
  state.backings.set(region, { kind: "unknown", epoch, content });
}

function globalsIn({ terms }: Table<unknown>): Term[] {
  const found: Term[] = [];
  for (let at = 0; at < terms.length; at++) if (rootOf(terms[at]).kind === "global") found.push(terms[at]);
  return found;
}

export function havocGlobals(state: State, epoch: number): void {
  for (const address of globalsIn(state.cells)) {
    escapeValue(state, state.cells.get(address) as Term);
    state.cells.delete(address);
  }
  for (const address of globalsIn(state.backings)) state.backings.delete(address);
  state.globals = epoch;
}

/** Assigns a whole object. */
export function copy(terms: Terms, state: State, to: Term, from: Term): void {
  if (to === from || to.kind === "number") return;
  const cells = [...state.cells].filter(([address]) => isWithin(address, from));
  const backings = [...state.backings].filter(([address]) => address !== from && isWithin(address, from));
  const region = backedRegionOf(state, from);
  const backing = backingOf(state, from);
  const source = backing.source && region ? rebased(terms, from, region, backing.source) : from;
  const content = backing.content ?? (rootOf(from).taint ? rootOf(from) : undefined);
  overwrite(state, to, { ...backing, source, content, length: region === from ? backing.length : undefined });
  for (const [address, value] of cells) state.cells.set(rebased(terms, address, from, to), value);
  for (const [address, inner] of backings) {
    state.backings.set(rebased(terms, address, from, to), { ...inner, source: inner.source ?? address });
  }
  if (source.isInput) escapeMembers(terms, state, source, false);
}

/** What an object points to has been copied out of it. `isKnown` includes the members whose values this path knows. */
export function escapeMembers(terms: Terms, state: State, pointer: Term, isKnown = true): void {
  const root = rootOf(pointer);
  for (const member of isKnown ? reachedFrom(state, [pointer]) : []) if (member !== root) escapeValue(state, member);
  if (root.kind === "parameter")
    state.resources.set(terms.operation("members", root), { ...BORROWED, status: "escaped" });
}
