/** What a glance at a function's instructions shows. Most functions have nothing to do with input, and are never run. */
import type { Callee, Field, Global, Instruction, Procedure } from "../ir/instructions.js";
import { DeclaredCallee, type JavaDefinition } from "../ir/java/definitions.js";
import { LibraryMethod } from "../library/java/method.js";
import type { Harm } from "../library/java/rows.js";
import { isOnSelf } from "./receivers.js";
import type { World } from "./run.js";
import { isMarkup } from "./texts.js";

export interface Outline {
  /** It may give its callers something labelled. */
  readonly produces: boolean;
  /** It calls a sink that no literal should reach. */
  readonly takesSecret: boolean;
  /** It may have a hazard with no help from a caller or a callee. */
  readonly isSuspect: boolean;
  /** It calls a sink that even a plain parameter should not reach. */
  readonly isExposed: boolean;
  /** It runs a command. */
  readonly runs: boolean;
  /** It spells out what may be part of a shell's command. */
  readonly spellsCommand: boolean;
  /** It calls a sink that a library's caller should not reach. */
  readonly harms: boolean;
  /** Its nulls and numbers are worth following. */
  readonly needsPaths: boolean;
  readonly isPartial: boolean;
  /** It calls a method of the project on its own object. */
  readonly callsSelf: boolean;
  /** The bodies that it may call. */
  readonly callees: readonly JavaDefinition[];
  /** The callees that may be given a literal. */
  readonly givenLiterals: readonly JavaDefinition[];
  readonly fields: readonly (Field | Global)[];
}

/** An option, a pipe or the like. */
const COMMAND = /(^| )(-{1,2}[a-z]+|\/c|&&|\|)( |$)/;
const NONE: readonly never[] = [];
const GRAVE: readonly Harm[] = [
  "command",
  "sql",
  "nosql",
  "path",
  "ldap",
  "xpath",
  "code",
  "object",
  "xml",
  "reflection",
  "request",
];

export function outlineOf(
  procedure: Procedure,
  world: Pick<World, "checkers" | "isHostile">,
  needsPaths: boolean,
): Outline {
  const { blocks, isPartial } = procedure;
  let callsSelf = false;
  const [callees, fields] = [new Set<Callee>(), new Set<Field | Global>()];
  let [harms, hasMarkup, runs, spellsCommand] = [false, false, false, false];
  let [produces, takesSecret, isSuspect, isExposed, hasLiteral] = [false, false, false, false, false];
  const code: Instruction[] = [];
  for (const { instructions } of blocks) for (const each of instructions) code.push(each);
  for (const instruction of code) {
    if (instruction.op === "load" && instruction.type.kind !== "integer") {
      const { address } = instruction;
      if (address.op === "field" || address.op === "global")
        fields.add(address.op === "field" ? address.field : address.global);
    }
    hasLiteral ||=
      instruction.op === "call"
        ? instruction.arguments.some(({ value }) => value.op === "string")
        : instruction.op === "set" && instruction.value.op === "string";
    for (const { value } of instruction.op === "call" ? instruction.arguments : []) {
      hasMarkup ||= value.op === "string" && isMarkup(value.text);
      spellsCommand ||= value.op === "string" && COMMAND.test(value.text);
    }
    if (instruction.op !== "call" || instruction.callee.op !== "function") continue;
    const { callee } = instruction.callee;
    if (!(callee instanceof LibraryMethod)) {
      callsSelf ||= isOnSelf(procedure, instruction);
      for (const each of instruction.dispatch?.targets() ?? [callee]) callees.add(each);
      continue;
    }
    for (const { source, unsafe, model, through, sinks } of callee.rows) {
      isSuspect ||= model === "getAttribute";
      produces ||= (source !== undefined && world.isHostile(source)) || Boolean(unsafe);
      harms ||= model === "joinPath" || model === "resolvePath";
      isExposed ||= model === "addWords";
      if (!sinks) continue;
      takesSecret ||= "secret" in sinks || "iv" in sinks;
      harms ||= GRAVE.some((harm) => harm in sinks) || (!through && "html" in sinks);
      runs ||= "command" in sinks;
      isExposed ||= "sql" in sinks || "xml" in sinks || runs;
    }
    isSuspect ||= callee.isListed && world.checkers.some((checker) => checker.wants?.(callee));
  }
  const bodies: JavaDefinition[] = [];
  for (const callee of callees) {
    const body = callee instanceof DeclaredCallee ? callee.definition() : undefined;
    if (body) bodies.push(body);
  }
  // An array that has grown has room to spare, and each method keeps one.
  const all = bodies.length === 0 ? NONE : bodies.slice();
  return {
    produces,
    harms: harms || hasMarkup,
    takesSecret,
    isSuspect,
    isExposed,
    runs,
    spellsCommand,
    needsPaths,
    isPartial,
    callsSelf,
    callees: all,
    givenLiterals: hasLiteral ? all : NONE,
    fields: fields.size === 0 ? NONE : [...fields],
  };
}
