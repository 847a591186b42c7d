import type { Checker, Event, Hooks, Rule } from "../engine/checker.js";
import { isNamedAsRemoval } from "../engine/collections.js";
import { evaluate } from "../engine/evaluate.js";
import { MANAGED } from "../engine/models/objects.js";
import { knownValueOf } from "../engine/ranges.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { isNamed, rootOf, type Term } from "../engine/terms.js";
import type { Note } from "../engine/witness.js";
import type { Instruction, Site } from "../ir/instructions.js";
import {
  callTestedBy,
  hasSkippedAssignment,
  hasTurned,
  hasTurnedInMacro,
  isAddressGiven,
  isInUnion,
  isSetOnLine,
  isSetSince,
  testsSince,
} from "./guesses.js";

const USE_AFTER_FREE: Rule = {
  id: "use-after-free",
  restsOnCall: true,
  cwe: 416,
  evidence: {
    dereferenced: 0.8,
    /** It is given to code that is not known. */
    passed: 0.55,
    returned: 0.6,
    /** The callee reaches through it under conditions that the path has not decided. */
    conditional: 0.5,
    /** The only reference that the function is seen to have was dropped. */
    unreferenced: 0.6,
  },
  examples: {
    flawed: "void f(char *p) { free(p); p[0] = 0; }",
    safe: "void f(char *p) { p[0] = 0; free(p); }",
  },
};

const DOUBLE_FREE: Rule = {
  id: "double-free",
  restsOnCall: true,
  cwe: 415,
  evidence: {
    released: 0.82,
    /** The second only may release it. */ dropped: 0.55,
    /** The second releases it only on some paths. */ conditional: 0.4,
  },
  examples: {
    flawed: "int f(char *p, int bad) { if (bad) free(p); free(p); return bad; }",
    safe: "int f(char *p, int bad) { if (bad) free(p); if (!bad) free(p); return bad; }",
  },
};

const INVALID_FREE: Rule = {
  id: "invalid-free",
  cwe: 590,
  evidence: { named: 0.75, /** It points inside its block. */ moved: 0.6 },
  examples: {
    flawed: "void f(void) { char line[40]; char *text = line; free(text); }",
    safe: "void f(int n) { char line[40]; char *text = n > 40 ? malloc(n) : line; if (text != line) free(text); }",
  },
};

const MISMATCHED_FREE: Rule = {
  id: "mismatched-free",
  cwe: 762,
  evidence: { family: 0.85 },
  examples: {
    flawed: 'void f(void) { FILE *p = popen("ls", "r"); if (p) fclose(p); }',
    safe: 'void f(void) { FILE *p = popen("ls", "r"); if (p) pclose(p); }',
  },
};

/** What takes a pointer out of a collection only compares it. */
const COMPARES = /(?:^|[:_.>])(?:remove|erase)(?:_?(?:all|one))?$/i;

/** How the function that is being run spells an event's value, which a callee has another name for. */
function ownNameOf(run: Run, state: State, { value, subject, within }: Event): string {
  if (!within || run.at.op !== "call") return subject();
  const given = run.at.arguments.find(
    (one) => one.value.op === "register" && evaluate(run, state, one.value) === value,
  );
  return given ? run.describer.value(given.value) : "";
}

/** Whether a variable has mostly got a new value since its release: from a loop's search, or through its address. */
function mayBeSetAgain(run: Run, state: State, variable: string, { time }: Note): boolean {
  if (!/^\w+$/.test(variable)) return false;
  if (hasTurned(state, time) && isAddressGiven(run, variable)) return true;
  return hasSkippedAssignment(run, state, variable, time, true);
}

/** The doubt of what all but never happens, such as a list still holding what was unlinked. */
const FAR_FETCHED = 3;
const NEAR = 4;

/** Whether a release comes right after a call or a macro that is named for taking something out of a list. */
function isUnlinkedAt({ procedure: { blocks }, describer }: Run, { line }: Site): boolean {
  const unlinks = (one: Instruction): boolean =>
    one.site.line < line &&
    one.site.line >= line - NEAR &&
    isNamedAsRemoval(one.site.macro ?? (one.op === "call" ? describer.callee(one) : ""));
  return blocks.some(({ instructions }) => instructions.some(unlinks));
}

