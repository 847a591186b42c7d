import type { Event } from "../engine/checker.js";
import { evaluate } from "../engine/evaluate.js";
import { forEachOperand, hasCall, hasOperand, targetOf } from "../engine/flow.js";
import type { Run } from "../engine/run.js";
import type { State } from "../engine/state.js";
import type { Term } from "../engine/terms.js";
import { type Note, type Trail, trailUntil } from "../engine/witness.js";
import type { Argument, Block, Call, Exit, Instruction, Operand, Procedure, Site } from "../ir/instructions.js";
import { append } from "../project/memo.js";

function firstLineOf(blocks: readonly Block[], index: number): number {
  let block = blocks[index];
  for (let jumps = 0; block.instructions.length === 0 && block.exit.op === "jump" && jumps < 4; jumps++) {
    block = blocks[block.exit.to];
  }
  return (block.instructions[0] ?? block.exit).site.line;
}

const settings = new WeakMap<Procedure, Map<string | undefined, number[]>>();

/** By variable: the lines that may set it. */
function settingsIn({ blocks, registers, locals }: Procedure): Map<string | undefined, number[]> {
  const lines = new Map<string | undefined, number[]>();
  for (const instruction of blocks.flatMap(({ instructions }) => instructions)) {
    const add = (name: string | undefined): void => append(lines, name, instruction.site.line);
    add(registers[targetOf(instruction) ?? -1]?.name);
    forEachOperand(instruction, (operand) => {
      if (operand.op === "local") add(locals[operand.local].name);
      else if (instruction.op === "store" && operand.op === "register") add(registers[operand.register].name);
    });
  }
  return lines;
}

function linesSetting(procedure: Procedure, variable: string): readonly number[] {
  if (!settings.has(procedure)) settings.set(procedure, settingsIn(procedure));
  return settings.get(procedure)?.get(/^\W*(\w*)/.exec(variable)?.[1]) ?? [];
}

/**
 * Whether a path since `time` has missed an assignment of a variable by leaving a loop or matching no case. Code
 * mostly knows that its loop runs, or finds what it seeks, for reasons that are not in sight.
 */
export function hasSkippedAssignment(
  { procedure }: Run,
  state: State,
  variable: string,
  time: number,
  inLaterLoop = false,
): boolean {
  let lines: readonly number[] | undefined;
  for (let choice = state.trail; choice && choice.time > time; choice = choice.previous) {
    const { at, to } = choice;
    if (at.op === "switch" && to === at.otherwise && !at.hasDefault && !inLaterLoop) return true;
    if (inLaterLoop && at.site.line <= (trailUntil(state.trail, time)?.at.site.line ?? 0)) continue;
    if (at.op !== "branch" || !at.isLoop || to !== at.ifFalse) continue;
    lines ??= linesSetting(procedure, variable);
    const landing = firstLineOf(procedure.blocks, to);
    if (lines.some((line) => line >= at.site.line && (line < landing || landing <= at.site.line))) return true;
  }
  return false;
}

/** Whether a path since a variable was set to null has passed by an assignment of it, other than with a `goto`. */
export function hasGoneRound(
  { procedure, at }: Run,
  state: State,
  variable: string,
  since: Pick<Note, "site" | "time">,
): boolean {
  let end = at.site.line;
  for (let choice = state.trail; choice && choice.time > since.time; choice = choice.previous) {
    if (choice.at.op === "turn") return true;
    if (choice.at.op === "jump") end = choice.at.site.line;
  }
  const isEarlier = (line: number): boolean => line > since.site.line && line < end;
  return linesSetting(procedure, variable).some(isEarlier);
}

/** Whether a call is given a variable's address, which it may keep and set the variable through at any later call. */
export function isAddressGiven({ procedure }: Run, variable: string): boolean {
  const isIt = ({ value, isReadOnly }: Argument): boolean =>
    !isReadOnly && value.op === "local" && procedure.locals[value.local].name === variable;
  return hasCall(procedure, (call) => call.arguments.some(isIt));
}

export function hasBranchedSince({ trail }: State, time: number): boolean {
  for (let choice = trail; choice && choice.time > time; choice = choice.previous)
    if (choice.at.op === "branch" || choice.at.op === "switch") return true;
  return false;
}

/** A count that a loop has left where it began is mostly known not to be. */
export function mayHaveSkippedLoop({ flow }: Run, state: State): boolean {
  return state.trail !== undefined && flow.hasLoop;
}

export function lastBranchOf({ trail }: State): Exit | undefined {
  for (let step = trail; step; step = step.previous)
    if (step.at.op === "branch" || step.at.op === "switch") return step.at;
  return undefined;
}

/** A unit test that ends on a failed check is not expected to tidy up. */
export function isFailedTest({ name, path, procedure }: Run, exit: Site, hasFailed: boolean): boolean {
  const isAlone = procedure.parameters === 0;
  return /test/i.test(name) && (exit.macro ? isAlone : hasFailed && (isAlone || /test/i.test(path)));
}

