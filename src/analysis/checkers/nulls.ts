import { exclude } from "../engine/assume.js";
import type { Checker, Event, Hooks, Rule } from "../engine/checker.js";
import { canBe, knownValueOf } from "../engine/ranges.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import type { Origin, Term } from "../engine/terms.js";
import { type Note, trailUntil } from "../engine/witness.js";
import type { Exit, Instruction } from "../ir/instructions.js";
import { type Convention, withNullDefault } from "../library/releasers.js";
import {
  callTestedBy,
  guessesOfDistance,
  hasBranchedSince,
  hasCalledHandler,
  hasGoneRound,
  hasSkippedAssignment,
  isMereGuard,
  isTestOfCopy,
  repeatsTestedCall,
} from "./guesses.js";
import { hasPolicy, ignoresFailureOf, isFirmware, isLeftUntested } from "./policy.js";

const NULL_DEREFERENCE: Rule = {
  id: "null-dereference",
  cwe: 476,
  evidence: {
    /** The function's own test has shown it to be null. */
    tested: 0.65,
    /** The same, but the caller gave it, and later tests, which may go with that one, lie between. */
    "tested earlier": 0.4,
    /** The same, but it is an argument, and the test only guards another use. It is mostly needless. */
    guarded: 0.4,
    /** The same, and a callee reaches through it after further tests. */
    "tested, in a callee": 0.45,
    /** A loop has run until it was null, which the code mostly knows that it will not. */
    exhausted: 0.35,
    /** It was set to null, and no branch lies between. */
    certain: 0.85,
    /** It was set to null, and nothing between sets it, or only what a `goto` has skipped. */
    assigned: 0.55,
    /** It was set to null, and the path has gone round what sets it. The tests mostly go together. */
    skipped: 0.4,
    conditional: 0.15,
  },
  examples: {
    flawed: 'int f(int *p) { if (!p) puts("none"); return *p; }',
    safe: "int f(int *p) { if (!p) abort(); return *p; }",
  },
};

const UNCHECKED_RESULT: Rule = {
  id: "unchecked-null-result",
  restsOnCall: true,
  cwe: 476,
  evidence: {
    /** An allocation's result, in a project that does not plainly let allocations fail. */
    allocation: 0.65,
    /** The same, in a function that has no way to tell of failure. */
    unreportable: 0.4,
    /** Nearly all other callers test this function's result. */
    convention: 0.55,
    /** The library says that the call can fail. */
    documented: 0.5,
    /** The callee has a path that returns null. */
    possible: 0.2,
  },
  examples: {
    flawed: "int *f(void) { int *p = malloc(sizeof *p); *p = 1; return p; }",
    safe: "int *f(void) { int *p = malloc(sizeof *p); if (p) *p = 1; return p; }",
  },
};

const LATE_TEST: Rule = {
  id: "use-before-null-test",
  cwe: 476,
  evidence: {
    /** Every path to the test has reached through it. */
    contradiction: 0.55,
    /** The same, but the caller gave it, so it is mostly the test that is needless. */
    needless: 0.09,
  },
  examples: {
    flawed: "int f(void) { int *p = find(); int v = *p; if (!p) return -1; return v; }",
    safe: "int f(void) { int *p = find(); if (!p) return -1; return *p; }",
  },
};

/** A convention needs this many callers that keep it, and this share of all. */
const FEWEST_KEEPERS = 5;
const USUAL_SHARE = 0.85;

class Nulls implements Hooks {
  readonly on = { dereference: this.dereference.bind(this) };
  /** By test: a path that had used the pointer, or nothing if one had not. */
  private readonly tests: Map<Exit | Instruction, { state: State; use: Note; pointer: Term } | undefined> = new Map();

  constructor(private readonly run: Run) {}

