// Clones the functions of data sets, checks each clone, and counts the sites. Usage: clones.ts COUNT PAIRS.jsonl.gz…
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { type Clone, cloneFunction } from "../src/code/clones/clone.js";
import { parseTransforms } from "../src/code/clones/transforms.js";
import { tokensOf } from "../src/code/graph/code.js";
import type { FunctionGraph } from "../src/code/graph/types.js";
import { parseLoneFunction } from "../src/code/source/parse.js";
import type { Language } from "../src/code/source/syntax.js";

const ALL = parseTransforms("1-15");

function shapeOf({ nodes, edges }: FunctionGraph): string {
  return JSON.stringify([nodes.map(({ kind }) => kind), edges.map(({ from, to, kind }) => [from, to, kind])]);
}

/** Strings are never rewritten, so a statement's must all be in its origin. Only labels, `break`s and prints may vanish. */
function hasRightOrigins({ graph, original, origins }: Clone): boolean {
  const junk = origins.filter((origin) => origin < 0).length;
  const kept = new Set(origins);
  const strings = (of: FunctionGraph, id: number): string[] =>
    tokensOf(of, of.nodes[id]).flatMap(({ kind, text }) => (kind === "string" ? [text] : []));
  const lost = original.nodes.filter(
    ({ id, kind, syntax }) =>
      !kept.has(id) &&
      kind !== "case" &&
      syntax?.kind !== "break" &&
      !/print|puts|cout/.test(
        tokensOf(original, original.nodes[id])
          .map(({ text }) => text)
          .join(),
      ),
  );
  const misplaced = graph.nodes.filter(({ id, kind }) => {
    const origin = origins[id];
    if (origin < 0 || (kind === "condition" && original.nodes[origin].kind !== "condition")) return false;
    return !strings(graph, id).every((text) => strings(original, origin).includes(text));
  });
  return junk <= 4 && lost.length === 0 && misplaced.length === 0;
}

const [count, ...paths] = process.argv.slice(2);
for (const path of paths) {
  const lines = gunzipSync(readFileSync(path)).toString().trim().split("\n");
  const step = Math.max(1, Math.floor(lines.length / Number(count)));
  const rows: { id: string; before: string; language: Language }[] = lines
    .filter((_, index) => index % step === 0)
    .slice(0, Number(count))
    .map((line) => JSON.parse(line))
    .map((row) => ({ ...row, language: row.language ?? "header" }));
  const times: number[] = [];
  const changed = ALL.map(() => 0);
  const faults = { parse: [] as string[], origins: [] as string[], shape: [] as string[] };
  for (const [seed, { id, before, language }] of rows.entries()) {
    if ((await parseLoneFunction(before, language))?.parse !== "full") continue;
    const start = performance.now();
    const clone = await cloneFunction(before, language, { transforms: ALL, seed });
    times.push(performance.now() - start);
    for (const number of ALL) if (clone.sites[number] > 0) changed[number - 1]++;
    if ((await parseLoneFunction(clone.code, language))?.parse !== "full") faults.parse.push(id);
    if (!hasRightOrigins(clone)) faults.origins.push(id);
    const renamed = await cloneFunction(before, language, { transforms: [1], seed });
    if (shapeOf(renamed.graph) !== shapeOf(renamed.original)) faults.shape.push(id);
  }
  times.sort((a, b) => a - b);
  const mean = times.reduce((sum, time) => sum + time, 0) / times.length;
  console.log(
    `${path}: ${times.length} functions, median ${times[times.length >> 1].toFixed(1)} ms, mean ${mean.toFixed(1)} ms`,
  );
  console.log(`% changed: ${changed.map((total) => Math.round((100 * total) / times.length)).join(" | ")}`);
  console.log(faults);
}
