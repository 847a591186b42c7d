import { assume } from "../engine/assume.js";
import type { Invocation } from "../engine/calls.js";
import type { Checker, Event, Hooks, Rule } from "../engine/checker.js";
import { backedRegionOf, regionOf } from "../engine/memory.js";
import { intervalOf } from "../engine/ranges.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { atomsOf, rootOf, type Term } from "../engine/terms.js";
import type { Site } from "../ir/instructions.js";
import { doubtOf, type Extent } from "./bounds-guesses.js";
import { type Excess, excessOf } from "./extremes.js";
import { lastBranchOf } from "./guesses.js";
import { type Unmeasured, unmeasuredCopy } from "./unmeasured.js";

const EVIDENCE: Readonly<Record<Excess["evidence"] | Unmeasured | "late test" | "whole size", number>> = {
  /** The same condition goes on to test the index. */
  "late test": 0.65,
  /** It is out of bounds on every run of the path. */
  certain: 0.8,
  /** The same, but only for the values that the path's branches leave. */
  implied: 0.3,
  /** It is on a loop's last turn. */
  loop: 0.7,
  /** A test lets it go one element too far. */
  "off by one": 0.65,
  /** A test bounds it, but by more than the buffer holds. */
  "loose test": 0.35,
  /** A string is copied whole from an array that can hold more. */
  "larger source": 0.45,
  /** A text of any length is copied whole, and nothing shows that it can be long. */
  unmeasured: 0.15,
  /** The same, but other files give the text, and the function limits its copy to another member of the struct. */
  "unlike its neighbour": 0.5,
  /** A call is given a place inside an array, with the size of all of it. */
  "whole size": 0.55,
  /** It is a result that can be -1, or more than was written. */
  result: 0.55,
  remote: 0.8,
  local: 0.7,
  operator: 0.6,
  decoded: 0.55,
  random: 0.4,
};

const WRITE: Rule = {
  id: "out-of-bounds-write",
  cwe: 787,
  evidence: EVIDENCE,
  examples: {
    flawed: "void f(int s) { char b[64]; unsigned n; recv(s, &n, sizeof n, 0); if (n > 64) return; b[n] = 0; }",
    safe: "void f(int s) { char b[64]; int n; recv(s, &n, sizeof n, 0); if (n >= sizeof b) return; b[n] = 0; }",
  },
};

const READ: Rule = {
  id: "out-of-bounds-read",
  cwe: 125,
  evidence: EVIDENCE,
  examples: {
    flawed: "int t[8]; int f(void) { int s = 0; for (int i = 0; i <= 8; i++) s += t[i]; return s; }",
    safe: "int t[8]; int f(void) { int s = 0; for (int i = 0; i < 8; i++) s += t[i]; return s; }",
  },
};

const UNTERMINATED: Rule = {
  id: "unterminated-string",
  cwe: 170,
  evidence: { filled: 0.5 },
  examples: {
    flawed: "int f(int s) { char b[64]; recv(s, b, sizeof b, 0); return strlen(b); }",
    safe: "int f(int s) { char b[64]; recv(s, b, sizeof b, 0); b[63] = 0; return strlen(b); }",
  },
};

const READS_NUMBER = /^(?:ato(?:i|f|ll?)|strto(?:d|u?ll?)|sscanf)$/;

/** The object that an address must stay in. A member that is no array may be the start of a run of members. */
export function extentOf({ terms }: Run, state: State, address: Term): Extent | undefined {
  const start = regionOf(address);
  const size = state.resources.get(start)?.size;
  if (size) return { start, size };
  return start.size === undefined ||
    (start.kind === "field" && (!start.isArray || start.size === 1 || start.field?.isInUnion))
    ? undefined
    : { start, size: terms.number(start.size) };
}

