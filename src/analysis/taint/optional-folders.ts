/**
 * A test that a path lies in a folder is often skipped if there is no folder. Whoever gives none has asked for no
 * limit, so the folder is taken to be set unless the code itself makes it null, or a request may leave it out.
 */
import { forEachOperand, successorsOf } from "../engine/flow.js";
import type { Call, Exit, Instruction, Operand, Procedure } from "../ir/instructions.js";
import { LibraryMethod } from "../library/java/method.js";
import { evaluate } from "./evaluate.js";
import type { Run } from "./run.js";
import type { State } from "./state.js";

type Branch = Exit & { op: "branch" };

/** By model: which of a call's values is the folder. */
const FOLDER_AT: Readonly<Record<string, number>> = { startsWith: 1, startsWithFolder: 1, isFolderOf: 0 };
const PATH_MODELS: ReadonlySet<string> = new Set(["normalisePath", "absolutePath", "startsWithFolder", "isFolderOf"]);

const skips: WeakMap<Procedure, ReadonlySet<Exit>> = new WeakMap();

function modelOf(instruction: Instruction): string {
  const callee = instruction.op === "call" && instruction.callee.op === "function" && instruction.callee.callee;
  return (callee instanceof LibraryMethod && callee.rows.find(({ model }) => model)?.model) || "";
}

/** What a branch compares with null. */
function subjectOf({ condition }: Branch): Operand | undefined {
  if ((condition.op !== "==" && condition.op !== "!=") || condition.type.kind !== "pointer") return undefined;
  const { left, right } = condition;
  return left.op === "number" ? right : right.op === "number" ? left : undefined;
}

function blockIfNull({ condition, ifTrue, ifFalse }: Branch): number {
  return condition.op === "==" ? ifTrue : ifFalse;
}

/** The instructions that an operand's value is made by, and its registers. */
function makingOf(code: readonly Instruction[], operand: Operand): { registers: Set<number>; makers: Instruction[] } {
  const registers = new Set(operand.op === "register" ? [operand.register] : []);
  const makers: Instruction[] = [];
  for (const each of code.toReversed()) {
    if (!("to" in each) || !registers.has(each.to as number)) continue;
    makers.push(each);
    if (each.op !== "load") forEachOperand(each, (part) => part.op === "register" && registers.add(part.register));
  }
  return { registers, makers };
}

function fieldOf(instruction: Instruction | undefined): object | undefined {
  const address = instruction?.op === "load" ? instruction.address : undefined;
  return address?.op === "field" ? address.field : address?.op === "global" ? address.global : undefined;
}

/** The branches that test a folder for null, and then only skip code or return. */
function skipsIn({ blocks }: Procedure): ReadonlySet<Exit> {
  const code = blocks.flatMap(({ instructions }) => instructions);
  const folders = new Set<unknown>();
  for (const test of code.filter((each): each is Call => Object.hasOwn(FOLDER_AT, modelOf(each)))) {
    const parts = test.arguments.map(({ value }) => makingOf(code, value));
    const folder = parts[FOLDER_AT[modelOf(test)]];
    if (!folder || ![test, ...parts.flatMap(({ makers }) => makers)].some((each) => PATH_MODELS.has(modelOf(each))))
      continue;
    if (folder.makers.some((each) => each.op === "set" && each.value.op === "number")) continue;
    for (const each of [...folder.registers, ...folder.makers.flatMap((maker) => fieldOf(maker) ?? [])])
      folders.add(each);
  }
  if (folders.size === 0) return new Set();
  const ways = blocks.flatMap(({ exit }) => successorsOf(exit));
  const doesNothing = (at: number): boolean => {
    const { instructions, exit } = blocks[at];
    if (ways.indexOf(at) !== ways.lastIndexOf(at)) return true;
    return (
      instructions.length === 0 &&
      (exit.op === "return" || (exit.op === "jump" && exit.to > at && doesNothing(exit.to)))
    );
  };
  const isSkip = (exit: Exit): boolean => {
    const subject = exit.op === "branch" ? subjectOf(exit) : undefined;
    if (subject?.op !== "register") return false;
    const field = fieldOf(code.find((each) => each.op === "load" && each.to === subject.register));
    return folders.has(field ?? subject.register) && doesNothing(blockIfNull(exit as Branch));
  };
  return new Set(blocks.map(({ exit }) => exit).filter(isSkip));
}

/** The answer that a branch is taken to give, if it asks whether there is such a folder. */
export function answerOnFolder(run: Run, state: State, branch: Branch): boolean | undefined {
  const subject = subjectOf(branch);
  if (!subject || !state.variables.some((value) => value?.labels.length)) return undefined;
  const { procedure } = run.subject;
  if (!skips.has(procedure)) skips.set(procedure, skipsIn(procedure));
  if (!skips.get(procedure)?.has(branch)) return undefined;
  const isChosen = evaluate(run, state, subject).labels.some(({ kind }) =>
    kind ? kind === "remote" : !run.world.isHostile("library"),
  );
  return isChosen ? undefined : branch.condition.op === "!=";
}
