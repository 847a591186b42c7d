// Times `vulnlens scan` beside flawfinder, cppcheck, clang and Node's own start.
// VULNLENS_BENCH_TREE names about 150,000 lines of C, and VULNLENS_BENCH_LARGE_TREE about ten times as many.
// VULNLENS_BENCH_CLANG_TREE names C that compiles with no set-up, for clang's analyser.
// It takes about three minutes. Each of those two trees adds two more, and so does cppcheck if VULNLENS_BENCH_CPPCHECK is set.
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/base/package.js";
import { discover } from "../src/scan/files/discover.js";
import { editorSeconds } from "./scan-editor.js";
import { editsOf, firstSource } from "./scan-edits.js";
import { commit, median, medians, type Run, run, runClang, runScan, weighScan } from "./scan-runs.js";

/** `most` is the target for the ratio. */
interface Row {
  readonly work: string;
  readonly ours: number;
  readonly against: string;
  readonly theirs: number;
  readonly most: number;
  /** Seconds, unless it says otherwise. */
  readonly unit?: "MB";
}

interface Tree {
  /** Largest first. */
  readonly paths: readonly string[];
  readonly lines: number;
}

const TREE_TURNS = 3;
const SMALL_TURNS = 9;
/** What counts as the same. */
const SAME = 1.1;
const MOST_MEGABYTES = 1000;
const MOST_SERIAL = 0.03;
const MANY_THREADS = 14;
/** After any of these, cppcheck leaves the file, or one configuration of it, unchecked. */
const GIVING_UP = /^(?:unknownMacro|syntaxError|internal\w*Error|preprocessorErrorDirective|cppcheckError) (.*)$/gm;

/** Nothing is cached, and the time includes filling the cache. */
function firstScan(scratch: string, path: string): Run {
  return runScan(path, emptyCache(scratch));
}

function verdict(isMet: boolean): string {
  return isMet ? "met" : "MISSED";
}

function emptyCache(scratch: string): string {
  return mkdtempSync(join(scratch, "cache-"));
}

async function survey(folder: string): Promise<Tree> {
  const paths = (await discover([folder])).files.toSorted((a, b) => b.bytes - a.bytes).map(({ path }) => path);
  const lines = paths.reduce((sum, path) => sum + readFileSync(path, "latin1").split("\n").length - 1, 0);
  return { paths, lines };
}

function smallFileRow(scratch: string): Row {
  const [ours, theirs] = medians(
    SMALL_TURNS,
    () => firstScan(scratch, packagePath("examples", "c", "packet.c")),
    () => run(process.execPath, ["-e", "0"]),
  );
  return { work: "one small file", ours, against: "node -e 0", theirs, most: 6 };
}

/** Branches, loops and jumps that keep changing the same few variables, so that dependence spans the whole function. */
function longFunction(lines: number): string {
  const blocks = Array.from(
    { length: lines / 10 },
    (_, at) => `  int v${at} = next(p, total);
  if (v${at} > size) {
    total += p->items[v${at}];
    goto done;
  }
  for (i = 0; i < v${at}; i++) {
    if (out[i] == ${at}) break;
    out[i] = p->items[i] + total;
  }
  if (total & 1) size -= v${at >> 1};`,
  );
  return `int f(struct list *p, char *out, int size) {\n  int i, total = 0;\n${blocks.join("\n")}\ndone:\n  return total;\n}\n`;
}

function longFunctionRows(scratch: string): Row[] {
  const scans = [20_000, 2000, 10].map((lines) => {
    const path = join(scratch, `${lines}.c`);
    writeFileSync(path, longFunction(lines));
    return (): Run => {
      const result = firstScan(scratch, path);
      if (!result.stdout.includes("of 1 function in 1 file; 0 parsed in part")) throw new Error(`${path} was not read`);
      return result;
    };
  });
  const [ours, theirs, start] = medians(TREE_TURNS, ...scans);
  const row = { work: "a function of 20,000 lines", ours, against: "one of 2,000", theirs, most: 15 };
  // Start-up is much of the shorter scan, and would hide faster growth.
  return [row, { ...row, work: "the same, less start-up", ours: ours - start, theirs: theirs - start }];
}

function cppcheckSeconds(folder: string, tree: Tree): number {
  const { seconds, stderr } = run("cppcheck", ["--quiet", "-j2", "--template={id} {file}", folder]);
  const abandoned = new Set(Array.from(stderr.matchAll(GIVING_UP), ([, path]) => path));
  console.log(`cppcheck gave up in ${abandoned.size} of the tree's ${tree.paths.length} files.`);
  return seconds;
}

