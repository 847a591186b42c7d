import { UserError } from "../../base/errors.js";
import { roleOfFile } from "../dataset.js";
import type { Split, StoredRow, StoredSingle } from "../rows.js";
import { checkUnambiguous } from "./ambiguity.js";
import type { Field } from "./columns.js";
import type { Layout, TableOptions } from "./layouts.js";
import { findFlawLines } from "./linevul.js";
import type { ReadItem } from "./reader.js";
import type { Cells, TableRow } from "./tables/table.js";
import {
  codeOf,
  cwesOf,
  idOf,
  labelOf,
  languageNamed,
  languageOfFile,
  lineNumbersOf,
  type RowLanguage,
  splitOf,
  textOf,
} from "./values.js";

/** All that is known of a table before its rows are read. */
export interface TableContext {
  readonly file: string;
  readonly layout: Layout;
  readonly options: TableOptions;
  /** The split of rows that name none. */
  readonly split?: Split;
}

type Cell = (field: Field) => unknown;
type Facts = Omit<StoredSingle, "role" | "code" | "label" | "flawLines" | "harmLines">;

/** Turns a table's row into one of ours. */
export function convertRow(row: TableRow, context: TableContext): ReadItem {
  if ("problem" in row) return row;
  const { at, cells } = row;
  checkUnambiguous(at, cells, context.layout);
  const cell: Cell = (field) => {
    for (const key of context.layout.columns[field]) {
      const value = cells.get(key);
      if (textOf(value) !== undefined) return value;
    }
    return undefined;
  };
  const language = languageOfRow(cell, context);
  if (language === "other") return { at, skipped: "not C, C++ or Java" };
  try {
    const facts = { ...factsOf(cell, context), language: language === "header" ? undefined : language };
    return { at, row: rowOf(cell, cells, facts, context) };
  } catch (error) {
    if (error instanceof UserError) return { at, problem: error.message };
    throw error;
  }
}

function languageOfRow(cell: Cell, { layout, options }: TableContext): RowLanguage | undefined {
  const name = textOf(cell("language"));
  const stated = name === undefined ? undefined : languageNamed(name);
  // Big-Vul's columns describe the commit and not the function, so its "C" may be C++.
  if (layout.name === "Big-Vul" || layout.name === "LineVul")
    return stated === "c" ? "header" : (stated ?? options.language);
  const implied = languageOfFile(textOf(cell("path")) ?? "");
  // CVEfixes guessed its column from each file's text.
  if (layout.name === "CVEfixes") return implied ?? stated ?? options.language ?? "other";
  if (stated !== undefined || implied === "other") return stated ?? implied;
  // In our own rows no language means C or C++.
  return options.language ?? (layout.name === "vulnlens" ? undefined : implied);
}

function factsOf(cell: Cell, { layout, split }: TableContext): Facts {
  const text = (field: Field): string | undefined => textOf(cell(field));
  const link = /([^/]+)\/(?:-\/)?commit\/([0-9a-f]{7,})/i.exec(text("commitLink") ?? "");
  const year = Number(text("year"));
  return {
    id: idOf(cell("id")),
    group: text("group"),
    split: splitOf(cell("split")) ?? split,
    source: text("source") ?? layout.source,
    project: text("project") ?? link?.[1],
    commit: text("commit") ?? link?.[2],
    path: text("path"),
    cve: text("cve"),
    cwe: cwesOf(cell("cwe")),
    year: Number.isInteger(year) ? year : undefined,
    context: text("context"),
    imports: text("imports"),
  };
}

function rowOf(cell: Cell, cells: Cells, facts: Facts, { file, layout }: TableContext): StoredRow {
  const raised = [...(layout.flags ?? [])].filter(([key]) => labelOf(cells.get(key)) === 1);
  const label = layout.flags ? labelOf(raised.length > 0) : labelOf(cell("label"));
  const role = textOf(cell("role"))?.toLowerCase();
  const before = codeOf(cell("before"));
  const after = codeOf(cell("after"));
  if (label === undefined && layout.needsLabel && role === undefined) throw new UserError("it has no label");
  // Big-Vul repeats a function that no fix touched on both sides, and leaves `after` empty for a deleted one.
  const isPair = label === undefined ? before !== "" || after !== "" : label === 1 && before !== "" && after !== "";
  if (isPair) return { ...facts, before, after, afterId: textOf(cell("afterId")) };

  const stated = label ?? layout.label;
  const code = loneCode(codeOf(cell("code")), before, after, stated);
  return {
    ...facts,
    cwe: facts.cwe ?? cwesOf(raised.map(([, cwe]) => cwe)),
    // The pipeline checks the role's name.
    role: (role ?? (stated === undefined ? roleOfFile(file) : undefined)) as StoredSingle["role"],
    code,
    label: stated,
    flawLines:
      cell("flawText") !== undefined && stated === 1
        ? findFlawLines(code, cell("flawText"), cell("flawIndex"))
        : lineNumbersOf(cell("flawLines")),
    harmLines: lineNumbersOf(cell("harmLines")),
  };
}

/** The function that a row's label is about. What a fix left is never the vulnerable one. */
function loneCode(code: string, before: string, after: string, label: 0 | 1 | undefined): string {
  if (label !== 1) return code || before || after;
  if (code && before && code !== before)
    throw new UserError("it has two functions, and either may be the vulnerable one");
  if (after && !code && !before) throw new UserError("it is vulnerable, and has only its fixed code");
  return code || before;
}
