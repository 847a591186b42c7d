import type { Span, TypeName } from "../syntax.js";
import { ASSEMBLY, ATTRIBUTES, PRIMITIVE_TYPES, QUALIFIERS, TAGS, TYPE_OPERATORS } from "./keywords.js";
import type { TokenRun } from "./run.js";

/** A type and a name, read from tokens alone so that annotation macros can stand anywhere among them. */
export interface Declaration {
  readonly type: TypeName;
  /** The declared name's token, or -1. */
  readonly name: number;
  /** Words that are neither the type nor the name. */
  readonly annotations: readonly Span[];
  /** The position after the last token that was read. */
  readonly end: number;
}

/** A name with its qualifiers, type arguments or macro arguments. */
interface Word extends Span {
  readonly rank: number;
}

const RESERVED_TYPE = /(?:\d|_t)$/;
const CAPITALS = /^[A-Z_][A-Z\d_]+$/;

export function isCapitalised(name: string): boolean {
  return CAPITALS.test(name);
}

/** How much a name is spelt like a macro: 0 for not at all. */
export function macroRank(name: string): number {
  if (name.startsWith("__")) return RESERVED_TYPE.test(name) ? 0 : 2;
  return isCapitalised(name) ? 1 : 0;
}

/** The position after a name such as `a::b<c>::d` or, in Java, `a.b<c>`. */
export function afterQualifiedName(run: TokenRun, first: number, separator: string = "::"): number {
  let at = run.text(first) === separator ? first + 1 : first;
  for (;;) {
    if (run.text(at) === "template") at++;
    if (!run.isIdentifier(at)) return at;
    at = run.afterTypeArguments(at + 1);
    if (run.text(at) !== separator) return at;
    at++;
  }
}

/** The position after a Java annotation. */
export function afterAnnotation(run: TokenRun, at: number): number {
  let end = at + 2;
  while (run.text(end) === "." && run.isIdentifier(end + 1)) end += 2;
  return run.text(end) === "(" ? run.next(end) : end;
}

/** The name inside the brackets of `(*name)(…)`, `(&name)[…]` or `(Class::*name)(…)`; undefined for other brackets. */
function innerName(run: TokenRun, open: number): number | undefined {
  const close = run.partner(open);
  if (run.text(open) !== "(" || (run.text(close + 1) !== "(" && run.text(close + 1) !== "[")) return undefined;
  let at = Math.max(open + 1, afterQualifiedName(run, open + 1));
  if (run.text(at) !== "*" && run.text(at) !== "&") return undefined;
  while (at < close && (run.text(at) === "*" || run.text(at) === "&" || run.isWord(at))) at++;
  return run.isIdentifier(at - 1) ? at - 1 : -1;
}

/** Takes out the words most like macros until `count` are left. */
function dropAnnotations(words: Word[], count: number, annotations: Span[]): void {
  while (words.length > count) {
    let worst = 0;
    for (let at = 1; at < words.length; at++) {
      const trails = at === words.length - 1 && words[at].rank > 0 && words[at - 1].rank === 0;
      if (words[at].rank > words[worst].rank || (trails && words[at].rank === words[worst].rank)) worst = at;
    }
    annotations.push(...words.splice(worst, 1));
  }
}

const MOST_WORDS = 16;

/** Reads as much of the span as has a declaration's form. With `named` false it reads a bare type, as in a cast. */
export function readDeclaration(run: TokenRun, span: Span, named: boolean, separator: string = "::"): Declaration {
  let builtIn = "";
  // The words before the first `*` or `&`, and those after it.
  const leading: Word[] = [];
  const trailing: Word[] = [];
  const annotations: Span[] = [];
  const type = { base: "", pointers: 0, dimensions: 0, reference: false, constant: false };
  let tag = "";
  let name = -1;
  let at = span.first;
  while (at <= span.last && leading.length + trailing.length < MOST_WORDS) {
    const text = run.text(at);
    const keyword = run.kind(at) === "keyword";
    let next = run.next(at);
    if (run.isIdentifier(at) || (text === "::" && run.isIdentifier(at + 1))) {
      next = afterQualifiedName(run, at, separator);
      const call = run.text(next) === "(" && next <= span.last && innerName(run, next) === undefined;
      const rank = (next === at + 1 ? macroRank(text) : 0) + (call ? 3 : 0);
      if (call) next = run.next(next);
      const words = type.pointers > 0 || type.reference ? trailing : leading;
      words.push({ first: at, last: Math.min(next - 1, span.last), rank });
    } else if (keyword && run.text(at + 1) === "(" && (ATTRIBUTES.has(text) || ASSEMBLY.has(text)))
      next = run.next(at + 1);
    else if (keyword && run.text(at + 1) === "(" && TYPE_OPERATORS.has(text)) {
      builtIn = spaced(builtIn, "auto");
      next = run.next(at + 1);
    } else if (keyword && PRIMITIVE_TYPES.has(text)) builtIn = spaced(builtIn, text);
    else if (keyword && TAGS.has(text)) tag = `${text} `;
    else if (keyword && QUALIFIERS.has(text)) type.constant ||= text === "const" && type.pointers === 0;
    else if (text === "*") type.pointers++;
    else if (text === "&" || text === "&&") type.reference = true;
    else if (text === "[") type.dimensions += run.text(at + 1) === "[" ? 0 : 1;
    else if (text === "...") type.dimensions += separator === "." ? 1 : 0;
    else if (text === "@") next = afterAnnotation(run, at);
    else if (text === "{" && tag !== "") {
      const [word] = [...leading.splice(0), ...trailing.splice(0)];
      builtIn = spaced(builtIn, tag + (word ? run.text(word.first) : "{}"));
    } else {
      const inner = innerName(run, at);
      if (inner === undefined) break;
      name = inner;
      type.pointers++;
      next = run.next(next);
    }
    at = next;
  }

  const typeCount = builtIn.length > 0 ? 0 : 1;
  const nameCount = named && name < 0 ? 1 : 0;
  const indirect = type.pointers > 0 || type.reference;
  dropAnnotations(leading, typeCount + (indirect ? 0 : nameCount), annotations);
  dropAnnotations(trailing, nameCount, annotations);
  const typeWord = typeCount === 1 ? leading[0] : undefined;
  const nameWord = trailing[0] ?? leading[typeCount];
  type.base = typeWord ? tag + run.join(typeWord.first, typeWord.last) : builtIn;
  return { type, name: nameWord?.first ?? name, annotations, end: at };
}

function spaced(words: string, next: string): string {
  return words === "" ? next : `${words} ${next}`;
}