function start(run: Run): Hooks {
  const { terms } = run;

  /** By line: accesses that nothing shows to be in bounds. */
  const unproven = new Map<number, { event: Event; past: Term; site: Site }[]>();

  /** The lines of loops that also end at an element of some value. */
  const sentinels = new Set<number>();

  /** In `a[i] && i < N` the test says that `i` can be N, and comes too late. */
  function onTest(state: State, condition: Term): void {
    if (condition.kind !== "operation" || run.at.site.macro) return;
    const isLoop = run.at.op === "branch" && run.at.isLoop;
    if (isLoop && condition.name === "!=" && condition.left?.kind === "load") sentinels.add(run.at.site.line);
    if (!/^[<>]/.test(condition.name)) return;
    for (const { event, past, site } of unproven.get(run.at.site.line) ?? []) {
      const tested = terms.add(condition.left as Term, condition.right as Term, -1);
      if (tested.core !== past.core || site.column > run.at.site.column) continue;
      const [over, under] = [state.fork(), state.fork()];
      if (!assume(terms, over, condition, true) || !assume(terms, under, condition, false)) continue;
      const ends = [intervalOf(over, past), intervalOf(under, past)];
      if (!ends.some(({ least }) => least > 0) || !ends.some(({ most }) => most <= 0)) continue;
      const harm = (): string => `This reaches into ${event.subject()} before its index is tested.`;
      run.report(state, { rule: event.kind === "read" ? READ : WRITE, evidence: "late test", causes: [], harm, site });
    }
  }

  function noteUnproven(event: Event, past: Term): void {
    const { site } = run.at;
    unproven.set(site.line, [...(unproven.get(site.line) ?? []).slice(-3), { event, past, site }]);
  }

  function access(state: State, event: Event): void {
    const { value, size = terms.one, kind, subject, actor } = event;
    const extent = extentOf(run, state, value);
    const offset = terms.add(value, regionOf(value), -1);
    const isDirect = !event.within && !actor && offset.kind !== "number";
    if (isDirect && run.loops > 0 && isCountingDown(offset) && intervalOf(state, offset).least < 0)
      noteUnproven(event, terms.times(offset, -1));
    if (!extent) {
      const isTelling =
        (size.kind !== "number" || size.value > 8 || offset !== terms.zero) &&
        isBounded(state, terms.add(offset, size));
      const region = regionOf(value);
      const isGiven =
        region.kind === "parameter" ||
        (region.kind === "load" &&
          region.isInput &&
          region.depth === 1 &&
          (actor !== undefined || region.left?.kind !== "field"));
      // A count cut down to the room that is left rests on a test of several members, which a summary does not keep.
      const isClamped = atomsOf(size).filter((atom) => atom.kind === "load").length > 1;
      if (isGiven && isTelling && !isClamped) run.defer(state, event);
      return;
    }
    const past = terms.add(terms.add(offset, size), extent.size, -1);
    // A count that is the block's own size fits it, however huge.
    const over = excessOf(run, state, past) ?? (actor && size !== extent.size ? negativeSize(state, size) : undefined);
    const under =
      over || (offset.kind === "number" && offset.value >= 0)
        ? undefined
        : (excessOf(run, state, terms.times(offset, -1)) ?? (event.within && firstTurnBefore(offset)));
    const excess = over ?? under;
    if (!excess) {
      const evidence = unmeasuredCopy(run, state, event, extent);
      if (evidence) {
        const harm = (): string =>
          `${actor} copies a text of any length to ${subject()}, which has ${extent.size.value} bytes.`;
        run.report(state, { rule: WRITE, evidence, causes: [], harm, key: `unmeasured ${run.at.site.line}` });
      }
      if (isDirect && intervalOf(state, past).most > 0) noteUnproven(event, past);
      const isOpen = intervalOf(state, past).most > 0 || intervalOf(state, offset).least < 0;
      const reach = terms.add(offset, size);
      const isGiven =
        reach.isOpen ||
        atomsOf(reach).some((atom) => state.ranges.get(atom)?.limit?.isInput && state.ranges.get(atom)?.limit?.isOpen);
      if (isOpen && isGiven) deferOwn(state, event, extent);
      return;
    }
    const root = rootOf(extent.start);
    const resource = state.resources.get(root);
    const isStack = root.kind === "local" || root.name.startsWith("stack ") || resource?.family === "stack";
    const cwe =
      kind === "read"
        ? 125
        : under
          ? 124
          : isStack
            ? 121
            : resource?.acquired || root.name.startsWith("heap ")
              ? 122
              : 787;
    const name = (): string => (extent.start.kind === "local" && extent.start.name) || subject();
    const bytes = extent.size.kind === "number" ? `, which has ${bytesIn(extent.size.value)}` : "";
    const harm = (): string =>
      `${actor ?? "This"} ${excess.evidence === "certain" ? `${kind}s` : `can ${kind}`} ${under ? "before the start" : "past the end"} of ${name()}${bytes}. ${reachOf(state, under ? offset : terms.add(offset, size), under !== undefined)}`.trim();
    const overrun = { event, extent, excess, offset, past, isUnder: under !== undefined };
    const hasSentinel = excess.evidence === "loop" && sentinels.has(excess.causes[0]?.site.line ?? 0);
    const doubt = doubtOf(run, state, overrun) + Number(hasSentinel);
    // Overruns of one buffer with no branch between them are one flaw.
    const stretch = excess.evidence === "certain" ? (lastBranchOf(state)?.site.line ?? 0) : run.at.site.line;
    const [cause] = excess.causes;
    // One test would mend all that a value from outside lets go wrong.
    const flaw =
      excess.evidence === "loop"
        ? name()
        : `${cause?.site.line ?? stretch} ${cause && excess.evidence !== "off by one" ? kind : name()}`;
    const causes = [extent.start === root ? resource?.acquired : undefined, ...excess.causes];
    run.report(state, {
      rule: kind === "read" ? READ : WRITE,
      evidence: excess.evidence,
      causes,
      harm,
      event,
      cwe,
      doubt,
      key: `${under ? "under" : "over"} ${flaw}`,
    });
  }

  /** A count that outside data can make negative is huge. */
  function negativeSize(state: State, size: Term): Excess | undefined {
    const excess = size.kind === "number" ? undefined : excessOf(run, state, terms.times(size, -1));
    return excess?.evidence === "loose test" || excess?.evidence === "off by one" ? undefined : excess;
  }

  /** A caller cannot name this function's buffer, so it is told of one of the same size. */
  function deferOwn(state: State, event: Event, { start: own, size }: Extent): void {
    if (own.isInput) {
      run.defer(state, event);
      return;
    }
    if (size.kind !== "number") return;
    const stand = terms.named("global", `${rootOf(own).kind === "local" ? "stack" : "heap"} ${size.value}`, (term) => {
      term.size = size.value;
    });
    run.defer(state, { ...event, value: terms.moved(stand, terms.add(event.value, own, -1)) });
  }

  function string(state: State, event: Event): void {
    const region = backedRegionOf(state, event.value);
    const cause = region && state.backings.get(region)?.unterminated;
    if (!cause || !(region.isArray || state.resources.get(region)?.size) || region !== regionOf(event.value)) return;
    const harm = (): string => `${event.actor} reads ${event.subject()} up to a terminator that it may not have.`;
    // A number in a file ends at its newline, where its reader stops.
    const isFile = state.backings.get(region)?.content?.taint?.source === "local";
    const doubt = Number(isFile && READS_NUMBER.test(event.actor ?? ""));
    run.report(state, { rule: UNTERMINATED, evidence: "filled", causes: [cause], harm, key: cause.site.line, doubt });
  }

  /** In `snprintf(line + used, sizeof line, …)` the size leaves out what is used. */
  function onCall(state: State, { call, values, name }: Invocation): void {
    for (let at = 1; at < values.length; at++) {
      const [place, size] = [call.arguments[at - 1], call.arguments[at].value];
      if (size.op !== "number" || !size.sizeOf || place.value.op !== "element" || place.isReadOnly) continue;
      const array = regionOf(values[at - 1]);
      if (!array.isArray || array.size !== size.value || size.value === place.value.stride) continue;
      if (intervalOf(state, terms.add(values[at - 1], array, -1)).most <= 0) continue;
      const spelt = (): string => run.describer.pointer(place.value);
      const harm = (): string => `${name} is given a place inside ${spelt()}, but the size of all of it.`;
      run.report(state, { rule: WRITE, evidence: "whole size", causes: [], harm, key: `whole ${array.id}` });
    }
  }

  return { on: { read: access, write: access, string }, onTest, onCall };
}

