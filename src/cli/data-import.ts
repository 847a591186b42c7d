import { type Command, Option } from "commander";
import type { Field } from "../data/import/columns.js";
import type { ImportOptions } from "../data/import/import.js";
import { wholeNumber } from "./options.js";
import { writeMessage, writeResult } from "./output.js";

const COLUMN_OPTIONS = {
  code: "a lone function",
  label: "its label: 1 or true for vulnerable, 0 or false for not",
  before: "a function before its fix",
  after: "the function after it",
  id: "the row's id",
  split: "train, valid or test",
  group: "a name for rows that belong in one split",
  language: "C, C++ or Java",
  project: "the project",
  commit: "the fix's commit",
  path: "the function's file",
  cve: "the CVE",
  cwe: "the CWEs",
  flawLines: "the flawed lines, counting from 1",
} as const satisfies Partial<Record<Field, string>>;

type ColumnField = keyof typeof COLUMN_OPTIONS;
type ImportFlags = Omit<ImportOptions, "label" | "columns"> & {
  readonly [Name in ColumnField as `${Name}Column`]?: string;
} & { readonly label?: "0" | "1"; readonly format: "text" | "json" };

const PROGRESS_EVERY = 500;

export function registerDataImport(data: Command): void {
  const command = data
    .command("import")
    .description("turn a public data set, a test suite or any table into a data set")
    .argument("<path...>", "CSV, JSON, JSON Lines, Parquet or HDF5 files, folders of them, or Juliet and OWASP trees")
    .requiredOption("--output <dir>", "the data set's folder: a new one, or an earlier import's to replace")
    .option("--as-published", "keep duplicates, conflicting labels and empty functions")
    .option("--keep-comments", "keep comments and layout, which can give labels away")
    .option("--keep-imports", "keep the import and #include lines that rows bring")
    .option("--callees", "in test suites, keep flows that cross functions, with the code that each row uses")
    .option("--seed <n>", "decides the splits of rows that have none (default: 0)", wholeNumber)
    .addOption(new Option("--format <format>", "the report's format").choices(["text", "json"]).default("text"))
    .optionsGroup("Other tables:")
    .addOption(new Option("--label <label>", "every row's label, in a table that has none").choices(["0", "1"]))
    .addOption(new Option("--language <language>", "the language of rows that name none").choices(["c", "cpp", "java"]))
    .option("--paired", "each vulnerable row is followed by its fix (default: in PrimeVul's paired files)")
    .option("--no-paired", "leave every row a lone function")
    .action(runImport);
  for (const [field, content] of Object.entries(COLUMN_OPTIONS)) {
    const flag = field.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    command.option(`--${flag}-column <name>`, `the column with ${content}`);
  }
}

async function runImport(paths: string[], { format, label, ...flags }: ImportFlags): Promise<void> {
  const [{ importData }, { importAsText, importWarnings }] = await Promise.all([
    import("../data/import/import.js"),
    import("../report/data/import-text.js"),
  ]);
  const fields = Object.keys(COLUMN_OPTIONS) as ColumnField[];
  const report = await withRowCount((onProgress) =>
    importData(paths, {
      ...flags,
      label: label && (label === "1" ? 1 : 0),
      columns: Object.fromEntries(fields.map((field) => [field, flags[`${field}Column`]])),
      onProgress,
    }),
  );
  for (const warning of importWarnings(report)) writeMessage(warning);
  await writeResult(format === "json" ? `${JSON.stringify(report, null, 2)}\n` : importAsText(report, flags.output));
}

/** A stream's length is not known, so a terminal gets a count and not a bar. */
async function withRowCount<Result>(work: (show?: (rows: number) => void) => Promise<Result>): Promise<Result> {
  const { stderr } = process;
  if (!stderr.isTTY) return work();
  try {
    return await work((rows) => {
      if (rows % PROGRESS_EVERY === 0) stderr.write(`\r${rows} rows read`);
    });
  } finally {
    stderr.cursorTo(0);
    stderr.clearLine(0);
  }
}
