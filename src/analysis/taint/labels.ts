/** A label marks a value as holding, or perhaps holding, something that a rule cares for. */
import type { Step } from "../hazard.js";
import { HARMS, type Harm, type Source } from "../library/java/rows.js";
import { EVERYTHING } from "./characters.js";
import type { Place } from "./places.js";
import { contextOf } from "./texts.js";

/**
 * Beyond the library's sources: a public method's parameter, as `library` input or as a plain `parameter`; and an
 * object that is `unsafe` until it is secured.
 */
export type Kind = Source | "library" | "parameter" | "unsafe";

/** A label's way so far. Two are joined without being copied. */
export type Trail = undefined | { readonly earlier: Trail; readonly later: Trail; readonly step: Step };

/** What tests and sanitisers have shown of a value. */
export interface Facts {
  /** A mask of characters. */
  readonly lacks: number;
  /** A mask of harms, and of the marks below. */
  readonly cleared: number;
}

export interface Label extends Facts {
  readonly origin: Place;
  /** Absent for what the caller gives at `origin`, whatever that is. */
  readonly kind: Kind | undefined;
  /** What an `unsafe` object is unsafe for. Empty if it is so for anything. */
  readonly setting: string;
  /** The text that stands before it in the value. */
  readonly before: string;
  /** How many guesses it took to get here. */
  readonly doubt: number;
  readonly trail: Trail;
}

export const ALL_HARMS: number = (1 << HARMS.length) - 1;
/** It is part of a path that has no `..` left. */
export const NORMALISED: number = ALL_HARMS + 1;
/** That path starts with a folder of the program's choice, which proves something only if it is normalised. */
export const CONTAINED: number = NORMALISED << 1;
/** It is normalised and starts with such a folder's name, but that was tested without its separator. */
export const NEARLY_CONTAINED: number = NORMALISED << 2;
/** A separator follows it. */
export const IN_FOLDER: number = NORMALISED << 3;
/** It has been through a public method's parameter. */
export const EXPOSED: number = NORMALISED << 4;

/** A record has been found by it, or a validator that is not in sight has passed it, so it is most likely a good name. */
export const VOUCHED: number = NORMALISED << 5;

/** It stands for all the elements of a list, appended in their order. */
export const JOINED: number = NORMALISED << 6;

/** Its `..` segments have been resolved by slashes alone, which leaves `..\` to climb on Windows. */
export const BY_SLASHES: number = NORMALISED << 7;
/** It is a part of a request's path in which the server has let no `..` climb. This takes the mask's last bit. */
export const ROUTED: number = NORMALISED << 8;
/** These marks make a value more dangerous, and not less. */
const WARNINGS = IN_FOLDER | BY_SLASHES;

/** In the first step of a public method's parameter. */
export const FROM_CALLER = "is whatever a caller of";

export const NO_FACTS: Facts = { lacks: 0, cleared: 0 };
export const HARMLESS: Facts = { lacks: EVERYTHING, cleared: ALL_HARMS };
export const NO_LABELS: readonly Label[] = [];
const MOST_LABELS = 12;
/** A label that has taken more guesses could never be reported. */
const MOST_DOUBT = 2;

export function harmsOf(harms: "all" | readonly string[]): number {
  if (harms === "all") return ALL_HARMS;
  const all = harms.includes("path") ? [...harms, "probe"] : harms;
  return all.reduce(
    (mask, harm) => (HARMS.includes(harm as Harm) ? mask | (1 << HARMS.indexOf(harm as Harm)) : mask),
    0,
  );
}

const PATHS = harmsOf(["path"]);

export function labelOf(origin: Place, kind?: Kind, step?: Step, setting: string = ""): Label {
  const trail = step && { earlier: undefined, later: undefined, step };
  return { origin, kind, setting, lacks: 0, cleared: 0, before: "", doubt: 0, trail };
}

/** Spelt out, so that all labels have one shape. */
export function changed(label: Label, to: Partial<Label>): Label {
  return {
    origin: to.origin ?? label.origin,
    kind: label.kind,
    setting: label.setting,
    lacks: to.lacks ?? label.lacks,
    cleared: to.cleared ?? label.cleared,
    before: to.before ?? label.before,
    doubt: to.doubt ?? label.doubt,
    trail: to.trail ?? label.trail,
  };
}