/** Whether the branch taken at `time` ends by calling an error handler, which mostly never returns. */
export function hasCalledHandler({ procedure, describer }: Run, state: State, time: number): boolean {
  const choice = trailUntil(state.trail, time);
  const instructions = choice?.at.op === "branch" ? procedure.blocks[choice.to].instructions : [];
  // The end of its arguments' temporaries may follow it.
  if (instructions.some((one) => one.op === "call" && /throw|panic/i.test(describer.callee(one)))) return true;
  const last = instructions.at(-1);
  return last?.op === "call" && last.callee.op !== "function" && /err|fatal|abort/i.test(describer.callee(last));
}

/** Whether a path has taken an error code that is not in sight for a sign of success. */
export function hasGuessedErrorCode(state: State): boolean {
  for (const [term, { least }] of state.ranges)
    if (term.kind === "constant" && least >= 0 && /err|fail/i.test(term.name)) return true;
  return false;
}

/** Whether the variable that a subject starts with is assigned after a line, and by the present one. */
export function isSetSince({ procedure: { blocks, registers }, at }: Run, subject: string, line: number): boolean {
  const name = /^\W*(\w*)/.exec(subject)?.[1];
  return blocks.some(({ instructions }) =>
    instructions.some(
      (one) => one.site.line > line && one.site.line <= at.site.line && registers[targetOf(one) ?? -1]?.name === name,
    ),
  );
}

/** Whether the present line assigns a variable, as a loop's step does. */
export function isSetOnLine({ procedure: { blocks, registers }, at }: Run, variable: string): boolean {
  return blocks.some(({ instructions }) =>
    instructions.some((one) => one.site.line === at.site.line && registers[targetOf(one) ?? -1]?.name === variable),
  );
}

/** Which of a union's members is in use, and what was written through another, is not followed. */
export function isInUnion(address: Term | undefined): boolean {
  return (
    address !== undefined &&
    (address.field?.isInUnion || isInUnion(address.kind === "field" ? address.left : address.base))
  );
}

/** Whether a path has gone round a loop since `time`. */
export function hasTurned({ trail }: Pick<State, "trail">, time: number): boolean {
  for (let choice = trail; choice && choice.time > time; choice = choice.previous)
    if (choice.at.op === "turn") return true;
  return false;
}

/** From this many tests on, what a path knows at a flaw's cause is seldom all that it knows at the harm. */
const MANY_TESTS = 3;

/** The guesses that a flaw needs whose values come a long way: down through several calls, or through coarse joins. */
export function guessesOfDistance({ isCut }: Run, state: State, { within }: Event, since = 0): number {
  return (
    Number(isCut && testsSince(state, since) >= MANY_TESTS) +
    Number(within !== undefined && within.calls.length > 0 && testsSince(state, 0) > 0)
  );
}

/** The first arms of the tests that a path has found false since `time`, other than those that leave. */
export function armsPassedBy(blocks: readonly Block[], { trail }: State, time: number): Block[] {
  const arms = new Set<Block>();
  for (let choice = trail; choice && choice.time > time; choice = choice.previous) {
    const { at, to } = choice;
    if (at.op === "branch" && !at.isLoop && to === at.ifFalse) arms.add(blocks[at.ifTrue]);
  }
  return [...arms].filter(({ exit }) => exit.op !== "return" && !(exit.op === "jump" && exit.keyword));
}

/** Whether a path has gone past two arms that each set a variable. Like a `switch`, they mostly leave no other case. */
export function hasMissedAlternatives(
  { procedure: { blocks, registers } }: Run,
  state: State,
  variable: string,
  time: number,
): boolean {
  const sets = ({ instructions }: Block): boolean =>
    instructions.some((one) => registers[targetOf(one) ?? -1]?.name === variable);
  return armsPassedBy(blocks, state, time).filter(sets).length > 1;
}

/** Whether a test only guards some uses of a pointer, as `p ? p->x : 0` does, and the code has no plan for null. */
export function isMereGuard({ procedure: { blocks, registers }, at }: Run, state: State, time: number): boolean {
  const choice = trailUntil(state.trail, time);
  if (choice?.at.op !== "branch") return false;
  const { instructions, exit } = blocks[choice.to];
  const isJoin = blocks.some((block) => block.exit.op === "jump" && block.exit.to === choice.to);
  const isWork = (one: Instruction): boolean =>
    one === at ||
    one.op === "store" ||
    (one.op === "call" && one.to === undefined) ||
    registers[targetOf(one) ?? -1]?.name !== undefined;
  const isIdle = !instructions.some(isWork);
  return isJoin || (isIdle && exit.op === "jump" && exit.keyword === undefined);
}

