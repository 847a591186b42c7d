import type { Language, Token, TokenKind } from "../syntax.js";
import { KEYWORDS } from "./keywords.js";
import { spellingOf } from "./spellings.js";
import { LONGEST_STATEMENT, TableTrimmer } from "./tables.js";

/** A preprocessor line, which stands before the token at `position`. */
export interface Directive {
  readonly position: number;
  /** Of its `#`. */
  readonly offset: number;
  readonly line: number;
  words: readonly string[];
  /** A bracket touches its second word, which in a `#define` opens the parameters. */
  takesArguments: boolean;
}

/** Something that the file opens and never closes. */
export interface Unclosed {
  readonly what: string;
  readonly line: number;
}

export interface Lexed {
  readonly text: string;
  readonly tokens: Token[];
  readonly directives: Directive[];
  /** Each is taken to end with its line, until there are too many. */
  readonly unclosed: readonly Unclosed[];
  /** The offsets of the tokens after which part of a huge table is left out. */
  readonly gaps: readonly number[];
}

const LINE_FEED = 10;
const RETURN = 13;
const QUOTE = 34;
const HASH = 35;
const APOSTROPHE = 39;
const STAR = 42;
const DOT = 46;
const SLASH = 47;
const BACKSLASH = 92;

const MOST_UNCLOSED = 20;

