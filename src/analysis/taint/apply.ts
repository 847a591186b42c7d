/** Applies a callee's summary at a call. */
import type { Step } from "../hazard.js";
import { memo } from "../project/memo.js";
import { assertedBy } from "./assertions.js";
import {
  changed,
  EXPOSED,
  forCallers,
  IN_FOLDER,
  isMark,
  JOINED,
  type Label,
  labelOf,
  NO_LABELS,
  stepsOf,
  through,
  united,
  withFacts,
} from "./labels.js";
import { fill, select, store, whole } from "./memory.js";
import { CONTENT, ELEMENT, LENGTH, Place } from "./places.js";
import { type Run, STATICS } from "./run.js";
import type { State } from "./state.js";
import type { Need, Summary } from "./summary.js";
import { concatenated, NEXT_ELEMENT } from "./texts.js";
import {
  bothProofs,
  eitherPlaces,
  NO_PLACES,
  NO_PROOFS,
  type Proofs,
  proofsOf,
  UNKNOWN,
  type Value,
} from "./values.js";

/** The holder of a static field, whose one member is the field. */
export function staticHolder(run: Run, id: string): Value {
  const place = run.staticPlace(id);
  return { places: [place], labels: (run.subject.context?.labelled ?? 0) & STATICS ? [labelOf(place)] : NO_LABELS };
}

/** Reads a summary's places and labels in the caller's terms, as things stood before the call. */
class Translation {
  private readonly values: Map<Place, Value> = new Map();
  private readonly wholes: Map<Place, readonly Label[]> = new Map();
  private readonly passing: Step;
  private readonly returning: Step;

  constructor(
    private readonly run: Run,
    private readonly state: State,
    private readonly given: readonly Value[],
    name: string,
  ) {
    this.passing = run.step(`It is passed to \`${name}\`.`);
    this.returning = run.step(`It comes back from \`${name}\`.`);
  }

  valueAt(place: Place): Value {
    let value = this.values.get(place);
    if (!value) {
      const { root, parent, step } = place;
      if (parent) value = select(this.state, this.valueAt(parent), step);
      else if (typeof root === "string") value = staticHolder(this.run, root);
      else
        value =
          root === undefined ? { places: [this.madeFor(place)], labels: NO_LABELS } : (this.given[root] ?? UNKNOWN);
      this.values.set(place, value);
    }
    return value;
  }

  private wholeAt(place: Place): readonly Label[] {
    if (!this.wholes.has(place)) this.wholes.set(place, whole(this.state, this.valueAt(place)));
    return this.wholes.get(place) as readonly Label[];
  }

  /** The same at each run of the call, so that a loop settles. */
  private madeFor(place: Place): Place {
    const { at, madeByCalls } = this.run;
    const places = memo(madeByCalls, at, () => new Map<Place, Place>());
    return memo(places, place, () => new Place(undefined));
  }

  labelsFor(label: Label, isReturned: boolean): readonly Label[] {
    const actual = this.valueAt(label.origin);
    if (label.kind) {
      const origin = actual.places[0] ?? this.madeFor(label.origin);
      const trail =
        isReturned && label.kind !== "unsafe" ? through(label.trail, this.returning, undefined) : label.trail;
      const facts = this.state.proofs.get(origin);
      return [facts ? withFacts(changed(label, { origin, trail }), facts) : changed(label, { origin, trail })];
    }
    const facts = forCallers(label);
    // A caller that makes a query or a command of its parameter has a flaw of its own, whoever then runs that.
    const ownFlaw = label.before === "" ? { ...facts, cleared: facts.cleared & ~EXPOSED } : facts;
    return this.wholeAt(label.origin).map((own) =>
      own.kind === "unsafe"
        ? own
        : changed(withFacts(own, own.before === "" ? facts : ownFlaw), {
            before: concatenated(
              label.before,
              label.cleared & JOINED ? own.before.replaceAll(NEXT_ELEMENT, "") : own.before,
            ),
            doubt: own.doubt + label.doubt,
            trail: label.trail || !isReturned ? through(own.trail, this.passing, label.trail) : own.trail,
          }),
    );
  }

