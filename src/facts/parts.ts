import { createHash } from "node:crypto";
import type { Token } from "../source/syntax.js";
import type { Definition, SourceUnit } from "../source/unit.js";

/** Digests of what an analysis can have read of a file. Comments, layout and line numbers are no part of them. */
export interface Parts {
  /** Of all but the functions' bodies. Two versions of a file that share it have the same list of functions. */
  readonly outside: string;
  /** Of each function that was asked for, by its place in that list. */
  readonly bodies: readonly (readonly [place: number, digest: string])[];
}

/** 132 bits. */
const DIGEST_LENGTH = 22;

function digestOf(words: readonly string[]): string {
  return createHash("sha256").update(words.join("\0")).digest("base64url").slice(0, DIGEST_LENGTH);
}

class Digests {
  readonly outside: string;
  private readonly bodies: (string | undefined)[];
  /** For a token that follows preprocessor lines, how many. Moving an `#endif` changes no token. */
  private readonly marks: Map<Token, number> = new Map();

  constructor(private readonly unit: SourceUnit) {
    const { tokens, directives } = unit.lexed;
    for (const { position, words } of directives) {
      if (/^(if|el|endif)/.test(words[0]))
        this.marks.set(tokens[position], (this.marks.get(tokens[position]) ?? 0) + 1);
    }
    this.outside = digestOf(this.wordsOutsideBodies());
    this.bodies = unit.definitions.map(() => undefined);
  }

  body(place: number): string {
    const { site, configuration } = this.unit.definitions[place];
    this.bodies[place] ??= digestOf(configuration.tokens.slice(site.first, site.last + 1).map(this.wordOf));
    return this.bodies[place];
  }

  private readonly wordOf = (token: Token): string => {
    const marks = this.marks.size > 0 ? this.marks.get(token) : undefined;
    return marks ? `#${marks} ${token.text}` : token.text;
  };

  private wordsOutsideBodies(): string[] {
    const { lexed, definitions } = this.unit;
    const words = lexed.directives.map((line) => `#${line.takesArguments} ${line.words.join("\0")}`);
    const closings = new Map<Token, Token>();
    for (const { site, configuration } of definitions) {
      // A local class's methods stand inside a body.
      words.push(`#${site.owners.join(" ")} ${site.name}`);
      const opening = configuration.tokens[site.body];
      if (opening.text === "{" && site.certain) closings.set(opening, configuration.tokens[site.last]);
    }
    let skippedTo = -1;
    for (const token of lexed.tokens) {
      if (token.offset <= skippedTo) continue;
      words.push(this.wordOf(token));
      if (token.text === "{") skippedTo = closings.get(token)?.offset ?? -1;
    }
    return words;
  }
}

const known = new WeakMap<SourceUnit, Digests>();

function digestsOf(unit: SourceUnit): Digests {
  const digests = known.get(unit) ?? new Digests(unit);
  known.set(unit, digests);
  return digests;
}

/** Without `asked`, the parts include every function. */
export function partsOf(unit: SourceUnit, asked?: ReadonlySet<string>): Parts {
  const digests = digestsOf(unit);
  const bodies: [number, string][] = [];
  for (let place = 0; place < unit.definitions.length; place++) {
    if (!asked || asked.has(unit.definitions[place].site.name)) bodies.push([place, digests.body(place)]);
  }
  return { outside: digests.outside, bodies };
}

/** The functions among `parts` that differ in `unit`. Undefined if something outside the bodies differs. */
export function editedIn(unit: SourceUnit, parts: Parts): Definition[] | undefined {
  const digests = digestsOf(unit);
  if (digests.outside !== parts.outside) return undefined;
  return parts.bodies.filter(([place, digest]) => digests.body(place) !== digest).map(([at]) => unit.definitions[at]);
}
