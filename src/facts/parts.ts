import { createHash } from "node:crypto";
import { Attachment } from "../base/attachment.js";
import type { Token } from "../code/source/syntax.js";
import type { Configuration } from "../code/source/tokens/conditionals.js";
import type { Definition, SourceUnit } from "../code/source/unit.js";

/** The names that an analysis looked up in one file, whether or not it found them there. */
export interface Asked<Names extends Iterable<string> = Set<string>> {
  /** In its outline. */
  readonly declarations: Names;
  readonly functions: Names;
  /** Those of the functions whose bodies it read. */
  readonly bodies: Names;
}

/** What an analysis took from one file. Comments, layout and line numbers are no part of it. */
export interface Parts extends Asked<readonly string[]> {
  /** Of the declarations, and of which functions there are. */
  readonly digest: string;
  /** One for each name in `bodies`. */
  readonly bodyDigests: readonly string[];
}

/** 132 bits. */
const DIGEST_LENGTH = 22;

function digestOf(words: readonly string[]): string {
  return createHash("sha256").update(words.join("\0")).digest("base64url").slice(0, DIGEST_LENGTH);
}

export function nothingAsked(): Asked {
  return { declarations: new Set(), functions: new Set(), bodies: new Set() };
}

export function addAsked(asked: Asked, more: Asked<readonly string[]>): void {
  for (const name of more.declarations) asked.declarations.add(name);
  for (const name of more.functions) asked.functions.add(name);
  for (const name of more.bodies) asked.bodies.add(name);
}

/** Describes one file's parts, each of them once however many files ask. */
class Describer {
  private readonly declarations: Map<string, string> = new Map();
  private readonly bodies: Map<Definition, string> = new Map();

  constructor(private readonly unit: SourceUnit) {}

  digest({ declarations, functions }: Asked<Iterable<string>>): string {
    const words: string[] = [];
    for (const name of declarations) words.push(this.declaration(name));
    for (const name of functions) {
      for (const { site } of this.unit.functionsNamed(name)) words.push(`${site.owners} ${site.parameters.length}`);
      words.push("");
    }
    return digestOf(words);
  }

  bodiesNamed(name: string): string {
    return this.unit
      .functionsNamed(name)
      .map((definition) => this.body(definition))
      .join("");
  }

  body(definition: Definition): string {
    let digest = this.bodies.get(definition);
    if (digest === undefined) {
      const { name, owners, first, body, last, certain } = definition.site;
      const tokens = definition.configuration.tokens.slice(first, last + 1);
      const head = JSON.stringify([owners, name, body - first, certain, armsIn(tokens, definition.configuration)]);
      digest = digestOf([head, tokens.map(({ text }) => text).join("\0")]);
      this.bodies.set(definition, digest);
    }
    return digest;
  }

  private declaration(name: string): string {
    const { variables, records, aliases, macros } = this.unit.outline;
    if (!variables.has(name) && !records.has(name) && !aliases.has(name) && !macros.has(name)) return "";
    let described = this.declarations.get(name);
    if (described === undefined) {
      const record = records.get(name);
      const fields = record && [...record.fields.values()];
      described = JSON.stringify([variables.get(name), record, fields, aliases.get(name), macros.get(name)]);
      this.declarations.set(name, described);
    }
    return described;
  }
}

/** Where the arms of each `#if` lie among the tokens. Moving an `#endif` changes nothing else. */
function armsIn(tokens: readonly Token[], { kept }: Configuration): unknown[] {
  const groups =
    kept.size > 0 ? tokens.filter((token) => kept.has(token)).flatMap((token) => kept.get(token) ?? []) : [];
  const places = new Map(groups.length > 0 ? tokens.map((token, at) => [token, at]) : []);
  return groups.map(({ arms, exhaustive }) => [exhaustive, arms.flat().map((token) => places.get(token))]);
}

const describers = new Attachment<SourceUnit, Describer>();

function describerOf(unit: SourceUnit): Describer {
  if (!describers.get(unit)) describers.set(unit, new Describer(unit));
  return describers.get(unit) as Describer;
}

/** Equal for two functions that parse alike. */
export function digestOfFunction(definition: Definition): string {
  return describerOf(definition.unit).body(definition);
}

export function partsOf(unit: SourceUnit, asked: Asked): Parts {
  const describer = describerOf(unit);
  const bodies = [...asked.bodies];
  return {
    declarations: [...asked.declarations],
    functions: [...asked.functions],
    bodies,
    digest: describer.digest(asked),
    bodyDigests: bodies.map((name) => describer.bodiesNamed(name)),
  };
}

/** The names of the bodies among `parts` that differ in `unit`. Undefined if any other part does. */
export function editedIn(unit: SourceUnit, parts: Parts): string[] | undefined {
  const describer = describerOf(unit);
  if (describer.digest(parts) !== parts.digest) return undefined;
  return parts.bodies.filter((name, at) => describer.bodiesNamed(name) !== parts.bodyDigests[at]);
}
