import { checkDepth, MAX_SYNTAX_DEPTH } from "../limits.js";
import type { Rendering } from "../rendering.js";
import { afterAnnotation, afterQualifiedName } from "../tokens/declarations.js";
import { words } from "../tokens/keywords.js";
import type { TokenRun } from "../tokens/run.js";
import { classAt } from "./classes.js";

const BEFORE_STATEMENT = words("{ } ; : ) else");
const AFTER_VARIABLE = words("= . [ ; += -= *= /= |= &= ^=");
const ENDS_LABEL = words("-> : ; case");
const CLASS_MODIFIERS = words("abstract static strictfp final");

function isYield(run: TokenRun, at: number): boolean {
  const stepped = (run.text(at + 1) === "++" || run.text(at + 1) === "--") && run.text(at + 2) === ";";
  return BEFORE_STATEMENT.has(run.text(at - 1)) && !AFTER_VARIABLE.has(run.text(at + 1)) && !stepped;
}

/** The grammar knows record patterns by simple names only. */
function simplifyPattern(rendering: Rendering, first: number, depth: number = 0): void {
  checkDepth(depth, MAX_SYNTAX_DEPTH);
  const { run } = rendering;
  const open = afterQualifiedName(run, first, ".");
  if (open === first || run.text(open) !== "(") return;
  rendering.replace(first, open - 1, "x");
  for (const part of run.split(open + 1, run.partner(open) - 1, true))
    simplifyPattern(rendering, part.first, depth + 1);
}

function repairCase(rendering: Rendering, keyword: number): void {
  const { run } = rendering;
  simplifyPattern(rendering, keyword + 1);
  for (let at = keyword + 1; at < run.length && !ENDS_LABEL.has(run.text(at)); at = run.next(at)) {
    if (run.text(at) === "default") rendering.replace(at, at, "x");
    if (run.text(at) !== "when" || at === keyword + 1 || run.text(at + 1) === "when" || run.text(at + 1) === "->")
      continue;
    rendering.replace(at, at, "when(");
    // Bracketed, a guard that ends in a name cannot be mistaken for a lambda's parameter.
    while (at < run.length && !ENDS_LABEL.has(run.text(at))) at = run.next(at);
    rendering.insertAfter(at - 1, ")");
    return;
  }
}

function hideClass(rendering: Rendering, at: number): void {
  const { run } = rendering;
  const found = classAt(run, at);
  if (!found || run.partner(found.open) === found.open) return;
  if (found.keyword === "new") {
    rendering.replace(found.open, run.partner(found.open), "{}");
    return;
  }
  let first = at;
  while (CLASS_MODIFIERS.has(run.text(first - 1))) first--;
  rendering.replace(first, run.partner(found.open), "class x{}");
}

/** Hides annotations and nested classes, and spells out the words that are keywords only in their place. */
export function repair(rendering: Rendering, body: number): void {
  const { run } = rendering;
  // An enum constant's arguments are a statement with no semicolon.
  if (run.text(run.length - 1) === ")") rendering.insertAfter(run.length - 1, ";");
  for (let at = body; at < run.length; at++) {
    if (rendering.isEdited(at)) continue;
    const text = run.text(at);
    if (text === "@") rendering.hide(at, afterAnnotation(run, at) - 1);
    else if (text === "final") rendering.hide(at, at);
    else if (text === "yield" && isYield(run, at)) rendering.replace(at, at, "yield");
    else if ((text === "this" || text === "super") && run.text(at + 1) === "(") rendering.replace(at, at, "x");
    else if (text === "case") repairCase(rendering, at);
    else if (text === "instanceof") simplifyPattern(rendering, at + 1);
    else hideClass(rendering, at);
  }
}