const NUMBER = /\.?\d(?:[eEpP][+-]|'(?=\w)|\w|\.(?!\.\.))*/y;
const OPERATOR = /\.\.\.|<<=|>>>?=?|<=>|->\*|\.\*|::|->|\+\+|--|<<|&&|\|\||[-+*/%&|^!=<>]=|./sy;
const LINE_COMMENT = /[^\r\n]*/y;
const SPLICED_LINE_COMMENT = /[^\r\n\\]*(?:\\(?:\r\n?|\n)?[^\r\n\\]*)*/y;
const SPLICE = /\\[ \t]*(?:\r\n?|\n)/y;
const RAW_OPENING = /"([^\s()\\]{0,16})\(/y;
const LITERAL_PREFIX = /^(?:u8|[uUL])?R?$/;
const WIDE_SPACE = /\s/;

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function isWordPart(code: number): boolean {
  if (code > 127) return !WIDE_SPACE.test(String.fromCharCode(code));
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95 || code === 36 || isDigit(code);
}

/** Brackets, commas and semicolons are half of all tokens, and never start a longer one. */
function standsAlone(code: number): boolean {
  return code === 40 || code === 41 || code === 44 || code === 59 || code === 123 || code === 125;
}

class Lexer {
  private readonly tokens: Token[] = [];
  private readonly directives: Directive[] = [];
  private readonly unclosed: Unclosed[] = [];
  private readonly tables = new TableTrimmer(this.tokens);
  private readonly keywords: ReadonlySet<string>;
  private readonly java: boolean;
  private directive: string[] | undefined;
  /** The position after the last semicolon. */
  private statement = 0;
  private at = 0;
  private line = 1;
  private lineStart = 0;
  private lineIsBlank = true;

  constructor(
    private readonly text: string,
    language: Language,
  ) {
    this.keywords = KEYWORDS[language];
    this.java = language === "java";
  }

  run(): Lexed {
    const { text } = this;
    while (this.at < text.length) {
      const code = text.charCodeAt(this.at);
      if (code === LINE_FEED || code === RETURN) this.endLine();
      else if (code <= 32) this.at++;
      else if (standsAlone(code)) this.emit("punctuation", this.at + 1);
      else if (isDigit(code)) this.emit("number", this.endOf(NUMBER));
      else if (isWordPart(code)) this.word();
      else this.symbol(code);
    }
    return {
      text: this.text,
      tokens: this.tokens,
      directives: this.directives,
      unclosed: this.unclosed,
      gaps: this.tables.gaps,
    };
  }

  private symbol(code: number): void {
    const next = this.text.charCodeAt(this.at + 1);
    if (code === SLASH && next === STAR) this.advance(this.after("*/", this.at + 2, "comment"));
    else if (code === SLASH && next === SLASH)
      this.advance(this.endOf(this.java ? LINE_COMMENT : SPLICED_LINE_COMMENT));
    else if (code === QUOTE || code === APOSTROPHE) this.quoted(this.at);
    else if (code === DOT && isDigit(next)) this.emit("number", this.endOf(NUMBER));
    else if (code === BACKSLASH && this.endOf(SPLICE) > 0) this.advance(this.endOf(SPLICE));
    else if (code === HASH && this.lineIsBlank && !this.java) this.startDirective();
    else if (code > 127) this.at++;
    else this.emit("punctuation", this.endOf(OPERATOR));
  }

  private word(): void {
    const { text } = this;
    let end = this.at + 1;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (!(code >= 97 && code <= 122) && !isWordPart(code)) break;
    }
    const word = spellingOf(text, this.at, end);
    const next = end < text.length ? text.charCodeAt(end) : 0;
    if ((next === QUOTE || next === APOSTROPHE) && !this.java && LITERAL_PREFIX.test(word)) this.quoted(end);
    else this.emit(this.keywords.has(word) ? "keyword" : "identifier", end, word);
  }

  private quoted(opening: number): void {
    const { text } = this;
    const quote = text.charCodeAt(opening);
    const raw = opening > this.at && text[opening - 1] === "R" ? this.match(RAW_OPENING, opening) : null;
    if (raw) {
      this.emit("string", this.after(`)${raw[1]}"`, opening, "string"));
      return;
    }
    const kind = quote === QUOTE ? "string" : "character";
    const closing = this.java && text.startsWith('"""', opening) ? '"""' : text[opening];
    let end = opening + closing.length;
    while (end < text.length) {
      const code = text.charCodeAt(end);
      // A stray apostrophe, as in prose under `#if 0`, must not swallow the lines after it.
      if (closing.length === 1 && (code === LINE_FEED || code === RETURN)) break;
      if (code === quote && text.startsWith(closing, end)) {
        this.emit(kind, end + closing.length);
        return;
      }
      end += code !== BACKSLASH ? 1 : text.startsWith("\r\n", end + 1) ? 3 : 2;
    }
    this.emit(kind, closing.length > 1 ? this.leaveUnclosed("string") : Math.min(end, text.length));
  }

  private startDirective(): void {
    this.directive = [];
    this.directives.push({
      position: this.tokens.length,
      offset: this.at,
      line: this.line,
      words: this.directive,
      takesArguments: false,
    });
    this.lineIsBlank = false;
    this.at++;
  }

  private endLine(): void {
    // An array that has been pushed to has room for 16 more, and a header may have 100,000 of these.
    if (this.directive) this.directives[this.directives.length - 1].words = this.directive.slice();
    this.directive = undefined;
    this.lineIsBlank = true;
    this.advance(this.at + 1);
  }

  private emit(kind: TokenKind, end: number, text: string = spellingOf(this.text, this.at, end)): void {
    const { at: offset, line } = this;
    const column = offset - this.lineStart + 1;
    if (kind === "string" || kind === "character") this.advance(end);
    else this.at = end;
    this.lineIsBlank = false;
    if (!this.directive) this.add({ kind, text, offset, line, endLine: this.line, column });
    else if (this.directive.push(text) === 2 && this.text[end] === "(") {
      this.directives[this.directives.length - 1].takesArguments = true;
    }
  }

  private add(token: Token): void {
    const count = this.tokens.push(token);
    if (token.text === ";") this.statement = count;
    else if (count - this.statement > LONGEST_STATEMENT) {
      this.tables.trim(this.statement, this.directives.at(-1)?.position ?? 0);
    }
  }

  /** Moves over text that may hold line ends. */
  private advance(end: number): void {
    const { text } = this;
    for (let at = this.at; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code === LINE_FEED || (code === RETURN && text[at + 1] !== "\n")) {
        this.line++;
        this.lineStart = at + 1;
      }
    }
    this.at = end;
  }

  private match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.text);
  }

  /** Where the pattern's match at the cursor ends, or 0 if there is none. */
  private endOf(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    pattern.test(this.text);
    return pattern.lastIndex;
  }

  private after(closing: string, from: number, what: string): number {
    const found = this.text.indexOf(closing, from);
    return found < 0 ? this.leaveUnclosed(what) : found + closing.length;
  }

  /** Where to go on, so that the code below is not lost. */
  private leaveUnclosed(what: string): number {
    // Each has cost a search to the end of the text.
    const isHopeless = this.unclosed.push({ what, line: this.line }) === MOST_UNCLOSED;
    return isHopeless ? this.text.length : this.endOf(LINE_COMMENT);
  }
}

/** Splits text into tokens and preprocessor lines. Comments and layout end here. */
export function lex(text: string, language: Language): Lexed {
  return new Lexer(text, language).run();
}
