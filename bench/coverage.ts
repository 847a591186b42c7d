// Usage: npx tsx bench/coverage.ts [--raw] DIR…
// Counts the functions that parse fully. With --raw, whole files go to the bare grammars instead, as a baseline.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Language as Grammar, Parser } from "web-tree-sitter";
import { UserError } from "../src/base/errors.js";
import { packagePath } from "../src/base/package.js";
import { looksLikeCpp } from "../src/code/source/c/dialect.js";
import { languageOfPath, parseFile, readSource } from "../src/code/source/files.js";
import { lex } from "../src/code/source/tokens/lexer.js";

interface Counts {
  readonly full: number;
  readonly partial: number;
  readonly skipped: number;
}

type Counter = (path: string) => Promise<Counts>;

const DEFINITIONS = [
  "function_definition",
  "method_declaration",
  "constructor_declaration",
  "compact_constructor_declaration",
];

async function countWithFrontEnd(path: string): Promise<Counts> {
  const { functions, skipped } = await parseFile(path);
  const full = functions.filter(({ parse }) => parse === "full").length;
  return { full, partial: functions.length - full, skipped: skipped.length };
}

async function rawCounter(): Promise<Counter> {
  await Parser.init();
  const parsers = new Map<string, Parser>();
  for (const name of ["c", "cpp", "java"])
    parsers.set(name, new Parser().setLanguage(await Grammar.load(packagePath("dist", "grammars", `${name}.wasm`))));
  return async (path) => {
    const text = await readSource(path);
    let language = languageOfPath(path);
    if (language === "header") language = looksLikeCpp(lex(text, "c").tokens) ? "cpp" : "c";
    const tree = parsers.get(language ?? "")?.parse(text);
    if (!tree) throw new UserError("the grammar gave no tree");
    const found = tree.rootNode.descendantsOfType(DEFINITIONS).filter((node) => node?.childForFieldName("body"));
    const partial = found.filter((node) => node?.hasError).length;
    tree.delete();
    return { full: found.length - partial, partial, skipped: 0 };
  };
}

async function measure(folder: string, count: Counter): Promise<Record<string, string | number>> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && languageOfPath(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  const total = { full: 0, partial: 0, skipped: 0 };
  let skippedFiles = 0;
  for (const path of paths) {
    try {
      const counts = await count(path);
      for (const key of ["full", "partial", "skipped"] as const) total[key] += counts[key];
    } catch (error) {
      if (!(error instanceof UserError)) throw new Error(`failed on ${path}`, { cause: error });
      console.error(`skipped ${path}: ${error.message}`);
      skippedFiles++;
    }
  }
  const functions = total.full + total.partial + total.skipped;
  const share = functions > 0 ? `${((100 * total.full) / functions).toFixed(2)}%` : "none";
  return { folder, files: paths.length, "skipped files": skippedFiles, functions, ...total, "share full": share };
}

const { values, positionals } = parseArgs({ options: { raw: { type: "boolean" } }, allowPositionals: true });
if (positionals.length === 0) throw new UserError("usage: npx tsx bench/coverage.ts [--raw] DIR…");
const counter = values.raw ? await rawCounter() : countWithFrontEnd;
const rows = [];
for (const folder of positionals) rows.push(await measure(folder, counter));
console.table(rows);
