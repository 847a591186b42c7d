import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { UserError } from "../../../base/errors.js";
import type { Language } from "../../../code/source/syntax.js";
import type { Split } from "../../rows.js";
import type { ReadItem } from "../reader.js";
import { type CaseFile, codeOfEntry, entriesOf } from "./juliet-rows.js";
import type { Outline } from "./outline.js";
import { foldersAbove, readOutline, type SuiteOptions } from "./tree.js";

/** The family, the CWE's number, the flow variant, and the extension. */
const CASE_FILE = /^(CWE(\d+)_\w*?__\w+?)_(\d\d)(?:[a-z]|_(?:bad|base|good\w+))?\.(c|cpp|h|java)$/;
const SUPPORT_FILES = { c: ["io.c", "std_testcase.h"], java: ["IO.java"] };

export function isJulietFile(file: string): boolean {
  return CASE_FILE.test(basename(file));
}

/**
 * The split of a family, such as `CWE78_OS_Command_Injection__char_console_execl`: a fifth of all names are for
 * testing and a tenth for validation.
 */
export function julietSplit(family: string): Split {
  const tenth = createHash("sha256").update(family).digest().readUInt32BE() % 10;
  if (tenth < 2) return "test";
  return tenth === 2 ? "valid" : "train";
}

/** One item for each `bad` and each `goodG2B`-like function in these files. */
export async function* readJuliet(files: readonly string[], options: SuiteOptions): AsyncGenerator<ReadItem> {
  const cases = new Map<string, string[]>();
  for (const file of files) {
    const [, family, , variant, extension] = CASE_FILE.exec(basename(file)) ?? [];
    const key = join(dirname(file), `${family}_${variant}.${extension === "java"}`);
    cases.set(key, [...(cases.get(key) ?? []), file]);
  }
  const shelves = new Map<string, Shelf>();
  for (const paths of cases.values()) {
    const isJava = paths[0].endsWith(".java");
    const key = `${isJava}:${dirname(paths[0])}`;
    const shelf = shelves.get(key) ?? (await readShelf(paths[0], isJava));
    shelves.set(key, shelf);
    let read: CaseFile[];
    try {
      read = await Promise.all(paths.map(readCaseFile));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      yield { at: paths[0], problem: error.message.replace(`${paths[0]}: `, "") };
      continue;
    }
    yield* itemsOf(read, shelf, options);
  }
}

/** What the cases of one folder share. */
interface Shelf {
  readonly helpers: readonly CaseFile[];
  readonly support: readonly Outline[];
}

async function readCaseFile(path: string): Promise<CaseFile> {
  return { path, ...(await readOutline(path)) };
}

async function readShelf(file: string, isJava: boolean): Promise<Shelf> {
  const folder = foldersAbove(file)
    .map((above) => join(above, "testcasesupport"))
    .find((path) => existsSync(path));
  const paths = folder === undefined ? [] : SUPPORT_FILES[isJava ? "java" : "c"].map((name) => join(folder, name));
  const support = await Promise.all(paths.filter((path) => existsSync(path)).map(readOutline));
  const helpers = readdirSync(dirname(file)).filter((name) => isJava && /^CWE\w+_Helper\.java$/.test(name));
  return {
    helpers: await Promise.all(helpers.sort().map((name) => readCaseFile(join(dirname(file), name)))),
    // The header defines `true` and `false` for C alone.
    support: support.map((found) => ({
      ...found,
      declarations: found.declarations.filter(({ name }) => name !== "true" && name !== "false"),
    })),
  };
}

function* itemsOf(files: readonly CaseFile[], shelf: Shelf, options: SuiteOptions): Generator<ReadItem> {
  const [, family, cwe, variant] = CASE_FILE.exec(basename(files[0].path)) ?? [];
  const entries = entriesOf([...files, ...shelf.helpers], shelf.support);
  if (entries.length === 0) yield { at: files[0].path, skipped: "no bad or good function" };
  // A case is kept or left whole, so that neither label gains rows that the other lacks.
  const isLeftOut = !options.callees && entries.some((entry) => entry.crossesFunctions);
  for (const entry of entries) {
    const { path, imports } = entry.file;
    const at = `${path}: ${entry.name}`;
    if (isLeftOut) {
      yield { at, skipped: "the flow crosses functions (keep with --callees)" };
      continue;
    }
    const language = path.slice(path.lastIndexOf(".") + 1).replace(/^h$/, "cpp") as Language;
    const parts = path.split(sep);
    const cweFolder = parts.slice(0, -1).findLastIndex((part) => part.startsWith(`CWE${cwe}_`));
    yield {
      at,
      row: {
        id: `${family}_${variant}.${language}:${entry.name}`,
        group: family,
        split: julietSplit(family),
        source: "Juliet",
        language,
        path: parts.slice(cweFolder).join("/"),
        cwe: [`CWE-${cwe}`],
        label: entry.name === "bad" ? 1 : 0,
        imports: imports.join("\n") || undefined,
        ...codeOfEntry(entry, options),
      },
    };
  }
}
