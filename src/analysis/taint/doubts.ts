/** What speaks against a flow that no test in sight rules out. Each counts as two guesses, which hides it by default. */
import type { Step } from "../hazard.js";
import type { Harm } from "../library/java/rows.js";
import { type Label, VOUCHED } from "./labels.js";
import { ELEMENT, type Place } from "./places.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";

/** Of a value's steps, but for the calls that only pass it on. Some test along a longer way has mostly been missed. */
const LONGEST_WAY = 8;
const MOST_FILES = 3;
/** The same for a value that is only passed on. Some call on such a way mostly reaches another body than was assumed. */
const MOST_FILES_PASSED = 8;
/** In steps: a getter or two. */
const LONGEST_FETCH = 6;
/** What a console or a connection test offers on purpose. */
const OFFERED: ReadonlySet<Harm> = new Set(["sql", "nosql", "code", "command", "reflection", "regex", "request"]);
/** A good name is harmless as a name, though it may hold a tag. */
const NAMED: ReadonlySet<Harm> = new Set(["path", "probe", "sql", "request", "code", "reflection", "redirect"]);

/** Stands, as a static field would, for a setting that keeps the whole program from a harm. */
export function confinementOf(harm: string): string {
  return `what confines ${harm}`;
}

/** A sandbox has been set up on the way here, or with the function's class. */
export function isConfined(run: Run, state: State, harm: Harm): boolean {
  const confines = ({ root }: Place): boolean => root === confinementOf(harm);
  return (
    [...state.secured].some(([place, isSure]) => isSure && confines(place)) ||
    (harm === "code" && run.world.securedAtSetup().some(confines))
  );
}

/** A helper that gives the value back is one step, however it works. */
function withoutDetours(steps: readonly Step[]): Step[] {
  const way: Step[] = [];
  for (const step of steps) {
    const helper = /^(`.+`) returns it/.exec(step.message)?.[1];
    const start = helper ? way.findLastIndex(({ message }) => message === `It is passed to ${helper}.`) : -1;
    if (start < 0) way.push(step);
    else way.length = start + 1;
  }
  return way;
}

/** The getters by which another file fetches the input are no part of its way. */
function isLong(steps: readonly Step[], path: string): boolean {
  const arrival = steps.findIndex((step) => step.path === path);
  // Wrappers that hand one call on say the same of it, and count once.
  const fetch = new Set(withoutDetours(steps.slice(0, Math.max(arrival, 0))).map(({ message }) => message));
  const isFetched = arrival > 0 && fetch.size <= LONGEST_FETCH;
  const way = isFetched ? steps.slice(arrival) : steps;
  const files = new Set(way.map((step) => step.path)).size;
  if (files >= MOST_FILES_PASSED) return true;
  return way.filter(({ message }) => !message.startsWith("It is passed")).length >= LONGEST_WAY && files >= MOST_FILES;
}

/** It is a map's entry whose key an aspect of the project spells out and puts, so the aspect most likely replaces it. */
function isSetByAspect({ world: { classpath } }: Run, { origin }: Label): boolean {
  const key = origin.step.startsWith(`${ELEMENT}"`) ? `${origin.step.slice(ELEMENT.length)}"` : undefined;
  return (
    key !== undefined &&
    classpath.filesCallingIn("put", ["Aspect"]).some((path) => classpath.textOf(path).includes(key))
  );
}

export function doubtOf(run: Run, state: State, label: Label, harm: Harm, steps: readonly Step[]): number {
  const { entry, path } = run.subject;
  const { cleared, before, kind, doubt } = label;
  const isVouched = cleared & VOUCHED && NAMED.has(harm);
  const isOffered = entry?.isForAdministrators && before === "" && OFFERED.has(harm);
  const isAdvised = kind === "remote" && (entry?.isValidatedByAspect || (harm === "sql" && isSetByAspect(run, label)));
  return (
    doubt +
    (isVouched || isOffered || (doubt < 2 && isConfined(run, state, harm)) || isLong(steps, path) || isAdvised ? 2 : 0)
  );
}
