import { createHash } from "node:crypto";
import type { Token } from "../source/syntax.js";
import type { Definition, SourceUnit } from "../source/unit.js";

/** What another file's analysis can have read of a file: all but the bodies of the functions it did not ask for. */
export interface Parts {
  readonly functions: readonly string[];
  readonly digest: string;
}

const digests = new WeakMap<SourceUnit | Definition, string>();

function digestOf(owner: SourceUnit | Definition, words: () => string[]): string {
  const digest = digests.get(owner) ?? createHash("sha256").update(words().join("\n")).digest("base64url");
  digests.set(owner, digest);
  return digest;
}

function wordsOutsideBodies({ lexed, definitions }: SourceUnit): string[] {
  const bodies = new Map<Token, Token>();
  for (const { site, configuration } of definitions) {
    const opening = configuration.tokens[site.body];
    if (opening.text === "{" && site.certain) bodies.set(opening, configuration.tokens[site.last]);
  }
  const words = lexed.directives.flatMap((directive) => ["#", ...directive.words]);
  let closing: Token | undefined;
  for (const token of lexed.tokens) {
    if (closing && token.offset <= closing.offset) continue;
    words.push(token.text);
    closing = bodies.get(token);
  }
  return words;
}

/** Comments, layout and line numbers are no part of it. */
export function partsOf(unit: SourceUnit, asked: ReadonlySet<string>): Parts {
  const hash = createHash("sha256").update(digestOf(unit, () => wordsOutsideBodies(unit)));
  const functions = new Set<string>();
  for (const definition of unit.definitions) {
    const { site, configuration } = definition;
    if (!asked.has(site.name)) continue;
    functions.add(site.name);
    hash.update(
      digestOf(definition, () => configuration.tokens.slice(site.first, site.last + 1).map(({ text }) => text)),
    );
  }
  return { functions: [...functions], digest: hash.digest("base64url") };
}
