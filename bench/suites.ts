// Scores `scan` on OWASP Benchmark, on Juliet's held-out families, or on ordinary code.
//   npx tsx bench/suites.ts owasp|juliet|rate TREE [MODEL...] [--threshold SCORE] [--threats LIST]
// For Juliet: [--split train,valid] [--cwe 121,122] [--sample CASES_OF_EACH_CWE] [--list]
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { JULIET_ALIASES } from "../scripts/lens-data/juliet-cwes.js";
import { Random } from "../src/base/random.js";
import { cacheFolder } from "../src/cli/cache.js";
import { fraction, nameList, positiveInteger } from "../src/cli/options.js";
import { julietSplit } from "../src/data/import/suites/index.js";
import { bootstrap } from "../src/learning/metrics/bootstrap.js";
import { groupBy } from "../src/learning/metrics/groups.js";
import { mean } from "../src/learning/metrics/mean.js";
import { threatsOf } from "../src/scan/files/threats.js";
import { scan } from "../src/scan/scan.js";
import { type Found, findingsOf } from "./findings.js";

interface Outcome {
  /** What is resampled for the interval. */
  readonly group: string;
  readonly category: string;
  readonly isReal: boolean;
  readonly isFound: boolean;
}

const MEASURED = {
  java: [22, 78, 79, 89, 90, 327, 328, 330, 614, 643],
  c: [78, 121, 122, 125, 134, 190, 369, 401, 415, 416, 457, 476],
};
const JULIET_FILE = /^(CWE(\d+)_.*?)_(\d\d)([a-e]|_\w+)?\.(c|cpp|h|java)$/;

function ratesOf(outcomes: readonly Outcome[]): [number | undefined, number | undefined] {
  const rate = (isReal: boolean): number | undefined =>
    mean(outcomes.filter((one) => one.isReal === isReal).map(({ isFound }) => 100 * Number(isFound)));
  return [rate(true), rate(false)];
}

/** The mean over categories of the true-positive rate less the false-positive rate. */
function scoreOf(outcomes: readonly Outcome[]): number | undefined {
  const rates = [...groupBy(outcomes, ({ category }) => category).values()].map(ratesOf);
  return mean(rates.map(([found, wrong]) => (found === undefined || wrong === undefined ? undefined : found - wrong)));
}

function report(title: string, outcomes: readonly Outcome[]): void {
  const { value, interval } = bootstrap(outcomes, scoreOf, { resamples: 300 }) ?? {};
  const categories = Array.from(
    groupBy(outcomes, ({ category }) => category),
    ([name, own]) =>
      `${name} ${ratesOf(own)
        .map((rate) => rate?.toFixed(0))
        .join("/")}`,
  );
  console.log(
    `${title}: ${value?.toFixed(1)} (${interval?.low.toFixed(1)} to ${interval?.high.toFixed(1)}), ${outcomes.length} verdicts`,
  );
  console.log(`  found/wrong %: ${categories.sort().join(", ")}`);
}

async function owasp(tree: string, model: string): Promise<void> {
  const found = groupBy(await findingsOf([tree], { ...options, root: tree, model }), ({ path }) =>
    basename(path, ".java"),
  );
  const rows = readFileSync(join(tree, "expectedresults-1.2.csv"), "utf8").trim().split(/\r?\n/).slice(1);
  const outcomes = rows.map((row): Outcome => {
    const [group, category, real, cwe] = row.split(",");
    return {
      group,
      category,
      isReal: real === "true",
      isFound: found.get(group)?.some((one) => one.cwe === Number(cwe)) ?? false,
    };
  });
  report(`${model}, all cases`, outcomes);
  report(
    `${model}, even-numbered`,
    outcomes.filter(({ group }) => Number(group.at(-1)) % 2 === 0),
  );
}

/** A case gives two verdicts: whether its bad functions have a finding of its CWE, and whether its good ones do. */
async function juliet(tree: string, model: string): Promise<void> {
  const caseOf = (path: string) => {
    const [, family, number, variant, part = "", extension] = JULIET_FILE.exec(basename(path)) ?? [];
    const cwe = JULIET_ALIASES[Number(number)] ?? Number(number);
    const isMeasured =
      MEASURED[extension === "java" ? "java" : "c"].includes(cwe) &&
      splits.includes(julietSplit(family)) &&
      (cwes?.includes(cwe) ?? true);
    return isMeasured ? { id: `${family}_${variant}`, family, cwe, part } : undefined;
  };
  const paths = readdirSync(tree, { recursive: true, encoding: "utf8" }).filter(caseOf).sort();
  const all = [...groupBy(paths, (path) => caseOf(path)?.id).values()];
  const chosen = [...groupBy(all, ([path]) => caseOf(path)?.cwe).values()].flatMap((own) =>
    sample === undefined ? own : new Random(1).shuffle(own).slice(0, sample),
  );
  const files = chosen.flat().map((path) => join(tree, path));
  const found = groupBy(await findingsOf(files, { ...options, root: tree, model }), ({ path }) => caseOf(path)?.id);
  const cases = chosen.flatMap(([path]) => caseOf(path) ?? []);
  const isOfSide = ({ name, path }: Found, isReal: boolean): boolean =>
    (isReal ? /bad/i : /good/i).test(name + caseOf(path)?.part);
  for (const needsCwe of [true, false]) {
    const outcomes = cases.flatMap(({ id, family, cwe }) =>
      [true, false].map((isReal): Outcome => {
        const isFound = found.get(id)?.some((one) => isOfSide(one, isReal) && (!needsCwe || one.cwe === cwe)) ?? false;
        if (values.list && needsCwe && isFound !== isReal) console.log(`${isReal ? "missed" : "wrong"} ${id}`);
        return { group: family, category: String(cwe), isReal, isFound };
      }),
    );
    report(`${model}, ${needsCwe ? "the CWE matching" : "any finding"}`, outcomes);
  }
}

async function rate(tree: string, model: string): Promise<void> {
  const flagged = new Set(
    (await findingsOf([tree], { ...options, root: tree, model })).map(({ path, name }) => `${path} ${name}`),
  );
  const { summary } = await scan([tree], { root: tree, cache: cacheFolder(true) });
  console.log(`${model}: ${flagged.size} names among ${summary.functions} functions`);
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    threshold: { type: "string" },
    threats: { type: "string" },
    split: { type: "string", default: "test" },
    cwe: { type: "string" },
    sample: { type: "string" },
    list: { type: "boolean" },
  },
});
const [suite, tree, ...models] = positionals;
const options = {
  cache: cacheFolder(true),
  threshold: values.threshold === undefined ? undefined : fraction(values.threshold),
  threats: values.threats === undefined ? undefined : threatsOf(nameList(values.threats)),
};
const splits = nameList(values.split);
const cwes = values.cwe === undefined ? undefined : nameList(values.cwe).map(positiveInteger);
const sample = values.sample === undefined ? undefined : positiveInteger(values.sample);
const run = new Map(Object.entries({ owasp, juliet, rate })).get(suite);
if (!run || !tree)
  throw new Error("usage: suites.ts owasp|juliet|rate TREE [MODEL...] [--threshold SCORE] [--threats LIST]");
for (const model of models.length > 0 ? models : ["lens"]) await run(tree, model);
