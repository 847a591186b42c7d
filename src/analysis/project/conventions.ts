/** What callers do with a result, read from tokens. */
import { words } from "../../code/source/tokens/keywords.js";
import type { TokenRun } from "../../code/source/tokens/run.js";

const MOST_STATEMENTS = 3;
const MOST_TOKENS = 120;
const MOST_TYPE_TOKENS = 16;
const NAMED_CASTS = words("static_cast reinterpret_cast");
const TESTERS = words("if while likely unlikely");
const EQUALITY = words("== !=");
const NULLS = words("NULL nullptr");
const LOGICAL = words("&& ||");
const DEREFERENCES = words("-> [ .");
/** It checks the result in some way of its own, which says nothing about null. */
const CHECKER = /assert|check|verify|require|expect|err|null|_ON$/i;

/** The first token of the `a->b.c[i]` that ends at `last`. */
function startOfPlace(run: TokenRun, last: number): number {
  for (let at = last; ; at -= 2) {
    while (run.text(at) === "]" && run.partner(at) < at) at = run.partner(at) - 1;
    if (run.text(at - 1) !== "->" && run.text(at - 1) !== ".") return at;
  }
}

/** Where the value starts that a cast at `first` is given, or else `first`. */
export function afterCast(run: TokenRun, first: number): number {
  if (run.text(first) === "(") return run.next(first);
  if (!NAMED_CASTS.has(run.text(first))) return first;
  let at = first + 1;
  while (at < first + MOST_TYPE_TOKENS && run.text(at) !== "(") at++;
  return at + 1;
}

/** The name of the function whose call, perhaps after a cast, starts at `first`, or -1. */
function calleeAt(run: TokenRun, first: number): number {
  let at = afterCast(run, first);
  while (run.text(at + 1) === "::") at += 2;
  return run.isIdentifier(at) && run.text(at + 1) === "(" ? at : -1;
}

function isTest(run: TokenRun, first: number, last: number): boolean {
  const [before, after] = [run.text(first - 1), run.text(last + 1)];
  if (DEREFERENCES.has(after)) return false;
  if (before === "!" || EQUALITY.has(before) || EQUALITY.has(after) || LOGICAL.has(after) || after === "?") return true;
  if (after !== ")") return false;
  if (before !== "(") return LOGICAL.has(before);
  return TESTERS.has(run.text(first - 2)) || (!run.isWord(first - 2) && isTest(run, first - 1, last + 1));
}

function repeats(run: TokenRun, at: number, first: number, last: number): boolean {
  for (let inner = first; inner <= last; inner++) if (run.text(at + inner - first) !== run.text(inner)) return false;
  return run.text(at - 1) !== "->" && run.text(at - 1) !== ".";
}

export interface ResultUse {
  readonly callee: string;
  readonly isTested: boolean;
  /** The call's last argument is null, which is often what it gives by default. */
  readonly endsWithNull: boolean;
}

/** For the `=` of `x = f(…)`: the callee, and whether `x` is tested before it is used. Absent if that is unclear. */
export function conventionAt(run: TokenRun, equals: number): ResultUse | undefined {
  const name = calleeAt(run, equals + 1);
  if (name < 0) return undefined;
  const callee = run.text(name);
  const close = run.partner(name + 1);
  const endsWithNull = NULLS.has(run.text(close - 1)) && run.text(close - 2) === ",";
  const end = run.next(name + 1) + Number(NAMED_CASTS.has(run.text(equals + 1)));
  const first = startOfPlace(run, equals - 1);
  if (run.text(end) === ")")
    return isTest(run, run.partner(end) + 1, end - 1) ? { callee, isTested: true, endsWithNull } : undefined;
  if (run.text(end) !== ";" && run.text(end) !== ",") return undefined;
  let statements = 0;
  for (let at = end + 1; at < end + MOST_TOKENS && at < run.length && statements < MOST_STATEMENTS; at++) {
    if (run.text(at) === ";") statements++;
    if (!repeats(run, at, first, equals - 1)) continue;
    const last = at + equals - 1 - first;
    // `*out = f(); if (!*out)`
    const start = run.text(first - 1) === "*" && run.text(at - 1) === "*" && !run.isWord(first - 2) ? at - 1 : at;
    // A sentinel's address is not null.
    if (EQUALITY.has(run.text(last + 1)) && run.text(last + 2) === "&") return undefined;
    if (isTest(run, start, last)) return { callee, isTested: true, endsWithNull };
    if (DEREFERENCES.has(run.text(last + 1)) || run.text(start - 1) === "*") break;
    const isChecked = run.text(start - 1) === "(" && CHECKER.test(run.text(start - 2));
    if (isChecked || run.text(start - 1) === "return" || run.text(last + 1) === "=") return undefined;
    break;
  }
  return { callee, isTested: false, endsWithNull };
}
