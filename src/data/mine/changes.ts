import { parseSource } from "../../code/source/parse.js";
import type { Language, SourceFunction, Token } from "../../code/source/syntax.js";

/** A function as a file has it. */
export interface Excerpt {
  readonly name: string;
  readonly line: number;
  readonly code: string;
}

export interface FileChanges {
  readonly language: Language;
  readonly changed: { readonly before: Excerpt; readonly after: Excerpt }[];
  /** As they were before. */
  readonly untouched: Excerpt[];
}

type Key = (found: SourceFunction) => string;

function spelling(tokens: readonly Token[]): string {
  return tokens.map(({ text }) => text.replaceAll("\r\n", "\n")).join(" ");
}

const byName: Key = ({ owners, name }) => [...owners, name].join("::");
const bySignature: Key = (found) => `${byName(found)} ${spelling(found.tokens.slice(0, found.signature.last + 1))}`;
const byTokens: Key = (found) => `${byName(found)} ${spelling(found.tokens)}`;

function endOf({ tokens }: SourceFunction): number {
  const last = tokens[tokens.length - 1];
  return last.offset + last.text.length;
}

/** A method of an anonymous class is already part of the function around it. */
function outermost(functions: readonly SourceFunction[]): Set<SourceFunction> {
  const kept = new Set<SourceFunction>();
  let end = 0;
  for (const found of functions) {
    if (endOf(found) > end) kept.add(found);
    end = Math.max(end, endOf(found));
  }
  return kept;
}

function indexBy(functions: Iterable<SourceFunction>, keyOf: Key): Map<string, SourceFunction[]> {
  const index = new Map<string, SourceFunction[]>();
  for (const found of functions) {
    const key = keyOf(found);
    if (!index.get(key)?.push(found)) index.set(key, [found]);
  }
  return index;
}

/**
 * Compares two versions of a file by tokens. Functions are matched by name, and overloads by signature. One that was
 * added, removed or renamed, or whose match is in doubt, is neither changed nor untouched.
 */
export async function compareVersions(
  before: string,
  after: string,
  language: Language | "header",
): Promise<FileChanges> {
  const parsed = await parseSource(before, language);
  const olds = outermost(parsed.functions);
  const news = outermost((await parseSource(after, parsed.language)).functions);
  const excerpt = (text: string, found: SourceFunction): Excerpt => ({
    name: found.name,
    line: found.startLine,
    code: text.slice(found.tokens[0].offset, endOf(found)),
  });
  const changes: FileChanges = { language: parsed.language, changed: [], untouched: [] };
  for (const keyOf of [byTokens, bySignature, byName]) {
    const candidates = indexBy(news, keyOf);
    for (const [key, group] of indexBy(olds, keyOf)) {
      const matches = candidates.get(key) ?? [];
      if (matches.length !== group.length || (keyOf === byName && group.length > 1)) continue;
      group.forEach((old, at) => {
        olds.delete(old);
        news.delete(matches[at]);
        if (keyOf === byTokens) changes.untouched.push(excerpt(before, old));
        else changes.changed.push({ before: excerpt(before, old), after: excerpt(after, matches[at]) });
      });
    }
  }
  return changes;
}
