import { join } from "node:path";
import { gzipSync } from "node:zlib";
import * as hdf5 from "h5wasm/node";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { makeTree } from "../../support/tree.js";
import { csv, fn, importFiles, importFolder, jsonl } from "./support.js";

const BIG_VUL = [
  ["", "Unnamed: 0", "CVE ID", "CWE ID", "commit_id", "func_after", "func_before", "lang", "project", "vul"],
  [0, 70, "CVE-2020-1", "CWE-119", "abc", fn(1, '"é;,"'), ` /* flaw */ ${fn(1)}`, "CPP", "demo", 1],
  [1, 71, "", "", "def", fn(2), fn(2), "C", "demo", 0],
];

describe("public layouts", () => {
  test("our own rows keep their keys, roles and splits, also when imported twice", async () => {
    const facts = {
      split: "valid",
      group: "g",
      source: "s",
      language: "java",
      path: "A.java",
      cwe: ["CWE-22"],
      year: 2020,
    };
    const pair = { ...facts, id: "a", before: fn(1), after: fn(1, 1), context: "int n;" };
    const single = { id: "b", code: fn(2), label: 1, flawLines: [2], split: "test", group: "h" };
    const { rows, output } = await importFiles({
      "rows.jsonl.gz": gzipSync(jsonl(pair, single)),
      "neighbours.jsonl": jsonl({ code: fn(3), split: "train", group: "i" }),
    });
    expect(rows).toEqual([
      { ...pair, role: "pair" },
      { ...single, role: "labelled" },
      { id: "neighbours.jsonl#1", code: fn(3), split: "train", group: "i", role: "neighbour", label: 0 },
    ]);
    expect((await importFolder(output)).rows).toEqual(rows);
  });

  test("Big-Vul", async () => {
    const { rows } = await importFiles({ "msr.csv": csv(BIG_VUL) });
    expect(rows).toMatchObject([
      { id: "70", source: "Big-Vul", before: fn(1), after: fn(1, '"é;,"'), cve: "CVE-2020-1", language: "cpp" },
      { id: "71", role: "labelled", label: 0, code: fn(2), commit: "def", project: "demo" },
    ]);
  });

  test("LineVul", async () => {
    const { rows } = await importFiles({
      "val.csv": csv([
        ["index", "func_before", "func_after", "processed_func", "target", "flaw_line", "flaw_line_index"],
        [5, fn(8), fn(9), `// one\n\n${fn(1)}`, 1, "   return a + 0;", 0],
      ]),
    });
    expect(rows).toMatchObject([{ id: "5", source: "LineVul", split: "valid", code: fn(1), label: 1, flawLines: [2] }]);
  });

  const prime = (idx: number, target: number, func: string) => ({ idx, target, func, cwe: [], commit_id: "c" });

  test("PrimeVul's pairs are joined, whatever the file is called", async () => {
    const files = { "p.jsonl": jsonl(prime(1, 1, fn(1)), prime(2, 0, fn(1, 1))) };
    expect((await importFiles(files)).rows).toMatchObject([{ id: "1", afterId: "2", before: fn(1), after: fn(1, 1) }]);
    expect((await importFiles(files, { paired: false })).rows).toMatchObject([{ label: 1 }, { label: 0 }]);
  });

  test("a bad row in a paired file shifts no later pair, and an unpaired file stays so", async () => {
    const rest = jsonl(prime(4, 0, fn(2, 1)), prime(5, 1, fn(3)), prime(6, 0, fn(3, 1)));
    const text = `${jsonl(prime(1, 1, fn(1)))}{\n${rest}`;
    const roles = async (name: string) => (await importFiles({ [name]: text })).rows.map((row) => row.role);
    expect(await roles("test_paired.jsonl")).toEqual(["labelled", "labelled", "pair"]);
    expect(await roles("test.jsonl")).toEqual(Array(4).fill("labelled"));
  });

  test.each(["%", "[%]"])("an id beyond 2^53 keeps its digits in %s", async (form) => {
    const text = form.replace("%", '{"func": "int f() {}", "target": 0, "hash": 238223164532786533215583452}');
    const { rows } = await importFiles({ "a.json": text }, { columns: { id: "hash" } });
    expect(rows[0].id).toBe("238223164532786533215583452");
  });

  test("DiverseVul, Devign and ReVeal", async () => {
    const reveal = (number: number) => JSON.stringify([{ code: fn(number), hash: 1, project: "p", size: 3 }]);
    const { rows } = await importFiles({
      "a.json": jsonl({ func: fn(1), target: 1, cwe: ["CWE-20"], project: "p", commit_id: "c" }),
      "b.json": `\uFEFF${JSON.stringify([{ project: "p", commit_id: "d", target: 0, func: fn(2) }], null, 1)}`,
      "non-vulnerables.json": reveal(3),
      "vulnerables.json": reveal(4),
    });
    expect(rows.map((row) => [row.source, row.label, row.code])).toEqual([
      ["DiverseVul", 1, fn(1)],
      ["Devign", 0, fn(2)],
      ["ReVeal", 0, fn(3)],
      ["ReVeal", 1, fn(4)],
    ]);
  });

  test("SVEN, without its Python", async () => {
    const row = {
      func_src_before: fn(1),
      func_src_after: fn(1, 1),
      vul_type: "cwe-022",
      commit_link: "h/o/r/commit/abcdef12",
    };
    const { rows, report } = await importFiles({
      "val/cwe-022.jsonl": jsonl({ ...row, file_name: "a.c" }, { ...row, file_name: "a.py" }),
    });
    expect(rows).toMatchObject([{ cwe: ["CWE-22"], language: "c", project: "r", commit: "abcdef12", split: "valid" }]);
    expect(report.skipped).toEqual({ "not C, C++ or Java": 1 });
  });

  test("Draper's HDF5, over several slices", async () => {
    const root = makeTree();
    const numbers = Array.from({ length: 2100 }, (_, at) => at);
    await hdf5.ready;
    const file = new hdf5.File(join(root, "VDISC_validate.hdf5"), "w");
    file.create_dataset({ name: "functionSource", data: numbers.map((at) => fn(at)) });
    file.create_dataset({ name: "CWE-119", data: Int8Array.from(numbers, (at) => Number(at === 2050)) });
    file.create_dataset({ name: "CWE-other", data: Int8Array.from(numbers, (at) => Number(at === 3)) });
    file.close();
    const { rows, report } = await importFolder(root);
    expect(report.splits.valid).toEqual({ pairs: 0, vulnerable: 2, other: 2098 });
    expect(rows.filter((row) => row.label).map((row) => [row.code, row.cwe])).toEqual([
      [fn(3), undefined],
      [fn(2050), ["CWE-119"]],
    ]);
  });

  test("Parquet, over several row groups", async () => {
    const columnData = [
      { name: "id", data: [7n, 8n, 2n ** 60n + 1n] },
      { name: "func", data: [fn(1), null, fn(3)] },
      { name: "target", data: [true, false, false] },
    ];
    const bytes = new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 2 }));
    const { rows, report } = await importFiles({ "data/train-00000-of-00001.parquet": bytes });
    expect(rows).toMatchObject([
      { id: "7", label: 1, code: fn(1), split: "train" },
      { id: "1152921504606846977", label: 0, code: fn(3) },
    ]);
    expect(report.badRows).toEqual([{ at: expect.stringMatching(/parquet: row 2$/), problem: "it has no code" }]);
  });
});

