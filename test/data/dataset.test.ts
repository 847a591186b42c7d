import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, it } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { openDataset } from "../../src/data/dataset.js";

const root = mkdtempSync(join(tmpdir(), "vulnlens-data-"));
afterAll(() => rmSync(root, { recursive: true }));

function folder(files) {
  const path = mkdtempSync(join(root, "set-"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(path, name), content);
  return path;
}

const jsonl = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const hashOf = async (files) => (await openDataset(folder(files))).hash;

async function read(path) {
  const rows = [];
  for await (const row of (await openDataset(path)).rows()) rows.push(row);
  return rows;
}

async function refusal(path) {
  const error = await read(path).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).not.toContain("\n");
  return error.message;
}

const pair = { id: "p", group: "g", split: "test", cwe: ["CWE-125"], year: 2020, before: "f(){a;}", after: "f(){}" };
const code = "int f(void) { return 0; }";

describe("reading a data set", () => {
  it("reads plain and gzipped files in order of name, and nothing else", async () => {
    const path = folder({
      "b.jsonl": jsonl({ id: 7, code, label: 1, flawLines: [1], project: null, extra: true }),
      "a.jsonl.gz": gzipSync(jsonl(pair)),
      "._a.jsonl": "\0",
      "notes.txt": "hello",
    });
    expect(await read(path)).toEqual([
      { ...pair, role: "pair" },
      { id: "7", group: "7", role: "labelled", code, label: 1, flawLines: [1] },
    ]);
    expect(await read(join(path, "a.jsonl.gz"))).toEqual([{ ...pair, role: "pair" }]);
  });

  it.each([
    ["neighbours.jsonl", { code }, "neighbour"],
    ["Java-Neighbors.JSONL", { code }, "neighbour"],
    ["background.jsonl", { code, commit: "c0ffee", path: "a.c" }, "background"],
    ["rows.jsonl", { code, commit: "c0ffee", path: "a.c" }, "neighbour"],
    ["rows.jsonl", { code }, "background"],
    ["neighbours.jsonl", { code, label: 0 }, "labelled"],
    ["background.jsonl", { code, label: 0, role: "neighbour" }, "neighbour"],
  ])("in %s, takes %j for a %s", async (name, row, role) => {
    expect(await read(folder({ [name]: jsonl(row) }))).toMatchObject([{ role, label: 0 }]);
  });

  it("gives the same rows and hash with a BOM, CRLF, blank lines, no last line end and gzip", async () => {
    const clean = { "a.jsonl": jsonl({ code }, { code }) };
    const saved = {
      "a.jsonl.gz": gzipSync(`\uFEFF${JSON.stringify({ code })}\r\n\r\n \r\n${JSON.stringify({ code })}`),
    };
    const rows = await read(folder(saved));
    expect(rows.map((row) => row.id)).toEqual(["a.jsonl#1", "a.jsonl#2"]);
    expect(rows).toEqual(await read(folder(clean)));
    expect(await hashOf(saved)).toBe(await hashOf(clean));
  });

  it("has another hash for other code or another role", async () => {
    const hash = await hashOf({ "background.jsonl": jsonl({ code }) });
    expect(await hashOf({ "background.jsonl": jsonl({ code: "f(){}" }) })).not.toBe(hash);
    expect(await hashOf({ "neighbours.jsonl": jsonl({ code }) })).not.toBe(hash);
  });

  it("keeps line separators and characters that straddle chunks", async () => {
    const long = `/* ${"\u2028é\u2029𝒳".repeat(30_000)} */`;
    expect((await read(folder({ "a.jsonl": jsonl({ code: long }) }))).map((row) => row.code)).toEqual([long]);
  });

  it("starts afresh after a reader stops early", async () => {
    const dataset = await openDataset(folder({ "a.jsonl.gz": gzipSync(jsonl(pair, { code })) }));
    const ids = [];
    for await (const row of dataset.rows()) {
      ids.push(row.id);
      break;
    }
    for await (const row of dataset.rows()) ids.push(row.id);
    expect(ids).toEqual(["p", "p", "a.jsonl#2"]);
  });

  it("accepts a manifest of this version", async () => {
    expect(await read(folder({ "a.jsonl": jsonl(pair), "dataset.json": '\uFEFF{"schemaVersion":1}' }))).toHaveLength(1);
  });
});

describe("refusing a data set", () => {
  it.each([
    ['{"code": ', "not valid JSON"],
    ["[1]", "a row must be a JSON object"],
    ['{"func": "f(){}"}', "a row must have either"],
    ['{"code": "a", "before": "b", "after": "c"}', "a row must have either"],
    ['{"before": "b"}', '"after"'],
    ['{"code": "a", "label": 2}', '"label"'],
    ['{"code": "a", "flawLines": [0]}', '"flawLines.0"'],
    ['{"code": "a", "language": "python"}', '"language"'],
    ['{"code": "a", "id": 12345678901234567890}', '"id"'],
    ['{"code": "a", "role": "pair"}', '"role"'],
    ['{"code": "a", "role": "neighbour", "label": 1}', "a neighbour row cannot have the label 1"],
  ])("names the file and line of %s", async (line, cause) => {
    expect(await refusal(folder({ "a.jsonl": `${jsonl(pair)}\n${line}\n` }))).toContain(`a.jsonl:3: ${cause}`);
  });

  it.each([
    ["a cut gzip file", { "a.jsonl.gz": gzipSync(jsonl(pair)).subarray(0, 30) }, /a\.jsonl\.gz:1: damaged gzip/],
    ["text named .gz", { "a.jsonl.gz": jsonl(pair) }, /a\.jsonl\.gz:1: damaged gzip/],
    ["an empty folder", {}, /has no \.jsonl/],
    ["blank files", { "a.jsonl": "\n" }, /has no rows/],
    ["a file beside its packed copy", { "a.jsonl": "", "a.jsonl.gz": "" }, /keep only one/],
    ["a newer format", { "a.jsonl": "", "dataset.json": '{"schemaVersion":2}' }, /version 2.*upgrade/],
    ["a manifest with no version", { "a.jsonl": "", "dataset.json": "{}" }, /"schemaVersion" must be/],
    ["a damaged manifest", { "a.jsonl": "", "dataset.json": "{\nx" }, /dataset\.json: not valid JSON/],
  ])("explains %s", async (_, files, message) => {
    expect(await refusal(folder(files))).toMatch(message);
  });

  it("explains a missing path and a file of another kind", async () => {
    expect(await refusal(join(root, "gone"))).toMatch(/gone: no such file or folder/);
    expect(await refusal(join(folder({ "a.csv": "" }), "a.csv"))).toMatch(/a\.csv: a data set is/);
  });
});
