import { type Facts, type Label, NO_LABELS, provenOf, united } from "./labels.js";
import type { Place } from "./places.js";
import { eitherText } from "./texts.js";

/** What has been shown of values, by their origins. */
export type Proofs = ReadonlyMap<Place, Facts>;

/** What a result proves. An answer that cannot be given has no proofs at all. */
export interface Test {
  readonly ifTrue: Proofs | undefined;
  readonly ifFalse: Proofs | undefined;
  /** The number that means false, as −1 does for `indexOf`. Any greater one means true. */
  readonly falseAt: number;
  /** What an index proves by being exactly 0. */
  readonly ifZero?: Proofs;
}

export interface Value {
  /** The objects that it may be. */
  readonly places: readonly Place[];
  readonly labels: readonly Label[];
  readonly text?: string;
  /** Null and false are 0. */
  readonly number?: number;
  /** Of a constant whose value is not in sight. */
  readonly name?: string;
  /** It is an element of a list of these constants, or is that list. */
  readonly choices?: readonly string[];
  /** It is made only of what the source spells out. */
  readonly isLiteral?: boolean;
  readonly test?: Test;
  /** In memory: the place may also still hold what it did at the start. */
  readonly isWeak?: boolean;
}

export const NO_PLACES: readonly Place[] = [];
const MOST_PLACES = 4;
export const NO_PROOFS: Proofs = new Map();
export const UNKNOWN: Value = { places: NO_PLACES, labels: NO_LABELS };

export function numberValue(number: number): Value {
  return { places: NO_PLACES, labels: NO_LABELS, number, isLiteral: true };
}

export function textValue(text: string): Value {
  return { places: NO_PLACES, labels: NO_LABELS, text, isLiteral: true };
}

export function testValue(ifTrue: Proofs = NO_PROOFS, ifFalse: Proofs = NO_PROOFS, falseAt: number = 0): Value {
  return { places: NO_PLACES, labels: NO_LABELS, test: { ifTrue, ifFalse, falseAt } };
}

export function withLabels(value: Value, labels: readonly Label[]): Value {
  return labels === value.labels ? value : { ...value, labels };
}

/** Gives `value` itself if no label changes. */
export function mapLabels(value: Value, change: (label: Label) => Label): Value {
  if (value.labels.length === 0) return value;
  const labels = value.labels.map(change);
  return labels.every((label, at) => label === value.labels[at]) ? value : { ...value, labels };
}

export function proofsOf(labels: readonly Label[], facts: Facts): Proofs {
  if (labels.length === 0 || (facts.lacks | facts.cleared) === 0) return NO_PROOFS;
  return new Map(labels.map((label) => [label.origin, provenOf(label, facts)]));
}

export function bothProofs(a: Proofs, b: Proofs): Proofs {
  if (a.size === 0 || b.size === 0 || a === b) return a.size === 0 ? b : a;
  const all = new Map(a);
  for (const [origin, facts] of b) {
    const { lacks, cleared } = a.get(origin) ?? facts;
    all.set(origin, { lacks: lacks | facts.lacks, cleared: cleared | facts.cleared });
  }
  return all;
}

/** What holds if one of the two does. Gives `a` itself if all of it does. */
export function eitherProofs(a: Proofs, b: Proofs): Proofs {
  if (a === b || a.size === 0) return a;
  const common = new Map<Place, Facts>();
  let isSame = true;
  const add = (origin: Place, one: Facts | undefined, other: Facts | undefined): void => {
    const [lacks, cleared] = one && other ? [one.lacks & other.lacks, one.cleared & other.cleared] : [0, 0];
    if (lacks | cleared) common.set(origin, { lacks, cleared });
    isSame &&= lacks === (one?.lacks ?? 0) && cleared === (one?.cleared ?? 0);
  };
  for (const [origin, facts] of a) add(origin, facts, origin.within(b));
  for (const [origin, facts] of b) if (!a.has(origin) && origin.within(a)) add(origin, origin.within(a), facts);
  return isSame ? a : common;
}

export function testOf({ test, number, text }: Value): Test {
  const isSet = Boolean(number) || text !== undefined;
  return test ?? { ifTrue: number === 0 ? undefined : NO_PROOFS, ifFalse: isSet ? undefined : NO_PROOFS, falseAt: 0 };
}

function eitherTest(a: Value, b: Value): Test | undefined {
  if (a.test === b.test) return a.test;
  const [one, other] = [testOf(a), testOf(b)];
  if (one.falseAt !== other.falseAt) return undefined;
  const side = (x?: Proofs, y?: Proofs): Proofs | undefined => (x && y ? eitherProofs(x, y) : (x ?? y));
  const [ifTrue, ifFalse] = [side(one.ifTrue, other.ifTrue), side(one.ifFalse, other.ifFalse)];
  return ifTrue === one.ifTrue && ifFalse === one.ifFalse ? a.test : { ifTrue, ifFalse, falseAt: one.falseAt };
}

export function eitherPlaces(a: readonly Place[], b: readonly Place[]): readonly Place[] {
  if (a.length === 0 && b.length <= MOST_PLACES) return b.length === 0 ? a : b;
  let all = a;
  for (const place of b) if (all.length < MOST_PLACES && !all.includes(place)) all = [...all, place];
  return all;
}

/** Gives `a` itself if `b` adds nothing to it. */
export function join(a: Value, b: Value): Value {
  if (a === b) return a;
  const places = eitherPlaces(a.places, b.places);
  const labels = united(a.labels, b.labels);
  // A null has no text to disagree with.
  const text = isNull(a) ? b.text : isNull(b) ? a.text : eitherText(a.text, b.text);
  const number = a.number === b.number ? a.number : undefined;
  const name = a.name === b.name ? a.name : undefined;
  const isLiteral = a.isLiteral && b.isLiteral;
  const isWeak = a.isWeak || b.isWeak;
  const test = eitherTest(a, b);
  const isSame =
    places === a.places &&
    labels === a.labels &&
    text === a.text &&
    number === a.number &&
    name === a.name &&
    !isLiteral === !a.isLiteral &&
    !isWeak === !a.isWeak &&
    test === a.test;
  return isSame ? a : { places, labels, text, number, name, isLiteral, test, isWeak };
}

function isNull({ number, text }: Value): boolean {
  return number === 0 && text === undefined;
}

export function joinAll(values: readonly Value[]): Value {
  return values.length === 0 ? UNKNOWN : values.reduce(join);
}