  private dereference(state: State, event: Event): void {
    const { run } = this;
    const { value, within } = event;
    if (value.kind === "undefined") return;
    // A null pointer with a count that may be zero does no harm.
    const mayBeEmpty = event.size !== undefined && canBe(state, event.size, 0);
    if (mayBeEmpty && !value.origin?.failure && (!value.isInput || knownValueOf(state, value) === 0)) return;
    if (knownValueOf(state, value) === 0) {
      this.reportNull(state, event);
      state.isOver = true;
      return;
    }
    if (run.wantsDeferred(value)) run.defer(state, event);
    if (!canBe(state, value, 0) || within?.isConditional || (mayBeEmpty && value.isInput)) return;
    // Any range shows that some path has tested it.
    if (value.origin && !state.ranges.get(value)) this.reportUnchecked(state, event, value.origin);
    exclude(run.terms, state, value, 0);
    if (!within && !run.at.site.macro && !event.actor) {
      state.marks.set(
        value,
        run.note(() => `${event.subject()} is dereferenced.`),
      );
    }
  }

  private harmOf({ subject, actor }: Event, how: string): () => string {
    return () => (actor ? `${actor} is given ${subject()} ${how}.` : `${subject()} is dereferenced ${how}.`);
  }

  private reportNull(state: State, event: Event): void {
    const { run } = this;
    const { value, within } = event;
    const range = state.ranges.get(value);
    const test = range?.mostTest ?? range?.leastTest;
    const harm = this.harmOf(event, "while it is null");
    // A test of a variable that may hold a standard stream is meant for its other values.
    if (/^std(in|out|err)$/.test(value.kind === "load" ? (value.left as Term).name : value.name)) return;
    if (test && this.isTestOfOther(state, event, test)) return;
    if (test) {
      const evidence = within?.isConditional
        ? "conditional"
        : test.isLoop
          ? "exhausted"
          : within && hasBranchedSince(state, test.time)
            ? "tested, in a callee"
            : !value.origin && hasBranchedSince(state, test.time)
              ? "tested earlier"
              : value.kind === "parameter" && isMereGuard(run, state, test.time)
                ? "guarded"
                : "tested";
      const cause = {
        ...test,
        say: () => `${test.say().replace(/ is tested here\.$/, "")} is tested, and the pointer is null.`,
      };
      const doubt = Number(hasCalledHandler(run, state, test.time)) + guessesOfDistance(run, state, event, test.time);
      run.report(state, { rule: NULL_DEREFERENCE, evidence, causes: [cause], harm, event, doubt, key: test.site.line });
    } else if (value.origin?.failure) {
      if (!within?.isConditional) this.reportUnchecked(state, event, value.origin);
    } else if (value.kind === "number") {
      const subject = event.subject();
      // It crashes on purpose.
      if (
        /crash|segfault|segv|abort/i.test(`${run.name} ${run.at.site.macro} ${subject}`) ||
        (subject === "0" && run.at.op === "store")
      )
        return;
      const cause = this.assignmentOf(state, subject);
      const isCertain = cause
        ? state.trail?.time === cause.time && !within
        : !state.trail && state.progress <= (event.actor ? 1 : 0);
      let evidence = isCertain ? "certain" : "conditional";
      if (cause && !isCertain) evidence = hasGoneRound(run, state, subject, cause) ? "skipped" : "assigned";
      if (within?.isConditional) evidence = "conditional";
      const doubt =
        cause && hasSkippedAssignment(run, state, subject, cause.time)
          ? 2
          : Number(within !== undefined && state.trail?.time !== cause?.time);
      run.report(state, {
        rule: NULL_DEREFERENCE,
        evidence,
        causes: [cause],
        harm,
        event,
        doubt,
        key: cause?.site.line,
      });
    }
  }

  /** Whether a test that has found a pointer null was not meant for it. */
  private isTestOfOther(state: State, { value, subject, within }: Event, { site, time }: Note): boolean {
    const { run } = this;
    // A call that gives back its argument gives null for other reasons.
    if (value.kind === "parameter" && callTestedBy(run, trailUntil(state.trail, time)?.at)) return true;
    if (!within && isTestOfCopy(run, trailUntil(state.trail, time)?.at, subject())) return true;
    // The cursor of a macro's loop over a circular list is never null, though the loop's body may ask.
    return run.loops > 0 && run.at.site.macro !== undefined && run.at.site.line < site.line && !value.origin;
  }

  private assignmentOf(state: State, subject: string): Note | undefined {
    const { describer, procedure } = this.run;
    for (let step = state.trail; step; step = step.previous) {
      const { at, time } = step;
      const name =
        at.op === "set" ? procedure.registers[at.to].name : at.op === "store" ? describer.place(at.address) : undefined;
      if (name === subject) return { site: at.site, time, say: () => `${name} is set to null.` };
    }
    return undefined;
  }

