import type { Rendering } from "../rendering.js";
import type { Language } from "../syntax.js";
import { afterQualifiedName, isCapitalised, macroRank, readDeclaration } from "../tokens/declarations.js";
import { ASSEMBLY, ATTRIBUTES, NAMED_OPERATORS, TAGS, TYPE_OPERATORS, words } from "../tokens/keywords.js";
import type { TokenRun } from "../tokens/run.js";
import { isTypeKeyword, repairArguments } from "./arguments.js";
import { repairCppOperator, repairTypeArgument } from "./cpp-repairs.js";
import { repairDeclaration } from "./declaration-repairs.js";
import { localClassBody } from "./functions.js";
import { MacroStatements } from "./macro-statements.js";

/** Keywords that the grammars lack, or allow in fewer places than compilers do. */
const RESPELT: ReadonlyMap<string, string> = new Map([
  ...[
    ...words(`__extension__ __real__ __imag__ restrict __restrict __restrict__ volatile __volatile __volatile__ register
    _Complex __complex__ _Thread_local __thread thread_local __const __const__ inline __inline __inline__`),
  ].map((word) => [word, ""] as const),
  ...[...words("_Bool __int64 __int128 __auto_type")].map((word) => [word, "int"] as const),
  ...[...words("_Alignof __alignof __alignof__ alignof")].map((word) => [word, "sizeof"] as const),
  ["__signed", "signed"],
  ["__signed__", "signed"],
  ...NAMED_OPERATORS,
]);
const AFTER_LABEL = words("; } case default");
const HEADS = words("if for while switch");

/** One pass over a body that rewrites, by their form alone, the macros and extensions that the grammar rejects. */
class Repairer {
  private readonly run: TokenRun;
  private readonly macros: MacroStatements;
  private readonly statementStarts = new Set<number>();

  constructor(
    private readonly rendering: Rendering,
    private readonly language: Language,
  ) {
    this.run = rendering.run;
    this.macros = new MacroStatements(rendering);
  }

  repair(body: number): void {
    const { run, rendering } = this;
    this.constructorInitialisers(body);
    for (let at = body; at < run.length; at++) {
      if (this.statementStarts.has(at) && !rendering.isEdited(at)) this.statement(at);
      if (rendering.isEdited(at)) continue;
      const { kind } = run.tokens[at];
      if (kind === "punctuation") this.punctuation(at);
      else if (kind === "keyword") this.keyword(at);
      else if (kind === "string") this.strings(at);
      else this.macroAfterValue(at);
    }
  }

  /** Shows `: a(x), b{y} {…}` as the statements `{ a(x); b(y); {…} }`. */
  private constructorInitialisers(body: number): void {
    const { run, rendering } = this;
    const colon = run.text(body) === "try" ? body + 1 : body;
    if (run.text(colon) !== ":") return;
    rendering.replace(colon, colon, "{");
    let at = colon + 1;
    while (at < run.length && run.text(at) !== "{") {
      const open = Math.max(at + 1, afterQualifiedName(run, at));
      const bracketed = run.text(open) === "(" || (run.text(open) === "{" && run.next(open) < run.length);
      const end = bracketed ? run.next(open) : open;
      rendering.replace(at, open - 1, "x");
      if (bracketed && run.text(open) === "{") {
        rendering.replace(open, open, "(");
        rendering.replace(end - 1, end - 1, ")");
      }
      rendering.insertAfter(end - 1, ";");
      for (at = end; run.text(at) === "," || run.text(at) === "..."; at++) rendering.hide(at, at);
    }
    rendering.insertAfter(run.partner(at), "}");
  }

  private statement(first: number): void {
    const { run, rendering } = this;
    if (run.isIdentifier(first) && run.text(first + 1) === ":") {
      this.label(first + 1);
      return;
    }
    if (run.text(first) === "__try" || run.text(first) === "__except" || run.text(first) === "__finally") return;
    const next = run.isIdentifier(first) ? this.macros.repair(first) : -1;
    if (next >= 0) this.statementStarts.add(next);
    else if (!rendering.isEdited(first)) repairDeclaration(rendering, first, this.language);
  }

  private label(colon: number): void {
    this.statementStarts.add(colon + 1);
    if (this.run.text(colon + 1) === "}") this.rendering.insertAfter(colon, ";");
  }

