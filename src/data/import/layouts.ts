import { basename } from "node:path";
import { UserError } from "../../base/errors.js";
import type { Language } from "../../code/source/syntax.js";
import { roleOfFile } from "../dataset.js";
import { type ColumnMap, type ColumnNames, type Dialect, type Field, mapColumns } from "./columns.js";
import { columnKey } from "./tables/table.js";
import { quoted } from "./values.js";

export interface TableOptions {
  readonly columns?: ColumnNames;
  /** The label of lone functions in a table that has none. */
  readonly label?: 0 | 1;
  /** The language of rows that name none. */
  readonly language?: Language;
  /** Whether each vulnerable row is followed by its fix. By default PrimeVul's paired files are recognised. */
  readonly paired?: boolean;
}

/** How to read one file's rows. */
export interface Layout {
  readonly name: string;
  /** The `source` of its rows, for a public data set. */
  readonly source?: string;
  readonly columns: ColumnMap;
  /** How the file spells each column, by key. */
  readonly spellings: ReadonlyMap<string, string>;
  /** The label of rows that have none. */
  readonly label?: 0 | 1;
  /** Columns of booleans, by key, any of which makes a row vulnerable, with the CWE of each. */
  readonly flags?: ReadonlyMap<string, string | undefined>;
  /** Whether a lone function without a label is a bad row, and not a neighbour or background. */
  readonly needsLabel: boolean;
}

/** A public data set is the first here whose columns are all present. */
const SIGNATURES: readonly [string, string[]][] = [
  ["LineVul", ["processed_func", "target"]],
  ["Big-Vul", ["func_before", "func_after", "vul"]],
  ["Big-Vul", ["func_before", "func_after", "target"]],
  ["MegaVul", ["func", "is_vul", "func_before"]],
  // JSON may leave `func_before` out of every row that is sampled.
  ["MegaVul", ["func", "is_vul", "abstract_func"]],
  ["CVEfixes", ["code", "before_change"]],
  ["SVEN", ["func_src_before", "func_src_after"]],
  ["Draper VDISC", ["functionSource", "CWE-119"]],
  ["PrimeVul", ["func", "target", "cwe", "idx"]],
  ["PrimeVul", ["func", "target", "func_hash"]],
  ["DiverseVul", ["func", "target", "cwe", "project", "commit_id"]],
  ["Devign", ["func", "target", "project", "commit_id"]],
  ["ReVeal", ["code", "hash", "project", "size"]],
];
const DIALECTS: Readonly<Record<string, Dialect>> = {
  // `func` is the function after the commit, whether the commit fixed it or left it alone.
  MegaVul: { code: [], before: ["func_before"], after: ["func"] },
  // `code_before` and `code_after` are whole files.
  CVEfixes: {
    label: ["before_change"],
    id: ["method_change_id"],
    commit: ["hash"],
    path: ["new_path", "old_path", "filename"],
    project: ["repo_name", "repo_url"],
  },
};
const COLUMNS_SHOWN = 12;

function presence(names: readonly string[], columns: ColumnMap): (field: Field) => boolean {
  const keys = new Set(names.map(columnKey));
  return (field) => columns[field].some((key) => keys.has(key));
}

/** Whether a line of a CSV file names the columns that hold the code. */
export function holdsCode(names: readonly string[], options: TableOptions): boolean {
  const has = presence(names, mapColumns(options.columns ?? {}));
  return has("code") || has("before");
}