async function treeRows(scratch: string, original: string, large: string | undefined): Promise<Row[]> {
  const folder = join(scratch, "tree");
  cpSync(original, folder, { recursive: true });
  commit(folder);
  const tree = await survey(folder);
  const cache = join(scratch, "kept");
  console.log(`${original}: ${tree.lines} lines. ${runScan(folder, cache).stdout.trimEnd().split("\n").at(-1)}`);

  const edits = await editsOf(tree.paths, 2 * TREE_TURNS);
  const peaks = { command: [] as number[], library: [] as number[] };
  const weighed = (by: keyof typeof peaks) => (): Run => {
    const result = weighScan(by, folder, emptyCache(scratch));
    peaks[by].push(result.megabytes);
    return result;
  };
  const [first, library, diff, flawfinder, ...again] = medians(
    TREE_TURNS,
    weighed("command"),
    weighed("library"),
    () => {
      commit(folder);
      edits[0].apply();
      commit(folder);
      return runScan(folder, cache, "--diff", "HEAD~");
    },
    () => run("flawfinder", [folder]),
    ...edits.map(({ apply }) => (): Run => {
      apply();
      return runScan(folder, cache);
    }),
  );
  const editor = await editorSeconds(folder, firstSource(tree.paths), cache, SMALL_TURNS);
  const rows: Row[] = [
    { work: "first scan", ours: first, against: "flawfinder", theirs: flawfinder, most: 2.5 },
    ...edits.map(({ name, most }, at) => ({
      work: `again, ${name}`,
      ours: again[at],
      against: "flawfinder",
      theirs: flawfinder,
      most,
    })),
    {
      work: "`--diff` of a commit that adds a statement",
      ours: diff,
      against: "first scan",
      theirs: first,
      most: 0.05,
    },
    { work: "the editor's answer to an edit", ours: editor, against: "first scan", theirs: first, most: 0.01 },
    { work: "first scan by the library", ours: library, against: "the command", theirs: first, most: SAME },
    {
      work: "its peak memory",
      ours: median(peaks.library),
      against: "the command",
      theirs: median(peaks.command),
      most: SAME,
      unit: "MB",
    },
  ];
  if (process.env.VULNLENS_BENCH_CPPCHECK)
    rows.push({
      work: "first scan",
      ours: first,
      against: "cppcheck -j2",
      theirs: cppcheckSeconds(folder, tree),
      most: 0.2,
    });
  return large ? [...rows, ...(await largeRows(scratch, large, tree.lines, first))] : rows;
}

/** `small` is the time of a first scan of so many `lines`. */
async function largeRows(scratch: string, large: string, lines: number, small: number): Promise<Row[]> {
  const times = (await survey(large)).lines / lines;
  const { seconds, megabytes, mainShare } = weighScan("command", large, emptyCache(scratch));
  console.log(
    `${large}: peak memory ${megabytes.toFixed(0)} MB; the target of ${MOST_MEGABYTES} MB is ${verdict(megabytes < MOST_MEGABYTES)}.`,
  );
  console.log(
    `At most ${(100 * mainShare).toFixed(1)}% of the work is serial; the target of ${100 * MOST_SERIAL}% is ${verdict(mainShare < MOST_SERIAL)}.`,
  );
  const work = `${times.toFixed(1)} times the lines`;
  const rows: Row[] = [{ work, ours: seconds, against: "the first scan", theirs: small, most: 1.1 * times }];
  if (availableParallelism() < MANY_THREADS) return rows;
  const ours = runScan(large, emptyCache(scratch), "--jobs", String(MANY_THREADS)).seconds;
  return [...rows, { work: `the same on ${MANY_THREADS} threads`, ours, against: "two", theirs: seconds, most: 0.2 }];
}

async function clangRow(scratch: string, folder: string): Promise<Row> {
  const { paths, lines } = await survey(folder);
  const [ours] = medians(TREE_TURNS, () => firstScan(scratch, folder));
  const theirs = runClang(paths).seconds;
  return { work: `first scan of ${lines} lines that compile`, ours, against: "clang --analyze", theirs, most: 0.1 };
}

function print(rows: readonly Row[]): void {
  console.log("\n| Work | Time | Against | Its time | Ratio | Target |\n|---|---|---|---|---|---|");
  for (const { work, ours, against, theirs, most, unit } of rows) {
    const target = `at most ${Number(most.toPrecision(3))}: ${verdict(ours / theirs <= most)}`;
    const shown = (value: number): string => (unit ? `${value.toFixed(0)} ${unit}` : `${value.toFixed(3)} s`);
    const cells = [work, shown(ours), against, shown(theirs), (ours / theirs).toPrecision(3), target];
    console.log(`| ${cells.join(" | ")} |`);
  }
}

export async function benchScan(): Promise<void> {
  const { VULNLENS_BENCH_TREE: tree, VULNLENS_BENCH_LARGE_TREE: large, VULNLENS_BENCH_CLANG_TREE: built } = process.env;
  console.log(`vulnlens ${run(process.execPath, [packagePath("dist", "cli.js"), "--version"]).stdout.trim()}`);
  if (!tree || !large || !built)
    console.log(
      "Some rows need VULNLENS_BENCH_TREE, VULNLENS_BENCH_LARGE_TREE and VULNLENS_BENCH_CLANG_TREE to be set.",
    );
  const scratch = mkdtempSync(join(tmpdir(), "vulnlens-bench-"));
  try {
    print([
      ...(tree ? await treeRows(scratch, tree, large) : []),
      ...(built ? [await clangRow(scratch, built)] : []),
      smallFileRow(scratch),
      ...longFunctionRows(scratch),
    ]);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
