import type { Rendering } from "../rendering.js";
import { afterQualifiedName, macroRank } from "../tokens/declarations.js";
import { words } from "../tokens/keywords.js";
import type { TokenRun } from "../tokens/run.js";
import { isTypeKeyword } from "./arguments.js";

const ENDS_OPERATOR_NAME = words("( ; ) ,");

/** The position after a type's name and the keywords around it, short of any `*` or `&`. */
function afterTypeName(run: TokenRun, first: number): number {
  let at = first;
  while (isTypeKeyword(run, at)) at++;
  at = afterQualifiedName(run, at);
  while (isTypeKeyword(run, at)) at++;
  return at;
}

/** The grammar takes every `T &name(…)` for a prototype, so it is shown `T &name = (…)`. */
export function repairReference(rendering: Rendering, first: number): void {
  const { run } = rendering;
  const sign = afterTypeName(run, first);
  const open = sign + 2;
  if (run.text(sign) !== "&" && run.text(sign) !== "&&") return;
  if (!run.isIdentifier(sign + 1)) return;
  // A reference has an initialiser and a simple name, so `archive & value;` is an operator's use.
  if (sign === first + 1 && run.isIdentifier(first) && (run.text(open) === ";" || run.text(open) === "::"))
    rendering.replace(sign, sign, "%");
  if (run.text(open) !== "(" || run.text(run.next(open)) !== ";") return;
  if (run.text(open + 1) !== ")" && !isTypeKeyword(run, open + 1)) rendering.insertBefore(open, "=");
}

/** Hides a macro that stands for `typename` in type arguments: `<TYPENAME traits<T>::type>`. */
export function repairTypeArgument(rendering: Rendering, first: number): void {
  const { run } = rendering;
  if (!run.isIdentifier(first) || !run.isIdentifier(first + 1) || macroRank(run.text(first)) === 0) return;
  if (afterQualifiedName(run, first + 1) > first + 2) rendering.hide(first, first);
}

/** Repairs the keywords that C++ has in expressions. */
export function repairCppOperator(rendering: Rendering, at: number): void {
  const { run } = rendering;
  const text = run.text(at);
  if (text === "noexcept" && run.text(at + 1) === "(" && run.text(at - 1) !== ")") rendering.replace(at, at, "x");
  else if (text === "delete" && run.text(at + 1) === "[") rendering.hide(at + 1, run.partner(at + 1));
  else if (text === "new") {
    const first = run.text(at + 1) === "(" ? run.next(at + 1) : at + 1;
    const named = afterTypeName(run, first);
    let end = named;
    while (run.text(end) === "*") end++;
    if (named > first && end > named) rendering.replace(first, end - 1, "x");
  } else if (text === "operator") {
    let end = at + 2;
    while (end < run.length && !ENDS_OPERATOR_NAME.has(run.text(end))) end++;
    rendering.replace(at, run.text(at + 1) === "(" ? at + 2 : end - 1, "x");
  }
}
