import type { Rendering } from "../rendering.js";
import { afterQualifiedName, isCapitalised, macroRank } from "../tokens/declarations.js";
import { STATEMENT_KEYWORDS, words } from "../tokens/keywords.js";
import type { TokenRun } from "../tokens/run.js";

const HEADED = words("if for while switch");
const JUMPS = words("return goto break continue throw");
const AFTER_DECLARED_NAME = words("; = , [");
const NOT_A_BODY = words("} case default else");
const STARTS_EXPRESSION = words("this delete new asm __asm __asm__");
const NEVER_AFTER_TYPE = words("this delete using typedef");
const MOST_NESTED_HEADS = 50;

/** The position after the statement that starts at `first`. */
function afterStatement(run: TokenRun, first: number, depth: number = 0): number {
  const text = run.text(first);
  if (text === "{") return run.next(first);
  const after = run.text(first + 1) === "(" ? run.next(first + 1) : first;
  const headed =
    after > first && (HEADED.has(text) || (run.isIdentifier(first) && (run.text(after) === "{" || run.isWord(after))));
  if (headed && depth < MOST_NESTED_HEADS) {
    const end = afterStatement(run, after, depth + 1);
    return text === "if" && run.text(end) === "else" ? afterStatement(run, end + 1, depth + 1) : end;
  }
  let at = first;
  while (at < run.length && run.text(at) !== ";" && run.text(at) !== "}") at = run.next(at);
  return at + 1;
}

function startsDeclaration(run: TokenRun, at: number): boolean {
  if (run.kind(at) === "keyword") return !STATEMENT_KEYWORDS.has(run.text(at)) && !STARTS_EXPRESSION.has(run.text(at));
  if (!run.isIdentifier(at)) return false;
  const after = afterQualifiedName(run, at);
  return run.isWord(after) || run.text(after) === "*" || run.text(after) === "&";
}

/** Repairs the macros that start a statement: headers, types, and calls with no semicolon. */
export class MacroStatements {
  private readonly run: TokenRun;
  private firstMentions: Map<string, number> | undefined;

  constructor(private readonly rendering: Rendering) {
    this.run = rendering.run;
  }

  /** Returns where the next statement starts if the name at `first` is such a macro, and otherwise -1. */
  repair(first: number): number {
    const { run } = this;
    const called = run.text(first + 1) === "(";
    const after = called ? run.next(first + 1) : first + 1;
    const next = run.text(after);
    if (next === "{") return called || this.holdsStatements(after) ? this.asHeader(first, after) : -1;
    if (NOT_A_BODY.has(next)) return this.asStatement(after);
    // `do { … } WHILE_MORE(x);`
    if (called && next === ";" && run.text(first - 1) === "}" && run.text(run.partner(first - 1) - 1) === "do") {
      this.rendering.insertBefore(first, "while(");
      this.rendering.insertAfter(after - 1, ")");
      return -1;
    }
    // A branch is no declaration, so in `if (a) RESTORE_WARNINGS fail();` the first name is a macro.
    if (
      !called &&
      run.text(first - 1) === ")" &&
      HEADED.has(run.text(run.partner(first - 1) - 1)) &&
      run.isIdentifier(after) &&
      run.text(after + 1) === "("
    ) {
      this.rendering.hide(first, first);
      return after;
    }
    if (!called) return this.standsBeforeStatement(first) ? this.asStatement(after) : -1;
    // `BITMAP(seen, 64) = {0};` declares a name. The C grammar takes such a list only after a type.
    if (next === "=" && run.text(after + 1) === "{") this.rendering.insertBefore(after + 1, "(x)");
    if (this.declaresName(after)) {
      this.rendering.replace(first, after - 1, "int");
      return -1;
    }
    if (startsDeclaration(run, after) || (run.isIdentifier(after) && run.text(after + 1) === ":"))
      return this.asStatement(after);
    // A jump that ends its block is unconditional; one with code after it must be guarded, or that code is dead.
    if (JUMPS.has(next))
      return NOT_A_BODY.has(run.text(afterStatement(run, after))) && run.text(afterStatement(run, after)) !== "else"
        ? this.asStatement(after)
        : this.asHeader(first, after);
    const prefixed = (next === "++" || next === "--") && run.text(after + 1) !== ";";
    const stored = next === "*" && run.find("=", after, afterStatement(run, after) - 1) >= 0;
    const cast = next === "(" && run.isWord(run.next(after));
    return run.isWord(after) || prefixed || stored || cast ? this.asHeader(first, after) : -1;
  }

  private holdsStatements(open: number): boolean {
    const { run } = this;
    const last = run.text(run.partner(open) - 1);
    return (
      last === ";" ||
      (run.text(run.next(open)) !== ";" &&
        (last === "}" || last === "{") &&
        run.kind(run.next(open)) !== "punctuation") ||
      run.text(run.next(open)) === "}"
    );
  }

  /** `BEGIN_SECTION if (…)` or `BEGIN_SECTION a->b = …`, which cannot be declarations. */
  private standsBeforeStatement(first: number): boolean {
    const { run } = this;
    if (run.kind(first + 1) === "keyword")
      return STATEMENT_KEYWORDS.has(run.text(first + 1)) || NEVER_AFTER_TYPE.has(run.text(first + 1));
    if (!run.isIdentifier(first + 1)) return false;
    const third = run.text(first + 2);
    // A local's name is never qualified.
    if (third === "::") return !startsDeclaration(run, first + 1) && macroRank(run.text(first)) > 0;
    if (third === "(")
      return (
        macroRank(run.text(first)) > 0 &&
        (isCapitalised(run.text(first + 1)) || run.text(first + 3) === ")" || run.text(run.next(first + 2)) !== ";")
      );
    if (run.isWord(first + 2)) return STATEMENT_KEYWORDS.has(third);
    return !AFTER_DECLARED_NAME.has(third) && !["*", "&", "{", "<"].includes(third);
  }

  /** `LIST_OF(T) *items = …` declares a name never seen before; `each(x) *out = …` stores through a known one. */
  private declaresName(from: number): boolean {
    const { run } = this;
    let at = from;
    while (run.text(at) === "*" || run.text(at) === "&" || run.text(at) === "const") at++;
    if (!run.isIdentifier(at) || !AFTER_DECLARED_NAME.has(run.text(at + 1))) return false;
    this.firstMentions ??= new Map(run.tokens.map((token, index) => [token.text, index] as const).reverse());
    return run.text(at + 1) === ";" || this.firstMentions.get(run.text(at)) === at;
  }

  private asStatement(after: number): number {
    this.rendering.insertAfter(after - 1, ";");
    return after;
  }

  private asHeader(first: number, body: number): number {
    const { run } = this;
    // As the branch of a real `if`, the `else` that follows is that one's.
    const ownsElse = run.text(first - 1) !== ")" && run.text(afterStatement(run, body)) === "else";
    this.rendering.insertBefore(first, ownsElse ? "if(" : "while(");
    this.rendering.insertAfter(body - 1, ")");
    return body;
  }
}