describe("other tables", () => {
  const table = csv([
    ["Key", "Body", "Risky", "Fold", "Where"],
    ["k", fn(1), "yes", "Testing", "[2, 3]"],
  ]);

  test("options name the columns", async () => {
    const columns = { id: "key", code: "body", label: "risky", split: "fold", flawLines: "where" };
    const { rows } = await importFiles({ "t.csv": table }, { columns, language: "java" });
    expect(rows).toMatchObject([
      { id: "k", code: fn(1), label: 1, split: "test", flawLines: [2, 3], language: "java" },
    ]);
  });

  test("a missing column is named, and a label is never assumed", async () => {
    const files = { "t.csv": table };
    await expect(importFiles(files)).rejects.toThrow(/--code-column.*"Key", "Body"/);
    await expect(importFiles(files, { columns: { code: "text" } })).rejects.toThrow('no column is named "text"');
    await expect(importFiles({ "t.jsonl": jsonl({ code: fn(1), risky: 1 }) })).rejects.toThrow("--label-column");
    expect((await importFiles(files, { columns: { code: "body" }, label: 1 })).rows[0].label).toBe(1);
  });
});

describe("files as people save them", () => {
  const [header, ...body] = BIG_VUL;
  const loud = [
    header.map((name) => ` ${String(name).toUpperCase()}`),
    ...body.map((row) => [...row.slice(0, -1), row.at(-1) ? "TRUE" : "FALSE"]),
  ];
  test.each([
    ["a spreadsheet", `\uFEFFsep=;\n${csv(loud, ";")};;;\n\n`.replaceAll("\n", "\r\n")],
    ["a title", `Big-Vul, "cleaned"\n\n${csv(BIG_VUL)}`],
    ["tabs", csv(BIG_VUL, "\t")],
    ["two files joined", csv([header, body[0], header, body[1]])],
    [
      "decimals",
      csv([header, ...body.map((row) => row.map((cell) => (typeof cell === "number" ? `${cell}.0` : cell)))]),
    ],
  ])("%s", async (_, text) => {
    const { rows, report } = await importFiles({ "a.csv": text });
    expect(rows).toEqual((await importFiles({ "a.csv": csv(BIG_VUL) })).rows);
    expect(report.bad).toBe(0);
  });

  test("bad rows are listed with the line they start on", async () => {
    const text = csv([
      ["func", "target"],
      [fn(1), 1],
      [fn(2), 2],
      [fn(3), ""],
      [fn(4), 0, "x"],
      ["/**/", 0],
    ]);
    const { report, root } = await importFiles({ "a.csv": text.replaceAll("\n", "\r\n") });
    expect(report.badRows.map(({ at, problem }) => `${at.slice(root.length + 1)} ${problem}`)).toEqual([
      'a.csv:5 the label "2" is neither 0 nor 1',
      "a.csv:8 it has no label",
      "a.csv:11 it has 3 cells, and the header has 2",
      "a.csv:14 it has no code",
    ]);
  });

  test.each([
    ["a.csv", 'func,target\nf(){},1\n"g(){', /a\.csv:3: a quoted cell is never closed/],
    ["a.csv", "func,target,Target\nf(){},1,0\n", /two columns are named "Target"/],
    ["a.csv", Buffer.from("func,target\n", "utf16le"), /not UTF-8 text/],
    ["a.json", '[{"func": "f(){}", "target": 1}, {"fu', /row 2: the file ends before/],
    ["a.json", '[{"func": "f(){}", "target": 1} x]', /row 2: not valid JSON/],
    ["a.jsonl.gz", gzipSync(jsonl({ code: fn(1) })).subarray(0, 30), /damaged gzip/],
    ["a.parquet", "no Parquet", /a\.parquet: cannot read/],
    ["a.hdf5", "no HDF5", /a\.hdf5: cannot read/],
    ["a.csv", "", /no rows to import/],
    ["a.txt", "", /no CSV, JSON, Parquet or HDF5 file/],
  ])("a spoilt %s is refused (%#)", async (name, content, cause) => {
    await expect(importFiles({ [name]: content })).rejects.toMatchObject({
      name: "UserError",
      message: expect.stringMatching(cause),
    });
  });
});
