import { checkDepth, MAX_SCOPE_DEPTH } from "../limits.js";
import type { FunctionSite } from "../site.js";
import type { Language } from "../syntax.js";
import { isCapitalised } from "../tokens/declarations.js";
import { STATEMENT_KEYWORDS, TAGS, words } from "../tokens/keywords.js";
import type { TokenRun } from "../tokens/run.js";
import { type Declared, functionIn, type Head, readHead, scopeNamesIn, startOfFunction } from "./heads.js";
import { hasOnlyNames, readParameters } from "./parameters.js";

const ACCESS = words("public protected private");
const LONGEST_CLASS_HEAD = 200;
const MOST_OLD_STYLE_DECLARATIONS = 64;

/** The opening brace of the class, struct or enum that is defined with the keyword at `tag`, or -1. */
export function localClassBody(run: TokenRun, tag: number): number {
  for (let at = tag + 1; at < tag + LONGEST_CLASS_HEAD; at = Math.max(run.next(at), run.afterTypeArguments(at))) {
    const text = run.text(at);
    if (text === "{") return scopeNamesIn(run, readHead(run, tag, at - 1)) === undefined ? -1 : at;
    const based = text === ":" && (run.isWord(at + 1) || run.text(at + 1) === "::");
    if (
      !run.isWord(at) &&
      !based &&
      text !== "::" &&
      text !== "<" &&
      text !== "(" &&
      !(text === "," && ACCESS.has(run.text(at + 1)))
    )
      break;
  }
  return -1;
}

class FunctionFinder {
  readonly sites: FunctionSite[] = [];
  private depth = 0;

  constructor(
    private readonly run: TokenRun,
    private readonly language: Language,
  ) {}

  /** Looks through the declarations of a file, namespace or class. */
  scope(first: number, last: number, owners: readonly string[]): void {
    checkDepth(++this.depth, MAX_SCOPE_DEPTH);
    const { run } = this;
    let starts = [first];
    for (let at = first; at <= last; ) {
      const text = run.text(at);
      const start = starts[starts.length - 1];
      if (text === "{" && !this.isInsideHead(start, at)) {
        at = this.braces(starts, at, last, owners);
        starts = [at];
      } else if (text === ";" || text === "}" || (text === ":" && this.endsAccessLabel(at))) starts.push(++at);
      else {
        if (text === "(") this.macroArguments(at, owners);
        at = run.next(at);
      }
    }
    this.depth--;
  }

  /** `public:`, also with a macro in it, as in `public slots:`. */
  private endsAccessLabel(colon: number): boolean {
    const { run } = this;
    return ACCESS.has(run.text(colon - 1)) || (ACCESS.has(run.text(colon - 2)) && run.isIdentifier(colon - 1));
  }

  /** Braces that belong to a head: a member's initialiser, a default template argument, a `requires` expression. */
  private isInsideHead(start: number, brace: number): boolean {
    const { run } = this;
    if (this.language === "c" || run.partner(brace) === brace) return false;
    const before = run.text(brace - 1) === ")" ? run.partner(brace - 1) - 1 : brace - 1;
    if (
      run.text(before) === "requires" &&
      (before === brace - 1 || ["requires", "&&", "||"].includes(run.text(before - 1)))
    )
      return true;
    const after = run.text(run.next(brace));
    if (before !== brace - 1 || !(after === "," || after === "{" || after === "..." || after[0] === ">")) return false;
    return run.find(":", start, brace) >= 0 || run.find("<", start, brace) >= 0;
  }

  /** Macros can take whole definitions as arguments. */
  private macroArguments(open: number, owners: readonly string[]): void {
    const { run } = this;
    const close = run.partner(open);
    const brace = run.isIdentifier(open - 1) ? run.find("{", open + 1, close) : -1;
    if (brace >= 0 && run.text(brace - 1) === ")") this.scope(open + 1, close - 1, owners);
  }

  /** Handles a head and its braces, and returns the position after them. */
  private braces(starts: readonly number[], open: number, limit: number, owners: readonly string[]): number {
    const { run } = this;
    const closed = run.partner(open) > open;
    const close = closed ? run.partner(open) : limit;
    const head = readHead(run, starts[starts.length - 1], open - 1);
    const scopeNames = head.equals < 0 ? scopeNamesIn(run, head) : undefined;
    if (scopeNames) {
      this.scope(open + 1, closed ? close - 1 : close, [...owners, ...scopeNames]);
    } else if (head.equals >= 0) {
      // An initialiser that is never closed must not take the functions after it.
      if (!closed) return open + 1;
      this.initialiser(head, open, close, owners);
    } else {
      const [actual, declared] = head.first === open ? this.oldStyleHead(starts) : [head, functionIn(run, head)];
      if (declared && !head.statement) return this.definition(actual ?? head, declared, open, limit, owners);
      this.unknownBlock(head, open, close, owners);
    }
    return close + 1;
  }