  private punctuation(at: number): void {
    const { run, rendering } = this;
    switch (run.text(at)) {
      case "{":
        if (this.opensBlock(at)) this.statementStarts.add(at + 1).add(run.next(at));
        break;
      case ";":
        if (run.text(at + 1) !== ")") this.statementStarts.add(at + 1);
        break;
      case "(":
        this.brackets(at);
        break;
      case "[":
        if (run.text(at + 1) === "[" && run.partner(at + 1) === run.partner(at) - 1)
          this.hideKeepingStart(at, run.partner(at));
        break;
      case "->*":
      case ".*":
        // Any binary operator will do, since lowering reads the real one from the tokens.
        rendering.replace(at, at, "%");
        break;
      case "<":
      case ",":
        if (this.language === "cpp") repairTypeArgument(rendering, at + 1);
        break;
      case "&&":
        // The address of a label.
        if (["=", ",", "{", "(", "?", ":"].includes(run.text(at - 1)) && run.isIdentifier(at + 1))
          rendering.replace(at, at, "&");
        break;
    }
  }

  /** False for an initialiser's braces, whose items are not statements. */
  private opensBlock(open: number): boolean {
    const { run } = this;
    const before = run.text(open - 1);
    if (open === 0 || this.statementStarts.has(open) || before === "try" || before === "__try") return true;
    const last = run.text(run.partner(open) - 1);
    if (last === ";" || run.find(";", open + 1, run.partner(open)) >= 0) return true;
    return (
      before !== "=" &&
      (run.next(open) >= run.length ||
        (last === "}" && HEADS.has(run.text(open + 1))) ||
        run.text(run.partner(open - 1) - 1) === "catch")
    );
  }

  private brackets(open: number): void {
    const { run, rendering } = this;
    const close = run.partner(open);
    if (run.isIdentifier(open - 1) || rendering.isEdited(open - 1)) {
      const declarator = run.text(open + 1) === "*" && (run.text(close + 1) === "(" || run.text(close + 1) === "[");
      const nestedFunction = run.text(close + 1) === "{" && run.isWord(open - 2) && !this.statementStarts.has(open - 1);
      if (!declarator && !nestedFunction && run.text(open - 1) !== "sizeof")
        repairArguments(rendering, open, this.language, this.statementStarts);
      return;
    }
    // A cast or a `sizeof`, with annotations or a declarator that the grammar may not follow.
    const castPosition =
      run.text(open - 1) !== "]" &&
      (run.kind(open - 1) !== "keyword" || !(HEADS.has(run.text(open - 1)) || run.text(open - 1) === "catch"));
    const typed =
      isTypeKeyword(run, open + 1) ||
      (run.isIdentifier(open + 1) && (run.isWord(open + 2) || run.text(close - 1) === "*"));
    if (!castPosition || !typed || (run.find("(", open + 1, close) >= 0 && this.language === "cpp")) return;
    const { end, annotations } = readDeclaration(run, { first: open + 1, last: close - 1 }, false);
    if (end === close && (annotations.length > 0 || run.text(close - 1) === "*"))
      rendering.replace(open + 1, close - 1, "int");
  }

  private keyword(at: number): void {
    const { run, rendering } = this;
    const text = run.text(at);
    const bracketed = run.text(at + 1) === "(";
    const after = bracketed ? run.next(at + 1) : at + 1;
    const respelt = RESPELT.get(text);
    if (HEADS.has(text)) this.head(at);
    else if (text === "else" || text === "do") this.statementStarts.add(at + 1);
    else if (text === "case" || text === "default") this.caseLabel(at);
    else if (text === "goto" && run.text(at + 1) === "*") rendering.replace(at, at, "return");
    else if (respelt === "") this.hideKeepingStart(at, at);
    else if (respelt !== undefined) rendering.replace(at, at, respelt);
    else if (ATTRIBUTES.has(text)) this.hideKeepingStart(at, after - 1);
    else if (TYPE_OPERATORS.has(text))
      rendering.replace(at, after - 1, !bracketed ? "" : this.language === "c" ? "int" : "x");
    else if (ASSEMBLY.has(text)) this.assembly(at);
    else if (text === "_Generic") rendering.replace(at, after - 1, "x");
    else if (TAGS.has(text)) this.localClass(at);
    else if (this.language === "cpp") this.cppKeyword(at);
  }

