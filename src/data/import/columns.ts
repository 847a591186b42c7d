import { columnKey } from "./tables/table.js";

/** For each thing that a row can say, the columns that say it in the public data sets. The first present counts. */
const USUAL_NAMES = {
  code: ["code", "processed_func", "func", "functionSource", "function"],
  before: ["before", "func_before", "func_src_before"],
  after: ["after", "func_after", "func_src_after"],
  label: ["label", "target", "vul", "vulnerable", "is_vul", "is_vulnerable"],
  // Pandas saves its index under no name, and calls that column `Unnamed: 0` when it saves the file again.
  id: ["id", "idx", "index", "Unnamed: 0", "__index_level_0__", ""],
  split: ["split"],
  group: ["group"],
  language: ["language", "lang", "programming_language"],
  project: ["project", "repo_name"],
  commit: ["commit", "commit_id", "commit_hash"],
  path: ["path", "file_path", "file_name"],
  cve: ["cve", "CVE ID"],
  cwe: ["cwe", "CWE ID", "CWE IDs", "vul_type"],
  flawLines: ["flawLines"],
  harmLines: ["harmLines"],
  afterId: ["afterId"],
  role: ["role"],
  source: ["source"],
  year: ["year"],
  context: ["context"],
  imports: ["imports"],
  commitLink: ["commit_link"],
  flawText: ["flaw_line"],
  flawIndex: ["flaw_line_index"],
} as const;

export type Field = keyof typeof USUAL_NAMES;
export const FIELDS: readonly Field[] = Object.keys(USUAL_NAMES) as Field[];
/** The name of the column that holds a field, where it is not a usual one. */
export type ColumnNames = Readonly<Partial<Record<Field, string>>>;
/** For each field, the keys of the columns to look in. */
export type ColumnMap = Readonly<Record<Field, readonly string[]>>;

/** A public data set's own names for some fields, which take the place of the usual ones. */
export type Dialect = Readonly<Partial<Record<Field, readonly string[]>>>;

export function mapColumns(named: ColumnNames, dialect: Dialect = {}): ColumnMap {
  const taken = Object.values(named).flatMap((name) => (name === undefined ? [] : [columnKey(name)]));
  const keysOf = (field: Field): string[] => {
    const name = named[field];
    if (name !== undefined) return [columnKey(name)];
    // Naming the columns of one kind of row rules out the other kind.
    const isPairSide = field === "before" || field === "after";
    if (isPairSide ? named.code : field === "code" && (named.before ?? named.after)) return [];
    return (dialect[field] ?? USUAL_NAMES[field]).map(columnKey).filter((key) => !taken.includes(key));
  };
  return Object.fromEntries(FIELDS.map((field) => [field, keysOf(field)])) as Record<Field, string[]>;
}
