import type { Hazard, Step } from "../hazard.js";
import type { Procedure, Site } from "../ir/instructions.js";
import type { Event, Rule } from "./checker.js";
import { contradictsItself } from "./contradictions.js";
import { forEachOperand } from "./flow.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";
import { type Note, stepAt, stepsOf, type Trail, trailUntil } from "./witness.js";

export interface Report {
  readonly rule: Rule;
  readonly evidence: string;
  /** What led to the harm. */
  readonly causes: readonly (Note | undefined)[];
  readonly harm: () => string;
  /** The event that does the harm, if it may lie in a callee. */
  readonly event?: Event;
  /** Where it is reported, if not at the present instruction. */
  readonly site?: Site;
  /** When the harm is done, if the path has gone on since. */
  readonly time?: number;
  /** Reports with one key are one flaw. By default it is the line. */
  readonly key?: string | number;
  /** Rules of one group share their keys. */
  readonly group?: string;
  /** A neighbour of the rule's. */
  readonly cwe?: number;
  /** For a flaw that lies in something left undone: where other paths do it. */
  readonly remedies?: readonly (Site | undefined)[];
  /** Guesses beside the path's. */
  readonly doubt?: number;
}

/** In the key of a flaw whose cause and harm lie in one macro, which one edit mends for all its uses. */
export const IN_MACRO: string = "in macro ";

/** What is left of a score after each guess. */
const TRUST_IN_A_GUESS = 0.6;
const MOST_BRANCHES = 6;
const MOST_UNSEEN = 3;

/** A score that is no higher than `floor` may be given as too high. */
export function scoreOf(run: Run, state: State, report: Report, floor = 0): number {
  const { rule, evidence, event, remedies, doubt = 0 } = report;
  const isKernels = evidence === "local" && namesKernelFile(run.procedure);
  const guesses = state.doubt + (event?.within?.doubt ?? 0) + doubt + Number(isKernels);
  const score = doubted(rule.evidence[evidence], guesses);
  // A path that is already doubted is mostly doubted for this.
  const isContradictory = score > floor && state.doubt === 0 && contradictsItself(run, state.trail, remedies);
  return isContradictory ? doubted(rule.evidence[evidence], guesses + 1) : score;
}

const kernelReaders = new WeakMap<Procedure, boolean>();

/** What a function reads from a file mostly comes from the kernel, if it names one under /proc or /sys. */
function namesKernelFile(procedure: Procedure): boolean {
  let isNamed = kernelReaders.get(procedure);
  if (isNamed !== undefined) return isNamed;
  isNamed = false;
  for (const one of procedure.blocks.flatMap(({ instructions }) => instructions))
    forEachOperand(one, (operand) => {
      isNamed ||= operand.op === "string" && /^\/(?:proc|sys)\//.test(operand.text);
    });
  kernelReaders.set(procedure, isNamed);
  return isNamed;
}

export function doubted(score: number, guesses: number): number {
  return Number((score * TRUST_IN_A_GUESS ** Math.min(guesses, 4)).toFixed(3));
}

/** The hazard, unless its score is no higher than `floor`. */
export function hazardOf(run: Run, state: State, report: Report, key: string, floor: number): Hazard | undefined {
  const { rule, evidence, event, site = run.at.site } = report;
  const score = scoreOf(run, state, report, floor);
  if (score <= floor) return undefined;
  const causes = report.causes.filter((note) => note !== undefined);
  const since = Math.min(...causes.map(({ time }) => time));
  const notes = [
    ...new Set(causes.flatMap(chainOf)),
    ...branchesOf(run, trailUntil(state.trail, report.time), since, causes),
  ];
  const witness = notes
    .sort((a, b) => a.time - b.time)
    .flatMap((note) => stepsOf({ ...note, after: undefined }, run.path));
  const within = event?.within;
  if (within && run.at.op === "call") {
    witness.push(stepAt(run.path, site, `${run.describer.callee(run.at)} is called here.`));
    witness.push(...within.calls);
  }
  witness.push(stepAt(within?.path ?? run.path, within ?? site, report.harm()));
  const { line, column } = site;
  const belief = rule.restsOnCall && causes[0] ? beliefAt(run, causes[0].site) : undefined;
  return {
    rule: rule.id,
    belief,
    unseen: unseenIn(run, state, [site, ...causes.map((cause) => cause.site)].sort(compareSites)[0], site),
    key,
    cwe: report.cwe ?? rule.cwe,
    evidence,
    score,
    line,
    column,
    witness: distinct(witness),
  };
}

