import { areFlags, areOpposite, type Split, settled } from "./flags.js";
import { NORMALISED, withFacts } from "./labels.js";
import { CONTENT, DECODED, LENGTH, type Place } from "./places.js";
import { bothProofs, eitherProofs, join, mapLabels, NO_PROOFS, type Proofs, UNKNOWN, type Value } from "./values.js";

const NO_SPLITS: readonly Split[] = [];
const NONE_SECURED: ReadonlyMap<Place, boolean> = new Map();

function weakened(value: Value): Value {
  if (value.isWeak) return value;
  // Spelt out, which is far faster than a spread of values of many shapes.
  const { places, labels, text, number, name, choices, isLiteral, test } = value;
  return { places, labels, text, number, name, choices, isLiteral, test, isWeak: true };
}

/** A path that could not be made canonical cannot be opened either, so a handler that keeps the old one changes nothing. */
function asNormalised(failed: Value, usual: Value): Value {
  return mapLabels(failed, (label) =>
    usual.labels.some(({ origin, cleared }) => origin === label.origin && cleared & NORMALISED)
      ? withFacts(label, { lacks: 0, cleared: NORMALISED })
      : label,
  );
}

/** What a flag has only gained by its join is no reason to run a loop again. */
function isNews(own: Value, added: Value): boolean {
  return !areFlags(own, added) || join(own, added) !== own;
}

/** What holds at one point of a function, on all the paths that reach it. */
export class State {
  /** All its paths have been through an exception. */
  hasFailed = false;
  /** Some value in its memory may have a label. */
  holdsLabels = false;
  private ownsMemory = false;
  private splits: readonly Split[] = NO_SPLITS;

  constructor(
    readonly variables: (Value | undefined)[],
    public memory: ReadonlyMap<Place, Value> = new Map(),
    public proofs: Proofs = NO_PROOFS,
    /** On all paths, or only on some. A setting that may have failed to take has still been made. */
    public secured: ReadonlyMap<Place, boolean> = NONE_SECURED,
  ) {}

  fork(): State {
    this.ownsMemory = false;
    const forked = new State(this.variables.slice(), this.memory, this.proofs, this.secured);
    forked.hasFailed = this.hasFailed;
    forked.holdsLabels = this.holdsLabels;
    forked.splits = this.splits;
    return forked;
  }

  put(place: Place, value: Value | undefined): void {
    if (!this.ownsMemory) {
      if (this.memory.get(place) === value) return;
      // The constructor would make an array of each entry.
      const copy = new Map<Place, Value>();
      this.memory.forEach((held, at) => {
        copy.set(at, held);
      });
      this.memory = copy;
      this.ownsMemory = true;
    }
    const memory = this.memory as Map<Place, Value>;
    this.holdsLabels ||= value !== undefined && value.labels.length > 0;
    if (value) memory.set(place, value);
    else memory.delete(place);
  }

  secure(place: Place): void {
    if (!this.secured.get(place)) this.secured = new Map(this.secured).set(place, true);
  }

  unsecure(place: Place): void {
    if (this.secured.has(place)) this.secured = new Map([...this.secured].filter(([other]) => other !== place));
  }

  /** Whether it knows of an unsafe object from there that it has not secured. */
  private leavesOpen(place: Place): boolean {
    const holds = (value: Value | undefined): boolean => value?.labels.some(({ origin }) => origin === place) ?? false;
    return (
      !this.secured.get(place) &&
      !this.hasFailed &&
      (this.variables.some(holds) || [...this.memory.values()].some(holds))
    );
  }

  /** The truth value in a slot is known from here on, and so is what was set together with it. */
  assume(slot: number, answer: boolean): void {
    const { variables } = this;
    const flag = variables[slot];
    for (const split of this.splits)
      if (split.flag === flag && variables[split.slot] === split.joined)
        variables[split.slot] = this.proven(answer ? split.ifTrue : split.ifFalse, this.proofs);
    variables[slot] = { ...(flag ?? UNKNOWN), number: Number(answer), test: undefined };
  }

