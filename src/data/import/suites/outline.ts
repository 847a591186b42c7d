import { CHARACTER, COMMENT, namesIn, STRING, withoutComments } from "./text.js";

/** A declaration at the top of a file or a namespace, or a member of a Java class. */
export class Declaration {
  private cachedNames?: ReadonlySet<string>;
  private cachedMembers?: readonly Declaration[];

  constructor(
    readonly kind: "define" | "using" | "type" | "variable" | "function",
    /** Empty for a Java initialiser block. */
    readonly name: string,
    readonly text: string,
    /** The comment above it, with a line end. */
    readonly comment: string = "",
    /** The class of a C++ member that is defined outside it. */
    readonly owner?: string,
  ) {}

  /** Every name that its code mentions. */
  get names(): ReadonlySet<string> {
    this.cachedNames ??= namesIn(this.text);
    return this.cachedNames;
  }

  /** A Java class's text before its body, without annotations. */
  get head(): string {
    return plainHead(this.text.slice(0, this.text.indexOf("{")));
  }

  /** A Java class's members. */
  get members(): readonly Declaration[] {
    this.cachedMembers ??= outline(this.text.slice(this.text.indexOf("{") + 1, -1), true).declarations;
    return this.cachedMembers;
  }
}

export interface Outline {
  /** Without prototypes and `extern` declarations. Those in every arm of an `#if` are listed. */
  readonly declarations: Declaration[];
  /** Its `#include` or `import` lines. */
  readonly imports: string[];
}

const DIRECTIVE = String.raw`^[ \t]*#(?:\\\n|${STRING}|/\*[^]*?\*/|[^\n])*`;
const STRUCTURE = new RegExp(`${COMMENT}|${STRING}|${CHARACTER}|${DIRECTIVE}|[{};]`, "gm");
const TYPE_HEAD = /^[^(=]*\b(?:class|struct|union|interface|enum)\s+(\w+)[^(=]*$/;
const FUNCTION_HEAD = /^[^(=]*?(?:(\w+)::)?(~?\w+|operator\S+?)\s*\(/;

function plainHead(text: string): string {
  return withoutComments(text)
    .replace(/@\w+(?:\s*\([^)]*\))?/g, "")
    .trim();
}

/** Cuts a file, or the body of a Java class, into declarations. */
export function outline(text: string, java: boolean): Outline {
  const found: Outline = { declarations: [], imports: [] };
  let depth = 0;
  let position = 0;
  let start = -1;
  let head: string | undefined;
  let comment = "";
  const reset = (): void => {
    [start, head, comment] = [-1, undefined, ""];
  };
  const finish = (): void => {
    const whole = text.slice(start, position);
    if (java && /^import\b/.test(whole)) found.imports.push(whole);
    else {
      const declaration = classify(whole, head, comment, java);
      if (declaration) found.declarations.push(declaration);
    }
    reset();
  };

  for (const { 0: piece, index } of text.matchAll(STRUCTURE)) {
    const gap = start < 0 ? text.slice(position, index) : "";
    if (gap.trim()) start = position + gap.search(/\S/);
    position = index + piece.length;
    if (piece === "{") {
      if (depth++ > 0 || head !== undefined) continue;
      if (start < 0) start = index;
      head = plainHead(text.slice(start, index));
      if (java || !/^(?:namespace\b|extern\s*"C"$)/.test(head)) continue;
      depth = 0;
      reset();
    } else if (piece === "}") {
      if (depth > 0 && --depth === 0 && endsAtBrace(head ?? "", java)) finish();
    } else if (start >= 0) {
      if (piece === ";" && depth === 0) finish();
    } else if (piece[0] === "/") {
      // A comment at the end of a line belongs to what came before it.
      if (gap.includes("\n")) comment = `${piece}\n`;
    } else {
      const directive = piece.trim();
      const macro = /^#\s*define\s+(\w+)/.exec(directive)?.[1];
      if (macro) found.declarations.push(new Declaration("define", macro, directive));
      else if (/^#\s*include\b/.test(directive)) found.imports.push(directive);
      reset();
    }
  }
  return found;
}

function endsAtBrace(head: string, java: boolean): boolean {
  return FUNCTION_HEAD.test(head) || (java && !head.includes("="));
}

function classify(text: string, head: string | undefined, comment: string, java: boolean): Declaration | undefined {
  const opening = head ?? plainHead(text.slice(0, -1));
  if (/^(?:package|extern|using\s+namespace\s+CWE\w+)\b/.test(opening)) return undefined;
  if (/^using\s+namespace\b/.test(opening)) return new Declaration("using", opening, text);
  if (/^typedef\b/.test(opening)) return new Declaration("type", lastName(withoutComments(text)), text, comment);
  const type = head === undefined ? null : TYPE_HEAD.exec(head);
  if (type) return new Declaration("type", type[1], text, comment);
  const callable = FUNCTION_HEAD.exec(opening);
  if (callable) {
    return java || head !== undefined
      ? new Declaration("function", callable[2], text, comment, callable[1])
      : undefined;
  }
  const isInitialiser = java && (head === "" || head === "static");
  return new Declaration("variable", isInitialiser ? "" : lastName(opening.split("=")[0]), text, comment);
}

function lastName(text: string): string {
  return (
    text
      .replace(/\[[^\]]*\]/g, "")
      .match(/\w+/g)
      ?.at(-1) ?? ""
  );
}
