import { HUGE } from "../engine/assume.js";
import type { Checker, Event, Hooks, Rule } from "../engine/checker.js";
import { hasOperand } from "../engine/flow.js";
import { ANY, canBe, intervalOf, knownValueOf } from "../engine/ranges.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { atomsOf, factorAt, mostOf, type Term } from "../engine/terms.js";
import { trailUntil } from "../engine/witness.js";
import { excessOf, isFree, isOfUnknownWidth, partsOf } from "./extremes.js";
import { hasGoneRound } from "./guesses.js";

const BY_SOURCE = { remote: 0.75, local: 0.65, operator: 0.4, decoded: 0.5, random: 0.3 };

const SIZE_OVERFLOW: Rule = {
  id: "size-overflow",
  cwe: 190,
  evidence: BY_SOURCE,
  examples: {
    flawed: "void *f(int s) { unsigned n; recv(s, &n, sizeof n, 0); return malloc(n * 16u); }",
    safe: "void *f(int s) { unsigned n; recv(s, &n, sizeof n, 0); return n > 4096 ? 0 : malloc(n * 16u); }",
  },
};

const OVERFLOW: Rule = {
  id: "arithmetic-overflow",
  cwe: 190,
  evidence: {
    /** Its result is not seen to reach a size, and most such results do no harm. */ outside: 0.25,
    /** A product with a great constant is made in 32 bits, and then kept in 64. */ widened: 0.5,
    /** A signed sum or a pointer is tested for having wrapped. */ "void test": 0.6,
    /** A bound is tested on a sum or product of outside numbers, which can wrap and so pass. */ "wrapped test": 0.55,
    /** The same, of numbers from a file. A later test mostly catches what passes. */ "wrapped file test": 0.4,
    /** It must wrap, which is mostly meant. */ constant: 0.2,
  },
  examples: {
    flawed: "int f(int s) { int n; recv(s, &n, sizeof n, 0); return n * 2; }",
    safe: "int f(int s) { int n; recv(s, &n, sizeof n, 0); return n > 100 || n < 0 ? 0 : n * 2; }",
  },
};

const HUGE_ALLOCATION: Rule = {
  id: "unbounded-allocation",
  cwe: 789,
  evidence: { remote: 0.4, local: 0.3, operator: 0.1, decoded: 0.3, random: 0.1 },
  examples: {
    flawed: "void *f(int s) { size_t n; recv(s, &n, sizeof n, 0); return malloc(n); }",
    safe: "void *f(int s) { size_t n; recv(s, &n, sizeof n, 0); return n > 4096 ? 0 : malloc(n); }",
  },
};

const DIVISION: Rule = {
  id: "division-by-zero",
  cwe: 369,
  evidence: {
    ...BY_SOURCE,
    /** It is zero, and no branch has been taken. */
    certain: 0.9,
    /** The function's own test has shown it to be zero. */
    tested: 0.6,
    /** The function goes on to test it for zero. */
    "late test": 0.55,
    /** It was set to zero, and the path has not set it since. */
    assigned: 0.3,
    /** The result is an infinity, which mostly does no harm. */
    float: 0.2,
  },
  examples: {
    flawed: "int f(int s) { int n; recv(s, &n, sizeof n, 0); return 100 / n; }",
    safe: "int f(int s) { int n; recv(s, &n, sizeof n, 0); return n ? 100 / n : 0; }",
  },
};

/** Whether all that outside data adds to a sum is the length of texts, which are in memory already. */
function isMeasured(sum: Term): boolean {
  const isLength = (atom: Term): boolean =>
    !atom.taint ||
    atom.isPointer ||
    atom.name === "length" ||
    ((atom.name === "convert" || atom.name === "wrap") && isMeasured(atom.left as Term)) ||
    (atom.kind === "symbol" && atom.from?.kind === "operation" && isMeasured(atom.from));
  return atomsOf(sum).every((atom, at) => isLength(atom) && Math.abs(factorAt(sum, at)) === 1);
}

/** The part of a size that outside data makes wrap, or lose its high bits. */
function wrappedIn(state: State, size: Term): Term | undefined {
  return atomsOf(size).find((atom) => {
    const { isCapped, mostTest } = state.ranges.get(atom) ?? ANY;
    if (atom.kind !== "operation" || !atom.taint || isCapped || mostTest) return false;
    if (partsOf(atom).some(isOfUnknownWidth)) return false;
    if (atom.name === "convert") return wrappedIn(state, atom.left as Term) !== undefined;
    const exact = atom.left as Term;
    return atom.name === "wrap" && intervalOf(state, exact).most > mostOf(atom.type) && !isMeasured(exact);
  });
}

/** A multiple of an `int` wraps in 64 bits only if it is negative. It is then still too great to be allocated. */
function isOnlyNegative({ name, type, left }: Term): boolean {
  if (name !== "wrap" || type.bits !== 64 || left?.kind !== "sum" || left.value !== 0) return false;
  const [{ name: how, left: factor }, ...others] = left.atoms;
  return others.length === 0 && how === "convert" && factor?.type.isSigned === true && factor.type.bits <= 32;
}

