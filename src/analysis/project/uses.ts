/** What a file's code does to names that other files can see, read from tokens. */
import { isCapitalised } from "../../code/source/tokens/declarations.js";
import { PRIMITIVE_TYPES, QUALIFIERS, TAGS, words } from "../../code/source/tokens/keywords.js";
import type { TokenRun } from "../../code/source/tokens/run.js";
import { conventionAt, type ResultUse } from "./conventions.js";
import { type Dialect, isWord, type Macro } from "./macros.js";
import { type Product, productsIn } from "./releases.js";
import type { Split } from "./split.js";

const CHANGES = words("= += -= *= /= %= &= |= ^= <<= >>= ++ --");
const ENDS_DECLARATOR = words("= ; , ) [");
const ENDS_VALUE = words("; , } )");
const MOST_MEMBERS = 64;
const NO_LOCALS: ReadonlySet<string> = new Set();

/** Whether the name at `at` follows a type, so that it is being declared. */
function isDeclared(run: TokenRun, at: number): boolean {
  let before = at - 1;
  while (run.text(before) === "*") before--;
  const type = run.text(before);
  const outer = run.text(before - 1);
  if (!ENDS_DECLARATOR.has(run.text(at + 1)) || outer === "extern") return false;
  if (!run.isIdentifier(before)) return PRIMITIVE_TYPES.has(type) || QUALIFIERS.has(type);
  return before === at - 1 || TAGS.has(outer) || QUALIFIERS.has(outer) || outer === ";" || outer === "{";
}

export class Uses {
  readonly assigned = new Set<string>();
  /** As `field name`. */
  readonly stored = new Set<string>();
  readonly overwritten = new Set<string>();
  /** By the offset of the call's `=`, as one call can be in several splits. */
  readonly conventions = new Map<number, ResultUse>();

  /** By the offset of the call's name, and what it gives. */
  readonly products = new Map<string, Product>();

  constructor(private readonly dialect: Dialect) {}

  readCode(run: TokenRun, { functions }: Split): void {
    let at = 0;
    for (const { site } of functions) {
      if (!site || site.first < at) continue;
      this.read(run, at, site.first - 1, undefined);
      this.read(run, site.body, site.last, new Set(site.parameters.map(({ name }) => run.text(name))));
      for (const made of productsIn(run, site.body, site.last))
        this.products.set(`${made.offset} ${made.product}`, made);
      at = site.last + 1;
    }
    this.read(run, at, run.length - 1, undefined);
  }

  readMacro({ body, parameters }: Macro): void {
    for (let at = 0; at < body.length && body.length > 1; at++) {
      const before = body[at - 1];
      if (!CHANGES.has(body[at + 1]) && before !== "&" && before !== "++" && before !== "--") continue;
      if (!isWord(body[at]) || parameters?.includes(body[at])) continue;
      (before === "->" || before === "." ? this.overwritten : this.assigned).add(body[at]);
    }
  }

  /** There are no `locals` outside a function. */
  private read(run: TokenRun, first: number, last: number, locals: Set<string> | undefined): void {
    for (let at = first; at <= last; at++) {
      const { kind, text, offset } = run.tokens[at];
      if (text === "=" && locals) {
        const convention = conventionAt(run, at);
        if (convention) this.conventions.set(offset, convention);
      }
      if (text === "=" && run.text(at + 1) === "{") this.storeInOrder(run, at, locals ?? NO_LOCALS);
      if (kind !== "identifier") continue;
      const before = run.text(at - 1);
      if (before === "->" || before === ".") {
        if (run.text(at + 1) === "=") this.store(run, at, locals ?? NO_LOCALS);
      } else if (!locals) {
        if (before === "&") this.assigned.add(text);
      } else if (isDeclared(run, at)) locals.add(text);
      else if (!locals.has(text) && this.mayChange(run, at)) this.assigned.add(text);
    }
  }

  private mayChange(run: TokenRun, name: number): boolean {
    let end = name + 1;
    while (run.text(end) === "[" || run.text(end) === ".") end = run.text(end) === "[" ? run.next(end) : end + 2;
    let start = name;
    while (run.text(start - 1) === "::") start -= run.isIdentifier(start - 2) ? 2 : 1;
    const [before, after] = [run.text(start - 1), run.text(end)];
    if (CHANGES.has(after) || before === "++" || before === "--") return true;
    if (before === "&") return !run.isIdentifier(start - 2) && run.kind(start - 2) !== "number";
    if (this.dialect === "cpp" && (before === ">>" || (after === "(" && end > name + 1))) return true;
    if ((before !== "(" && before !== ",") || (after !== ")" && after !== ",")) return false;
    if (isCapitalised(run.text(name))) return false;
    // An argument may be an array, a reference or what a macro assigns, and in C that is nearly always the first.
    if (before === ",") return this.dialect === "cpp";
    if (!run.isIdentifier(start - 2))
      return after === ")" && (run.text(start - 2) === "&" || CHANGES.has(run.text(end + 1)));
    return !run.text(start - 2).includes("alloc");
  }

  /** In `struct ops name = { a, b }` the members go by their struct and their place, as `ops#1`. */
  private storeInOrder(run: TokenRun, equals: number, locals: ReadonlySet<string>): void {
    if (!run.isIdentifier(equals - 1) || !run.isIdentifier(equals - 2)) return;
    const end = run.partner(equals + 1);
    for (let at = equals + 2, place = 0; at < end && run.text(at) !== "." && place < MOST_MEMBERS; place++) {
      const value = run.text(at);
      const isName = run.isIdentifier(at) && ENDS_VALUE.has(run.text(at + 1)) && !isCapitalised(value);
      if (isName && !locals.has(value)) this.stored.add(`${run.text(equals - 2)}#${place} ${value}`);
      while (at < end && run.text(at) !== ",") at = run.next(at);
      at++;
    }
  }

  private store(run: TokenRun, field: number, locals: ReadonlySet<string>): void {
    const name = run.text(field);
    let at = field + 2;
    if (run.text(at) === "(" && (run.isWord(run.next(at)) || run.text(run.next(at)) === "&")) at = run.next(at);
    if (run.text(at) === "&") at++;
    const value = run.text(at);
    if (run.kind(at) === "number" || run.kind(at) === "string") return;
    if (run.isIdentifier(at) && ENDS_VALUE.has(run.text(at + 1)) && !locals.has(value)) {
      if (!isCapitalised(value) && value !== "nullptr") this.stored.add(`${name} ${value}`);
    } else if (run.text(at + 2) !== name) this.overwritten.add(name);
  }
}
