import type { Random } from "../../base/random.js";
import type { Language, Token } from "../source/syntax.js";
import { type Lexed, lex } from "../source/tokens/lexer.js";
import { Macros } from "./macros.js";

const VOLATILE_DECLARATION = /\b(?:volatile|_Atomic|atomic_\w+\s)[^;={]{0,200}/g;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/** What no transformation changes about a file. */
export class FileFacts {
  readonly macros: Macros;
  readonly lineEnd: string;
  /** Names in `volatile` and atomic declarations: even reading one is an effect. */
  readonly volatiles = new Set<string>();
  private readonly givenNames = new Set<string>();
  private last: { readonly text: string; readonly lexed: Lexed } | undefined;

  constructor(
    readonly original: string,
    readonly language: Language,
  ) {
    this.macros = new Macros(original, language);
    this.lineEnd = /\r\n?|\n/.exec(original)?.[0] ?? "\n";
    for (const [declaration] of original.matchAll(VOLATILE_DECLARATION)) {
      for (const [, name] of declaration.matchAll(/([\w$]+)\s*(?:[,)[]|$)/g)) this.volatiles.add(name);
    }
  }

  /** From 6 to 12 characters. One is a digit, which keeps it clear of keywords and the headers' names. */
  freshName(random: Random): string {
    for (;;) {
      const letters = Array.from({ length: 6 + random.below(7) }, () => LETTERS[random.below(LETTERS.length)]);
      letters[2 + random.below(letters.length - 2)] = String(random.below(10));
      const name = letters.join("");
      if (this.givenNames.has(name) || this.original.includes(name)) continue;
      this.givenNames.add(name);
      return name;
    }
  }

  /** The directives among a function's tokens, and the words that they and the arms left out hide from its tree. */
  preprocessed(text: string, tokens: readonly Token[]): { afterDirective: Set<number>; hidden: Set<string> } {
    const found = { afterDirective: new Set<number>(), hidden: new Set<string>() };
    const [start, end] = [tokens[0].offset, tokens[tokens.length - 1].offset];
    if (this.language === "java" || !text.slice(start, end).includes("#")) return found;
    if (this.last?.text !== text) this.last = { text, lexed: lex(text, this.language) };
    const { tokens: all, directives } = this.last.lexed;
    const shown = new Set(tokens.map((token) => token.offset));
    for (const { position, words } of directives) {
      const offset = all[position]?.offset;
      if (!(offset > start && offset <= end)) continue;
      found.afterDirective.add(offset);
      for (const word of words.slice(1)) found.hidden.add(word);
      if (words[0] === "include") found.hidden.add("#include");
      for (let at = position; !shown.has(all[at].offset); at++) found.hidden.add(all[at].text);
    }
    return found;
  }
}
