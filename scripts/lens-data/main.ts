// Makes the rows that the bundled lens model learns from beside real fixes. docs/research/lens.md has the command.
import { createWriteStream, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { Random } from "../../src/base/random.js";
import { cloneFunction } from "../../src/code/clones/clone.js";
import { type Injection, inject } from "../../src/code/clones/inject.js";
import type { FunctionGraph } from "../../src/code/graph/types.js";
import { parseFile } from "../../src/code/source/files.js";
import type { SourceFunction } from "../../src/code/source/syntax.js";
import { openDataset } from "../../src/data/dataset.js";
import { patchLabels } from "../../src/data/patch.js";
import { languageOf } from "../../src/data/rows.js";
import { termOf } from "../../src/learning/features/terms.js";
import { tracedIn } from "../../src/learning/features/traced.js";
import { graphOfCode } from "../../src/learning/training/corpus/examples.js";
import { discover } from "../../src/scan/files/discover.js";
import { grafts } from "./grafts.js";
import { JULIET_ALIASES } from "./juliet-cwes.js";

const list = { type: "string", multiple: true, default: [] as string[] } as const;
const { values: options } = parseArgs({
  options: { fixes: { type: "string" }, juliet: list, ordinary: list, java: list, output: { type: "string" } },
});
if (!options.fixes || !options.output) throw new Error("give --fixes DIR and --output DIR");
const { fixes, output } = options;

/** Unchecked results also teach null dereference. */
const RENUMBERED: Readonly<Record<number, number>> = { ...JULIET_ALIASES, 690: 476 };
const TAUGHT = {
  java: [22, 78, 79, 89, 90, 327, 328, 330, 614, 643],
  c: [78, 121, 122, 124, 125, 134, 190, 369, 401, 415, 416, 457, 476, 789],
};
const JULIET_ROWS_PER_CWE = 700;
const INJECTIONS: readonly Injection[] = [
  "guard dropped",
  "bound loosened",
  "free moved",
  "free dropped",
  "initialiser dropped",
];
const LONGEST_CONTEXT = 80_000;
const CLONED_PAIRS = 1500;
const INJECTED_PAIRS = 6000;

const random = new Random(1);
mkdirSync(output, { recursive: true });

function writer(name: string): (row: object) => void {
  const stream = createWriteStream(join(output, `${name}.jsonl`));
  let count = 0;
  process.on("exit", () => console.log(`${name}: ${count} rows`));
  return (row) => stream.write(`${JSON.stringify({ id: `${name}-${++count}`, split: "train", ...row })}\n`);
}

const [writeJuliet, writeOrdinary, writeInjected, writeJava, writeStatements, writeClones] = [
  "juliet",
  "ordinary",
  "injected",
  "java",
  "guards",
  "clones",
].map(writer);

/** A quarter of the rows lose their context, as the lone functions of real data sets have. */
async function addJuliet(folder: string): Promise<void> {
  const byCwe = new Map<number, object[]>();
  for await (const row of (await openDataset(folder)).rows()) {
    const written = Number(row.cwe?.[0].slice(4));
    const cwe = RENUMBERED[written] ?? written;
    if (row.split !== "train" || !TAUGHT[row.language === "java" ? "java" : "c"].includes(cwe)) continue;
    const context = random.next() < 0.25 ? undefined : row.context;
    if (!byCwe.has(cwe)) byCwe.set(cwe, []);
    byCwe.get(cwe)?.push({ ...row, context, cwe: [`CWE-${cwe}`], flawLines: undefined, teaches: "hazards" });
  }
  for (const rows of byCwe.values())
    for (const row of random.shuffle(rows).slice(0, JULIET_ROWS_PER_CWE)) writeJuliet(row);
}

function textOf(text: string, { tokens }: SourceFunction, first: number = 0): string {
  return text.slice(tokens[first].offset, (tokens.at(-1)?.offset ?? 0) + 1);
}

function cwesIn({ source }: FunctionGraph): number[] {
  return tracedIn(source).hazards.map(({ cwe }) => cwe);
}

/** An injected flaw is kept if the analysis sees a CWE in it that it does not see in the original. */
async function addInjections(code: string, original: FunctionGraph, group: string): Promise<void> {
  const { language } = original.source;
  const before = new Set(cwesIn(original));
  for (const injection of INJECTIONS) {
    const injected = inject(code, original, injection, random);
    const graph = injected && (await graphOfCode(injected.code, language));
    const added = typeof graph === "object" ? cwesIn(graph).find((cwe) => !before.has(cwe)) : undefined;
    if (added)
      writeInjected({
        code: injected?.code,
        language,
        label: 1,
        cwe: [`CWE-${added}`],
        group,
        source: injection,
        teaches: "hazards",
      });
  }
}

const bodies = { c: [] as string[], java: [] as string[] };

/** Ordinary functions are taken to be safe. Those with no hazard have nothing to teach about hazards. */
async function addTree(tree: string, fixed?: ReadonlySet<string>, split: string = "train"): Promise<void> {
  for (const { path } of (await discover([tree])).files) {
    const { text, functions } = await parseFile(path).catch(() => ({ text: "", functions: [] }));
    const group = `${basename(tree)}-${termOf(path.slice(path.indexOf(basename(tree)))) >>> 0}`;
    for (const source of functions) {
      const { language, tokens } = source;
      const code = textOf(text, source);
      // Long functions are rare, and most needed.
      const isNeighbour = fixed && !fixed.has(source.name) && tokens.length > 20 && random.next() < tokens.length / 400;
      if (isNeighbour) writeJava({ code, language, role: "background", source: basename(tree), group, split });
      if (split !== "train" || tokens.length < 30) continue;
      const { hazards } = tracedIn(source);
      const context = text.length <= LONGEST_CONTEXT && language === "c" ? text.replace(code, "") : undefined;
      if (hazards.length > 0) writeOrdinary({ code, context, language, label: 0, group, teaches: "hazards" });
      else if (language !== "cpp" && tokens.length < 80 && source.parse === "full")
        bodies[language].push(textOf(text, source, source.body.first));
      const lone =
        language !== "java" && tokens.length < 400 && random.next() < 0.12
          ? await graphOfCode(code, language)
          : undefined;
      if (typeof lone === "object") await addInjections(code, lone, group);
    }
  }
}

/** From the real training split: clones of its pairs, and its neighbours with a guard dropped. Gives its Java methods' names. */
async function addFromFixes(): Promise<Set<string>> {
  const names = new Set<string>();
  const rows = [];
  for await (const row of (await openDataset(fixes)).rows()) {
    const graph = row.role === "pair" && row.language === "java" ? await graphOfCode(row.before, "java") : undefined;
    if (typeof graph === "object") names.add(graph.source.name);
    if (row.split === "train" && (row.role === "pair" ? row.before : row.code).length < 3000) rows.push(row);
  }
  let [cloned, guards] = [0, 0];
  for (const row of random.shuffle(rows)) {
    const [language, seed] = [languageOf(row), random.below(2 ** 30)];
    if (row.role === "pair" && cloned++ < CLONED_PAIRS) {
      const clone = await cloneFunction(row.before, language, {
        transforms: Array.from({ length: 14 }, (_, at) => at + 2),
        seed,
      }).catch(() => undefined);
      const after = await graphOfCode(row.after, language);
      if (!clone || typeof after === "string") continue;
      const patch = new Set(patchLabels(clone.original, after).statements);
      const flawLines = clone.graph.nodes.filter(({ id }) => patch.has(clone.origins[id])).map(({ line }) => line);
      if (flawLines.length > 0)
        writeClones({
          code: clone.code,
          language: row.language,
          label: 1,
          flawLines,
          group: row.group,
          teaches: "statements",
        });
    } else if (row.role !== "pair" && guards < INJECTED_PAIRS) {
      const graph = row.code.length > 400 ? await graphOfCode(row.code, language) : undefined;
      const injected = typeof graph === "object" ? inject(row.code, graph, "guard dropped", random) : undefined;
      if (injected && ++guards)
        writeStatements({ before: injected.code, after: row.code, group: row.group, teaches: "statements" });
    }
  }
  return names;
}

for (const folder of options.juliet) await addJuliet(folder);
const fixedNames = await addFromFixes();
for (const tree of options.ordinary) await addTree(tree);
for (const [tree, split] of options.java.map((given) => given.split("="))) await addTree(tree, fixedNames, split);
for (let round = 0; round < 40; round++) {
  for (const language of ["c", "java"] as const) {
    if (bodies[language].length === 0) continue;
    for (const { cwe, code } of grafts(language, bodies[language], random)) {
      writeInjected({
        code,
        language,
        label: 1,
        cwe: [`CWE-${cwe}`],
        group: `graft-${round}`,
        source: "graft",
        teaches: "hazards",
      });
    }
  }
}