  private oldStyleHead(starts: readonly number[]): [Head, Declared] | [] {
    const { run } = this;
    for (let at = starts.length - 2; at >= Math.max(0, starts.length - MOST_OLD_STYLE_DECLARATIONS); at--) {
      const head = readHead(run, starts[at], starts[at + 1] - 2);
      const declared = head.candidates.findLast(({ open }) => hasOnlyNames(run, open) && run.isWord(run.next(open)));
      if (declared) return [head, declared];
    }
    return [];
  }

  private definition(head: Head, declared: Declared, open: number, limit: number, owners: readonly string[]): number {
    const { run } = this;
    const closed = run.partner(open) > open;
    let last = closed ? run.partner(open) : this.guessEnd(open, limit);
    const tryKeyword = this.language === "cpp" ? run.find("try", declared.open, open) : -1;
    while (tryKeyword >= 0 && run.text(last + 1) === "catch") last = Math.min(limit, run.next(run.next(last + 2)) - 1);
    const body =
      tryKeyword >= 0 ? tryKeyword : head.colon > declared.open && this.language === "cpp" ? head.colon : open;
    const { name, qualifiers } = declared;
    const first = startOfFunction(run, head, declared);
    const parameters = readParameters(run, declared, body, this.language);
    const certain = closed && run.partner(declared.open) > declared.open;
    this.sites.push({ name, owners: [...owners, ...qualifiers], first, last, body, parameters, certain });
    if (this.language === "cpp") this.localClasses(open + 1, last, [...owners, ...qualifiers, name]);
    return last + 1;
  }

  /** A body that is never closed ends where the next definition starts, so that the functions after it are kept. */
  private guessEnd(open: number, limit: number): number {
    const { run } = this;
    let start = open + 1;
    for (let at = start; at <= limit; at = run.next(at)) {
      const text = run.text(at);
      if (text === "{") {
        const head = readHead(run, start, at - 1);
        if (!head.statement && head.equals < 0 && head.candidates.some(({ first }) => first > start)) return start - 1;
      }
      if (text === "{" || text === ";") start = run.next(at);
    }
    return limit;
  }

  private localClasses(first: number, last: number, owners: readonly string[]): void {
    const { run } = this;
    for (let at = first; at < last; at++) {
      const open = TAGS.has(run.text(at)) ? localClassBody(run, at) : -1;
      if (open < 0) continue;
      this.scope(open + 1, run.partner(open) - 1, run.isIdentifier(at + 1) ? [...owners, run.text(at + 1)] : owners);
      at = run.partner(open);
    }
  }

  /** A variable holds code when a lambda is among its initialisers. */
  private initialiser(head: Head, open: number, close: number, owners: readonly string[]): void {
    const { run } = this;
    if (this.language === "c") return;
    for (let at = head.equals + 1; at < close; at++) {
      const introduced =
        run.text(at) === "[" && !run.isWord(at - 1) && run.text(at - 1) !== "]" && run.text(at - 1) !== ")";
      const after = run.next(at);
      const body =
        introduced && (run.text(after) === "(" || run.text(after) === "{")
          ? run.find("{", after, Math.max(open, close))
          : -1;
      if (body < 0 || run.partner(body) === body) continue;
      let name = head.equals - 1;
      while (run.text(name) === "]" && run.partner(name) < name) name = run.partner(name) - 1;
      const declared = { name: run.text(name), qualifiers: [], first: at, open: after };
      const parameters = after === body ? [] : readParameters(run, declared, body, this.language);
      const first = at === head.equals + 1 ? head.first : at;
      at = run.partner(body);
      this.sites.push({ name: declared.name, owners, first, last: at, body, parameters, certain: true });
    }
  }

  /** Braces after a macro, or after a head that was lost. Code in them is scored, not dropped. */
  private unknownBlock(head: Head, open: number, close: number, owners: readonly string[]): void {
    const { run } = this;
    const count = this.sites.length;
    let code = false;
    for (let at = open + 1; at < close && !code; at = run.next(at)) {
      code =
        run.kind(at) === "keyword" &&
        STATEMENT_KEYWORDS.has(run.text(at)) &&
        run.text(at - 1) !== "=" &&
        run.text(at - 1) !== ")";
    }
    if (!code) this.scope(open + 1, close - 1, owners);
    if (this.sites.length > count) return;
    for (let at = open + 1; at < close && !code; at = run.next(at)) {
      code =
        run.isIdentifier(at) &&
        run.text(at + 1) === "(" &&
        !run.isWord(at - 1) &&
        !isCapitalised(run.text(at)) &&
        run.text(run.next(at + 1)) === ";";
    }
    const named = run.isIdentifier(head.last);
    const name = named ? run.text(head.last) : "(unnamed)";
    if (code)
      this.sites.push({
        name,
        owners,
        first: head.first,
        last: close,
        body: head.statement ? head.first : open,
        parameters: [],
        certain: false,
      });
  }
}

export function findFunctions(run: TokenRun, language: Language): FunctionSite[] {
  const finder = new FunctionFinder(run, language);
  finder.scope(0, run.length - 1, []);
  return finder.sites;
}
