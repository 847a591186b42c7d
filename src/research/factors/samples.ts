import { hash } from "node:crypto";
import { basename, resolve } from "node:path";
import type { Language } from "../../code/source/syntax.js";
import { openDataset } from "../../data/dataset.js";
import { languageOf, type Row, type Split } from "../../data/rows.js";
import { groupBy } from "../../learning/metrics/groups.js";

/** One function with a label. A pair gives two. */
export interface Sample {
  readonly id: string;
  readonly code: string;
  readonly context?: string;
  readonly imports?: string;
  readonly language: Language | "header";
  /** 1 is vulnerable. */
  readonly label: 0 | 1;
  /** The row's first CWE, as `CWE-89`. A fixed or safe twin has it too. */
  readonly cwe?: string;
  readonly split: Split;
  /** Lies in one split. */
  readonly group: string;
}

export interface SampleSet {
  /** The last part of the path, without a suffix. */
  readonly name: string;
  readonly hash: string;
  readonly samples: readonly Sample[];
  /** Held-out functions that were dropped because their group is also in an earlier split. */
  readonly straddling: number;
}

/** `CWE-89` for `cwe089`, `CWE 89` or `89`. Undefined for anything else, such as `NVD-CWE-noinfo`. */
export function cweName(text: string): string | undefined {
  const number = /^(?:cwe[-_ ]?)?(\d{1,5})$/i.exec(text.trim())?.[1];
  return number === undefined ? undefined : `CWE-${Number(number)}`;
}

export function byCweNumber(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

/** Rows that name no split are dealt 70 : 10 : 20 by group. */
export async function loadSamples(path: string): Promise<SampleSet> {
  const dataset = await openDataset(path);
  const all: Sample[] = [];
  for await (const row of dataset.rows()) all.push(...samplesOf(row));
  const groupsIn = (split: Split): Set<string> =>
    new Set(all.filter((sample) => sample.split === split).map(({ group }) => group));
  const [trained, validated] = [groupsIn("train"), groupsIn("valid")];
  const samples = all.filter(
    ({ split, group }) => split === "train" || !(trained.has(group) || (split === "test" && validated.has(group))),
  );
  const name = basename(resolve(path)).replace(/\.jsonl(\.gz)?$/i, "");
  return { name, hash: dataset.hash, samples, straddling: all.length - samples.length };
}

function samplesOf(row: Row): Sample[] {
  const { id, context, imports, group } = row;
  const cwe = row.cwe?.map(cweName).find((name) => name !== undefined);
  const facts = { context, imports, group, cwe, language: languageOf(row), split: row.split ?? splitOf(group) };
  if (row.role !== "pair") return [{ ...facts, id, code: row.code, label: row.label }];
  return [
    { ...facts, id, code: row.before, label: 1 },
    { ...facts, id: row.afterId ?? `${id}:fixed`, code: row.after, label: 0 },
  ];
}

function splitOf(group: string): Split {
  const lot = hash("sha256", group, "buffer").readUInt32BE() % 10;
  return lot < 7 ? "train" : lot < 8 ? "valid" : "test";
}

/**
 * Up to `cap` samples in a seeded order, taken in turn from each CWE and label, so that any prefix is as even as the
 * data allows. The sides of a pair draw the same lot, and so tend to stay together.
 */
export function drawSamples<Item extends Sample>(samples: readonly Item[], cap: number, seed: number): Item[] {
  const lots = samples.map((sample) => ({
    sample,
    lot: hash("sha256", `${seed} ${sample.id.replace(/:fixed$/, "")}`),
  }));
  lots.sort((a, b) => (a.lot < b.lot ? -1 : a.lot > b.lot ? 1 : 0));
  return [...groupBy(lots, ({ sample }) => `${sample.cwe} ${sample.label}`).values()]
    .flatMap((stratum) => stratum.map(({ sample }, turn) => ({ sample, turn })))
    .sort((a, b) => a.turn - b.turn)
    .slice(0, cap)
    .map(({ sample }) => sample);
}