function compareSites(a: Site, b: Site): number {
  return a.line - b.line || a.column - b.column;
}

/** The lines that a path's `goto`s have jumped over, each as its first and the one after its last. */
function jumpsOf({ blocks }: Procedure, { trail }: State): [number, number][] {
  const jumps: [number, number][] = [];
  for (let choice = trail; choice; choice = choice.previous) {
    if (choice.at.op !== "jump") continue;
    const { instructions, exit } = blocks[choice.to];
    jumps.push([choice.at.site.line + 1, (instructions[0] ?? exit).site.line]);
  }
  return jumps;
}

function unseenIn({ procedure, world }: Run, state: State, from: Site, to: Site): string[] | undefined {
  const jumps = jumpsOf(procedure, state);
  const names = new Set<string>();
  for (const { instructions, exit } of procedure.blocks) {
    // The harm's operands run before it, though they are written after it.
    const harm = [...instructions, exit].findLastIndex(({ site }) => compareSites(site, to) === 0);
    for (const [at, one] of instructions.entries()) {
      if (one.op !== "call" || one.callee.op !== "function") continue;
      if (compareSites(one.site, from) < 0 || (compareSites(one.site, to) > 0 && at > harm)) continue;
      if (jumps.some(([first, end]) => one.site.line >= first && one.site.line < end)) continue;
      if (names.size < MOST_UNSEEN && !world.behaviourOf(one.callee.callee)) names.add(one.callee.callee.name);
    }
  }
  return names.size > 0 ? [...names] : undefined;
}

function beliefAt({ describer, world }: Run, site: Site): string | undefined {
  const callee = describer.callAt(site)?.callee;
  return callee?.op === "function" && !world.library.rowOf(callee.callee.name) ? callee.callee.name : undefined;
}

function chainOf(note: Note | undefined): Note[] {
  return note ? [...chainOf(note.after), note] : [];
}

function distinct(steps: readonly Step[]): Step[] {
  return steps.filter(({ line, column, message }, at) => {
    const before = steps[at - 1];
    return line !== before?.line || column !== before.column || message !== before.message;
  });
}

/** The last choices that the path made after its first cause. */
function branchesOf(run: Run, trail: Trail | undefined, since: number, causes: readonly Note[]): Note[] {
  const notes: Note[] = [];
  let hasTurned = false;
  let told: Site | undefined;
  for (let choice = trail; choice && choice.time > since; choice = choice.previous) {
    const { at, to, time } = choice;
    if (at.op === "turn") {
      if (!hasTurned) notes.push({ site: at.site, time, say: () => "The loop goes on to a later turn." });
      hasTurned = true;
      continue;
    }
    if (notes.length >= MOST_BRANCHES) continue;
    if ((at.op !== "branch" && at.op !== "switch") || causes.some((cause) => cause.time === time)) continue;
    // Of one condition's tests, the last decided it.
    const whole = at.op === "branch" ? (at.whole ?? { line: at.site.line, column: 0 }) : at.site;
    if (told && compareSites(told, whole) === 0) continue;
    told = whole;
    if (at.op === "branch") {
      notes.push({ site: at.site, time, say: () => run.describer.choice(at, to === at.ifTrue) });
    } else if (at.value.op !== "unknown") {
      const taken = at.cases.find((each) => each.to === to);
      const say = (): string => `${run.describer.value(at.value)} ${taken ? `is ${taken.least}` : "matches no case"}.`;
      notes.push({ site: at.site, time, say });
    }
  }
  return notes;
}
