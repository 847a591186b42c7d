import { bound } from "../engine/assume.js";
import type { Checker, Event, Hooks, Outcome, Rule } from "../engine/checker.js";
import { DATA, MANAGED } from "../engine/models/objects.js";
import { intervalOf, knownValueOf } from "../engine/ranges.js";
import type { Report } from "../engine/report.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import { atomsOf, isReduced, rootOf, type Term } from "../engine/terms.js";
import type { Note } from "../engine/witness.js";
import type { Operand } from "../ir/instructions.js";
import { type Excess, excessOf } from "./extremes.js";
import { hasAskedAbout } from "./guesses.js";

const INDEX: Rule = {
  id: "container-index",
  cwe: 125,
  evidence: {
    /** Every path that comes here goes past the end. */
    certain: 0.8,
    /** The function's own test has shown the element to be missing. */
    tested: 0.65,
    /** On this path nothing has been added, but on others it has. */
    unfilled: 0.25,
    loop: 0.7,
    "off by one": 0.65,
    "loose test": 0.3,
    result: 0.55,
    remote: 0.8,
    local: 0.65,
    operator: 0.5,
    decoded: 0.55,
    random: 0.4,
  },
  examples: {
    flawed: "int f(const std::vector<int> &v, size_t i) { return i > v.size() ? 0 : v[i]; }",
    safe: "int f(const std::vector<int> &v, size_t i) { return i >= v.size() ? 0 : v[i]; }",
  },
};

const DANGLING_VIEW: Rule = {
  id: "dangling-view",
  cwe: 416,
  evidence: { returned: 0.8 },
  examples: {
    flawed: "std::string_view f(int n) { std::string s = std::to_string(n); return s; }",
    safe: "std::string_view f(const std::string &s) { return s; }",
  },
};

function isRootedIn(address: Operand, register: number | undefined): boolean {
  if (address.op === "field" || address.op === "element") return isRootedIn(address.base, register);
  return address.op === "register" && address.register === register;
}

class Containers implements Hooks {
  readonly on = { index: this.index.bind(this), dereference: this.dereference.bind(this) };
  /** By iterator: how far it is from the end that it has been compared with. */
  private readonly ends: Map<Term, Term> = new Map();
  /** By place: a path on which a size that is a plain number is too small, or nothing once another has come. */
  private readonly constants: Map<string, [State, Report] | undefined> = new Map();

  constructor(private readonly run: Run) {}

  private index(state: State, event: Event): void {
    const { run } = this;
    const { terms } = run;
    const { value, size = terms.zero, within } = event;
    const past = terms.plus(terms.add(value, size, -1), 1);
    const over = excessOf(run, state, past) ?? this.unrelated(state, value, size);
    const excess = over ?? (value.kind === "number" ? undefined : excessOf(run, state, terms.times(value, -1)));
    const place = `${run.at.site.line} ${run.at.site.column} ${within?.line}`;
    const isFirst = !this.constants.has(place) || this.constants.get(place) !== undefined;
    const earlier = this.constants.get(place);
    this.constants.set(place, undefined);
    if (!excess) {
      const isOpen = atomsOf(past).every((atom) => atom.isOpen) && intervalOf(state, past).most > 0;
      // Unknown code that was given the index may have tested it.
      if (isOpen && value.isOpen && !atomsOf(value).some((atom) => state.resources.get(atom))) run.defer(state, event);
      return;
    }
    const { evidence, test } = evidenceOf(state, event, over && past, excess);
    const report: Report = {
      rule: INDEX,
      evidence,
      causes: [...excess.causes, test],
      harm: () => harmOf(event, size, over !== undefined),
      event,
      site: run.at.site,
      cwe: event.detail === "optional" ? 476 : this.isWritten() ? 787 : 125,
      // One test of the size would mend every constant index.
      key: value.kind === "number" && size.taint ? `size ${size.core.id}` : undefined,
      doubt:
        Number(within?.isConditional === true && !value.taint) +
        Number(evidence === "tested" && isFarFrom(state, test)) +
        // The project's own test of a size or an index may not have been followed to its end.
        Number(
          (evidence === "tested" || evidence === "decoded") &&
            hasAskedAbout(run, state, (test ?? excess.causes[0])?.time ?? 0),
        ) +
        // An element that leads to another is a link, which was right when it was stored.
        Number(evidence === "local" && atomsOf(value).some((atom) => isElementOf(atom, size))),
    };
    run.report(state, report);
    // Code that is not followed may have filled a container that is not the function's own.
    const isOwn = size !== terms.zero || (run.at.op === "call" && run.at.arguments[0]?.value.op === "local");
    if (evidence === "unfilled" && isFirst && isOwn && past.kind === "number")
      this.constants.set(place, earlier ?? [state.fork(), report]);
    // One flaw is one finding, so what follows is taken to be within bounds.
    if (intervalOf(state, past).least <= 0 && !within) bound(terms, state, past, -Infinity, 0);
  }

