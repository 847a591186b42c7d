/** Runs a procedure's blocks in order. Paths are joined where they meet, and a loop is run until it settles. */
import type { Block, Operand } from "../ir/instructions.js";
import { FAILURE } from "../ir/java/builder.js";
import { answersOf, mayAssert } from "./assertions.js";
import { evaluate, generalised } from "./evaluate.js";
import { execute, noted } from "./execute.js";
import { settled } from "./flags.js";
import { changed, FROM_CALLER, labelOf, NO_LABELS, ROUTED } from "./labels.js";
import { answerOnFolder } from "./optional-folders.js";
import { lackedIfMatching } from "./patterns.js";
import { FIELD, Place } from "./places.js";
import { bitOf, type Run } from "./run.js";
import { State } from "./state.js";
import { join, testOf, UNKNOWN, type Value } from "./values.js";

const MOST_TURNS = 4;
/** When a function has had this many turns for each of its loops, each further loop gets only two. */
const TURNS_PER_LOOP = 12;

export interface Ending {
  /** Absent if the function never returns. */
  readonly state?: State;
  readonly result?: Value;
}

function stateAtStart(run: Run): State {
  const { procedure, entry, context, name: own } = run.subject;
  const variables: (Value | undefined)[] = Array(run.slotCount).fill(undefined);
  for (let at = 0; at < procedure.parameters; at++) {
    const [place, kind] = [new Place(at), entry?.inputs[at]];
    const { name, type } = procedure.registers[at];
    run.at = { site: run.subject.site };
    const what =
      kind === "remote"
        ? "comes from a request"
        : kind === "local"
          ? "comes from the command line"
          : `${FROM_CALLER} \`${own}\` gives`;
    const cleared = entry?.segments?.includes(at) ? ROUTED : 0;
    const labels =
      !kind && !((context?.labelled ?? 0) & bitOf(at))
        ? NO_LABELS
        : [changed(labelOf(place, kind, kind && run.step(`\`${name}\` ${what}.`)), { cleared })];
    const constant = context?.constants[at];
    if (typeof constant === "object") {
      variables[run.slots[at]] = variables[run.slots[constant.sameAs]];
      continue;
    }
    const known = typeof constant === "string" ? { text: constant } : { number: constant };
    const isAsked =
      !entry && labels.length === 0 && mayAssert(procedure) && (type.bits === 1 || type.kind === "pointer");
    const open = isAsked ? { places: [place], labels, test: answersOf(place) } : { places: [place], labels };
    variables[run.slots[at]] = constant === undefined ? open : { places: [place], labels: NO_LABELS, ...known };
  }
  const state = new State(variables);
  for (const { parameter, field, pattern } of entry?.constraints ?? []) {
    const [place] = (variables[run.slots[parameter]] as Value).places;
    const facts = { lacks: lackedIfMatching(pattern), cleared: 0 };
    state.prove(new Map([[field === undefined ? place : place.child(FIELD + field), facts]]));
  }
  return state;
}

/** The slot of the variable that is all of a condition. */
function flagIn({ slots, subject }: Run, condition: Operand): number | undefined {
  const isNamed = condition.op === "register" && subject.procedure.registers[condition.register].name !== undefined;
  return isNamed ? slots[condition.register] : undefined;
}

export function explore(run: Run): Ending {
  const { blocks, returns } = run.subject.procedure;
  const waiting: (State | undefined)[] = [stateAtStart(run)];
  const isBack = ({ exit }: Block, at: number): number =>
    exit.op === "jump" ? exit.to : exit.op === "branch" ? exit.ifTrue : at + 1;
  const heads = new Set(blocks.map(isBack).filter((to, at) => to <= at));
  const loops = new Map<number, { state: State; turns: number }>();
  let allowed = TURNS_PER_LOOP * heads.size;
  let ending: Ending = {};
  for (let at = 0; at < blocks.length; ) {
    const present = at;
    const state = waiting[at];
    const { instructions, exit } = blocks[at];
    waiting[at++] = undefined;
    if (!state) continue;
    if (heads.has(present) && !loops.has(present)) loops.set(present, { state: state.fork(), turns: 1 });
    run.effort.spend(instructions.length + state.memory.size + state.variables.length);
    if (!instructions.every((instruction) => execute(run, state, instruction))) continue;
    run.at = exit;
    const go = (to: number, next: State): void => {
      const loop = to <= present ? loops.get(to) : undefined;
      if (!loop) {
        // A loop that is entered anew starts anew.
        loops.delete(to);
        if (waiting[to]) waiting[to].absorb(next);
        else waiting[to] = next;
      } else if (loop.state.absorb(next) && loop.turns++ < (allowed-- > 0 ? MOST_TURNS : 2))
        [waiting[to], at] = [loop.state.fork(), to];
      else waiting[present + 1]?.prove(generalised(next.proofs));
    };
    if (exit.op === "jump") go(exit.to, state);
    else if (exit.op === "branch") {
      const test = testOf(evaluate(run, state, exit.condition));
      const answer = test.ifTrue && test.ifFalse ? answerOnFolder(run, state, exit) : undefined;
      const ifTrue = answer === false ? undefined : test.ifTrue;
      const ifFalse = answer === true ? undefined : test.ifFalse;
      const other = ifTrue && ifFalse ? state.fork() : state;
      const flag = ifTrue && ifFalse ? flagIn(run, exit.condition) : undefined;
      if (flag !== undefined) for (const side of [state, other]) side.assume(flag, side === state);
      if (ifFalse) other.prove(ifFalse);
      if (ifFalse) go(exit.ifFalse, other);
      if (ifTrue) state.prove(ifTrue);
      state.hasFailed ||= exit.condition === FAILURE;
      if (ifTrue) go(exit.ifTrue, state);
    } else if (exit.op === "return") {
      const given = exit.value ? evaluate(run, state, exit.value) : UNKNOWN;
      if (run.subject.entry && exit.value)
        for (const checker of run.world.checkers) checker.onReturn?.(run, state, given);
      const result = noted(
        run,
        returns?.bits === 1 || (returns?.kind === "pointer" && !given.test) ? settled(state.proofs, given) : given,
        () => `\`${run.subject.name}\` returns it.`,
      );
      ending.state?.absorb(state);
      ending = { state: ending.state ?? state, result: ending.result ? join(ending.result, result) : result };
    }
  }
  return ending;
}
