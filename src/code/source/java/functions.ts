import { checkDepth, MAX_SCOPE_DEPTH } from "../limits.js";
import { type FunctionSite, type ParameterSite, parameterAt } from "../site.js";
import { afterAnnotation, readDeclaration } from "../tokens/declarations.js";
import type { TokenRun } from "../tokens/run.js";
import { type ClassSite, classAt } from "./classes.js";

class MethodFinder {
  readonly sites: FunctionSite[] = [];

  constructor(private readonly run: TokenRun) {}

  /** Looks through the members of a class or file. */
  members(first: number, last: number, owners: readonly string[]): void {
    checkDepth(owners.length, MAX_SCOPE_DEPTH);
    const { run } = this;
    let start = first;
    let brackets = -1;
    for (let at = first; at <= last; ) {
      const text = run.text(at);
      const nested = text === "new" ? undefined : classAt(run, at);
      let next = run.next(at);
      if (nested) next = this.enter(nested, last, owners);
      else if (text === "=" || (text === "default" && brackets >= 0)) next = this.field(start, at, last, owners);
      else if (text === "{") next = this.method(start, brackets, at, last, owners);
      else if (text !== ";" && text !== "}") {
        if (text === "(") brackets = at;
        at = text === "@" && run.text(at + 1) !== "interface" ? afterAnnotation(run, at) : next;
        continue;
      }
      at = start = next;
      brackets = -1;
    }
  }

  /** Looks through a class, and returns the position after it. */
  private enter({ name, keyword, open }: ClassSite, limit: number, owners: readonly string[]): number {
    const { run } = this;
    const close = run.partner(open) > open ? run.partner(open) : limit + 1;
    const inner = [...owners, name];
    this.members(keyword === "enum" ? this.constants(open + 1, close - 1, inner) : open + 1, close - 1, inner);
    return close + 1;
  }

  /** Looks through an enum's constants, and returns the position after them. */
  private constants(first: number, last: number, owners: readonly string[]): number {
    const { run } = this;
    let at = first;
    let name = "";
    while (at <= last && run.text(at) !== ";") {
      const text = run.text(at);
      if (run.isIdentifier(at)) name = text;
      else if (text === "{") this.enter({ name, keyword: "new", open: at }, last, owners);
      else if (text === "(") this.initialiser(name, at - 1, run.partner(at), owners);
      at = text === "@" ? afterAnnotation(run, at) : run.next(at);
    }
    return at;
  }

  private field(start: number, equals: number, limit: number, owners: readonly string[]): number {
    const { run } = this;
    const semicolon = run.find(";", equals, limit);
    const last = semicolon < 0 ? limit : semicolon;
    let name = equals - 1;
    while (name > start && !run.isIdentifier(name)) name--;
    this.initialiser(run.text(name), name, last, owners, start);
    return last + 1;
  }

  /** An initialiser is a function of its own when it holds statements, in a lambda or a `switch`. */
  private initialiser(name: string, body: number, last: number, owners: readonly string[], first: number = body): void {
    const hasStatements = this.nestedClasses(body, last, owners);
    if (hasStatements && body >= first)
      this.sites.push({ name, owners, first, last, body, parameters: [], certain: true });
  }

  private method(first: number, brackets: number, open: number, limit: number, owners: readonly string[]): number {
    const { run } = this;
    // A module's braces hold directives, not code.
    if (brackets < 0 && owners.length === 0 && run.find("module", first, open) >= 0) return run.next(open);
    const closed = run.partner(open) > open;
    const last = closed ? run.partner(open) : limit;
    const named = brackets < 0 ? open - 1 : brackets - 1;
    const initialiser = run.text(open - 1) === "static" ? "(static initialiser)" : "(initialiser)";
    const name = named >= first && run.isIdentifier(named) ? run.text(named) : initialiser;
    const certain = closed && (brackets < 0 || run.isIdentifier(named));
    this.sites.push({ name, owners, first, last, body: open, parameters: this.parameters(brackets), certain });
    this.nestedClasses(open + 1, last, [...owners, name]);
    return last + 1;
  }

  private parameters(open: number): ParameterSite[] {
    if (open < 0) return [];
    return this.run.split(open + 1, this.run.partner(open) - 1, true).flatMap((part) => {
      const { name, type } = readDeclaration(this.run, part, true, ".");
      return name < 0 ? [] : [parameterAt(part, name, type)];
    });
  }

  /** Looks through the local and anonymous classes in some code, and returns whether it has an arrow outside them. */
  private nestedClasses(first: number, last: number, owners: readonly string[]): boolean {
    const { run } = this;
    const bodies = new Map<number, ClassSite>();
    let arrow = false;
    for (let at = first; at <= last; at++) {
      const found = classAt(run, at);
      if (found) bodies.set(found.open, found);
      const entered = run.text(at) === "{" ? bodies.get(at) : undefined;
      if (entered) at = this.enter(entered, last, owners) - 1;
      arrow ||= run.text(at) === "->";
    }
    return arrow;
  }
}

export function findFunctions(run: TokenRun): FunctionSite[] {
  const finder = new MethodFinder(run);
  finder.members(0, run.length - 1, []);
  return finder.sites;
}
