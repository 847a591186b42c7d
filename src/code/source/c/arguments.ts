import { checkDepth, MAX_SYNTAX_DEPTH } from "../limits.js";
import type { Rendering } from "../rendering.js";
import type { Language, Span } from "../syntax.js";
import { afterQualifiedName, isCapitalised, readDeclaration } from "../tokens/declarations.js";
import { PRIMITIVE_TYPES, QUALIFIERS, STATEMENT_KEYWORDS, TAGS, TYPE_OPERATORS, words } from "../tokens/keywords.js";
import type { TokenRun } from "../tokens/run.js";

const ENDS_VALUE = words(") ] } ++ -- ...");
const STARTS_VALUE = words("( [ { * & && ! ~ - + ++ -- ::");

export function isTypeKeyword(run: TokenRun, at: number): boolean {
  if (run.kind(at) !== "keyword") return false;
  const text = run.text(at);
  return (
    PRIMITIVE_TYPES.has(text) ||
    TAGS.has(text) ||
    TYPE_OPERATORS.has(text) ||
    (QUALIFIERS.has(text) && text !== "__extension__")
  );
}

/** Whether an argument is something that only a macro can take: a type, a declaration, an operator, a designator. */
function isNoValue(run: TokenRun, part: Span, language: Language): boolean {
  const { first, last } = part;
  if (first === last)
    return (
      run.kind(first) === "punctuation" ||
      run.text(first).endsWith("_t") ||
      (run.kind(first) === "keyword" && run.text(first) !== "this")
    );
  if (run.text(first) === "(" && run.text(first + 1) === ")") return true;
  if (isTypeKeyword(run, first)) {
    // In C++, `int(x)` and `typename T::U(x)` are values.
    const constructs =
      language === "cpp" && (run.text(last) === ")" || run.text(last) === "}" || run.kind(last) === "number");
    return !constructs || run.text(first) === "const" || run.text(first) === "void";
  }
  if (run.kind(last) === "punctuation" && !ENDS_VALUE.has(run.text(last))) return true;
  if (run.kind(first) === "punctuation") return !STARTS_VALUE.has(run.text(first));
  if (!run.isIdentifier(first)) return false;
  const after = language === "cpp" ? afterQualifiedName(run, first) : first + 1;
  if (after > last) return false;
  const adjacent =
    run.isIdentifier(after) || isTypeKeyword(run, after) || (run.text(after) === "[" && run.text(after + 1) === "]");
  return adjacent && readDeclaration(run, part, true).end > last;
}

/** `f(a, size() CONTEXT)`: a macro that brings its own comma. After a cast's brackets, a name is the operand. */
function endsInMacro(run: TokenRun, { first, last }: Span): boolean {
  if (last <= first || !run.isIdentifier(last) || !isCapitalised(run.text(last))) return false;
  const before = last - 1;
  if (run.text(before) !== ")") return run.isIdentifier(before) || run.text(before) === "]";
  const callee = run.partner(before) - 1;
  return callee >= first && (run.isIdentifier(callee) || run.text(callee) === "sizeof");
}

/** Repairs the arguments in the brackets at `open`. Those that are statements are added to `statementStarts`. */
export function repairArguments(
  rendering: Rendering,
  open: number,
  language: Language,
  statementStarts: Set<number>,
  depth: number = 0,
): void {
  checkDepth(depth, MAX_SYNTAX_DEPTH);
  const { run } = rendering;
  for (const part of run.split(open + 1, run.partner(open) - 1, language === "cpp")) {
    const { first, last } = part;
    if (first > last) rendering.insertAfter(first - 1, "0");
    else if (run.text(first) === "{" && run.partner(first) === last) continue;
    else if (
      run.find(";", first, last) >= 0 ||
      (last > first && run.kind(first) === "keyword" && STATEMENT_KEYWORDS.has(run.text(first)))
    ) {
      rendering.insertBefore(first, "({");
      rendering.insertBefore(last + 1, ";})");
      statementStarts.add(first);
    } else if (endsInMacro(run, part) && !isNoValue(run, { first, last: last - 1 }, language))
      rendering.hide(last, last);
    else if (isNoValue(run, part, language)) rendering.replace(first, last, "x");
    else if (run.text(first) === "(" && run.partner(first) === last)
      repairArguments(rendering, first, language, statementStarts, depth + 1);
  }
}
