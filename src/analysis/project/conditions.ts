import { LimitError, MAX_SCOPE_DEPTH } from "../../code/source/limits.js";
import type { Token } from "../../code/source/syntax.js";
import { NAMED_OPERATORS } from "../../code/source/tokens/keywords.js";
import { foldComparison, foldIntegers, isComparison, wrappedTo } from "../ir/folding.js";
import { type Arithmetic, LONG, SIZE } from "../ir/instructions.js";
import { expand } from "./expander.js";
import { closingOf, isWord, kindOf, type Macro } from "./macros.js";

/** What a name means to an `#if`: a macro, a value that is only guessed or assumed, or nothing. */
export type Meaning = Macro | number | undefined;

interface Value {
  readonly number: bigint;
  readonly isUnsigned: boolean;
}

const PRECEDENCE: ReadonlyMap<string, number> = new Map(
  ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"].flatMap((operators, level) =>
    operators.split(" ").map((operator) => [operator, level + 1] as const),
  ),
);
const ESCAPES: Readonly<Record<string, number>> = { n: 10, t: 9, r: 13, a: 7, b: 8, f: 12, v: 11 };

function integer(number: bigint | boolean | number, isUnsigned: boolean = false): Value {
  return { number: wrappedTo(BigInt(number), isUnsigned ? SIZE : LONG), isUnsigned };
}

function literal(text: string): Value {
  const character = /'(\\?)(.+)'$/.exec(text);
  if (character && !/^\d/.test(text)) {
    const [, slash, rest] = character;
    const code = /^x[\da-f]+$/i.test(rest) ? Number(`0${rest}`) : /^[0-7]+$/.test(rest) ? Number(`0o${rest}`) : NaN;
    return integer(slash && Number.isFinite(code) ? code : (slash && ESCAPES[rest]) || rest.charCodeAt(0));
  }
  const digits = /^(?:0x[\da-f]+|0b[01]+|\d+)/i.exec(text.replaceAll("'", ""))?.[0] ?? "0";
  const number = BigInt(/^0[0-7]+$/.test(digits) ? `0o${digits}` : digits);
  return integer(number, /u/i.test(text) || number >= 2n ** 63n);
}

function calculate(operator: string, a: bigint, b: bigint): bigint | boolean {
  if (operator === "||") return a !== 0n || b !== 0n;
  if (operator === "&&") return a !== 0n && b !== 0n;
  return isComparison(operator) ? foldComparison(operator, a, b) : (foldIntegers(operator as Arithmetic, a, b) ?? 0n);
}

function apply(operator: string, left: Value, right: Value): Value {
  const isUnsigned = left.isUnsigned || (right.isUnsigned && operator !== "<<" && operator !== ">>");
  const result = calculate(operator, integer(left.number, isUnsigned).number, integer(right.number, isUnsigned).number);
  return integer(result, isUnsigned && typeof result === "bigint");
}

/** Reads an expression whose macros have been replaced. What is malformed counts as 0. */
class Calculator {
  private at = 0;

  constructor(
    private readonly words: readonly string[],
    private readonly meaningOf: (name: string) => Meaning,
  ) {}

  conditional(depth: number): Value {
    const test = this.binary(1, depth);
    if (!this.accept("?")) return test;
    const ifTrue = this.conditional(depth + 1);
    this.accept(":");
    const ifFalse = this.conditional(depth + 1);
    return integer((test.number ? ifTrue : ifFalse).number, ifTrue.isUnsigned || ifFalse.isUnsigned);
  }

  private accept(text: string): boolean {
    const isThere = this.words[this.at] === text;
    if (isThere) this.at++;
    return isThere;
  }

  private binary(least: number, depth: number): Value {
    let left = this.unary(depth);
    for (;;) {
      const operator = this.words[this.at];
      const level = PRECEDENCE.get(operator) ?? 0;
      if (level < least) return left;
      this.at++;
      left = apply(operator, left, this.binary(level + 1, depth));
    }
  }

  private unary(depth: number): Value {
    if (depth > MAX_SCOPE_DEPTH) this.at = this.words.length;
    const text = this.words[this.at++] ?? "0";
    if (text === "(") {
      const inner = this.conditional(depth + 1);
      this.accept(")");
      return inner;
    }
    if (text === "!") return integer(this.unary(depth + 1).number === 0n);
    if (text === "-" || text === "+") return apply(text, integer(0), this.unary(depth + 1));
    if (text === "~") return apply("^", integer(-1), this.unary(depth + 1));
    return isWord(text) ? this.name(text) : literal(text);
  }

  private name(text: string): Value {
    if (text === "defined") {
      const isBracketed = this.accept("(");
      const meaning = this.meaningOf(this.words[this.at++] ?? "");
      if (isBracketed) this.accept(")");
      return integer(meaning !== undefined);
    }
    if (this.words[this.at] === "(") this.at = closingOf(this.words, this.at) + 1;
    const meaning = text === "true" ? 1 : this.meaningOf(text);
    return integer(typeof meaning === "number" ? meaning : 0);
  }
}

/** Whether an `#if` takes its arm. */
export function holds(condition: readonly string[], meaningOf: (name: string) => Meaning): boolean {
  if (condition.length === 2 && condition[0] === "defined") return meaningOf(condition[1]) !== undefined;
  if (condition.length === 3 && condition[0] === "!" && condition[1] === "defined")
    return meaningOf(condition[2]) === undefined;
  const tokens = condition.map(
    (text): Token => ({ kind: kindOf(text, "c"), text, offset: 0, line: 0, endLine: 0, column: 0 }),
  );
  const macroAt = (name: string): Macro | undefined => {
    const meaning = name === "defined" ? undefined : meaningOf(name);
    return typeof meaning === "object" ? meaning : undefined;
  };
  try {
    const expanded = expand(tokens, { dialect: "c", path: "", isCondition: true, macroAt });
    const words = expanded.map(({ text }) => NAMED_OPERATORS.get(text) ?? text);
    return new Calculator(words, meaningOf).conditional(0).number !== 0n;
  } catch (error) {
    if (error instanceof LimitError) return false;
    throw error;
  }
}
