import type { Random } from "../../../base/random.js";
import { STRING } from "./text.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";
const DIGITS = "0123456789";

const TELLING = /good|bad|safe|cwe|testing|BenchmarkTest/i;
/** Literals that a library or a shell interprets, so that their spelling can decide the label. */
const MEANINGFUL = [
  /^.{0,2}$|^[-\d.]+$/,
  /^(?:AES|DES|RSA|RC\d|Blowfish|MD\d|SHA|Hmac|PBKDF|UTF-|ISO-|US-ASCII|SUN)\S*$/i,
  /^\s*(?:select|insert|update|delete)\b.*\b(?:from|into|set)\b|^\{call |^' (?:and|or) .*=/i,
  /^(?:\/|[a-z]:\\|%\w+%)|^(?:ls|dir|echo|ping|cmd|win|Windows)\b(?: -\w+)* ?$/i,
  /^\S*(?:\w\.\w|\w\/\w|\w=|\[\w-\w)\S*$/,
];
const INTERPRETED_ARGUMENT = new RegExp(
  String.raw`\b(?:get(?:Instance|Property|Provider|env)|(?:set|add)Header|loadLibrary|matches|replaceAll)\s*\(\s*(${STRING})`,
  "g",
);
/** An escape, a format directive, the start of a tag, or else one character to replace. */
const PART = /\\(?:[xu][\da-fA-F]+|\d+|.)|%[-+#\d.*$]*[hlLzjt]*[a-zA-Z%]|<\/?\w+|([a-zA-Z\d])/g;

/**
 * Gives a function that hides the wording of the string literals in `code`, by one random substitution of letters and
 * of digits. Lengths stay, equal literals stay equal and different ones stay different.
 */
export function literalScrambler(code: string, random: Random): (literal: string) => string {
  const interpreted = new Set(Array.from(code.matchAll(INTERPRETED_ARGUMENT), (match) => match[1]));
  // Code that looks for a character in a string, or switches on one, must still find it.
  const sought = new Set(code.match(/'\w'/g)?.map((literal) => literal[1].toLowerCase()));
  const substitutes = new Map<string, string>();
  for (const alphabet of [LETTERS, DIGITS]) {
    const free = [...alphabet].filter((character) => !sought.has(character));
    for (const [index, other] of random.shuffle([...free]).entries()) {
      substitutes.set(free[index], other).set(free[index].toUpperCase(), other.toUpperCase());
    }
  }
  return (literal) => {
    // Juliet's stock harmless argument has no letters to replace.
    const text = literal === '"*.*"' ? "all" : literal.slice(1, -1);
    const isMeaningful = interpreted.has(literal) || MEANINGFUL.some((pattern) => pattern.test(text));
    if (isMeaningful && !TELLING.test(text)) return literal;
    return `"${text.replace(PART, (part, character) => substitutes.get(character) ?? part)}"`;
  };
}
