/** Finds values of free macros under which arms are active. It is greedy, so its caller checks what it gives. */
import { MAX_SCOPE_DEPTH } from "../../code/source/limits.js";
import { holds, type Meaning } from "./conditions.js";
import type { Configuration, Settings } from "./configuration.js";
import { type Arm, isDefault, isFatal } from "./directives.js";
import type { Evaluation, Found } from "./evaluation.js";
import { closingOf } from "./macros.js";
import { rivalsOf } from "./platform.js";

/** A condition's place. */
interface At {
  readonly holder: Evaluation;
  readonly place: number;
  /** How many of the project's own `#define`s were followed to come here. */
  readonly depth: number;
}

/** By custom, these switch code off as `#if 0` does. */
const NEVER_DEFINED = /^_*not_?(?:def|yet)_*$/i;
const DEEPEST = 3;
const HUGE = 2 ** 31 - 1;

function splitAt(words: readonly string[], operator: string): (readonly string[])[] {
  const parts: (readonly string[])[] = [];
  let start = 0;
  for (let at = 0; at < words.length; at++) {
    if (words[at] === "(") at = closingOf(words, at);
    else if (words[at] === "?") return [words];
    else if (words[at] === operator) {
      parts.push(words.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, words.slice(start)];
}

/** Values on each side of every number in a comparison. */
function valuesNear(words: readonly string[]): number[] {
  const numbers = words.map((word) => Number(word.replace(/[uUlL]+$/, ""))).filter(Number.isSafeInteger);
  return [...new Set([1, ...numbers.flatMap((number) => [number, number + 1, number - 1]), 0, HUGE])];
}

export class Solver {
  /** The meaning of each name that the arms so far rely on, and whether it must be set to have it. */
  private pins = new Map<string, { readonly meaning: Meaning; readonly isSet: boolean }>();

  constructor(private readonly first: Configuration) {}

  get changes(): Settings {
    return new Map([...this.pins].filter(([, { isSet }]) => isSet).map(([name, { meaning }]) => [name, meaning]));
  }

  /** Adds an arm to those that must be active, if it fits with them. */
  add(arm: Arm | undefined, holder: Evaluation): boolean {
    return this.attempt(() => this.activate(arm, holder, 0));
  }

  private attempt(step: () => boolean): boolean {
    const { size } = this.pins;
    if (step()) return true;
    if (this.pins.size > size) this.pins = new Map([...this.pins].slice(0, size));
    return false;
  }

  private activate(target: Arm | undefined, holder: Evaluation, depth: number): boolean {
    for (let outer = target; outer; outer = outer.parent) {
      if (isFatal(outer)) return false;
      for (let arm: Arm | undefined = outer; arm; arm = arm.previous) {
        const at = { holder, place: arm.place, depth };
        if (arm.condition && !this.make(arm.condition, arm === outer, at, 0)) return false;
      }
    }
    return true;
  }

  private deactivate({ definition, holder }: Found, depth: number): boolean {
    for (let outer = definition.parent; outer; outer = outer.parent) {
      for (let arm: Arm | undefined = outer; arm; arm = arm.previous) {
        const { condition, place } = arm;
        const wanted = arm !== outer;
        if (condition && this.attempt(() => this.make(condition, wanted, { holder, place, depth }, 0))) return true;
      }
    }
    return false;
  }

  private meaningOf(name: string, { holder, place }: At): Meaning {
    const pin = this.pins.get(name);
    return pin ? pin.meaning : holder.meaningAt(name, place, this.first);
  }

  private make(words: readonly string[], wanted: boolean, at: At, nesting: number): boolean {
    if (nesting > MAX_SCOPE_DEPTH) return false;
    for (const operator of ["||", "&&"]) {
      const parts = splitAt(words, operator);
      if (parts.length === 1) continue;
      const makePart = (part: readonly string[]): boolean =>
        this.attempt(() => this.make(part, wanted, at, nesting + 1));
      if ((operator === "&&") === wanted) return parts.every(makePart);
      const ready = parts.find((part) => holds(part, (name) => this.meaningOf(name, at)) === wanted);
      return ready ? makePart(ready) : parts.some(makePart);
    }
    const open = words[0] === "!" ? 1 : 0;
    if (words[open] === "(" && closingOf(words, open) === words.length - 1)
      return this.make(words.slice(open + 1, -1), wanted === (open === 0), at, nesting + 1);
    return this.makeAtom(words, wanted, at);
  }

  private makeAtom(words: readonly string[], wanted: boolean, at: At): boolean {
    const read = new Map<string, Meaning>();
    const holdsWith = (changed?: string, meaning?: Meaning): boolean =>
      holds(words, (name) => {
        if (name === changed) return meaning;
        if (!read.has(name)) read.set(name, this.meaningOf(name, at));
        return read.get(name);
      }) === wanted;
    const change = (name: string): boolean => this.change(name, at, valuesNear(words), (to) => holdsWith(name, to));
    // The names deepest in the expansion come last, and are the likeliest to be free.
    if (!holdsWith() && ![...read.keys()].reverse().some((name) => this.attempt(() => change(name)))) return false;
    for (const [name, meaning] of read) if (!this.pins.has(name)) this.pins.set(name, { meaning, isSet: false });
    return true;
  }

  /** Gives a name a meaning that fits: by the project's own `#define` in another arm, or else from outside. */
  private change(name: string, at: At, values: readonly number[], fits: (meaning: Meaning) => boolean): boolean {
    const { holder, place, depth } = at;
    if (this.pins.has(name) || this.first.settings.has(name) || name === "__cplusplus") return false;
    if (NEVER_DEFINED.test(name)) return false;
    const found = holder.foundAt(name, place);
    const pin = (meaning: Meaning, isSet: boolean): boolean => Boolean(this.pins.set(name, { meaning, isSet }));
    const included = holder.includedWith("defined", name).map((file) => this.first.evaluationOf(file));
    for (const other of depth < DEEPEST ? [holder, ...included] : []) {
      for (const { macro, parent, place: defined } of other.source.directives.definitions.get(name) ?? []) {
        if (!macro || (other === holder && defined > place) || other.isActive(parent) || !fits(macro)) continue;
        if (this.attempt(() => this.activate(parent, other, depth + 1) && pin(macro, false))) return true;
      }
    }
    const isFixed = found !== undefined && !isDefault(found.definition);
    if (isFixed && !(depth < DEEPEST && this.deactivate(found, depth + 1))) return false;
    if (fits(undefined) && (isFixed || !found)) return pin(undefined, true);
    const current = this.meaningOf(name, at);
    const value = typeof current === "object" && current.parameters ? undefined : values.find(fits);
    return value !== undefined && pin(value, true) && rivalsOf(name).every((rival) => this.exclude(rival));
  }

  private exclude(name: string): boolean {
    const pin = this.pins.get(name);
    if (!pin) this.pins.set(name, { meaning: undefined, isSet: this.first.build.predefined.has(name) });
    return pin?.meaning === undefined;
  }
}