  onTest(_: State, { name, left, right }: Term): void {
    if ((name !== "==" && name !== "!=") || !left || !right) return;
    const [iterator, end] = left.name === "end" ? [right, left] : [left, right];
    if (end.kind === "operation" && end.name === "end") this.ends.set(iterator, this.run.terms.add(iterator, end, -1));
  }

  private dereference(state: State, { value, subject }: Event): void {
    const distance = this.ends.size > 0 ? this.ends.get(value) : undefined;
    if (!distance || knownValueOf(state, distance) !== 0) return;
    const { mostTest, leastTest } = state.ranges.get(distance.core) ?? {};
    const test = mostTest ?? leastTest;
    const harm = (): string => `${subject()} is at its container's end, where there is no element.`;
    this.run.report(state, { rule: INDEX, evidence: "tested", causes: [test], harm, key: `end ${value.id}` });
  }

  /** Outside data chooses the index, and nothing has related it to a size that is not known. */
  private unrelated(state: State, index: Term, size: Term): Excess | undefined {
    if (!index.taint || atomsOf(size).some((atom) => atomsOf(index).includes(atom))) return undefined;
    const { least } = intervalOf(state, size);
    const isTested = atomsOf(index).some(
      (atom) => state.ranges.get(atom)?.mostTest || isReduced(atom.name === "convert" ? (atom.left as Term) : atom),
    );
    return isTested ? undefined : excessOf(this.run, state, this.run.terms.plus(index, 1 - least));
  }

  private isWritten(): boolean {
    const { at, block } = this.run;
    if (at.op !== "call") return false;
    return block.instructions.some(
      (each) =>
        (each.op === "store" && isRootedIn(each.address, at.to)) || (each.op === "copy" && isRootedIn(each.to, at.to)),
    );
  }

  onEnd(outcomes: readonly Outcome[]): void {
    const { run } = this;
    for (const [state, report] of [...this.constants.values()].filter((each) => each !== undefined))
      run.report(state, { ...report, evidence: "certain" });
    const place = run.terms.field(run.terms.named("parameter", -1), DATA);
    for (const { state, exit } of outcomes) {
      const data = state.cells.get(place);
      const { status, family, released } = (data && state.resources.get(rootOf(data))) ?? {};
      if (status !== "released" || family !== MANAGED || exit.op !== "return") continue;
      // A callee that has let a string grow has also given it a new block.
      if (released?.inner) continue;
      const harm = (): string => "A view of that storage is returned.";
      run.report(state, { rule: DANGLING_VIEW, evidence: "returned", causes: [released], harm, site: exit.site });
    }
  }
}

function evidenceOf(
  state: State,
  { value, actor }: Event,
  past: Term | undefined,
  { evidence }: Excess,
): { evidence: string; test?: Note } {
  // A test that a container is not empty promises no more, and a string's terminator may end a scan.
  if (evidence === "off by one" && (value.kind === "number" || actor?.startsWith("std::string::")))
    return { evidence: "loose test" };
  // A loop that takes several elements at a time knows that they come in such groups.
  if (evidence === "off by one" && value.atoms.some(({ step }, at) => step > 0 && value.factors[at] > 1))
    return { evidence: "loose test" };
  if (evidence !== "certain" && evidence !== "implied") return { evidence };
  const ranges = (past ? [past.core, ...atomsOf(past)] : []).map((term) => state.ranges.get(term));
  const test = ranges.map((range) => range?.mostTest ?? range?.leastTest).find(Boolean);
  // That a loop may run no turn is no belief of the function's.
  return test && !test.isLoop ? { evidence: "tested", test } : { evidence: "unfilled" };
}

/** Whether a value was read from the block of the container that has this size. */
function isElementOf({ kind, left }: Term, size: Term): boolean {
  const block = kind === "load" ? rootOf(left as Term) : undefined;
  return block?.kind === "load" && size.kind === "load" && block.left?.left === size.left?.left;
}

/** Other choices since a test mostly tell, in their own way, that its answer was another. */
function isFarFrom({ trail }: State, test: Note | undefined): boolean {
  let choices = 0;
  for (let step = trail; step && step.time > (test?.time ?? 0); step = step.previous)
    if (step.at.op === "branch" || step.at.op === "switch") choices++;
  return choices > 1;
}

function harmOf({ detail, subject, actor }: Event, size: Term, isOver: boolean): string {
  if (detail === "optional") return `The value of ${subject()} is used when it has none.`;
  if (detail === "end") return `${actor} needs an element, but ${subject()} can be empty.`;
  if (!isOver) return `The index into ${subject()} can be negative.`;
  const isCounted = size.kind === "number" && !actor?.startsWith("std::string::");
  return `The index can lie past the end of ${subject()}${isCounted ? `, which has ${size.value} elements` : ""}.`;
}

export const containers: Checker = {
  rules: [INDEX, DANGLING_VIEW],
  start: (run) => new Containers(run),
  language: "cpp",
};
