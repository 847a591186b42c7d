import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { UserError } from "../../../base/errors.js";
import type { StoredSingle } from "../../rows.js";
import type { ReadItem } from "../reader.js";
import { disguiser } from "./disguise.js";
import { type Declaration, outline } from "./outline.js";
import { masked, STRING, withoutBlankLines, withoutComments } from "./text.js";
import { foldersAbove, readOutline, readText, type SuiteOptions } from "./tree.js";
import { usesInJava } from "./uses.js";

const CASE_FILE = /^BenchmarkTest\d+\.java$/;
const RESULTS_FILE = /^expectedresults.*\.csv$/i;
/** The helper classes that values flow through. The others wrap a database, a directory or the output. */
const FLOW_HELPERS = ["SeparateClassRequest", "ThingFactory", "ThingInterface", "Thing1", "Thing2"];
const PROPERTY_READ = new RegExp(String.raw`(getProperty\(\s*"(\w+)"\s*,\s*)${STRING}`, "g");

const disguise = disguiser(String.raw`BenchmarkTest\d+|(?:map|sbxyz|[a-g])\d{2,}`);

interface Expected {
  readonly label: 0 | 1;
  readonly cwe: string;
}

/** What the cases of one tree share. */
interface Benchmark {
  readonly root: string;
  readonly expected: ReadonlyMap<string, Expected>;
  readonly helpers: readonly Declaration[];
  readonly properties: ReadonlyMap<string, string>;
}

export function isOwaspFile(file: string): boolean {
  return CASE_FILE.test(basename(file));
}

/** One item for each of these files. */
export async function* readOwasp(files: readonly string[], options: SuiteOptions): AsyncGenerator<ReadItem> {
  const benchmarks = new Map<string, Benchmark>();
  for (const at of files) {
    const benchmark = benchmarks.get(dirname(at)) ?? (await readBenchmark(at));
    benchmarks.set(dirname(at), benchmark);
    try {
      yield { at, row: rowOf(at, await readText(at), benchmark, options) };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      yield { at, problem: error.message.replace(`${at}: `, "") };
    }
  }
}

async function readBenchmark(file: string): Promise<Benchmark> {
  const resultsIn = (folder: string): string[] => readdirSync(folder).filter((name) => RESULTS_FILE.test(name));
  const root = foldersAbove(file).find((folder) => resultsIn(folder).length > 0);
  if (root === undefined) throw new UserError(`${dirname(file)}: no expectedresults CSV in this folder or above it`);
  const results = resultsIn(root).sort();
  if (results.length > 1) throw new UserError(`${root}: ${results.join(" and ")} both give labels; keep only one`);
  const helpers = FLOW_HELPERS.map((name) => join(dirname(file), "..", "helpers", `${name}.java`));
  const outlines = await Promise.all(helpers.filter((path) => existsSync(path)).map(readOutline));
  const settings = join(root, "src", "main", "resources", "benchmark.properties");
  const properties = (existsSync(settings) ? await readText(settings) : "").matchAll(/^(\w+) *= *([\w/-]+) *$/gm);
  return {
    root,
    expected: await readExpected(join(root, results[0])),
    helpers: outlines.flatMap(({ declarations }) => declarations),
    properties: new Map(Array.from(properties, ([, key, value]) => [key, value])),
  };
}

/** The columns are the test's name, its category, whether it is vulnerable, and its CWE. No cell holds a separator. */
async function readExpected(file: string): Promise<Map<string, Expected>> {
  const expected = new Map<string, Expected>();
  for (const [index, line] of (await readText(file)).split("\n").entries()) {
    const [name, , real = "", cwe = ""] = line.split(/[,;\t|]/).map((cell) => cell.replaceAll('"', "").trim());
    if (!/^BenchmarkTest\d+$/i.test(name)) continue;
    if (!/^(?:true|false)$/i.test(real) || !(Number.isInteger(+cwe) && +cwe > 0)) {
      throw new UserError(`${file}:${index + 1}: expected a name, a category, true or false, and a CWE's number`);
    }
    expected.set(name.toLowerCase(), { label: real.toLowerCase() === "true" ? 1 : 0, cwe: `CWE-${+cwe}` });
  }
  if (expected.size === 0) throw new UserError(`${file}: no row begins with a test's name`);
  return expected;
}