/** Whether a value only seems wide: it is a short one with its sign extended, or what a shift has left of one. */
function isNarrow(state: State, { kind, name, left, from, taint }: Term): boolean {
  if (kind === "symbol" && from?.kind === "operation") return partsOf(from).some((part) => isNarrow(state, part));
  if (!taint || (name !== "convert" && name !== ">>")) return false;
  const { least, most } = intervalOf(state, left as Term);
  return name === ">>" || (least < 0 && most - least <= 2 ** 16);
}

function isWorkedOutInTest({ at }: Run): boolean {
  return hasOperand(at, ({ op }) => op === "+" || op === "*");
}

/** Whether the path has tested a value that an operation of this kind has made of the term, or of a part of it. */
function isTestedBy(state: State, term: Term, name: string): boolean {
  const parts = partsOf(term);
  return state.ranges
    .keys()
    .some(
      (test) =>
        test.name.startsWith(name) && partsOf(test).some((part) => part.kind !== "operation" && parts.includes(part)),
    );
}

function start(run: Run): Hooks {
  const { terms } = run;

  function allocate(state: State, event: Event): void {
    const { value, subject, actor } = event;
    if (!value.taint) {
      if (value.isOpen && atomsOf(value).every(({ name }) => name !== "length")) run.defer(state, event);
      return;
    }
    // `new` throws where its count times the element's size would wrap.
    const isChecked = actor === "operator new[]" && value.name === "wrap" && value.type.bits === 64;
    const wrapped = wrappedIn(state, isChecked ? (value.left as Term) : value);
    if (wrapped?.taint) {
      const harm = (): string => `The size ${subject()} can wrap around, and ${actor} then makes too short a block.`;
      run.report(state, {
        rule: SIZE_OVERFLOW,
        evidence: wrapped.taint.source,
        causes: [wrapped.taint.note],
        key: wrapped.taint.note.site.line,
        harm,
        event,
        doubt: Number(isOnlyNegative(wrapped)),
      });
      return;
    }
    const isVast = (part: Term): boolean =>
      part.kind !== "operation" && part.taint !== undefined && intervalOf(state, part).most > 2 ** 24;
    const excess = atomsOf(value).flatMap(partsOf).some(isVast) && excessOf(run, state, terms.plus(value, -HUGE));
    if (!excess || !(excess.evidence in BY_SOURCE)) return;
    const harm = (): string => `${actor} allocates ${subject()} bytes, with no upper limit.`;
    run.report(state, {
      rule: HUGE_ALLOCATION,
      evidence: excess.evidence,
      causes: excess.causes,
      harm,
      event,
      doubt: event.within ? 1 : 0,
    });
  }

  function compute(state: State, event: Event): void {
    const { value, size, detail, subject, within } = event;
    const [least, most] = [Number(detail), size?.value ?? Infinity];
    const own = intervalOf(state, value);
    // A double cannot tell a 64-bit type's last value from the next.
    const isOver =
      most < 2 ** 53
        ? own.most > most
        : own.most >= most && (value.kind !== "sum" || value.value > 0 || value.scale > 1);
    const isUnder = !isOver && own.least < least;
    if (!(isOver || isUnder)) return;
    if (value.kind !== "number" && !value.taint) {
      // Only an argument is passed on through further callers, since members that count are everywhere.
      if (isOver && value.isInput && !(within && value.depth > 0)) run.defer(state, event);
      return;
    }
    const isWild = (atom: Term): boolean => isFree(state, atom, isOver) && !isTestedBy(state, atom, "abs");
    if (value.kind !== "number" && !atomsOf(value).some(isWild)) return;
    const harm = (): string => `${subject()} can be too ${isUnder ? "small" : "large"} for its type.`;
    const evidence = value.taint ? "outside" : "constant";
    run.report(state, { rule: OVERFLOW, evidence, causes: [value.taint?.note], harm, event, cwe: isUnder ? 191 : 190 });
  }

  function divide(state: State, event: Event): void {
    const { value, subject, within } = event;
    if (value.kind === "undefined" || !canBe(state, value, 0)) return;
    const harm = (): string => `This divides by ${subject()}, which can be zero.`;
    if (event.detail === "float") {
      if (isTestedBy(state, value, "float ") || (value.name === "float" && !canBe(state, value.left as Term, 0)))
        return;
      if (value.taint || value === terms.zero)
        run.report(state, { rule: DIVISION, evidence: "float", causes: [value.taint?.note], harm, event });
      else if (value.isInput) run.defer(state, event);
      return;
    }
    const range = state.ranges.get(value.core);
    const doubt = within?.isConditional ? 1 : 0;
    // A path that has come through one division by it does not have zero.
    const divided = value.kind === "number" || within ? undefined : terms.operation("divided", value);
    if (divided && state.marks.get(divided)) return;
    if (divided) state.marks.set(divided, run.note(harm));
    if (knownValueOf(state, value) === 0) {
      const test = range?.mostTest ?? range?.leastTest;
      // That a loop may run no turn is no belief of the function's.
      if (test?.isLoop) return;
      // Nor is a test against another variable, which happens to be zero.
      const asked = test && trailUntil(state.trail, test.time)?.at;
      if (asked?.op === "branch" && "right" in asked.condition && !hasOperand(asked, ({ op }) => op === "number"))
        return;
      const { trail } = state;
      const isJustSet = trail?.at.op === "set" && !value.origin;
      const isStraight =
        !within && (!trail || (isJustSet && !hasGoneRound(run, state, subject(), { ...trail.at, time: trail.time })));
      const evidence = test ? "tested" : isStraight ? "certain" : "assigned";
      if (test || value.kind === "number")
        run.report(state, { rule: DIVISION, evidence, causes: [test], harm, event, doubt });
    } else if (value.taint) {
      const atoms = atomsOf(value);
      const isUnbounded = atoms.every(
        (atom) => atom.taint && !state.ranges.get(atom)?.isFloored && atom.name !== "length",
      );
      const causes = [value.taint.note];
      if (isUnbounded)
        run.report(state, {
          rule: DIVISION,
          evidence: value.taint.source,
          causes,
          harm,
          event,
          // Each value that a join stands for was mostly chosen by a test of its own.
          doubt: doubt + Number(atoms.some(({ kind, atoms: joined }) => kind === "symbol" && joined.length > 0)),
          key: `${value.taint.note.site.line} ${subject()}`,
        });
    } else {
      if (value.isOpen) run.defer(state, event);
      if (!within && !run.at.site.macro && !range)
        state.marks.set(
          terms.operation("divisor", value),
          run.note(() => `This divides by ${subject()}.`),
        );
    }
  }

  /** The sums that are tested for having wrapped. */
  const guarded = new Set<Term>();

  /** In `start + length > size`, outside data can make the sum wrap around to a small one. */
  function testWrapped(state: State, { kind, name, left, right }: Term): void {
    if (kind !== "operation" || !/^[<>]/.test(name) || !left || !right) return;
    for (const [side, other] of [
      [left, right],
      [right, left],
    ]) {
      const wrapped = side.name === "wrap" ? wrappedIn(state, side) : undefined;
      if (!wrapped?.taint || wrapped.type.isSigned || wrapped.type.bits > 32) continue;
      // A test of the sum against one of its parts is the test for wrapping.
      const parts = partsOf(wrapped);
      if (parts.some((part) => isNarrow(state, part))) continue;
      // A sum that is kept, tested and then used is within bounds, whether it has wrapped or not.
      if (wrapped.taint.source === "decoded" && !isWorkedOutInTest(run)) continue;
      if (atomsOf(other).some((atom) => parts.includes(atom))) guarded.add(wrapped);
      if (state.ranges.get(wrapped) || guarded.has(wrapped)) continue;
      const harm = (): string => "This test can be passed by a number that has wrapped around.";
      const { note } = wrapped.taint;
      run.report(state, {
        rule: OVERFLOW,
        evidence: wrapped.taint.source === "remote" ? "wrapped test" : "wrapped file test",
        causes: [note],
        harm,
        key: `wrapped ${note.site.line}`,
      });
    }
  }

  /** A test for zero says that a divisor can be zero, and comes too late. */
  function onTest(state: State, condition: Term): void {
    const { at } = run;
    if (condition.taint && at.op === "branch" && !at.isLoop) testWrapped(state, condition);
    if (state.marks.size === 0 || at.op !== "branch" || at.isLoop || at.site.macro) return;
    const isEquality = (condition.name === "==" || condition.name === "!=") && condition.right === terms.zero;
    const tested = isEquality ? (condition.left as Term) : condition;
    const division = tested.derived && state.marks.get(terms.operation("divisor", tested));
    if (!division || !canBe(state, tested, 0) || run.loops > 0) return;
    const harm = (): string => "The divisor can be zero, since it is tested for that further on.";
    run.report(state, {
      rule: DIVISION,
      evidence: "late test",
      causes: [division],
      harm,
      site: division.site,
      time: division.time,
    });
  }

  function wrap(state: State, { subject }: Event): void {
    const harm = (): string =>
      `The test ${subject()} needs a signed sum or a pointer to overflow, so a compiler may remove it.`;
    run.report(state, { rule: OVERFLOW, evidence: "void test", causes: [], harm });
  }

  function widen(state: State, { subject }: Event): void {
    const harm = (): string => `${subject()} is worked out in 32 bits, and can overflow before it is widened.`;
    run.report(state, { rule: OVERFLOW, evidence: "widened", causes: [], harm });
  }

  return { on: { allocate, compute, divide, widen, wrap }, onTest };
}

export const integers: Checker = { rules: [SIZE_OVERFLOW, OVERFLOW, HUGE_ALLOCATION, DIVISION], start };
