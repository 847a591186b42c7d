/** What one path of C or C++ knows at an event, in words. */
import { extentOf } from "../checkers/bounds.js";
import { partsOf as operandsOf } from "../checkers/extremes.js";
import { isCleared } from "../checkers/injections.js";
import { HUGE } from "../engine/assume.js";
import type { Event, EventKind } from "../engine/checker.js";
import { regionOf } from "../engine/memory.js";
import { canBe, intervalOf, isTelling, knownValueOf, relatedIntervalOf } from "../engine/ranges.js";
import type { Run } from "../engine/run.js";
import type { Resource, State } from "../engine/state.js";
import { partsOf } from "../engine/strings.js";
import { atomsOf, isNamed, rootOf, type Term } from "../engine/terms.js";
import { type Note, stepsOf } from "../engine/witness.js";
import type { Step } from "../hazard.js";
import type { Call } from "../ir/instructions.js";
import type { Harm } from "../library/rows.js";
import type { Verdict } from "./remarks.js";

/** A call that was given a value, of code with no library row. */
export interface Handling {
  readonly name: string;
  readonly line: number;
  readonly isUnknown: boolean;
}

export interface Scene {
  readonly run: Run;
  readonly state: State;
  readonly handlings: ReadonlyMap<Term, readonly Handling[]>;
  /** By branch: the values that it has tested. */
  readonly tested: ReadonlyMap<unknown, ReadonlySet<Term>>;
}

const HARMS: Readonly<Record<string, Harm>> = {
  command: "command",
  program: "command",
  sql: "sql",
  path: "path",
  format: "format",
  code: "code",
};

export function termsIn(value: Term): Term[] {
  return [value, rootOf(value), ...atomsOf(value).flatMap(operandsOf)];
}

function told({ run }: Scene, ...notes: readonly (Note | undefined)[]): Step[] {
  return notes.flatMap((note) => stepsOf(note, run.path));
}

/** The path's own tests of a value, and of the sums that it is part of. */
function testsOf(scene: Scene, value: Term): Step[] {
  const parts = termsIn(value).filter(({ kind }) => kind !== "number");
  const { run, state, tested } = scene;
  const choices: Step[] = [];
  for (let trail = state.trail; trail; trail = trail.previous) {
    const { at, to } = trail;
    if (at.op === "branch" && parts.some((part) => tested.get(at)?.has(part)))
      choices.push({ path: run.path, line: at.site.line, message: run.describer.choice(at, to === at.ifTrue) });
  }
  // A join drops the paths' choices, and keeps the ranges that they share.
  const bounds = [...state.ranges].flatMap(([term, { leastTest, mostTest }]) =>
    termsIn(term).some((part) => parts.includes(part)) ? told(scene, leastTest, mostTest) : [],
  );
  return [...choices, ...bounds.filter(({ line }) => !choices.some((choice) => choice.line === line))];
}

function handlingsOf({ run, handlings }: Scene, value: Term, isUnknown: boolean, does: string): Step[] {
  return termsIn(value)
    .flatMap((term) => handlings.get(term) ?? [])
    .filter((handling) => handling.isUnknown === isUnknown && handling.line !== run.at.site.line)
    .map(({ name, line }) => ({ path: run.path, line, message: `${name} ${does}.` }));
}

function makersOf({ run }: Scene, value: Term): Step[] {
  return termsIn(value).flatMap(({ origin }) =>
    origin?.isUnknown
      ? {
          path: run.path,
          line: origin.note.site.line,
          message: `It comes from ${origin.callee}, which is unknown code.`,
        }
      : [],
  );
}

/** A flaw is ruled out: by the function's tests, or else by what its callees' bodies do. */
function safe(scene: Scene, value: Term, message: string): Verdict {
  const tests = testsOf(scene, value);
  const isNarrowed = (term: Term): boolean => {
    const range = scene.state.ranges.get(term);
    return range !== undefined && isTelling(range, term) && !range.leastTest && !range.mostTest;
  };
  const callees = termsIn(value).some(isNarrowed)
    ? handlingsOf(scene, value, false, "leaves only such values, as its body shows")
    : [];
  return { kind: callees.length > 0 ? "summary" : "guard", message, because: [...tests, ...callees] };
}

