import { describe, expect, test } from "vitest";
import { csv, fn, importFiles, jsonl } from "./support.js";

const asCsv = (rows) => csv([Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map((cell) => cell ?? ""))]);
const PYTHON = "def f(a):\n    return eval(a)";
const SKIPPED = "not C, C++ or Java";

describe("MegaVul", () => {
  const row = (func_before, func, is_vul, file_path = "src/a.c") => ({
    cve_id: "CVE-2020-1",
    cwe_ids: ["CWE-787"],
    repo_name: "demo/demo",
    commit_hash: "abc1234",
    file_path,
    func_name: "f",
    func_before,
    func,
    abstract_func: "int FUNC_0(int VAR_0) {}",
    is_vul,
  });
  const rows = [row(fn(1), fn(1, 1), true), row(null, fn(2), false, "src/A.java")];
  const facts = { source: "MegaVul", cve: "CVE-2020-1", cwe: ["CWE-787"], project: "demo/demo", commit: "abc1234" };

  test.each([
    ["JSON", { "m.json": JSON.stringify(rows) }, undefined],
    ["CSV", { "m.csv": asCsv(rows) }, undefined],
    ["both sides named", { "m.csv": asCsv(rows) }, { before: "func_before", after: "func" }],
    ["func named as the code", { "m.csv": asCsv(rows) }, { code: "func", label: "is_vul" }],
  ])("func is the fix of func_before: %s", async (_, files, columns) => {
    expect((await importFiles(files, { columns })).rows).toMatchObject([
      { ...facts, role: "pair", before: fn(1), after: fn(1, 1), language: "c" },
      { ...facts, role: "labelled", label: 0, code: fn(2), language: "java" },
    ]);
  });

  test("a vulnerable row that has only its fix is bad", async () => {
    const { report } = await importFiles({ "m.jsonl": jsonl(...rows, row(null, fn(3), true)) });
    expect(report).toMatchObject({
      written: 2,
      badRows: [{ problem: "it is vulnerable, and has only its fixed code" }],
    });
  });

  test("func_before may first appear late in the file", async () => {
    const clean = Array.from({ length: 120 }, (_, at) => row(undefined, fn(at + 2), false));
    const { rows: read } = await importFiles({ "m.jsonl": jsonl(...clean, rows[0]) });
    expect(read.filter(({ label }) => label !== 0)).toMatchObject([{ before: fn(1), after: fn(1, 1) }]);
  });
});

describe("CVEfixes", () => {
  const method = (id, code, before_change, file) => ({
    method_change_id: id,
    file_change_id: 7,
    code,
    before_change,
    ...file,
  });
  const file = (filename, programming_language) => ({
    hash: "abc1234",
    filename,
    programming_language,
    code_before: "whole",
  });

  test("before_change is the label, and a file's name outranks the guess at its language", async () => {
    const { rows, report } = await importFiles({
      "c.csv": asCsv([
        method(1, fn(1), "True", file("a.c", "C")),
        method(2, fn(1, 1), "False", file("a.cpp", "Objective-C")),
        method(3, PYTHON, "True", file("a.py", "Python")),
        method(4, PYTHON, "True", file("a.py", "C")),
        method(5, PYTHON, "True", file("setup", "Python")),
        method(6, PYTHON, "True", file("setup", "")),
      ]),
    });
    expect(rows).toMatchObject([
      { id: "1", source: "CVEfixes", code: fn(1), label: 1, language: "c", commit: "abc1234", path: "a.c" },
      { id: "2", code: fn(1, 1), label: 0, language: "cpp", group: rows[0].group },
    ]);
    expect(report.skipped).toEqual({ [SKIPPED]: 4 });
  });

  test("method_change alone says nothing of languages, and needs --language", async () => {
    const files = { "c.csv": asCsv([method(1, fn(1), "True"), method(2, fn(1, 1), "False")]) };
    await expect(importFiles(files)).rejects.toThrow(/CVEfixes has many languages.*--language/);
    expect((await importFiles(files, { language: "c" })).rows).toMatchObject([
      { label: 1, group: "7" },
      { label: 0, group: "7" },
    ]);
  });
});

test.each([
  ["programming_language", "C", "Python", {}],
  ["path", "a.c", "a.py", {}],
  ["filename", "a.c", "a.py", { language: "c" }],
])("any table's %s column keeps Python out", async (column, c, python, options) => {
  const table = asCsv([
    { code: fn(1), label: 1, [column]: c },
    { code: PYTHON, label: 1, [column]: python },
  ]);
  const { rows, report } = await importFiles({ "t.csv": table }, options);
  expect(rows).toMatchObject([{ code: fn(1) }]);
  expect(report.skipped).toEqual({ [SKIPPED]: 1 });
});

test.each([
  [
    { func: fn(1, 1), func_before: fn(1), label: 1 },
    /"func" may be the fix of "func_before".*--after-column/,
    { after: "func" },
    { before: fn(1), after: fn(1, 1) },
  ],
  [
    { Code: fn(1), func: fn(2), label: 1 },
    /t.csv:2: the columns "Code" and "func" disagree.*--code-column/,
    { code: "func" },
    { code: fn(2) },
  ],
  [
    { code: fn(1), label: 0, target: 1 },
    /"label" and "target" disagree.*--label-column/,
    { label: "target" },
    { label: 1 },
  ],
  [
    { before: fn(2), func_before: fn(1), after: fn(1, 1) },
    /--before-column/,
    { before: "func_before" },
    { before: fn(1) },
  ],
  [
    { code: fn(1), label: 1, language: "Python", lang: "C" },
    /--language-column/,
    { language: "lang" },
    { language: "c" },
  ],
])("ambiguous columns are refused until one is named (%#)", async (row, cause, columns, read) => {
  const files = { "t.csv": asCsv([row]) };
  await expect(importFiles(files)).rejects.toThrow(cause);
  expect((await importFiles(files, { columns })).rows).toMatchObject([read]);
});

test("columns that agree, or that fill each other's gaps, are not ambiguous", async () => {
  const table = asCsv([
    { code: fn(1), func: fn(1), label: "true", target: "1.0" },
    { code: "NaN", func: fn(2), label: "None", target: 0 },
  ]);
  expect((await importFiles({ "t.csv": table })).rows).toMatchObject([
    { code: fn(1), label: 1 },
    { code: fn(2), label: 0 },
  ]);
});