/** A callee's loop is told of by its later turns, and the earliest of those starts before the buffer. */
function firstTurnBefore({ kind, value, atoms, factors }: Term): Excess | undefined {
  const isBefore = kind === "sum" && value < 0 && atoms.every(({ step }, at) => step > 0 && factors[at] > 0);
  return isBefore ? { evidence: "certain", causes: [] } : undefined;
}

function isCountingDown({ atoms, factors }: Term): boolean {
  return atoms.some(({ step }, at) => step > 0 && factors[at] < 0);
}

/** A caller could tell how far it reaches. */
function isBounded(state: State, reach: Term): boolean {
  return atomsOf(reach).every((atom) => atom.isOpen || atom.taint || state.ranges.get(atom)?.limit);
}

function reachOf(state: State, reach: Term, isUnder: boolean): string {
  const { least, most } = intervalOf(state, reach);
  const end = isUnder ? least : most;
  if (Math.abs(end) >= 2 ** 27) return "";
  return isUnder ? `The offset goes down to ${end}.` : `It reaches ${least === most ? "" : "up to "}${bytesIn(end)}.`;
}

function bytesIn(count: number): string {
  return count === 1 ? "1 byte" : `${count} bytes`;
}

export const bounds: Checker = { rules: [WRITE, READ, UNTERMINATED], start };