/** Nothing rules a flaw out. That alone is no reason to report one. */
function open(scene: Scene, value: Term, message: string): Verdict {
  const sources = told(scene, ...termsIn(value).map(({ taint }) => taint?.note));
  const given = handlingsOf(
    scene,
    value,
    true,
    "is given it, and is unknown code, which may have tested or changed it",
  );
  const unknown = [...makersOf(scene, value), ...given];
  const because = [...sources, ...testsOf(scene, value), ...unknown];
  if (unknown.length > 0) return { kind: "unknown", message, because };
  const why =
    sources.length > 0
      ? "Outside data has a part in it."
      : value.isOpen
        ? "That depends on the caller, and is judged at each call."
        : "No outside data was seen to decide it.";
  return { kind: "unproven", message: `${message} ${why}`, because };
}

function dereference(scene: Scene, { value, subject }: Event): Verdict | undefined {
  const { state } = scene;
  const resource = state.resources.get(value);
  if (resource?.status === "released")
    return { kind: "unsafe", message: `${subject()} has been released.`, because: told(scene, resource.released) };
  if (isNamed(value) || value.kind === "undefined") return undefined;
  if (knownValueOf(state, value) === 0)
    return { kind: "unsafe", message: `${subject()} is null on some path.`, because: testsOf(scene, value) };
  if (canBe(state, value, 0)) return open(scene, value, `No path shows ${subject()} to be null or released.`);
  const verdict = safe(scene, value, `${subject()} is not null, and no path has released it.`);
  const because = [...(verdict.because ?? []), ...told(scene, state.marks.get(value))];
  const keepers = handlingsOf(scene, value, true, "is given it, and is unknown code, which is not taken to release it");
  return { ...verdict, kind: keepers.length > 0 ? "unknown" : verdict.kind, because: [...because, ...keepers] };
}

function access(scene: Scene, { kind, value, size, subject, actor = "This" }: Event): Verdict {
  const { run, state } = scene;
  const { terms } = run;
  const extent = extentOf(run, state, value);
  const does = `${actor} ${kind}s ${subject()}`;
  if (!extent) {
    const because = makersOf(scene, rootOf(value));
    const judged = regionOf(value).isInput ? " A caller that knows it judges the access." : "";
    const message = `${does}, whose size is not known here.${judged}`;
    return { kind: because.length > 0 ? "unknown" : "unproven", message, because };
  }
  const offset = terms.add(value, regionOf(value), -1);
  const reach = terms.add(offset, size ?? terms.one);
  const past = terms.add(reach, extent.size, -1);
  const room = extent.size.kind === "number" ? `, which has ${extent.size.value} bytes,` : ",";
  const [over, under] = [past, offset].map((term) => relatedIntervalOf(terms, state, term));
  if (over.most <= 0 && under.least >= 0) return safe(scene, past, `${does}${room} and stays within it.`);
  if (over.most <= 0) return open(scene, offset, `${does}${room} and nothing keeps its offset from being negative.`);
  const { most } = intervalOf(state, reach);
  return open(scene, past, `${does}${room} and ${most < HUGE ? `may reach ${most} bytes` : "has no known bound"}.`);
}

function index(scene: Scene, { value, size, subject }: Event): Verdict | undefined {
  const { terms } = scene.run;
  if (!size) return undefined;
  const past = terms.add(value, size, -1);
  return relatedIntervalOf(terms, scene.state, past).most < 0
    ? safe(scene, past, `${subject()} has the element that is reached.`)
    : open(scene, past, `Nothing shows that ${subject()} has the element that is reached.`);
}