  private cppKeyword(at: number): void {
    const { run, rendering } = this;
    const text = run.text(at);
    if (text === "typename" || text === "template") this.hideKeepingStart(at, at);
    else if (text === "throw" && !this.statementStarts.has(at)) rendering.replace(at, at, "!");
    else if ((text === "typedef" || text === "using") && this.statementStarts.has(at)) {
      const end = run.find(";", at, run.length - 1);
      if (end > 0 && run.find("{", at, end) < 0) rendering.hide(at, end - 1);
    } else repairCppOperator(rendering, at);
  }

  private hideKeepingStart(first: number, last: number): void {
    this.rendering.hide(first, last);
    if (this.statementStarts.has(first)) this.statementStarts.add(last + 1);
  }

  private head(keyword: number): void {
    const { run, rendering } = this;
    let open = run.text(keyword + 1) === "constexpr" ? keyword + 2 : keyword + 1;
    if (run.isIdentifier(open)) {
      // `if MACRO(x)` relies on the macro's own brackets.
      const end = run.text(open + 1) === "(" ? run.next(open + 1) : open + 1;
      rendering.insertBefore(open, "(");
      rendering.insertAfter(end - 1, ")");
      open = end - 1;
    } else if (run.text(keyword) === "for") repairDeclaration(rendering, open + 1, this.language);
    this.statementStarts.add(run.next(open));
  }

  private caseLabel(keyword: number): void {
    const { run } = this;
    for (let at = keyword + 1; at < run.length && !AFTER_LABEL.has(run.text(at)); at = run.next(at)) {
      if (run.text(at) === "...") this.rendering.replace(at, at, "-");
      if (run.text(at) !== ":") continue;
      this.statementStarts.add(at + 1);
      return;
    }
  }

  private assembly(keyword: number): void {
    const { run } = this;
    let open = keyword + 1;
    while (run.isWord(open)) open++;
    if (run.text(open) !== "(" && run.text(open) !== "{") return;
    const statement = this.statementStarts.has(keyword) || this.rendering.isHidden(keyword - 1);
    this.rendering.replace(keyword, run.partner(open), !statement ? "" : run.text(open) === "{" ? "x;" : "x");
  }

  /** The members of a local type are not this function's code. */
  private localClass(tag: number): void {
    const { run, rendering } = this;
    const open = localClassBody(run, tag);
    if (open < 0 || run.partner(open) === open) return;
    const close = run.partner(open);
    if (run.text(close + 1) === ";") rendering.hide(tag, close);
    else rendering.replace(tag, close, "int");
  }

  /** Hides a unit after a number, `2 KB`, and a macro between a callee and its brackets, `= min NO_EXPAND (a, b)`. */
  private macroAfterValue(at: number): void {
    const { run } = this;
    if (!run.isIdentifier(at + 1)) return;
    // A macro that stands for `template`: `object.TEMPLATE get<T>()`.
    if (
      (run.text(at - 1) === "." || run.text(at - 1) === "->") &&
      run.text(at + 2) === "<" &&
      isCapitalised(run.text(at))
    )
      this.rendering.hide(at, at);
    const value = run.text(at - 1) === "=" || run.text(at - 1) === "return";
    const bracketed = run.text(at + 2) === "(";
    if (
      run.kind(at) === "number"
        ? !bracketed && isCapitalised(run.text(at + 1))
        : value && bracketed && macroRank(run.text(at + 1)) > 0
    )
      this.rendering.hide(at + 1, at + 1);
  }

  /** Joins a string to the strings and macros next to it: `KERN_ERR "size %" PRIu64 "\n"`. */
  private strings(start: number): void {
    const { run, rendering } = this;
    let first = start;
    for (;;) {
      const before = run.text(first - 1) === ")" ? run.partner(first - 1) - 1 : first - 1;
      if (!run.isIdentifier(before) || this.statementStarts.has(first)) break;
      first = before;
    }
    let end = start + 1;
    while (run.kind(end) === "string" || run.isIdentifier(end))
      end = run.isIdentifier(end) && run.text(end + 1) === "(" ? run.next(end + 1) : end + 1;
    if (end - first > 1) rendering.replace(first, end - 1, "0");
  }
}

export function repair(rendering: Rendering, body: number, language: Language): void {
  new Repairer(rendering, language).repair(body);
}