/** What facts prove when they are shown of this label's value. */
export function provenOf(label: Label, facts: Facts): Facts {
  const isInside = facts.cleared & CONTAINED && label.cleared & NORMALISED;
  return isInside ? { lacks: facts.lacks, cleared: facts.cleared | PATHS } : facts;
}

/** For a function's callers. Its loose test of a folder is a finding of its own, and not one for each of them. */
export function forCallers({ lacks, cleared }: Facts): Facts {
  return { lacks, cleared: (cleared & NEARLY_CONTAINED ? cleared | PATHS : cleared) & ~JOINED };
}

export function withFacts(label: Label, facts: Facts): Label {
  const { lacks, cleared } = facts;
  const proven = provenOf(label, facts).cleared;
  // A test of a path that is not yet normalised does not count once it is.
  const kept = cleared & NORMALISED && !(label.cleared & NORMALISED) ? label.cleared & ~CONTAINED : label.cleared;
  if ((lacks & ~label.lacks) === 0 && (proven & ~label.cleared) === 0) return label;
  return changed(label, { lacks: label.lacks | lacks, cleared: kept | proven });
}

/** It says something of an object or a number, and is no text from outside. */
export function isMark({ kind }: Label): boolean {
  return kind === "unsafe" || kind === "random";
}

export function withStep(label: Label, step: Step): Label {
  const last = label.trail?.step;
  if (label.kind === "unsafe" || (last?.line === step.line && last.path === step.path)) return label;
  return changed(label, { trail: { earlier: label.trail, later: undefined, step } });
}

/** `first`, then `step`, then `rest`. */
export function through(first: Trail, step: Step, rest: Trail): Trail {
  const reached: Trail = { earlier: first, later: undefined, step };
  return rest ? { earlier: reached, later: rest, step: rest.step } : reached;
}

export function stepsOf(trail: Trail): Step[] {
  const steps: Step[] = [];
  for (const open = [trail]; open.length > 0; ) {
    const next = open.pop();
    if (next && !next.later) steps.push(next.step);
    if (next) open.push(next.earlier, next.later);
  }
  return steps.reverse();
}

/** Whether `a` can do all the harm that `b` can. */
export function covers(a: Label, b: Label): boolean {
  if (a === b) return true;
  if (a.origin !== b.origin || a.kind !== b.kind || a.doubt > b.doubt) return false;
  const isLooser = (a.lacks & ~b.lacks) === 0 && ((a.cleared ^ WARNINGS) & ~(b.cleared ^ WARNINGS)) === 0;
  return isLooser && (a.before === b.before || contextOf(a.before) === contextOf(b.before));
}

/** Gives `kept` itself if `added` has nothing new. Past the limit, what is known to be input, and nearest, stays. */
export function united(kept: readonly Label[], added: readonly Label[]): readonly Label[] {
  if (added.length === 0 || added === kept) return kept;
  if (kept.length === 0 && added.length === 1 && added[0].doubt <= MOST_DOUBT) return added;
  let all = kept as Label[];
  for (const label of added) {
    if (label.doubt > MOST_DOUBT) continue;
    let isCovered = false;
    let replaces = false;
    for (let at = 0; at < all.length && !isCovered; at++) {
      if (all[at].origin !== label.origin) continue;
      isCovered = covers(all[at], label);
      replaces ||= covers(label, all[at]);
    }
    if (isCovered) continue;
    if (replaces) all = all.filter((other) => !covers(label, other));
    else if (all === kept) all = kept.slice();
    all.push(label);
  }
  if (all.length <= MOST_LABELS) return all;
  const first = all.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, MOST_LABELS);
  return first.every((label) => kept.includes(label)) ? kept : first;
}

export function rankOf({ kind, doubt, origin, cleared }: Label): number {
  const isSafe = (cleared & ALL_HARMS) === ALL_HARMS;
  return (isSafe ? 100 : 0) + 10 * doubt + (kind ? 0 : 1 + origin.depth + (typeof origin.root === "string" ? 4 : 0));
}