  /** Callers that pass null as a default say nothing of a call that passes a text. */
  private conventionAt({ site }: Note, name: string): Pick<Convention, "tested" | "untested"> {
    const { world, describer } = this.run;
    const all = world.conventionOf(name);
    if (all.tested === 0 || describer.callAt(site)?.arguments.at(-1)?.value.op !== "string") return all;
    const others = world.conventionOf(withNullDefault(name));
    return { tested: all.tested - others.tested, untested: all.untested - others.untested };
  }

  private reportUnchecked(state: State, event: Event, { callee, failure, note }: Origin): void {
    const { run } = this;
    if (failure === "negative" || failure === "excess") return;
    const name = note.site.macro ?? callee;
    const { tested, untested } = this.conventionAt(note, name);
    // What a macro's users test is its result, and not what it reaches through on the way.
    const isInner = note.site.macro !== undefined && run.at.site.macro === name && run.at.site.line === note.site.line;
    const isUsual = !isInner && tested >= FEWEST_KEEPERS && tested >= USUAL_SHARE * (tested + untested);
    const isUnusual = failure === "allocation" ? ignoresFailureOf(run.world, name) : isLeftUntested(run.world, [name]);
    let evidence = "possible";
    if (failure === "allocation" && !isUnusual)
      evidence =
        canFail(run) || isFirmware(run.world) || !(run.procedure.isMethod || hasPolicy(run.world, name))
          ? "allocation"
          : "unreportable";
    else if (failure === "null" && !isUnusual) evidence = "documented";
    // A lookup finds nothing only for some arguments, and its caller mostly knows that these are none of them.
    else if (isUsual && failure !== "search") evidence = "convention";
    else if (!failure) return;
    if (failure !== "allocation" && repeatsTestedCall(run, state, note.site)) return;
    const count = isUsual ? ` ${tested} of its ${tested + untested} callers test the result.` : "";
    const causes = [{ ...note, say: () => `${note.say()}${count}` }];
    const harm = this.harmOf(event, "with no test for null");
    run.report(state, { rule: UNCHECKED_RESULT, evidence, causes, harm, event, key: note.site.line });
  }

  onTest(state: State, condition: Term): void {
    const { at, terms } = this.run;
    // A call that gives back its argument gives null for other reasons.
    if (at.site.macro || (at.op === "branch" && callTestedBy(this.run, at))) return;
    const isNullTest =
      condition.kind === "operation" && condition.right === terms.zero && /^[=!]=$/.test(condition.name);
    const pointer = isNullTest ? (condition.left as Term) : condition;
    const mark = state.marks.get(pointer);
    // Unknown code, such as a callback, may have cleared the member since.
    const use = mark && pointer.kind === "load" && state.globals > mark.time ? undefined : mark;
    const isSoFar = !this.tests.has(at) || this.tests.get(at) !== undefined;
    this.tests.set(
      at,
      use && isSoFar && !(at.op === "branch" && at.isLoop)
        ? { state: this.tests.get(at)?.state ?? state.fork(), use, pointer }
        : undefined,
    );
  }

  onEnd(): void {
    for (const [at, late] of this.tests) {
      if (!late || late.use.site.line > at.site.line) continue;
      const harm = (): string => "It is tested for null only here, after it was dereferenced.";
      this.run.report(late.state, {
        rule: LATE_TEST,
        evidence: late.pointer.origin ? "contradiction" : "needless",
        causes: [late.use],
        harm,
        site: at.site,
        key: late.use.site.line,
      });
    }
  }
}

/** Whether a function has a result by which it could tell of failure. */
function canFail({ procedure: { returns, blocks } }: Run): boolean {
  if (returns === undefined) return false;
  return (
    returns.kind === "pointer" ||
    blocks.filter(({ exit }) => exit.op === "return" && exit.value).length > 1 ||
    blocks.some(({ exit }) => exit.op === "jump" && exit.keyword === "goto")
  );
}

export const nulls: Checker = {
  rules: [NULL_DEREFERENCE, UNCHECKED_RESULT, LATE_TEST],
  start: (run) => new Nulls(run),
};
