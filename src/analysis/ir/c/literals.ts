/** The values and types of numbers, characters and strings. */
import type { Operand } from "../instructions.js";
import { integer, number } from "./operands.js";
import { type NumberType, TYPES, type Type } from "./types.js";

export interface Literal {
  readonly operand: Operand;
  readonly type: Type;
}

const SMALL_DECIMAL = /^(?:0|[1-9]\d{0,8})$/;
const INTEGER = /^(0x[\da-f]+|0b[01]+|\d+)(u?(?:ll?|z|wb|i\d+)?u?)$/;
const HEX_FLOAT = /^0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)/;
const ESCAPE = /\\(?:([0-7]{1,3})|x([\da-fA-F]+)|u([\da-fA-F]{4})|U([\da-fA-F]{8})|(\r\n?|\n)|(.))|([^\\]+)/gs;
const ESCAPED: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 };
const PLAIN_STRING = /^"[ !#-[\]-~]*"$/;
const CHARACTER_TYPES: ReadonlyMap<string, NumberType> = new Map([
  ["L", TYPES.wideChar],
  ["u", TYPES.unsignedShort],
  ["U", TYPES.unsigned],
]);

export function numberLiteral(written: string): Literal {
  if (SMALL_DECIMAL.test(written)) return { operand: number(Number(written)), type: TYPES.int };
  const text = written.toLowerCase().replaceAll("'", "");
  const match = INTEGER.exec(text);
  if (!match) return floatLiteral(text);
  const [, digits, suffix] = match;
  const value = BigInt(/^0[0-7]+$/.test(digits) ? `0o${digits}` : digits);
  const isUnsigned = suffix.includes("u");
  const mayBeUnsigned = isUnsigned || digits.startsWith("0");
  const skipped = /ll|i64/.test(suffix) ? 4 : /[lz]/.test(suffix) ? 2 : 0;
  const type =
    [TYPES.int, TYPES.unsigned, TYPES.long, TYPES.size, TYPES.longLong, TYPES.unsignedLongLong]
      .slice(skipped)
      .find(({ scalar: { bits, isSigned } }) =>
        isSigned ? !isUnsigned && value >> BigInt(bits - 1) === 0n : mayBeUnsigned && value >> BigInt(bits) === 0n,
      ) ?? TYPES.size;
  return { operand: integer(value, type.scalar), type };
}

function floatLiteral(text: string): Literal {
  const hex = HEX_FLOAT.exec(text);
  const value = hex
    ? Number.parseInt(hex[1] + hex[2], 16) * 2 ** (Number(hex[3]) - 4 * hex[2].length)
    : Number.parseFloat(text);
  const type = text.endsWith("f") ? TYPES.float : text.endsWith("l") ? TYPES.longDouble : TYPES.double;
  return { operand: Number.isFinite(value) ? number(value) : { op: "unknown", type: type.scalar }, type };
}

function prefixOf(text: string): string {
  return text.slice(0, text.search(/["']/));
}

function lengthOf(text: string, width: number): number {
  return width === 1 ? Buffer.byteLength(text) : width === 2 ? text.length : [...text].length;
}

/** The characters between the quotes, and how many units of `width` bytes they take. */
function unescaped(written: string, width: number): { text: string; length: number } {
  const prefix = prefixOf(written);
  if (prefix.endsWith("R")) {
    const opening = written.indexOf("(") + 1;
    const text = written.slice(opening, prefix.length - opening).replace(/\r\n?/g, "\n");
    return { text, length: lengthOf(text, width) };
  }
  let text = "";
  let length = 0;
  for (const [, octal, hex, short, long, splice, escaped, plain] of written
    .slice(prefix.length + 1, -1)
    .matchAll(ESCAPE)) {
    if (splice) continue;
    const digits = octal ?? hex ?? short ?? long;
    const code = digits ? Number.parseInt(digits, octal ? 8 : 16) : ESCAPED[escaped];
    const part = code === undefined ? (plain ?? escaped) : String.fromCodePoint(Math.min(code, 0x10ffff));
    text += part;
    length += octal || hex ? 1 : lengthOf(part, width);
  }
  return { text, length };
}

/** Adjacent literals are one. */
export function stringLiteral(parts: readonly string[]): Literal {
  let of: NumberType = TYPES.char;
  for (const part of parts) if (part[0] !== '"') of = CHARACTER_TYPES.get(prefixOf(part).replace("R", "")) ?? of;
  let text = "";
  let length = 0;
  for (const part of parts) {
    const piece = PLAIN_STRING.test(part)
      ? { text: part.slice(1, -1), length: part.length - 2 }
      : unescaped(part, of.size);
    text += piece.text;
    length += piece.length;
  }
  return { operand: { op: "string", text, length, width: of.size }, type: { kind: "array", of, length: length + 1 } };
}

export function characterLiteral(written: string, isCpp: boolean): Literal {
  const wide = CHARACTER_TYPES.get(prefixOf(written));
  const codes = [...unescaped(written, 4).text].map((character) => character.codePointAt(0) ?? 0);
  if (wide) return { operand: number(codes[0] ?? 0), type: wide };
  if (codes.length === 1) return { operand: number((codes[0] << 24) >> 24), type: isCpp ? TYPES.char : TYPES.int };
  return { operand: number(codes.reduce((value, code) => (value << 8) | (code & 255), 0)), type: TYPES.int };
}
