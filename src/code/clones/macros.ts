import type { Language } from "../source/syntax.js";
import { lex } from "../source/tokens/lexer.js";

const WORD = /^[A-Za-z_$]/;
const FUNCTION_LIKE = /#[ \t]*define[ \t]+([\w$]+)\(/g;
const SPELLED_AS_MACRO = /^_*[A-Z][A-Z\d_]+$|^(?:g_|static_)?assert/;
const HAS_EFFECT = /^(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=|[;{]|##?)$/;

/** The macros that a text defines. Those of its headers are known by their spelling alone. */
export class Macros {
  /** A macro's words, from all of its definitions, less its parameters. */
  private readonly bodies = new Map<string, string[]>();
  private readonly loose = new Set<string>();
  private readonly expansions = new Map<string, ReadonlySet<string>>();

  constructor(
    text: string,
    private readonly language: Language,
  ) {
    if (language === "java" || !text.includes("define")) return;
    const functionLike = new Set(Array.from(text.matchAll(FUNCTION_LIKE), (match) => match[1]));
    for (const { words } of lex(text, language).directives) {
      const [directive, name, ...rest] = words;
      if (directive !== "define") continue;
      const parameters = functionLike.has(name) && rest[0] === "(" ? rest.splice(0, rest.indexOf(")") + 1) : [];
      if (parameters.length > 0 || !isOperand(rest)) this.loose.add(name);
      const body = rest.filter((word) => !WORD.test(word) || !parameters.includes(word));
      this.bodies.set(name, [...(this.bodies.get(name) ?? []), ...body]);
    }
  }

  get isEmpty(): boolean {
    return this.bodies.size === 0;
  }

  isDefined(name: string): boolean {
    return this.bodies.has(name);
  }

  isMacro(name: string): boolean {
    return this.language !== "java" && (this.bodies.has(name) || SPELLED_AS_MACRO.test(name));
  }

  /** Defined here as something other than one operand with no effect, so the tree around it may be wrong. */
  isOpaque(name: string): boolean {
    if (!this.bodies.has(name)) return false;
    return this.loose.has(name) || [...this.expansion(name)].some((word) => this.loose.has(word));
  }

  /** Every word that a macro may expand to, through other macros too. */
  expansion(name: string): ReadonlySet<string> {
    const known = this.expansions.get(name);
    if (known) return known;
    const words = new Set(this.bodies.get(name));
    for (const word of words) for (const inner of this.bodies.get(word) ?? []) words.add(inner);
    this.expansions.set(name, words);
    return words;
  }

  /** The lexer reads `##` as two words. */
  pastes(name: string): boolean {
    return [name, ...this.expansion(name)].some((macro) =>
      this.bodies.get(macro)?.some((word, at, body) => word === "#" && body[at + 1] === "#"),
    );
  }
}

function isOperand(words: readonly string[]): boolean {
  if (words.some((word, at) => HAS_EFFECT.test(word) || (WORD.test(word) && words[at + 1] === "("))) return false;
  if (words.length === 1 || (words.length === 2 && words[0] === "-")) return true;
  let depth = 0;
  const closing = words.findIndex((word) => {
    depth += word === "(" ? 1 : word === ")" ? -1 : 0;
    return depth === 0;
  });
  return closing > 0 && closing === words.length - 1;
}
