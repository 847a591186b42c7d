/** Reading and writing fields, elements and contents. Each is kept apart, so one hostile field leaves the others clean. */
import { changed, type Label, NO_LABELS, ROUTED, united, withFacts } from "./labels.js";
import { ANY_ELEMENT, CONTENT, DECODED, ELEMENT, FIELD, KEYS, LENGTH, type Place, UNSEEN_PART } from "./places.js";
import type { State } from "./state.js";
import { concatenated, isConstant, NEXT_ELEMENT, UNSEEN } from "./texts.js";
import { join, joinAll, UNKNOWN, type Value } from "./values.js";

const DEEPEST_NESTING = 3;

export function storedAt(state: State, place: Place, step: string): Value | undefined {
  const child = place.children?.get(step);
  return child && state.memory.get(child);
}

/** The label of what is reached from a labelled value by one step. */
export function derived(state: State, label: Label, step: string): Label {
  if (label.kind === "unsafe") return label;
  const origin = label.origin.child(step);
  const cleared = step.startsWith(UNSEEN_PART) ? label.cleared & ~ROUTED : label.cleared;
  const part = changed(label, step[0] === DECODED ? { origin, lacks: 0, cleared: 0 } : { origin, cleared });
  const facts = state.proofs.get(origin);
  return facts ? withFacts(part, facts) : part;
}

/** A value's own labels, and those of what has been written into it. */
function labelsOn(state: State, { places, labels }: Value): readonly Label[] {
  let all = labels;
  if (!state.holdsLabels) return all;
  for (const place of places) {
    const content = storedAt(state, place, CONTENT);
    if (content) all = united(all, content.labels);
  }
  return all;
}

export function elementsAt(state: State, place: Place): [string, Value][] {
  const found: [string, Value][] = [];
  for (const child of place.children?.values() ?? []) {
    const value = child.step[0] === ELEMENT ? state.memory.get(child) : undefined;
    if (value) found.push([child.step, value]);
  }
  return found;
}

export function textOf(state: State, value: Value): string | undefined {
  const content = value.places.length === 1 ? storedAt(state, value.places[0], CONTENT) : undefined;
  return content ? (content.isWeak ? undefined : content.text) : value.text;
}

/** All that a value holds, but for its fields. An element of a list has those before it as its `before`. */
export function whole(state: State, value: Value, depth: number = 0): readonly Label[] {
  let all = labelsOn(state, value);
  if (depth >= DEEPEST_NESTING || !state.holdsLabels) return all;
  for (const place of value.places) {
    if (!place.children) continue;
    let before = "";
    const elements = elementsAt(state, place);
    for (const [step, element] of elements.length > 1 ? elements.sort(byIndex) : elements) {
      const inner = whole(state, element, depth + 1);
      const isListed = /^\[(\d+|\])$/.test(step);
      all = united(
        all,
        isListed && before
          ? inner.map((label) => changed(label, { before: concatenated(before, label.before) }))
          : inner,
      );
      if (isListed) before = concatenated(before, (element.text ?? UNSEEN) + NEXT_ELEMENT);
    }
    const keys = storedAt(state, place, KEYS);
    if (keys) all = united(all, keys.labels);
  }
  return all;
}

function byIndex([a]: [string, Value], [b]: [string, Value]): number {
  const indexOf = (step: string): number => (/^\[\d+$/.test(step) ? Number(step.slice(1)) : Number.MAX_SAFE_INTEGER);
  return indexOf(a) - indexOf(b);
}

/** Whether it, or anything within a few fields of it, has a label that `counts`. */
export function reachesLabel(
  state: State,
  value: Value,
  counts: (label: Label) => boolean,
  depth: number = 0,
): boolean {
  if (value.labels.some(counts)) return true;
  if (depth > DEEPEST_NESTING || !state.holdsLabels) return false;
  for (const place of value.places) if (hasLabelBelow(state, place, counts, depth)) return true;
  return false;
}

function hasLabelBelow(state: State, { children }: Place, counts: (label: Label) => boolean, depth: number): boolean {
  if (!children) return false;
  for (const child of children.values()) {
    const stored = state.memory.get(child);
    if (
      stored
        ? reachesLabel(state, stored, counts, depth + 1)
        : depth < DEEPEST_NESTING && hasLabelBelow(state, child, counts, depth + 1)
    )
      return true;
  }
  return false;
}

/** The texts, or characters, of several values that are all constants. */
export function choicesAmong(values: readonly Value[]): string[] | undefined {
  if (values.length < 2 || !values.every(({ text, number }) => isConstant(text) || number)) return undefined;
  return values.map(({ text, number }) => text ?? String.fromCharCode(number as number));
}

/** `initial` is what the project's other code may have left in a field that this function has not set. */
export function select(state: State, value: Value, step: string, initial?: Value): Value {
  const isStored = step[0] === FIELD || step[0] === ELEMENT;
  const found: Value[] = [];
  const unset: Place[] = [];
  for (const place of value.places) {
    const stored = isStored ? storedAt(state, place, step) : undefined;
    if (step === ANY_ELEMENT) for (const [, element] of elementsAt(state, place)) found.push(element);
    else {
      const any = step[0] === ELEMENT ? storedAt(state, place, ANY_ELEMENT) : undefined;
      if (stored) found.push(stored);
      if (any) found.push(any);
    }
    const isComplete = step[0] === ELEMENT && storedAt(state, place, LENGTH) !== undefined && found.length > 0;
    if (!isComplete && (!stored || stored.isWeak)) unset.push(place.child(step));
  }
  if (unset.length > 0 || value.places.length === 0 || (step[0] === ELEMENT && value.labels.length > 0)) {
    const own = isStored ? labelsOn(state, value) : whole(state, value);
    const labels = own.length === 0 ? NO_LABELS : own.map((label) => derived(state, label, step));
    found.push(
      initial ? { ...initial, places: unset, labels: united(labels, initial.labels) } : { places: unset, labels },
    );
  }
  const result = joinAll(found);
  const choices =
    step === ANY_ELEMENT && result.labels.length === 0 ? (value.choices ?? choicesAmong(found)) : undefined;
  if (choices) return { ...result, choices, isWeak: false };
  return result.isWeak ? { ...result, isWeak: false } : result;
}

export function store(state: State, target: Value, step: string, value: Value, isWeak: boolean = false): void {
  const isStrong = !isWeak && target.places.length === 1 && step !== ANY_ELEMENT;
  for (const place of target.places) {
    const child = place.child(step);
    const old = isStrong && child.step === step ? undefined : state.memory.get(child);
    state.put(child, old ? join(old, value) : isStrong ? value : { ...value, isWeak: true });
  }
}

/** Adds labels to what an object holds, whose text is then unknown. */
export function fill(state: State, target: Value, labels: readonly Label[]): void {
  for (const place of target.places) {
    const old = storedAt(state, place, CONTENT) ?? UNKNOWN;
    state.put(place.child(CONTENT), { places: [], labels: united(old.labels, labels) });
  }
}