  valueFor(value: Value): Value {
    const [place] = value.places;

    // What comes back as it was given keeps all that the caller knows of it.
    const isGiven =
      value.places.length === 1 &&
      place.isInput &&
      value.labels.every(({ kind, origin }) => !kind && origin === place) &&
      value.text === undefined;
    let labels = NO_LABELS;
    for (const each of value.labels) {
      const isObject = !each.kind && value.places.includes(each.origin) && each.before === "";
      labels = united(labels, isObject ? this.ownLabelsFor(each) : this.labelsFor(each, true));
    }

    const test = value.test && {
      ifTrue: value.test.ifTrue && this.proofsFor(value.test.ifTrue),
      ifFalse: value.test.ifFalse && this.proofsFor(value.test.ifFalse),
      falseAt: value.test.falseAt,
    };
    const { text, number, name, isLiteral } = isGiven ? this.valueAt(place) : value;
    let places = NO_PLACES;
    for (const each of value.places) places = eitherPlaces(places, this.valueAt(each).places);
    return { places, labels, text, number, name, isLiteral, test, isWeak: value.isWeak };
  }

  /** An object that comes back brings its elements with it, so they need no labels here. */
  private ownLabelsFor(label: Label): readonly Label[] {
    const { labels } = this.valueAt(label.origin);
    return labels.length === 0 ? NO_LABELS : this.labelsFor(label, true);
  }

  proofsFor(proofs: Proofs): Proofs {
    let all = NO_PROOFS;
    for (const [origin, { lacks, cleared }] of proofs) {
      if (!origin.isInput) continue;
      const facts = forCallers({ lacks, cleared: cleared & ~IN_FOLDER });
      const asserted = assertedBy(origin, (place) => this.valueAt(place));
      all = bothProofs(all, asserted ?? proofsOf(this.wholeAt(origin), facts));
    }
    return all;
  }

  reach({ harm, label, through: unsafe, sink }: Need): void {
    const { run, state } = this;
    if (!label.kind && label.before === "" && !unsafe) {
      const value = this.valueAt(label.origin);
      if (value.isLiteral) run.reachLiteral(harm, value, sink, [this.passing, ...stepsOf(label.trail)]);
    }
    const labels = this.labelsFor(label, false);
    for (const through of labels.length === 0 ? [] : unsafe ? this.labelsFor(unsafe, false) : [undefined])
      for (const each of labels) run.reach(state, { harm, label: each, through, sink });
  }
}

/** Gives the result, or undefined if the callee never returns. */
export function apply(
  run: Run,
  state: State,
  summary: Summary,
  given: readonly Value[],
  name: string,
): Value | undefined {
  const translation = new Translation(run, state, given, name);
  for (const need of summary.needs) translation.reach(need);
  for (const { classes, labels } of summary.thrown ?? []) {
    const own = labels.flatMap((label) => translation.labelsFor(label, true));
    run.exceptions.add(run.at.site.line, classes, own);
  }
  if (!summary.result) return undefined;
  const result = translation.valueFor(summary.result);
  const proofs = translation.proofsFor(summary.proofs);
  const secured = summary.secured.map((place) => translation.valueAt(place));
  const writes = summary.writes.map(([place, value]) => ({
    target: translation.valueAt(place.parent as Place),
    place,
    value: translation.valueFor(value),
  }));
  for (const each of secured) secure(state, each);
  for (const { target, place, value } of writes) {
    if (place.step === CONTENT && place.isInput) fill(state, target, value.labels);
    else store(state, target, place.step, value.isWeak ? { ...value, isWeak: false } : value, value.isWeak);
    if (place.isInput && place.step[0] === ELEMENT) store(state, target, LENGTH, UNKNOWN);
  }
  state.prove(proofs);
  return state.proven(result, proofs);
}

/** A setting made on a part, such as a response's headers, counts for the whole. */
export function secure(state: State, value: Value): void {
  for (const place of [
    ...value.places,
    ...whole(state, value).flatMap((label) => (isMark(label) && label.kind !== "unsafe" ? [] : label.origin)),
  ]) {
    state.secure(place);
    if (place.parent && /^\((get\w*Headers?|getXMLReader|headers)\b/.test(place.step)) state.secure(place.parent);
  }
}
