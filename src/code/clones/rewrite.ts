import { Random } from "../../base/random.js";
import { type ParsedSource, parseSource } from "../source/parse.js";
import type { SourceFunction } from "../source/syntax.js";
import { applyEdits, type Draft, draftOf, type Edit } from "./edits.js";
import { FileFacts } from "./file.js";
import { keepLineNumbers } from "./line-numbers.js";
import { RULES } from "./registry.js";
import type { Rule } from "./rule.js";
import { Subject } from "./subject.js";
import { orderTransforms } from "./transforms.js";

export interface CloneOptions {
  /** Numbers from 1 to 15. They are applied in rising order, so with one seed 1-10 extends 1-5. */
  readonly transforms: readonly number[];
  readonly seed: number;
  /** Rewrite every site that allows it, and not a random share of them. */
  readonly everySite?: boolean;
}

/** How many places each transformation that was asked for changed, by its number. */
export type SiteCounts = Record<number, number>;

export interface Rewritten {
  readonly draft: Draft;
  /** One for each of the original's functions, in the same order. */
  readonly functions: readonly SourceFunction[];
  readonly sites: readonly SiteCounts[];
}

function chooseEdits(rule: Rule, subject: Subject, random: Random, everySite: boolean): Edit[][] {
  const sites = rule.sites(subject);
  const all = everySite || rule.takes === "all";
  const count = rule.takes === "one" ? 1 : all ? sites.length : 1 + random.below(sites.length);
  return random
    .shuffle(sites)
    .slice(0, count)
    .map((site) => site(random));
}

/** Each function and transformation has its own stream, so that no choice depends on which others were asked for. */
function streamFor(seed: number, transform: number, { tokens }: SourceFunction): Random {
  let state = 0;
  for (const part of [seed, Math.floor(seed / 2 ** 32), transform, tokens.length, tokens[0].line]) {
    state = Math.floor(new Random(state ^ part).next() * 2 ** 32);
  }
  return new Random(state);
}

/** A function's ends survive every rewrite, so they tell which of the original's it is. */
function keyOf({ name, tokens }: SourceFunction, { origins }: Draft): string {
  return `${name} ${origins[tokens[0].offset]} ${origins[tokens[tokens.length - 1].offset]}`;
}

/** Applies the transformations one after another, parsing the text again after each that changed it. */
export async function rewrite(text: string, original: ParsedSource, options: CloneOptions): Promise<Rewritten> {
  const file = new FileFacts(text, original.language);
  let draft = draftOf(text);
  let functions: readonly SourceFunction[] = original.functions;
  let subjects: Subject[] = [];
  const keys = functions.map((source) => keyOf(source, draft));
  const sites = functions.map((): SiteCounts => ({}));
  const rewritable = findRewritable(functions);

  /** Takes on the edits, unless they cost functions their full parse. Those are returned. */
  async function attempt(edits: readonly Edit[]): Promise<number[]> {
    if (edits.length === 0) return [];
    const next = applyEdits(draft, edits);
    const parsed = await parseSource(next.text, original.language);
    const found = new Map(parsed.functions.map((source) => [keyOf(source, next), source]));
    const matched = keys.flatMap((key) => found.get(key) ?? []);
    const broken = keys.flatMap((key, index) => {
      const parse = found.get(key)?.parse;
      return parse === "full" || parse === functions[index].parse ? [] : [index];
    });
    if (broken.length === 0) [draft, functions, subjects] = [next, matched, []];
    return broken;
  }

  for (const transform of orderTransforms(options.transforms)) {
    let chosen = functions.map((source, index) => {
      if (!rewritable[index]) return [];
      subjects[index] ??= new Subject(source, draft.text, file);
      const random = streamFor(options.seed, transform, original.functions[index]);
      return chooseEdits(RULES[transform - 1], subjects[index], random, options.everySite === true);
    });
    // A rewrite can take a function past a limit of the parser's. It then goes without that transformation.
    const broken = await attempt(chosen.flat(2));
    if (broken.length > 0) {
      chosen = chosen.map((edits, index) => (broken.includes(index) ? [] : edits));
      if ((await attempt(chosen.flat(2))).length > 0) chosen = [];
    }
    sites.forEach((counts, index) => {
      counts[transform] = chosen[index]?.length ?? 0;
    });
  }
  await attempt(keepLineNumbers(draft, file));
  return { draft, functions, sites };
}

/** Not those that are partly parsed, nor those that share text, as two heads in an `#if` share one body. */
function findRewritable(functions: readonly SourceFunction[]): boolean[] {
  const endsOf = ({ tokens }: SourceFunction): number[] => [tokens[0].offset, tokens[tokens.length - 1].offset];
  const uses = new Map<number, number>();
  for (const offset of functions.flatMap(endsOf)) uses.set(offset, (uses.get(offset) ?? 0) + 1);
  return functions.map((source) => source.parse === "full" && endsOf(source).every((offset) => uses.get(offset) === 1));
}
