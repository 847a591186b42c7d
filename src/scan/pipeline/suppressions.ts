import type { SourceKind } from "../../code/source/files.js";
import { lex } from "../../code/source/tokens/lexer.js";

/** A `vulnlens-ignore` comment. */
export interface Suppression {
  /** The line whose findings it hides. */
  readonly line: number;
  /** Absent when it hides every kind. */
  readonly cwes?: readonly number[];
}

const MARKER = /(?<=\/\/|\/\*|\*)([/*!]{0,2}[ \t]*)vulnlens-ignore(?![\w-])/gi;
const IN_PAGE = /^(.*?)(?:<%--|\/\/|\/\*)[ \t]*(vulnlens-ignore.*)/i;
const NUMBERED = /vulnlens_ignore_(\d+)_/g;
const NAMES_A_CWE = /^[ \t:=([]*(?:cwe|\d)/i;
const NEXT_CWE = /[ \t:=,([]*(?:and )?(?:cwe[-_ ]?)?(\d+)\b/giy;

/** A comment after code covers its own line. One on a line of its own covers the next. */
export function suppressionsIn(text: string, language: SourceKind): Suppression[] {
  if (!/vulnlens-ignore/i.test(text)) return [];
  if (language === "jsp") return suppressionsIn(pageAsJava(text), "java");
  // The lexer drops comments, so a numbered marker that is in no token was in one.
  let count = 0;
  const numbered = text.replace(MARKER, (_, lead) => `${lead}vulnlens_ignore_${count++}_`);
  const { tokens, directives } = lex(numbered, language === "header" ? "cpp" : language);
  const words = [...tokens.map((token) => token.text), ...directives.flatMap((directive) => directive.words)];
  const inCode = new Set(Array.from(words.join(" ").matchAll(NUMBERED), ([, number]) => number));
  const codeLines = new Set(tokens.flatMap(({ line, endLine }) => [line, endLine]));

  const suppressions: Suppression[] = [];
  const targets = new Map<number, number>();
  const lines = numbered.split(/\r\n?|\n/);
  // Upwards, so that comments stacked above a statement all reach it.
  for (let line = lines.length; line >= 1; line--) {
    for (const { 0: marker, 1: number, index } of lines[line - 1].matchAll(NUMBERED)) {
      if (inCode.has(number)) continue;
      const target = codeLines.has(line) ? line : (targets.get(line + 1) ?? line + 1);
      targets.set(line, target);
      suppressions.push({ line: target, ...kindsNamed(lines[line - 1].slice(index + marker.length)) });
    }
  }
  return suppressions.reverse();
}

/** Keeps a page's lines and ignore comments. All else on a line becomes one word. */
function pageAsJava(text: string): string {
  const lines = text.split(/\r\n?|\n/).map((line) => {
    const [, before = line, comment = ""] = IN_PAGE.exec(line) ?? [];
    const after = /(?:--%>|\*\/)(.*)/.exec(comment)?.[1] ?? "";
    return `${/\w/.test(before + after) ? "x" : ""} // ${comment}`;
  });
  return lines.join("\n");
}

/** The lines of `text` that are covered as no line with the same code was `before`. */
export function addedSuppressions(before: string, text: string, language: SourceKind): Set<number> {
  const [earlier, present] = [before, text].map((version) => {
    const lines = version.split(/\r\n?|\n/);
    return suppressionsIn(version, language).map(({ line, cwes }) => ({
      line,
      key: JSON.stringify([lines[line - 1]?.replace(/\s/g, ""), cwes]),
    }));
  });
  const left = earlier.map(({ key }) => key);
  const added = new Set<number>();
  for (const { line, key } of present) {
    if (left.includes(key)) left.splice(left.indexOf(key), 1);
    else added.add(line);
  }
  return added;
}

/** A mistyped CWE hides nothing, rather than everything. */
function kindsNamed(rest: string): Pick<Suppression, "cwes"> {
  return NAMES_A_CWE.test(rest) ? { cwes: Array.from(rest.matchAll(NEXT_CWE), ([, number]) => Number(number)) } : {};
}

/** `cwe` is a number or a name such as `CWE-89`. */
export function isSuppressed(
  { line, cwe }: { readonly line: number; readonly cwe?: number | string | null },
  suppressions: readonly Suppression[],
): boolean {
  const number = Number(String(cwe).replace("CWE-", ""));
  return suppressions.some((comment) => comment.line === line && (comment.cwes?.includes(number) ?? true));
}
