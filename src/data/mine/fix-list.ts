import { UserError } from "../../base/errors.js";
import { openTable } from "../import/tables/open.js";
import { type Cells, columnKey } from "../import/tables/table.js";
import { BUG_KINDS, type BugKind, kindNamedIn, kindOfCwe } from "./kinds.js";

/** A row of a list of fixes. */
export interface ListedFix {
  readonly repo?: string;
  readonly commit: string;
  /** As 2021-03-14. It only orders the work. */
  readonly date?: string;
  readonly kind: BugKind;
  /** The changed lines of each file, as they were in the parent. Absent: every source file that it changes. */
  readonly files?: Readonly<Record<string, readonly number[]>>;
  readonly split?: string;
}

const REQUIRED = ["commit", "kind"];
const COLUMNS: ReadonlySet<string> = new Set([...REQUIRED, "repo", "date", "files", "split"]);

/** A row that cannot be read is an error, as leaving it out would change the figures. A repeated row counts once. */
export async function readFixList(path: string): Promise<ListedFix[]> {
  const table = await openTable(path, (names) => REQUIRED.every((name) => names.map(columnKey).includes(name)));
  const fixes = new Map<string, ListedFix>();
  try {
    for await (const row of table.rows(COLUMNS)) {
      const fix = "problem" in row ? row.problem : fixOf(row.cells);
      if (typeof fix === "string") throw new UserError(`${row.at}: ${fix}`);
      fixes.set(JSON.stringify([fix.repo, fix.commit, fix.kind, fix.files]), fix);
    }
  } finally {
    await table.close();
  }
  if (fixes.size === 0) throw new UserError(`${path}: it lists no fix`);
  return [...fixes.values()];
}

/** Rows with no date keep their order. */
export function inDateOrder(fixes: readonly ListedFix[]): ListedFix[] {
  return fixes.toSorted((a, b) => (a.date ?? "").localeCompare(b.date ?? ""));
}

/** The fix, or what is wrong with its row. */
function fixOf(cells: Cells): ListedFix | string {
  const text = (column: string): string | undefined => String(cells.get(column) ?? "").trim() || undefined;
  const [commit, named] = [text("commit"), text("kind")];
  if (commit === undefined) return 'the row has no "commit"';
  if (typeof cells.get("commit") !== "string") return '"commit" must be text, in quotes';
  if (named === undefined) return 'the row has no "kind"';
  const kind =
    BUG_KINDS.find((known) => columnKey(known) === columnKey(named)) ??
    kindNamedIn(named) ??
    kindOfCwe(Number(/^cwe[- ]?(\d+)$/i.exec(named)?.[1]));
  if (!kind) return `"${named.slice(0, 40)}" is no kind of bug; use one of ${BUG_KINDS.join(", ")}`;
  const files = text("files") === undefined ? undefined : filesOf(cells.get("files"));
  if (files === null) return '"files" must give each path its changed lines, as in {"src/a.c": [10, 11]}';
  const split = columnKey(text("split")?.normalize("NFKC") ?? "") || undefined;
  return { repo: text("repo"), commit, date: text("date"), kind, files, split };
}

function filesOf(cell: unknown): ListedFix["files"] | null {
  let value = cell;
  try {
    // In a spreadsheet's cell it is JSON text.
    if (typeof cell === "string") value = JSON.parse(cell);
  } catch {
    return null;
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) return null;
  const isLine = (line: unknown): boolean => /^\s*\d+\s*$/.test(String(line));
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  if (!entries.every(([, lines]) => Array.isArray(lines) && lines.every(isLine))) return null;
  const plain = (path: string): string => path.trim().replaceAll("\\", "/").replace(/^\.\//, "");
  return entries.length > 0
    ? Object.fromEntries(entries.map(([path, lines]) => [plain(path), lines.map(Number)]))
    : undefined;
}
