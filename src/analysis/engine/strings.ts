import { SIZE } from "../ir/instructions.js";
import { bound } from "./assume.js";
import { backedRegionOf, backingOf, havoc, regionOf } from "./memory.js";
import { intervalOf, rangeOf } from "./ranges.js";
import { type Backing, rangeWith, type State } from "./state.js";
import { atomsOf, rootOf, type Term, type Terms } from "./terms.js";
import type { Note } from "./witness.js";

/** What is known of the text in a buffer: where it came from, and how long it is. */

/** No string in memory is taken to be longer, so sums of lengths do not wrap. */
export const LONGEST: number = 2 ** 28;

/** Stands for the bytes that a pointer points to. */
export function contentOf(terms: Terms, state: State, pointer: Term): Term {
  const root = rootOf(pointer);
  if (root.kind === "string" || root.kind === "number") return root;
  const { content, epoch } = backingOf(state, pointer);
  if (content) return content;
  if (root.kind === "symbol" && root.atoms.length > 0 && epoch === 0) {
    return root.atoms.reduce((all, atom) => mixed(terms, all, contentOf(terms, state, atom)), terms.zero);
  }
  if (root.taint) return root;
  if (epoch !== 0) return terms.load(regionOf(pointer), epoch, SIZE);
  const atEntry = terms.operation("content", regionOf(pointer));
  // A caller may have filled a global buffer.
  atEntry.isOpen ||= root.kind === "global";
  return atEntry;
}

/** Text made of two others. */
export function mixed(terms: Terms, a: Term | undefined, b: Term): Term {
  if (!a || a === b || !(a.taint || a.isOpen)) return b;
  return b.taint || b.isOpen ? terms.operation("mixed", a, b) : a;
}

/** The texts that one is made of. */
export function partsOf(content: Term): Term[] {
  if (content.kind !== "operation" || content.name !== "mixed") return [content];
  return [...new Set([...partsOf(content.left as Term), ...partsOf(content.right as Term)])];
}

/** In bytes, without the terminator. */
export function lengthOf(terms: Terms, state: State, pointer: Term): Term {
  const region = regionOf(pointer);
  const offset = terms.add(pointer, region, -1);
  if (region.kind === "string") return terms.add(terms.number((region.size ?? 1) - region.value), offset, -1);
  const backing = backingOf(state, pointer);
  const known = backedRegionOf(state, pointer) === region ? backing.length : undefined;
  if (known && (offset === terms.zero || intervalOf(state, terms.add(known, offset, -1)).least >= 0)) {
    return terms.add(known, offset, -1);
  }
  if (backing.kind === "zeroed" && !state.cells.get(pointer) && !backing.length) return terms.zero;
  const length = terms.operation("length", pointer, terms.number(backing.epoch), SIZE);
  if (length.most > LONGEST) {
    length.isInput &&= backing.epoch === 0;
    length.from = backing.epoch === 0 && !rootOf(pointer).taint ? undefined : contentOf(terms, state, pointer);
    length.isOpen = length.isInput ? length.isOpen : (length.from?.isOpen ?? false);
    length.taint = length.from?.taint;
    length.most = region.isArray && region.size ? region.size - 1 : LONGEST;
  }
  return length;
}

/** A length of its own, for text that comes from `content`. */
export function someLength(terms: Terms, state: State, content: Term | undefined, most?: Term): Term {
  const length = terms.symbol(SIZE, content);
  length.name = "length";
  length.most = most?.kind === "number" ? Math.max(0, Math.min(most.value, LONGEST)) : LONGEST;
  if (most && most.kind !== "number" && intervalOf(state, most).most >= 0) {
    const isFree = most.taint && atomsOf(most).every((atom) => !state.ranges.get(atom)?.isCapped);
    const before = atomsOf(most).map((atom) => [atom, state.ranges.get(atom)] as const);
    bound(terms, state, terms.add(length, most, -1), -Infinity, 0);
    // It is no test of either, so outside data is as free as it was.
    for (const [atom, range] of before) if (range) state.ranges.set(atom, range);
    if (isFree) state.ranges.set(length, rangeWith(rangeOf(state, length), { isCapped: false }));
  }
  return length;
}

export interface Text {
  readonly content: Term | undefined;
  readonly length?: Term;
  readonly unterminated?: Note;
}

/** Writes text at a pointer. What stands before it in its buffer stays. */
export function writeText(terms: Terms, state: State, pointer: Term, text: Text, epoch: number): void {
  const region = regionOf(pointer);
  if (region.kind === "number" || region.kind === "string") return;
  const offset = terms.add(pointer, region, -1);
  const before = offset === terms.zero ? undefined : backingOf(state, pointer).content;
  havoc(state, region, epoch);
  state.backings.set(region, {
    kind: "unknown",
    epoch,
    content: text.content ? mixed(terms, before, text.content) : before,
    length: text.length && terms.add(offset, text.length),
    unterminated: text.unterminated,
  });
}

/** What a store of one character does to the string around it. */
export function noteCharacter(terms: Terms, state: State, address: Term, value: Term, before: Backing): void {
  const region = regionOf(address);
  if (!region.isArray && !state.resources.get(region)?.size && !before.length && !before.unterminated) return;
  const offset = terms.add(address, region, -1);
  const now = backingOf(state, address);
  let length: Term | undefined;
  if (value === terms.zero) {
    const ahead = before.length && intervalOf(state, terms.add(before.length, offset, -1));
    if (offset === terms.zero || (ahead && ahead.least >= 0)) length = offset;
    else if (ahead && ahead.most < 0 && !before.unterminated) length = before.length;
    else length = someLength(terms, state, before.content, offset);
  } else if (before.length && intervalOf(state, terms.add(before.length, offset, -1)).least > 0) {
    length = value.kind === "number" ? before.length : undefined;
  }
  const isUnchanged = length === before.length && now === before && !before.unterminated && before.kind !== "zeroed";
  if (isUnchanged) return;
  const inherited = backedRegionOf(state, address) === region ? now : { ...now, source: undefined };
  const kind = now.kind === "zeroed" && value !== terms.zero ? "unknown" : now.kind;
  state.backings.set(region, { ...inherited, kind, length, unterminated: undefined });
}

/** Whether a path has found a compared text to match a literal that rules this one out, whatever its case. */
export function equalsOtherLiteral({ ranges }: State, { left, right }: Term): boolean {
  const own = (right as Term).name.toLowerCase();
  return ranges.terms.some((other, at) => {
    if (other.name !== "compared" || other.left !== left) return false;
    const [{ least, most }, matched] = [ranges.items[at], (other.right as Term).name.toLowerCase()];
    return least === 0 && most === 0 && !own.startsWith(matched) && !matched.startsWith(own);
  });
}
