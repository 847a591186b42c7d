import { extname } from "node:path";
import { UserError } from "../../base/errors.js";
import { languageOfPath } from "../../code/source/files.js";
import type { Language } from "../../code/source/syntax.js";
import type { Split } from "../rows.js";

/** What data frames and spreadsheets write for a value that is not known. */
const UNKNOWN = /^(|nan|none|null|n\/a|#n\/a|<na>)$/i;
/** The last words of each are a spreadsheet's booleans in other languages. */
const VULNERABLE = /^(true|yes|vulnerable|bad|wahr|vrai|verdadero|vero)$/i;
const NOT_VULNERABLE = /^(false|no|(non|not)[-_ ]?vulnerable|good|safe|benign|clean|falsch|faux|falso)$/i;
const SPLIT_NAMES: readonly [Split, RegExp][] = [
  ["train", /^train(ing)?(set)?$/i],
  ["valid", /^(val|valid|validate|validation|dev|eval)(set)?$/i],
  ["test", /^test(ing)?(set)?$/i],
];
const LANGUAGE_NAMES: readonly [Language | "header", RegExp][] = [
  ["c", /^c$/i],
  ["cpp", /^(cpp|c\+\+|cxx|cc|hpp)$/i],
  ["java", /^java$/i],
  ["header", /^(h|c\/c\+\+|c\/cpp|c_cpp)$/i],
];
const OTHER_EXTENSIONS = /^\.(py|js|jsx|ts|tsx|go|rb|php|rs|cs|kt|scala|swift|pl|lua|sh|sol)$/i;
const SHOWN_LENGTH = 40;

export function quoted(text: string): string {
  return JSON.stringify(text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}…` : text);
}

/** A short value as trimmed text, if it is known. */
export function textOf(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  const text = String(value).trim();
  return UNKNOWN.test(text) ? undefined : text;
}

/** One empty cell makes a data frame write a column of integers as `12.0`. */
export function idOf(value: unknown): string | undefined {
  return textOf(value)?.replace(/^(\d+)\.0$/, "$1");
}

export function codeOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (textOf(value) === undefined) return "";
  throw new UserError("the code is not text");
}

export function labelOf(value: unknown): 0 | 1 | undefined {
  const text = textOf(value);
  if (text === undefined) return undefined;
  const number = Number(text.replace(",", "."));
  if (number === 1 || VULNERABLE.test(text)) return 1;
  if (number === 0 || NOT_VULNERABLE.test(text)) return 0;
  throw new UserError(`the label ${quoted(text)} is neither 0 nor 1`);
}

export function splitNamed(word: string): Split | undefined {
  return SPLIT_NAMES.find(([, pattern]) => pattern.test(word))?.[0];
}

export function splitOf(value: unknown): Split | undefined {
  const text = textOf(value);
  if (text === undefined) return undefined;
  const split = splitNamed(text);
  if (!split) throw new UserError(`the split ${quoted(text)} is not train, valid or test`);
  return split;
}

/** `header` is C or C++, and `other` is none of the three. */
export type RowLanguage = Language | "header" | "other";

export function languageNamed(name: string): RowLanguage {
  return LANGUAGE_NAMES.find(([, pattern]) => pattern.test(name))?.[0] ?? "other";
}

/** An unknown extension says nothing: C also lives in `.y`, `.in` and `.inc` files. */
export function languageOfFile(path: string): RowLanguage | undefined {
  return OTHER_EXTENSIONS.test(extname(path)) ? "other" : languageOfPath(path);
}

/** A list, or text such as `3, 4` or Python's `['CWE-20', 'CWE-79']`. */
function itemsOf(value: unknown): string[] {
  const items = Array.isArray(value) ? value : (textOf(value)?.split(/[,;|[\]'"]/) ?? []);
  return items.flatMap((item) => textOf(item) ?? []);
}

export function cwesOf(value: unknown): string[] | undefined {
  const cwes = itemsOf(value).map((item) => item.replace(/^(?:cwe[-_ ]?)?0*(\d+)$/i, "CWE-$1"));
  return cwes.length > 0 ? cwes : undefined;
}

export function lineNumbersOf(value: unknown): number[] {
  return itemsOf(value).map((item) => {
    if (!/^[1-9]\d*(\.0+)?$/.test(item)) throw new UserError(`the flaw line ${quoted(item)} is not a number from 1`);
    return Number(item);
  });
}
