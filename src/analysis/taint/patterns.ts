/** What a regular expression proves of the text that it matches, or that it does not. */
import { DOTS, lackedUnless, lacking, maskOf } from "./characters.js";

const POSIX: Readonly<Record<string, string>> = {
  Alpha: "a-zA-Z",
  Alnum: "a-zA-Z0-9",
  Digit: "0-9",
  XDigit: "0-9a-fA-F",
  Lower: "a-z",
  Upper: "A-Z",
  Space: "\\s",
  Blank: " \\t",
  Cntrl: "\\x00-\\x1f",
  Punct: "!-/:-@\\[-`{-~",
  Graph: "!-~",
  Print: " -~",
  ASCII: "\\x00-\\x7f",
};
const PIECE =
  /\[\^?\]?(?:\\.|\[[^\]]*\]|[^\]\\])*\]|\\[pP]\{[^}]*\}|\\u\w{4}|\\x\w\w|\\.|\(\?[a-z-]*[:)]|\(\?<\w+>|\{\d*,?\d*\}|./gs;
const STRUCTURE = /^([()|*+?^$]|\(\?.*|\{\d*,?\d*\}|\\[bBAzZ])$/s;
const LOOKAROUND = /\(\?<?[=!](?:\\.|\[[^\]]*\]|\([^()]*\)|[^()\\])*\)/g;

const known: Map<string, number> = new Map();
const MOST_KNOWN = 5000;

function remembered(key: string, work: () => number): number {
  if (known.size > MOST_KNOWN) known.clear();
  if (!known.has(key)) known.set(key, work());
  return known.get(key) as number;
}

/** The same expression for JavaScript, or undefined if it has none. Letters of other scripts count as ASCII's. */
function translated(pattern: string): RegExp | undefined {
  const posix = (name: string): string =>
    POSIX[name] ?? (/^(Is)?N/.test(name) ? "0-9" : /^(Is)?[PS]$/.test(name) ? POSIX.Punct : "a-zA-Z");
  const source = (pattern.match(PIECE) ?? []).map((piece) => {
    if (/^\(\?[a-z-]*\)$/.test(piece)) return "";
    if (!piece.startsWith("["))
      return piece.replace(/\\([pP])\{(.*)\}/, (_, sign, name) => `[${sign === "P" ? "^" : ""}${posix(name)}]`);
    return piece.replace(/\\p\{([^}]*)\}/g, (_, name) => posix(name));
  });
  try {
    return new RegExp(
      source
        .join("")
        .replace(/\\A/g, "^")
        .replace(/\\[zZ]/g, "$"),
      "i",
    );
  } catch {
    return undefined;
  }
}

/** What a text lacks if all of it matches. */
export function lackedIfMatching(pattern: string): number {
  return remembered(`=${pattern}`, () => {
    const pieces = (pattern.replace(LOOKAROUND, "").match(PIECE) ?? []).filter((piece) => !STRUCTURE.test(piece));
    const tests = pieces.map(translated);
    const lacked = lackedUnless((character) => tests.some((test) => test?.test(character) ?? true));
    const forbidsDots = /\(\?![^)]*(\\\.\\\.|\\\.\{2)/.test(pattern);
    // A dot that is spelt once and not repeated, as before an extension, cannot make two.
    const hasLoneDots =
      pieces.every((piece, at) => piece === "\\." || !tests[at]?.test(".")) && !/\\\.(\\\.|[*+{])/.test(pattern);
    return lacked | (forbidsDots || hasLoneDots ? DOTS : 0);
  });
}

/** What a text lacks if no part of it matches or, with `isWhole`, if all of it does not. */
export function lackedUnlessFound(pattern: string, isWhole: boolean): number {
  return remembered(`${isWhole}${pattern}`, () => {
    // A short sample keeps even a bad expression quick.
    const test = pattern.length < 500 ? translated(isWhole ? `^(?:${pattern})$` : pattern) : undefined;
    const finds = (text: string): boolean => test !== undefined && !test.test("0") && test.test(`0${text}0`);
    const found = (text: string): boolean =>
      finds(text) || (test !== undefined && !test.test("x") && test.test(`x${text}x`));
    return lackedUnless((character) => !found(character)) | (found("/../") ? DOTS : 0);
  });
}

/** What a text lacks once each match is replaced. One pass over "....//" leaves "../", so only single characters go. */
export function lackedAfterReplacing(pattern: string, replacement: string): number {
  const lacked = remembered(`-${pattern}`, () => {
    const test = pattern.length < 500 ? translated(pattern) : undefined;
    const all = test && new RegExp(test.source, "gi");
    const keeps = (text: string): boolean => !all || `0${text}0`.replace(all, "").includes(text);
    return lackedUnless(keeps) | (keeps("..") ? 0 : DOTS);
  });
  return /\$\d/.test(replacement) ? 0 : lacked & ~lacking(maskOf(replacement));
}