function rowOf(file: string, text: string, benchmark: Benchmark, options: SuiteOptions): StoredSingle {
  const id = basename(file, ".java");
  const expected = benchmark.expected.get(id.toLowerCase());
  if (!expected) throw new UserError("it is not in the expected results");
  const { declarations, imports } = outline(text, true);
  const own = declarations.find(({ kind }) => kind === "type");
  const entry = own?.members.find(({ name }) => name === "doPost");
  if (!own || !entry) throw new UserError("it has no doPost method");

  const uses = usesInJava(entry, own, options.callees ? benchmark.helpers : []);
  const texts = options.callees
    ? [entry.text, uses.context((used) => used.comment + used.text)]
    : [joined(entry, uses.declarations), ""];
  const [code, context] = disguise(
    texts.map((part) => plain(options.keepComments ? part : withoutBlankLines(withoutComments(part)), benchmark)),
    uses.types,
  );
  return {
    id,
    source: "OWASP Benchmark",
    language: "java",
    path: relative(benchmark.root, file).replaceAll(sep, "/"),
    cwe: [expected.cwe],
    label: expected.label,
    imports: imports.join("\n") || undefined,
    code: code.replace(/\n {4}/g, "\n"),
    context: context || undefined,
  };
}

/** Without the suite's package, categories and serial numbers, and with each property's real value as its default. */
function plain(text: string, { properties }: Benchmark): string {
  return text
    .replace(/\borg\s*\.owasp\s*\.benchmark\s*\.helpers\s*\.(?=\w)/g, "")
    .replace(/"\/\w+-\d+\/(?=BenchmarkTest)/g, '"/')
    .replace(/(?<="\/?BenchmarkTest|"key\w-?)\d+/g, "00000")
    .replace(PROPERTY_READ, (read, start, key) => (properties.has(key) ? `${start}"${properties.get(key)}"` : read));
}

/**
 * The suite moves part of `doPost` into a helper that has the same names for its values. Its body goes back in place
 * of the call. A helper of any other shape is appended.
 */
function joined(entry: Declaration, used: readonly Declaration[]): string {
  const holder = used.find(({ name }) => name === "doSomething" || name === "Test");
  const [method, ...more] = holder?.kind === "type" ? holder.members : [holder];
  const helper = more.length === 0 ? (method?.text ?? "") : "";
  const appended = (members: readonly Declaration[]): string => members.map(({ text }) => `\n    ${text}`).join("");
  const bare = masked(helper);
  const call = /String (\w+) =\s*(?:new Test\(\)\s*\.)?doSomething\(([^()]*)\);/.exec(masked(entry.text));
  const shape = /^[^{]*\(([^()]*)\)[^{]*\{(.*?)\breturn (\w+);\s*\}$/ds.exec(bare);
  const namesOf = (list: string): string => String(list.match(/\w+(?=\s*(?:,|$))/g));
  if (
    !call ||
    !shape?.indices?.[2] ||
    call[1] !== shape[3] ||
    namesOf(call[2]) !== namesOf(shape[1]) ||
    /\breturn\b/.test(shape[2])
  ) {
    return entry.text + appended(used);
  }
  const body = helper.slice(...shape.indices[2]).trim();
  const aligned = holder?.kind === "type" ? body.replace(/\n {4}/g, "\n") : body;
  const inlined = entry.text.slice(0, call.index) + aligned + entry.text.slice(call.index + call[0].length);
  return inlined + appended(used.filter((member) => member !== holder));
}