function sink(scene: Scene, { value, detail = "", subject, actor }: Event): Verdict | undefined {
  const harm = HARMS[detail];
  if (!harm) return undefined;
  const takes = `${actor} is a sink (${harm}) for ${subject()}`;
  const parts = partsOf(value).filter(({ taint, isOpen }) => taint || isOpen);
  const harmful = parts.filter((text) => !isCleared(scene.state, text, harm));
  const sources = told(scene, ...parts.map(({ taint }) => taint?.note));
  if (harmful.some(({ taint }) => taint))
    return { kind: "unsafe", message: `${takes}, which holds outside data.`, because: sources };
  if (harmful.length > 0) return open(scene, harmful[0], `${takes}, which may hold anything.`);
  if (parts.length > 0) {
    const because = [...sources, ...parts.flatMap((text) => testsOf(scene, text))];
    return { kind: "guard", message: `${takes}, which a test or a sanitiser has cleared.`, because };
  }
  if (value.kind === "string") return { kind: "guard", message: `${takes}, which is a constant.` };
  const text = value.left ?? value;
  const because = [...makersOf(scene, text), ...handlingsOf(scene, text, true, "may fill it, and is unknown code")];
  const message = `${takes}, in which no outside data was seen.`;
  return { kind: because.length > 0 ? "unknown" : "unproven", message, because };
}

function divide(scene: Scene, { value, subject }: Event): Verdict {
  return canBe(scene.state, value, 0)
    ? open(scene, value, `Nothing keeps the divisor ${subject()} from being 0.`)
    : safe(scene, value, `The divisor ${subject()} is not 0.`);
}

function compute(scene: Scene, { value, size, detail, subject }: Event): Verdict {
  const { least, most } = intervalOf(scene.state, value);
  return least >= Number(detail) && most <= (size?.value ?? Infinity)
    ? safe(scene, value, `${subject()} fits its type.`)
    : open(scene, value, `Nothing keeps ${subject()} within its type.`);
}

function allocate(scene: Scene, { value, actor }: Event): Verdict {
  const { least, most } = intervalOf(scene.state, value);
  return least >= 0 && most < HUGE
    ? safe(scene, value, `${actor} is asked for at most ${most} bytes.`)
    : open(scene, value, `Nothing bounds the size that ${actor} is asked for.`);
}

function release(scene: Scene, { value, subject, actor }: Event): Verdict {
  const resource = scene.state.resources.get(rootOf(value));
  if (resource?.status === "released")
    return {
      kind: "unsafe",
      message: `${subject()} has been released already.`,
      because: told(scene, resource.released),
    };
  const because = handlingsOf(scene, value, true, "is given it, and is unknown code, which is not taken to release it");
  const message = `${actor} releases ${subject()}, which no path has released before.`;
  return { kind: because.length > 0 ? "unknown" : "guard", message, because };
}

export const VERDICTS: Readonly<Partial<Record<EventKind, (scene: Scene, event: Event) => Verdict | undefined>>> = {
  dereference,
  read: access,
  write: access,
  index,
  sink,
  divide,
  compute,
  allocate,
  release,
};

/** What has become of a resource where a path leaves its function. */
export function fateOf(scene: Scene, { status, released, loans }: Resource, isReturned: boolean): Verdict {
  const { path, describer } = scene.run;
  const made = "What is acquired here";
  if (status === "released") return { kind: "guard", message: `${made} is released.`, because: told(scene, released) };
  if (isReturned) return { kind: "guard", message: `${made} is returned, so the caller must release it.` };
  if (status !== "held") return { kind: "guard", message: `${made} is stored or handed on, and has another owner.` };
  const because = loans.map(({ call }) => ({
    path,
    line: (call as Call).site.line,
    message: `${describer.callee(call as Call)} is given it, and may have taken it over.`,
  }));
  return { kind: because.length > 0 ? "unknown" : "unsafe", message: `${made} is not seen to be released.`, because };
}