  /** Marks all that comes from the tested values, so that a join keeps what each path knew. */
  prove(proofs: Proofs): void {
    if (proofs.size === 0 || proofs === this.proofs) return;
    this.proofs = bothProofs(this.proofs, proofs);
    const marked = (value: Value): Value => this.proven(value, proofs);
    const { variables } = this;
    for (let at = 0; at < variables.length; at++) variables[at] &&= marked(variables[at] as Value);
    for (const [place, value] of this.holdsLabels ? this.memory : []) {
      const next = marked(value);
      if (next !== value) this.put(place, next);
    }
  }

  proven(value: Value, proofs: Proofs): Value {
    return mapLabels(value, (label) => {
      let result = label;
      for (
        let place: Place | undefined = label.origin;
        place;
        place = place.step[0] === DECODED ? undefined : place.parent
      ) {
        const facts = proofs.get(place);
        if (facts) result = withFacts(result, facts);
      }
      return result;
    });
  }

  /** Nothing has been written into it since it was made. */
  isUntouched({ places }: Value): boolean {
    return places.every(
      ({ children }) =>
        !children?.has(CONTENT) ||
        this.memory.get(children.get(CONTENT) as Place)?.isLiteral !== undefined ||
        !this.memory.has(children.get(CONTENT) as Place),
    );
  }

  /** Takes in the paths of `other`, and tells whether that changed anything. */
  absorb(other: State): boolean {
    let isChanged = false;
    const { variables, memory, proofs, secured } = this;
    if (secured !== other.secured) {
      const all = [...secured.keys(), ...other.secured.keys()];
      this.secured = new Map(all.map((place) => [place, !this.leavesOpen(place) && !other.leavesOpen(place)]));
    }
    const failed = this.hasFailed === other.hasFailed ? undefined : this.hasFailed ? this : other;
    this.hasFailed &&= other.hasFailed;
    const joinFlags = (own: Value, added: Value): Value => {
      if (proofs === other.proofs || !areFlags(own, added)) return join(own, added);
      return join(settled(proofs, own), settled(other.proofs, added));
    };
    const flag = variables.findIndex((own, at) => areOpposite(own, other.variables[at]));
    const isTrueHere = flag >= 0 && variables[flag]?.number === 1;
    const differing: Omit<Split, "flag">[] = [];
    if (this.splits.length > 0)
      this.splits = this.splits.filter(
        (split) => other.variables[split.slot] === split.joined && other.variables.includes(split.flag),
      );
    for (let at = 0; at < variables.length; at++) {
      const own = variables[at];
      const added = other.variables[at];
      if (own === added || !added) continue;
      let joined = added;
      if (own)
        joined = joinFlags(
          failed === this ? asNormalised(own, added) : own,
          failed === other ? asNormalised(added, own) : added,
        );
      isChanged ||= own !== undefined && joined !== own && isNews(own, added);
      if (flag >= 0 && own && own.labels !== added.labels && joined.labels.length > 0) {
        // A copy, so that no assignment can put the same value there.
        joined = { ...joined };
        differing.push({ slot: at, joined, ifTrue: isTrueHere ? own : added, ifFalse: isTrueHere ? added : own });
      }
      variables[at] = joined;
    }
    if (differing.length > 0)
      this.splits = [...this.splits, ...differing.map((split) => ({ ...split, flag: variables[flag] as Value }))];
    if (memory !== other.memory) {
      const changes: [Place, Value][] = [];
      let shared = 0;
      memory.forEach((own, place) => {
        const added = other.memory.get(place);
        if (added) shared++;
        if (added === own) return;
        const next = !added ? weakened(own) : place.step === LENGTH ? joinFlags(own, added) : join(own, added);
        if (next !== own) changes.push([place, next]);
      });
      if (shared < other.memory.size)
        other.memory.forEach((added, place) => {
          if (!memory.has(place)) changes.push([place, weakened(added)]);
        });
      for (const [place, value] of changes) this.put(place, value);
      isChanged ||= changes.length > 0;
    }
    this.proofs = eitherProofs(proofs, other.proofs);

    return isChanged || this.proofs !== proofs;
  }
}