/** A `switch` with no `default` mostly lists every value that there is. */
export function hasMatchedNoCase({ trail }: State): boolean {
  for (let choice = trail; choice; choice = choice.previous)
    if (choice.at.op === "switch" && choice.to === choice.at.otherwise && !choice.at.hasDefault) return true;
  return false;
}

/** Whether a path's last turn was of a loop that a macro makes, which is often there to run its body once. */
export function hasTurnedInMacro({ trail }: State): boolean {
  for (let choice = trail; choice; choice = choice.previous)
    if (choice.at.op === "turn") return choice.at.site.macro !== undefined;
  return false;
}

export function testsSince({ trail }: State, time: number): number {
  let tests = 0;
  for (let choice = trail; choice && choice.time > time; choice = choice.previous)
    if (choice.at.op === "branch") tests++;
  return tests;
}

/** Whether the present call is given a value, or the address of a variable that holds it. */
export function isArgument(run: Run, state: State, value: Term): boolean {
  const given = run.at.op === "call" ? run.at.arguments.map((one) => evaluate(run, state, one.value)) : [];
  return given.some((one) => one === value || (!one.isArray && state.cells.get(one) === value));
}

/** The call whose result an operand is, without a variable between. */
function callGiving({ describer, procedure }: Run, operand: Operand | undefined): Call | undefined {
  if (operand?.op !== "register" || procedure.registers[operand.register].name) return undefined;
  const setter = describer.setterOf(operand.register);
  return setter?.op === "call" ? setter : undefined;
}

/** The call that a branch tests the result of, without keeping it in a variable. */
export function callTestedBy(run: Run, test: Trail["at"] | undefined): Call | undefined {
  return callGiving(run, test?.op === "branch" && "left" in test.condition ? test.condition.left : undefined);
}

/** Whether a call is spelt like one whose result the path has tested, as in `if (first(l)) use(first(l)->x)`. */
export function repeatsTestedCall(run: Run, state: State, site: Site): boolean {
  const { describer } = run;
  const call = describer.callAt(site);
  const spelt = (one: Call): string =>
    [describer.callee(one), ...one.arguments.map(({ value }) => describer.value(value))].join();
  for (let choice = state.trail; call && choice; choice = choice.previous) {
    const earlier = callTestedBy(run, choice.at);
    if (earlier && earlier !== call && spelt(earlier) === spelt(call)) return true;
  }
  return false;
}

/** Whether a test is of another variable than `subject`, which holds the same value only on some paths. */
export function isTestOfCopy({ describer, procedure }: Run, test: Trail["at"] | undefined, subject: string): boolean {
  const tested = test?.op === "branch" && "left" in test.condition ? test.condition.left : undefined;
  if (tested?.op !== "register" || describer.value(tested) === subject) return false;
  const sets = (one: Instruction): boolean =>
    targetOf(one) === tested.register && !(one.op === "set" && one.value.op === "undefined");
  return procedure.blocks.flatMap(({ instructions }) => instructions.filter(sets)).length > 1;
}

/** Whether a path is in a later turn of a loop that sets a variable. The turns between are not followed, and may have. */
export function mayBeSetByEarlierTurn(
  { procedure, loops }: Run,
  state: State,
  variable: string,
  time: number,
): boolean {
  let turn = loops > 0 ? state.trail : undefined;
  while (turn && turn.at.op !== "turn") turn = turn.previous;
  const head = turn && turn.time > time ? turn.at.site.line : Infinity;
  return head < Infinity && linesSetting(procedure, variable).some((line) => line > head);
}

/** Whether a path's last `switch` repeats an earlier one that sets a variable. The two are meant to go the same way. */
export function isSetByTwinSwitch({ procedure, describer }: Run, { trail }: State, variable: string): boolean {
  let choice = trail;
  while (choice && choice.at.op !== "switch") choice = choice.previous;
  if (choice?.at.op !== "switch") return false;
  const [{ line }, subject] = [choice.at.site, describer.value(choice.at.value)];
  return procedure.blocks.some(
    ({ exit }) =>
      exit.op === "switch" &&
      exit.site.line < line &&
      describer.value(exit.value) === subject &&
      linesSetting(procedure, variable).some((set) => set > exit.site.line && set < line),
  );
}

/** Whether a path since `time` has tested what one of the project's functions says of a value that is in use here. */
export function hasAskedAbout(run: Run, { trail }: State, time: number): boolean {
  const { describer, at } = run;
  const used = new Set<string>();
  forEachOperand(at, (operand) => {
    if (operand.op !== "number" && operand.op !== "function") used.add(describer.value(operand));
  });
  used.delete("this");
  const isAnswer = (operand: Operand): boolean => {
    const call = callGiving(run, operand);
    if (!call || describer.callee(call).startsWith("std::")) return false;
    return call.arguments.some(({ value }) => used.has(describer.value(value)));
  };
  for (let choice = trail; choice && choice.time > time; choice = choice.previous)
    if (choice.at.op === "branch" && hasOperand(choice.at, isAnswer)) return true;
  return false;
}
