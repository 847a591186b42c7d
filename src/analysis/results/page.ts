/** What is kept of one file's functions between scans. Plain data, true of any project with the same headers. */
import { firstWhere } from "../../base/search.js";
import type { Uncovered } from "../project/coverage.js";
import type { Dialect } from "../project/macros.js";
import type { Stretch } from "../project/outline.js";

/** One run of a function. It would find the same again if its callees and its lookups gave the same. */
export interface StoredRun {
  /** Among the page's texts, in the order in which it asked: a callee's id and its summary's digest. */
  readonly told: readonly number[];
  /** Among the page's texts: a lookup's key and its answer. */
  readonly lookups: readonly number[];
  readonly time: number;
  readonly report: string;
  /** For a function with arms and hazards: where the stretches that its report names must still end. */
  readonly pins: readonly (readonly [path: string, stretch: number, endLine: number])[];
  /** Of its summary, once a caller has asked for that. Empty if it is unknown code to its callers. */
  digest?: string;
  /** Absent too if it holds code, and can only be had by another run. */
  summary?: string;
}

export interface StoredFunction {
  readonly name: string;
  readonly owners: readonly string[];
  readonly startLine: number;
  readonly endLine: number;
  readonly size: number;
  /** Absent if it lies in none, and so lasts only as long as its file's whole text. */
  readonly stretch?: number;
  /** It holds an `#if`, so its hazards' keys, which have lines in them, may be compared with those of another run. */
  readonly hasArms: boolean;
  /** The latest first. */
  readonly runs: StoredRun[];
}

/** What a scan of the file itself goes through. */
export interface Listing {
  readonly language: Dialect;
  readonly ids: readonly string[];
  readonly uncovered: readonly Uncovered[];
}

export interface Page {
  /** Of the text that the lines are true of. */
  readonly stamp: string;
  readonly stretches: readonly Stretch[];
  /** Those of its functions, by their digests. */
  readonly configurations: Record<string, string>;
  /** By id. */
  readonly functions: Record<string, StoredFunction>;
  /** Each is two parts with a tab between. Runs name them by place, so they are only ever added to. */
  readonly texts: string[];
  listing?: Listing;
}

/** A scan runs a function at ten depths at most. The oldest runs go first. */
const MOST_RUNS = 20;

export function addRun({ runs }: StoredFunction, run: StoredRun): void {
  runs.splice(
    firstWhere(runs, ({ time }) => time <= run.time),
    0,
    run,
  );
  if (runs.length > MOST_RUNS) runs.pop();
}

/** The page for a text with the same outline as `earlier`'s. It keeps the functions that have at most been moved. */
export function pageAfter(earlier: Page | undefined, stamp: string, stretches: readonly Stretch[]): Page {
  const { configurations = {}, texts = [] } = earlier ?? {};
  const functions: Page["functions"] = {};
  for (const [id, kept] of Object.entries(earlier?.functions ?? {})) {
    const [before, now] = [earlier?.stretches[kept.stretch ?? -1], stretches[kept.stretch ?? -1]];
    if (!before || before.digest !== now?.digest) continue;
    const shift = now.endLine - before.endLine;
    functions[id] = { ...kept, startLine: kept.startLine + shift, endLine: kept.endLine + shift };
  }
  return { stamp, stretches, configurations, functions, texts };
}

/** Gives each text its place in a page. */
export function placerFor({ texts }: Page): (text: string) => number {
  const places = new Map(texts.map((text, at) => [text, at]));
  return (text) => {
    let place = places.get(text);
    if (place === undefined) {
      place = texts.push(text) - 1;
      places.set(text, place);
    }
    return place;
  };
}

function conditionsOf({ told, lookups, pins }: StoredRun): string {
  return `${told} ${lookups} ${pins}`;
}

/** Adds to a page what another thread has found for the same text. */
export function absorb(page: Page, other: Page): void {
  const place = placerFor(page);
  const placed = (texts: readonly number[]): number[] => texts.map((at) => place(other.texts[at]));
  Object.assign(page.configurations, other.configurations);
  page.listing ??= other.listing;
  for (const [id, found] of Object.entries(other.functions)) {
    page.functions[id] ??= { ...found, runs: [] };
    const own = page.functions[id];
    for (const run of found.runs.toReversed()) {
      const moved = { ...run, told: placed(run.told), lookups: placed(run.lookups) };
      const same = own.runs.find((each) => conditionsOf(each) === conditionsOf(moved));
      if (!same) addRun(own, moved);
      else if (same.digest === undefined) [same.digest, same.summary] = [run.digest, run.summary];
    }
  }
}
