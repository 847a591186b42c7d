import type { Span } from "../syntax.js";
import { afterQualifiedName, macroRank, readDeclaration } from "../tokens/declarations.js";
import { ATTRIBUTES, PRIMITIVE_TYPES, STATEMENT_KEYWORDS, TAGS, words } from "../tokens/keywords.js";
import type { TokenRun } from "../tokens/run.js";

/** A name and the brackets after it: a function's declarator, or one of the macros around it. */
export interface Declared {
  readonly name: string;
  readonly qualifiers: readonly string[];
  /** The first token of the name, with its qualifiers. */
  readonly first: number;
  /** The bracket that opens the parameters. */
  readonly open: number;
}

/** What stands outside brackets in the tokens before a brace. */
export interface Head extends Span {
  readonly candidates: Declared[];
  /** The last `struct`, `class`, `union`, `enum` or `namespace`, or -1. */
  tag: number;
  /** The `:` before base classes or a constructor's initialisers, or -1. */
  colon: number;
  /** The `=` of an initialised variable, or -1. */
  equals: number;
  /** It starts a statement, so the function that it belongs to has been lost. */
  statement: boolean;
}

const BEFORE_NAME = words("* & && > >> inline explicit static constexpr");

function qualifiersOf(run: TokenRun, first: number, name: number): string[] {
  const qualifiers: string[] = [];
  for (let at = first; at < name; at = run.afterTypeArguments(at + 1))
    if (run.isIdentifier(at)) qualifiers.push(run.text(at));
  return qualifiers;
}

/** Reads a possibly qualified name, a destructor's or an operator's, and returns the position after it. */
function readName(run: TokenRun, first: number, head: Head): number {
  let end = afterQualifiedName(run, first);
  let start = end;
  if (run.text(end) === "~") end += 2;
  else if (run.text(end) === "operator" && run.kind(end) === "keyword") {
    end += 2;
    while (end <= head.last && run.text(end) !== "(") end = Math.max(end + 1, run.afterTypeArguments(end));
  } else start = -1;
  // A macro may stand between a name and its brackets, or make the name: `min NO_EXPAND (a)`, `NAME(a, b) (int c)`.
  const pasted = start < 0 && run.text(end) === "(" && run.text(run.next(end)) === "(";
  const open = pasted ? run.next(end) : end;
  if (run.text(open) !== "(") return Math.max(end, first + 1);
  if (start < 0) {
    for (let at = first; at < end; at = run.afterTypeArguments(at + 1)) if (run.isIdentifier(at)) start = at;
    if (start < 0) return Math.max(end, first + 1);
    end = pasted ? open : start + 1;
  }
  if (pasted && run.text(start + 2) === "*") return start + 1;
  head.candidates.push({ name: run.join(start, end - 1), qualifiers: qualifiersOf(run, first, start), first, open });
  return run.next(open);
}

/** Reads `(name)(…)` and `(*name(…))(…)`, and returns the position to go on from. */
function readBracketedName(run: TokenRun, open: number, head: Head): number {
  const after = run.next(open);
  if (run.text(after) !== "(" && run.text(after) !== "[") return after;
  if (run.text(after) === "(" && afterQualifiedName(run, open + 1) === after - 1 && run.isIdentifier(after - 2)) {
    head.candidates.push({
      name: run.text(after - 2),
      qualifiers: qualifiersOf(run, open + 1, after - 2),
      first: open,
      open: after,
    });
    return run.next(after);
  }
  return open + 1;
}

export function readHead(run: TokenRun, first: number, last: number): Head {
  const head: Head = { first, last, candidates: [], tag: -1, colon: -1, equals: -1, statement: false };
  for (let at = first; at <= last && head.colon < 0 && head.equals < 0; ) {
    const text = run.text(at);
    const keyword = run.kind(at) === "keyword";
    if (text === "template" && run.text(at + 1) === "<") at = run.afterTypeArguments(at + 1);
    else if (run.isIdentifier(at) || text === "~" || text === "operator") at = readName(run, at, head);
    else if (keyword && run.text(at + 1) === "(" && !PRIMITIVE_TYPES.has(text) && text !== "const") {
      head.statement ||= STATEMENT_KEYWORDS.has(text) && text !== "throw";
      at = run.next(at + 1);
    } else if (text === "(") at = readBracketedName(run, at, head);
    else {
      if (keyword && (TAGS.has(text) || text === "namespace")) head.tag = at;
      else if (text === ":") head.colon = at;
      else if (text === "=") head.equals = at;
      else if (text === "else" || text === "do") head.statement = true;
      at = run.next(at);
    }
  }
  return head;
}

