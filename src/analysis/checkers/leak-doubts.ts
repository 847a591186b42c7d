import { forEachOperand, targetOf } from "../engine/flow.js";
import type { Run } from "../engine/run.js";
import type { Resource, State } from "../engine/state.js";
import { rootOf, type Term } from "../engine/terms.js";
import type { Note, Trail } from "../engine/witness.js";
import type { Call, Exit, Instruction, Operand } from "../ir/instructions.js";
import { failedAllocationOf } from "./policy.js";

/** Signs that a resource which seems lost was never made, or has an owner that was not followed. */

const POOL = /(?:pool|arena|obstack|mem_ctx|tmp_ctx)$/i;

/** The last test that a path made after `time` and before its first `goto`: the one that sent it out. */
function decidingTestOf({ trail }: State, time: number): Exit | undefined {
  let test: Exit | undefined;
  for (let choice: Trail | undefined = trail; choice && choice.time > time; choice = choice.previous) {
    if (choice.at.op === "jump") test = undefined;
    else if (choice.at.op === "branch") test ??= choice.at;
  }
  return test;
}

function hasOperand(at: Instruction | Exit, isWanted: (operand: Operand) => boolean): boolean {
  let isFound = false;
  forEachOperand(at, (operand) => {
    isFound ||= isWanted(operand);
  });
  return isFound;
}

/**
 * Whether a path leaves because of what the acquiring call itself told: its count, its error, or a result that equals
 * a constant for "none". The code then takes the call to have failed, and knows its contract better than a summary.
 */
export function isToldOfFailure({ procedure, flow }: Run, state: State, value: Term, resource: Resource): boolean {
  const { site, time } = resource.acquired as Note;
  const test = decidingTestOf(state, time);
  if (test?.op !== "branch") return false;
  const between = flow.order
    .flatMap((block) => procedure.blocks[block].instructions)
    .filter(({ site: { line } }) => line >= site.line && line <= test.site.line);
  const start = between.findIndex((one) => one.op === "call" && one.site === site);
  if (start < 0) return false;
  const call = between[start] as Call;
  const outputs = call.arguments.flatMap(({ value }) => (value.op === "local" ? value.local : []));
  const answers = new Set<number | undefined>();
  const isResult =
    !resource.loans.some(({ role }) => role === "makes") && (call.type.kind !== "integer" || !value.isPointer);
  const isNamedNone = hasOperand(test, ({ op }) => op === "constant");
  if (!isResult || isNamedNone) answers.add(call.to);
  const isAnswer = (operand: Operand): boolean =>
    operand.op === "register"
      ? answers.has(operand.register)
      : operand.op === "local" && outputs.includes(operand.local);
  for (const next of between.slice(start + 1)) {
    if (next.op === "call") break;
    // What is read through the new pointer is no word on the call.
    const isThrough = next.op === "load" && next.address.op !== "local" && next.type.kind !== "unknown";
    if (!isThrough && targetOf(next) !== undefined && hasOperand(next, isAnswer)) answers.add(targetOf(next));
  }
  return hasOperand(test, isAnswer);
}

/** Whether a path was decided by a null argument. Callers mostly give a place for what they ask to be made. */
export function needsNullArgument(state: State, { time }: Note): boolean {
  const site = decidingTestOf(state, time)?.site;
  return [...state.ranges].some(
    ([term, { most, mostTest, leastTest }]) =>
      term.kind === "parameter" &&
      term.isPointer &&
      most === 0 &&
      site !== undefined &&
      (mostTest ?? leastTest)?.site === site,
  );
}

export function hasFailedToResize({ world }: Run, state: State): boolean {
  return world.library.rowOf(failedAllocationOf(state)?.callee ?? "")?.allocates?.resizes !== undefined;
}

/** What is made from a pool goes with the pool, though callers may release it sooner. */
export function isFromPool({ describer }: Run, { site }: Note): boolean {
  return describer.callAt(site)?.arguments.some(({ value }) => POOL.test(describer.value(value))) ?? false;
}

/** A loop that releases an array's elements is not followed to each of them. */
export function isInArray({ flow }: Run, { cells }: State, resource: Term): boolean {
  return flow.hasLoop && [...cells].some(([address, held]) => held === resource && rootOf(address).isArray);
}