export function chooseLayout(file: string, names: readonly string[], options: TableOptions): Layout {
  const keys = names.map(columnKey);
  const named = options.columns ?? {};
  const refuse = (cause: string): never => {
    const more = names.length > COLUMNS_SHOWN ? ` and ${names.length - COLUMNS_SHOWN} more` : "";
    throw new UserError(`${file}: ${cause} (it has ${names.slice(0, COLUMNS_SHOWN).map(quoted).join(", ")}${more})`);
  };
  for (const name of Object.values(named)) {
    if (name !== undefined && !keys.includes(columnKey(name))) refuse(`no column is named ${quoted(name)}`);
  }
  const source = SIGNATURES.find(([, needed]) => needed.every((name) => keys.includes(columnKey(name))))?.[0];
  const columns = columnsOf(source, keys, named);
  const has = presence(names, columns);
  const spellings = new Map(names.map((name) => [columnKey(name), name]));
  if (!has("code") && !(has("before") && (has("after") || has("label"))) && !(source === "MegaVul" && has("after"))) {
    refuse("no known column holds the code; name it with --code-column, or --before-column and --after-column");
  }
  if (has("code") && has("before") && !has("after")) {
    const [code, before] = [columns.code, columns.before].map(
      (all) => all.flatMap((key) => spellings.get(key) ?? [])[0],
    );
    refuse(
      `${quoted(code)} may be the fix of ${quoted(before)}; if so say --after-column, and if not choose with --code-column`,
    );
  }
  if (source === "CVEfixes" && !has("language") && !has("path") && !options.language) {
    refuse(
      "CVEfixes has many languages, and no column tells them apart; join its file_change table, or give --language",
    );
  }

  const flags = source === "Draper VDISC" && !has("label") ? flagsAmong(keys) : undefined;
  const label = has("label") ? undefined : (options.label ?? labelOfFile(file));
  const known = new Set(Object.values(columns).flat());
  // An unknown column may well be the label, and then "not known to be vulnerable" would be a silent lie.
  const hasOurNames = !named.code && (keys.includes("code") || keys.includes("before"));
  const isOurs = source === undefined && hasOurNames && keys.every((key) => known.has(key));
  const mayLackLabel = has("role") || roleOfFile(file) !== undefined || isOurs;
  if (has("code") && !has("before") && !has("label") && !flags && label === undefined && !mayLackLabel) {
    refuse("no known column holds the label; name it with --label-column, or give all rows one with --label");
  }
  // In our own JSON a row may leave its label out. In a table with a label column, an empty cell is a fault.
  const isOurJson =
    ["code", "label"].every((key) => keys.includes(key)) &&
    (isOurs || has("before")) &&
    /\.jsonl(\.gz)?$/i.test(file) &&
    !named.label;
  const needsLabel = has("label") && !isOurJson;
  return { name: source ?? (isOurs ? "vulnlens" : "table"), source, columns, spellings, label, flags, needsLabel };
}

function columnsOf(source: string | undefined, keys: readonly string[], named: ColumnNames): ColumnMap {
  // LineVul's function is its own copy, to which its flaw lines refer.
  if (source === "LineVul" && !(named.code ?? named.before ?? named.after)) {
    return mapColumns({ ...named, code: "processed_func" });
  }
  // Naming MegaVul's `func` as the code must not turn its fixes into flaws.
  if (source === "MegaVul" && columnKey(named.code ?? "") === "func") {
    return mapColumns({ ...named, code: undefined }, DIALECTS.MegaVul);
  }
  const dialect = DIALECTS[source ?? ""];
  // Where its commit is unknown, only this keeps a method and its fix in one split.
  const needsGroup = source === "CVEfixes" && !named.commit && !keys.includes("hash");
  return mapColumns(named, needsGroup ? { ...dialect, group: ["group", "file_change_id"] } : dialect);
}

function flagsAmong(keys: readonly string[]): Map<string, string | undefined> {
  const flags = keys.filter((key) => /^cwe(\d+|other)$/.test(key));
  return new Map(flags.map((key) => [key, key === "cweother" ? undefined : `CWE-${key.slice("cwe".length)}`]));
}

/** ReVeal's `vulnerables.json` and `non-vulnerables.json`. */
function labelOfFile(file: string): 0 | 1 | undefined {
  const match = /(no[nt][-_ ]?)?vulnerables/i.exec(basename(file));
  if (!match) return undefined;
  return match[1] ? 0 : 1;
}