/** Objects are reset by copying a global such as `chunk_empty`, whose pointers are null. */
function isOfEmptyGlobal({ kind, left }: Term): boolean {
  const holder = kind === "load" && left?.kind === "field" ? rootOf(left) : undefined;
  return holder?.kind === "global" && /empty|none|null|nil|zero/i.test(holder.name);
}

function isLink(address: Term | undefined): boolean {
  return /(?:^|_)(?:next|prev|first|head)$/.test(address?.field?.name ?? "");
}

/** Whether a loop has since asked if a list is empty. It would never end unless each turn took its element out. */
function isEmptying(run: Run, { trail }: State, { time }: Note): boolean {
  for (let choice = trail; choice && choice.time > time; choice = choice.previous) {
    const { at } = choice;
    if (at.op !== "branch" || !at.isLoop) continue;
    const call = callTestedBy(run, at);
    if (/empty/i.test(call ? run.describer.callee(call) : (at.site.macro ?? ""))) return true;
  }
  return false;
}

function start(run: Run): Hooks {
  /** A loop that releases a list's head until none is left has unlinked it, in a way that was not followed. */
  function doubtOf(state: State, event: Event, released: Note | undefined): number {
    const { value, subject } = event;
    if (isOfEmptyGlobal(rootOf(value))) return FAR_FETCHED;
    const isReadAgain =
      released && (rootOf(value).kind === "load" || released.site === run.at.site) && hasTurned(state, released.time);
    if (isReadAgain && isUnlinkedAt(run, released.site)) return FAR_FETCHED;
    const root = rootOf(value);
    const isElement = root.kind !== "parameter" && !state.resources.get(root)?.acquired;
    if (released && isElement && isEmptying(run, state, released)) return FAR_FETCHED;
    // A release that is tried again is taken by its author to have failed.
    if (released?.site === run.at.site && run.at.op === "call" && run.at.to !== undefined) return 1;
    if (released?.site === run.at.site && hasTurnedInMacro(state)) return 1;
    if (released && mayBeSetAgain(run, state, ownNameOf(run, state, event), released)) return 1;
    if (!released || rootOf(value).kind !== "load" || released.time >= run.time) return 0;
    // Each member of a union is released under a test of its own, which says that it is the one in use.
    if (isInUnion(root.left) && testsSince(state, released.time) > 0) return 1;
    // A store through a link's back pointer has changed what its predecessor holds.
    if (isLink(root.left) && !/^\w+$/.test(subject()) && isUnlinkedAt(run, released.site)) return FAR_FETCHED;
    // A callee that frees what lies deep in an object has mostly replaced it, out of its summary's sight.
    if (released.inner && rootOf(value).depth > 1) return 1;
    const { site } = run.at;
    if (released.site === site || (released.site.line === site.line && site.macro && run.loops > 0)) return 1;
    // What is read from a list again was mostly unlinked before its release.
    if (isSetSince(run, subject(), released.site.line)) return 1;
    return Number(released.site.line > site.line && !isSetOnLine(run, subject()));
  }

  /** By object: the key of the mark that a path has dropped its reference. */
  const drops = new Map<Term, Term>();

  /** A reference that was never shared nor counted again may be the last. */
  function drop(state: State, event: Event): void {
    const { value, actor, subject, detail } = event;
    if (again(state, event, detail === "perhaps" ? "conditional" : "dropped")) return;
    const resource = state.resources.get(value);
    const isOnly = resource ? resource.status === "held" && resource.loans.length === 0 : value.kind === "parameter";
    if (!isOnly || run.world.library.rowOf(actor ?? "")?.drops === undefined) return;
    drops.set(value, run.terms.operation("dropped", value));
    state.marks.set(
      drops.get(value) as Term,
      run.note(() => `${actor} drops the reference to ${subject()}, which may be the last.`),
    );
  }

  function dereference(state: State, event: Event): void {
    use(state, event, "dereferenced");
    const mark = drops.size > 0 ? drops.get(event.value) : undefined;
    const dropped = mark && state.marks.get(mark);
    if (!dropped || event.within?.isConditional) return;
    const harm = (): string => `${event.subject()} is used after its reference was dropped.`;
    run.report(state, {
      rule: USE_AFTER_FREE,
      evidence: "unreferenced",
      causes: [dropped],
      harm,
      event,
      key: dropped.site.line,
    });
  }

  function use(state: State, event: Event, evidence: string): void {
    const { status, released, family } = state.resources.get(rootOf(event.value)) ?? {};
    if (status !== "released" || !released) return;
    // A subscript of a type that is not in sight seems to point into its key.
    const isKey = family === "stack" && !rootOf(event.value).name;
    const ended = family === "stack" ? "its scope has ended" : "it was released";
    run.report(state, {
      rule: USE_AFTER_FREE,
      evidence: event.within?.isConditional ? "conditional" : evidence,
      causes: [released],
      harm: () => `${event.subject()} is used after ${ended}.`,
      event,
      doubt: doubtOf(state, event, released) + Number(isKey),
      key: `${released.site.line}`,
      group: "released",
    });
  }

  function again(state: State, event: Event, evidence: string): boolean {
    const { status, released, family } = state.resources.get(rootOf(event.value)) ?? {};
    if (status !== "released" || family === "stack" || family === MANAGED) return false;
    const harm = (): string => `${event.actor} releases ${event.subject()} again.`;
    run.report(state, {
      rule: DOUBLE_FREE,
      evidence,
      causes: [released],
      harm,
      doubt: doubtOf(state, event, released),
      key: `${released?.site.line}`,
      group: "released",
    });
    return true;
  }

  function release(state: State, event: Event): void {
    if (again(state, event, "released")) return;
    const { value, detail, actor, subject } = event;
    const root = rootOf(value);
    const resource = state.resources.get(root);
    if (!detail) return;
    if (isNamed(root) || resource?.family === "stack") {
      // A loop that outgrows a local buffer tells by a size whether it has, and later turns do not keep the two together.
      // What holds a list's head, and a temporary, only seem to be on the stack.
      const isSeeming = root.kind === "local" && (!root.name || (value.kind === "sum" && value.value < 0));
      // What a loop or a callee frees, it mostly tells from the rest by a flag.
      const isChosen = run.loops > 0 || (run.at.op === "call" && run.at.to !== undefined);
      const doubt = Number(hasTurned(state, 0) || isSeeming || isChosen);
      const place = root.kind === "string" ? "a literal" : root.kind === "global" ? "a global" : "on the stack";
      const harm = (): string => `${actor} frees ${subject()}, which is ${place}.`;
      run.report(state, { rule: INVALID_FREE, evidence: "named", causes: [resource?.acquired], harm, doubt });
    } else if (resource?.family && resource.acquired && resource.family !== detail) {
      const harm = (): string =>
        resource.family === MANAGED
          ? `${actor} releases ${subject()}, which its container owns.`
          : `${actor} releases ${subject()}, but what ${resource.family} gives needs its own counterpart.`;
      run.report(state, { rule: MISMATCHED_FREE, evidence: "family", causes: [resource.acquired], harm });
    } else if (resource?.family === detail && resource.acquired && value.base === root) {
      const offset = knownValueOf(state, run.terms.add(value, root, -1));
      const harm = (): string => `${actor} frees ${subject()}, which points ${offset} bytes into its block.`;
      // A project's own free may step back over a header.
      if (offset && run.world.library.rowOf(actor ?? ""))
        run.report(state, { rule: INVALID_FREE, evidence: "moved", causes: [resource.acquired], harm, cwe: 761 });
    }
  }

  return {
    on: {
      dereference,
      pass(state, event) {
        if (!COMPARES.test(event.actor ?? "")) use(state, event, "passed");
      },
      drop,
      release,
    },
    onEnd(outcomes) {
      for (const { state, value, exit } of outcomes) {
        if (!value?.isPointer || run.procedure.returns?.kind !== "pointer" || rootOf(value).kind === "local") continue;
        run.moveTo(exit);
        use(state, { kind: "use", value, subject: () => "The result" }, "returned");
      }
    },
  };
}

export const lifetimes: Checker = { rules: [USE_AFTER_FREE, DOUBLE_FREE, INVALID_FREE, MISMATCHED_FREE], start };
