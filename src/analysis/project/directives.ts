import type { Directive, Lexed } from "../../code/source/tokens/lexer.js";
import { type Macro, macroOf } from "./macros.js";
import { append } from "./memo.js";
import { baseNameOf, withoutTemplateSuffix } from "./paths.js";
import { KCONFIG_TESTS } from "./platform.js";

interface Placed {
  /** Its offset. Included tokens take it as theirs, and one fraction there would make V8 box every token's. */
  readonly place: number;
  /** The arm that it stands in. */
  readonly parent: Arm | undefined;
}

/** One `#if`, `#elif` or `#else`, with the text that it governs. */
export interface Arm extends Placed {
  readonly index: number;
  /** Absent for an `#else` and for a header's guard. */
  condition: readonly string[] | undefined;
  readonly previous: Arm | undefined;
  next: Arm | undefined;
  hasError: boolean;
}

export interface Include extends Placed {
  /** With its first quote or angle bracket: `"util.h`, `<stdio.h`. */
  readonly spelling: string;
}

/** A `#define` or, without a macro, an `#undef`. */
export interface Definition extends Placed {
  readonly macro: Macro | undefined;
}

/** The tokens from `first` up to `end`, which no conditional divides. */
export interface Segment {
  readonly first: number;
  readonly end: number;
  readonly arm: Arm | undefined;
}

/** A file's directives, in all arms. */
export interface Directives {
  /** What evaluation goes through, in source order. */
  readonly steps: readonly (Arm | Include)[];
  readonly arms: readonly Arm[];
  readonly definitions: ReadonlyMap<string, readonly Definition[]>;
  readonly segments: readonly Segment[];
}

const CONDITIONAL = /^(?:(?:el)?if(?:n?def)?|else|endif)$/;

function conditionOf([keyword, ...rest]: readonly string[]): readonly string[] | undefined {
  if (keyword === "else") return undefined;
  if (keyword.endsWith("ndef")) return ["!", "defined", rest[0] ?? ""];
  return keyword.endsWith("def") ? ["defined", rest[0] ?? ""] : rest;
}

function spellingOf(words: readonly string[]): string | undefined {
  if (words[1]?.startsWith('"')) return words[1].slice(0, -1);
  return words[1] === "<" ? words.slice(1, words.indexOf(">")).join("") : undefined;
}

function isGuard(arm: Arm, [, define]: readonly Directive[]): boolean {
  if (define?.position !== 0 || define.words[0] !== "define") return false;
  if (define.words.length > 2 && !/_H(?:PP|H)?_*$|INCLUDED/i.test(define.words[1])) return false;
  return arm.condition?.filter((word) => word !== "(" && word !== ")").join(" ") === `! defined ${define.words[1]}`;
}

/** It holds an `#error`, and is not the guard of a whole header. */
export function isFatal({ hasError, condition, previous }: Arm): boolean {
  return hasError && (condition !== undefined || previous !== undefined);
}

/** It only applies where nothing else has defined the name: `#ifndef SIZE`, `#define SIZE 8`. */
export function isDefault({ macro, parent }: Definition): boolean {
  for (let outer = parent; outer && macro; outer = outer.parent) {
    for (let arm: Arm | undefined = outer; arm; arm = arm.previous) {
      const words = arm.condition?.filter((word) => word !== "(") ?? [];
      const at = words.indexOf(macro.name);
      if (words[at - 1] === "defined" && (words[at - 2] === "!") === (arm === outer)) return true;
    }
  }
  return false;
}

/** Whether a `#define` or `#undef` is left out: a blank for the build to fill, or a stand-in for a standard name. */
function ignoredIn(path: string): (name: string, macro: Macro | undefined) => boolean {
  if (withoutTemplateSuffix(path) !== path)
    return (_, macro) => !macro || macro.body.some((word) => word === "@" || word === "$");
  if (baseNameOf(path) === "kconfig.h") return (name) => KCONFIG_TESTS.has(name);
  return (name, macro) =>
    macro?.body.length === 1 && macro.body[0].startsWith("rpl_") && macro.body[0].slice(4) === name;
}

export function readDirectives({ tokens, directives }: Lexed, path: string): Directives {
  const steps: (Arm | Include)[] = [];
  const arms: Arm[] = [];
  const definitions = new Map<string, Definition[]>();
  const segments: Segment[] = [];
  const isIgnored = ignoredIn(path);
  let arm: Arm | undefined;
  let first = 0;
  for (const directive of directives) {
    const { words, position, offset: place } = directive;
    const keyword = words[0] ?? "";
    if (keyword === "define" || keyword === "undef") {
      const macro = keyword === "define" ? macroOf(directive) : undefined;
      if (words.length > 1 && !isIgnored(words[1], macro)) append(definitions, words[1], { macro, place, parent: arm });
    } else if (keyword === "include" || keyword === "import") {
      const spelling = spellingOf(words);
      if (spelling) steps.push({ spelling, place, parent: arm });
    } else if (keyword === "error" && arm) arm.hasError = true;
    else if (CONDITIONAL.test(keyword) && (arm || keyword.startsWith("if"))) {
      if (position > first) segments.push({ first, end: position, arm });
      first = position;
      const previous = keyword.startsWith("if") ? undefined : arm;
      const parent = previous ? previous.parent : arm;
      if (keyword === "endif") arm = parent;
      else {
        arm = {
          index: arms.length,
          condition: conditionOf(words),
          place,
          parent,
          previous,
          next: undefined,
          hasError: false,
        };
        if (previous) previous.next = arm;
        arms.push(arm);
        steps.push(arm);
      }
    }
  }
  if (tokens.length > first) segments.push({ first, end: tokens.length, arm });
  if (arms.length > 0 && !arms[0].next && isGuard(arms[0], directives)) arms[0].condition = undefined;
  return { steps, arms, definitions, segments };
}