/** Above zero when the brackets hold declarations, below when they hold values. */
function parameterEvidence(run: TokenRun, open: number, doubled: boolean = false): number {
  const parts = run.split(open + 1, run.partner(open) - 1, true);
  let evidence = parts.length === 0 ? 2 : 0;
  for (const part of parts) {
    if (run.text(part.first) === "(") return doubled ? -4 : parameterEvidence(run, part.first, true) - 1;
    const { name, type, end } = readDeclaration(run, part, true);
    if (run.text(part.first) === "...") continue;
    if (type.base === "" || (end <= part.last && run.text(end) !== "=")) return -4;
    if (name >= 0 || type.pointers > 0 || type.reference || run.kind(part.first) === "keyword") evidence = 4;
  }
  return evidence;
}

function followsType(run: TokenRun, { first, qualifiers }: Declared, head: Head): boolean {
  const before = run.text(first - 1);
  if (qualifiers.length > 0) return true;
  return first > head.first && (run.isIdentifier(first - 1) || PRIMITIVE_TYPES.has(before) || BEFORE_NAME.has(before));
}

/** Of the names with brackets in a head, the one most like a function's. The last wins a tie. */
export function functionIn(run: TokenRun, head: Head): Declared | undefined {
  if (head.candidates.length < 2) return head.candidates[0];
  let best: Declared | undefined;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (const candidate of head.candidates) {
    const trailingType = run.text(candidate.first - 1) === "->";
    const score =
      parameterEvidence(run, candidate.open) +
      (followsType(run, candidate, head) ? 3 : 0) -
      (macroRank(candidate.name) > 0 ? 2 : 0);
    if (score >= bestScore && !trailingType) [best, bestScore] = [candidate, score];
  }
  return best;
}

/** The names of the class or namespace that a head opens, outermost first. Undefined if it opens neither. */
export function scopeNamesIn(run: TokenRun, head: Head): string[] | undefined {
  if (run.kind(head.last) === "string" && run.text(head.last - 1) === "extern") return [];
  if (head.tag < 0) return undefined;
  const end = head.colon < 0 ? head.last + 1 : head.colon;
  let name = "";
  let names: string[] = [];
  let declaresFunction = false;
  for (let at = head.tag + 1; at < end; ) {
    const text = run.text(at);
    const after = run.isIdentifier(at) ? afterQualifiedName(run, at) : run.next(at);
    if (run.text(after) === "(" && run.isWord(at)) {
      // Brackets after the tag's name are a function's, unless a better name follows: `class API OLD("x") Name`.
      declaresFunction ||= !ATTRIBUTES.has(text) && (name !== "" || run.text(run.next(after)) === "(");
      at = run.next(after);
      continue;
    }
    if (text === "*" || text === "&" || text === "(" || text === "operator") return undefined;
    if (
      run.isIdentifier(at) &&
      text !== "final" &&
      text !== "override" &&
      (name === "" || macroRank(text) <= macroRank(name))
    ) {
      declaresFunction &&= macroRank(text) >= macroRank(name);
      name = text;
      // `namespace a::inline b` goes on after the keyword.
      names = [
        ...(run.text(at - 1) === "inline" && run.text(at - 2) === "::" ? names : []),
        ...qualifiersOf(run, at, after),
      ];
    }
    at = after;
  }
  return declaresFunction && run.text(head.tag) !== "namespace" ? undefined : names;
}

/**
 * Where a function's own tokens start. A macro before it that has no semicolon is told from an annotation by the line
 * it ends, which moves the function's first line but reaches no model.
 */
export function startOfFunction(run: TokenRun, head: Head, declared: Declared): number {
  let start = head.first;
  for (let at = head.first; at < declared.first; at = run.next(at)) {
    const next = run.next(at);
    if (next > declared.first || (!run.isIdentifier(at) && run.text(at) !== "(")) continue;
    const gap = run.tokens[next].line - run.tokens[next - 1].endLine;
    const call = run.text(at) === "(" && run.isIdentifier(at - 1);
    const leading = (call ? at - 1 : at) === start;
    if (gap > 1 && leading && (call || macroRank(run.text(at)) > 0)) start = next;
    else if (gap === 1 && leading && call && next < declared.first && run.isWord(next)) start = next;
  }
  return start;
}
