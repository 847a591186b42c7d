import { assume } from "../engine/assume.js";
import { successorsOf } from "../engine/flow.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import type { Term } from "../engine/terms.js";
import type { Step } from "../hazard.js";
import type { Call, Exit, Instruction } from "../ir/instructions.js";

/** A place past which no path went, and the blocks that lie behind it. */
interface Stop {
  readonly step: Step;
  readonly behind: readonly number[];
}

/** Learns from a run's tests and calls where its paths went, to tell why some code was never reached. */
export class Reach {
  private readonly taken: Map<Exit | Instruction, Set<boolean>> = new Map();
  private readonly returns: Map<Call, boolean> = new Map();

  constructor(private readonly run: Run) {}

  onTest(state: State, condition: Term): void {
    const { at, terms } = this.run;
    const truths = this.taken.get(at) ?? new Set();
    for (const truth of [true, false]) if (assume(terms, state.fork(), condition, truth)) truths.add(truth);
    this.taken.set(at, truths);
  }

  onCall(call: Call, returns: boolean): void {
    this.returns.set(call, returns);
  }

  /** What keeps every path from the wanted instructions. Undefined if a path may reach one. */
  obstaclesTo(isWanted: (at: Instruction | Exit) => boolean): Step[] | undefined {
    const { blocks } = this.run.procedure;
    const stops: Stop[] = [];
    const reached = new Set([0]);
    for (const index of reached) {
      const { instructions, exit } = blocks[index];
      const end = instructions.findIndex((each) => each.op === "call" && !this.returns.get(each));
      const last = instructions[end] as Call | undefined;
      const run = last ? instructions.slice(0, end + Number(this.returns.has(last))) : [...instructions, exit];
      if (run.some(isWanted)) return undefined;
      if (last) stops.push({ step: this.endAt(last), behind: [index] });
      else for (const next of this.waysFrom(exit, stops)) reached.add(next);
    }
    const leadsThere = ({ behind }: Stop): boolean => {
      const open = new Set(behind);
      for (const index of open) {
        const { instructions, exit } = blocks[index];
        if ([...instructions, exit].some(isWanted)) return true;
        for (const next of successorsOf(exit)) if (!reached.has(next)) open.add(next);
      }
      return false;
    };
    return stops.filter(leadsThere).map(({ step }) => step);
  }

  private endAt(call: Call): Step {
    const name = this.run.describer.callee(call);
    const message = this.returns.has(call)
      ? `${name} never returns.`
      : `Every path has ended before ${name} is called, at an earlier flaw or in a callee.`;
    return { path: this.run.path, line: call.site.line, message };
  }

  private waysFrom(exit: Exit, stops: Stop[]): readonly number[] {
    if (exit.op !== "branch") return successorsOf(exit);
    const { path, describer } = this.run;
    const truths = this.taken.get(exit);
    const armOf = (truth: boolean): number => (truth ? exit.ifTrue : exit.ifFalse);
    for (const truth of [true, false].filter((each) => !truths?.has(each))) {
      const message = truths
        ? `On every path: ${describer.choice(exit, !truth)}`
        : "Every path has ended before this test, at an earlier flaw or in a callee.";
      stops.push({ step: { path, line: exit.site.line, message }, behind: [armOf(truth)] });
    }
    return Array.from(truths ?? [], armOf);
  }
}
