import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { importData } from "../../../src/data/import/import.js";
import type { Outline } from "../../../src/data/import/outline.js";
import { placeRows } from "../../../src/data/import/splits.js";
import { makeTree } from "../../support/tree.js";
import { fn, importFiles, jsonl, rowsIn } from "./support.js";

describe("duplicates and conflicts", () => {
  const files = {
    "rows.jsonl": jsonl(
      { id: "copy-in-train", code: `// a\n${fn(1)}`, label: 1, split: "train" },
      { id: "copy-in-test", code: fn(1), label: 1, split: "test" },
      { id: "presumed-safe", code: fn(1), role: "background" },
      { id: "yes", code: fn(2), label: 1 },
      { id: "no", code: fn(2), label: 0 },
      { id: "pair", before: fn(3), after: fn(3, 1) },
      { id: "pair-again", before: fn(3), after: fn(3, 1) },
      { id: "second-fix", before: fn(3, 1), after: fn(3, 2) },
      { id: "one-side", code: fn(3), label: 1 },
      { id: "only-comments", before: fn(4), after: `${fn(4)} // fixed` },
      { id: "empty", code: "", label: 0 },
    ),
  };

  test("go, but a pair stays whole", async () => {
    const { rows, report, output } = await importFiles(files);
    expect(rows.map((row) => row.id)).toEqual(["copy-in-test", "pair", "second-fix"]);
    expect(rows[1].group).toBe(rows[2].group);
    expect(report).toMatchObject({
      read: 11,
      written: 3,
      bad: 1,
      redundant: { duplicate: 3, conflict: 3, unchanged: 1 },
    });
    const listed = readFileSync(join(output, "left-out.txt"), "utf8");
    expect(listed.trimEnd().split("\n")).toHaveLength(8);
    expect(listed).toMatch(/rows\.jsonl:4: conflict: .*rows\.jsonl:5\n/);
  });

  test("stay as published", async () => {
    const { rows, report } = await importFiles(files, { asPublished: true });
    expect(rows).toHaveLength(11);
    expect(report.redundant).toEqual({ duplicate: 3, conflict: 3, unchanged: 1 });
  });
});

describe("splits", () => {
  test("are made 80/10/10 by commit, for both labels, by the seed and not the order", async () => {
    const all = Array.from({ length: 400 }, (_, id) => ({
      id,
      code: fn(id),
      label: Number(id < 40),
      commit: `c${id >> 1}`,
    }));
    const { rows, report } = await importFiles({ "a.jsonl": jsonl(...all) });
    const tenth = { pairs: 0, vulnerable: 4, other: 36 };
    expect(report.splits).toEqual({ train: { pairs: 0, vulnerable: 32, other: 288 }, valid: tenth, test: tenth });
    expect(new Set(rows.map((row) => `${row.commit} ${row.group} ${row.split}`)).size).toBe(200);
    expect((await importFiles({ "a.jsonl": jsonl(...all.toReversed()) })).rows).toEqual(rows);
    expect((await importFiles({ "a.jsonl": jsonl(...all) }, { seed: 1 })).rows).not.toEqual(rows);
  });

  test("come from file names, and clashing ids stay apart", async () => {
    const row = (number: number) => jsonl({ idx: 0, func: fn(number), target: 1, commit_id: "same" });
    const { rows } = await importFiles({ "a_train.jsonl": row(1), "bTest.jsonl": row(2), "latest.jsonl": row(3) });
    expect(rows.map(({ id, split }) => `${id} ${split}`)).toEqual(["0 train", "0~2 test", "0~3 test"]);
    expect(rows[0].group).not.toBe(rows[1].group);
  });

  test("are kept where given, hold whole groups, and otherwise keep tied rows together", () => {
    const split = fc.constantFrom(undefined, undefined, "train" as const, "test" as const);
    const drafts = fc.array(fc.record({ body: fc.nat(30), tie: fc.nat(30), split }), { maxLength: 30 });
    fc.assert(
      fc.property(drafts, (all) => {
        const rows = all.map(({ body, tie, split }): Outline => {
          const bodies = [Buffer.from(`body${body + 10}`).toString("base64")];
          return { at: "", id: "", role: "labelled", label: tie % 2 ? 1 : 0, bodies, ties: [`${tie}`], split };
        });
        const placed = placeRows(rows, 0);
        const splitOf = (row: Outline) => placed.get(row)?.split;
        return rows.every(
          (a) =>
            splitOf(a) !== undefined &&
            splitOf(a) === (a.split ?? splitOf(a)) &&
            rows.every((b) => {
              const tied = !a.split && !b.split && (a.ties[0] === b.ties[0] || a.bodies[0] === b.bodies[0]);
              return !(tied || placed.get(a)?.group === placed.get(b)?.group) || splitOf(a) === splitOf(b);
            }),
        );
      }),
      { seed: 1 },
    );
  });
});

describe("the output folder", () => {
  const inputs = {
    "a.jsonl": jsonl({ id: "a", code: fn(1), split: "test" }),
    "b.jsonl": jsonl({ id: "b", code: fn(2) }),
    "cut.csv": 'func,target\n"f(){',
  };
  const importInto = (root: string, ...names: string[]) =>
    importData(
      names.map((name) => join(root, name)),
      { output: join(root, "out") },
    );

  test("survives a failed import, and is replaced whole by a good one", async () => {
    const root = makeTree(inputs);
    await importInto(root, "a.jsonl");
    await expect(importInto(root, "b.jsonl", "cut.csv")).rejects.toThrow("never closed");
    expect(await rowsIn(join(root, "out"))).toMatchObject([{ id: "a" }]);
    await importInto(root, "b.jsonl");
    expect(await rowsIn(join(root, "out"))).toMatchObject([{ id: "b" }]);
    expect(readdirSync(root).sort()).toEqual([...Object.keys(inputs), "out"]);
  });

  test.each<Record<string, string>>([
    { "out/thesis.tex": "" },
    { "out/train.jsonl": "", "out/dataset.json": '{"schemaVersion": 1}' },
    { out: "a file" },
  ])("is never someone's own (%#)", async (own) => {
    const root = makeTree({ ...inputs, ...own });
    await expect(importInto(root, "a.jsonl")).rejects.toThrow(/no import wrote|not a folder/);
    for (const [path, text] of Object.entries(own)) expect(readFileSync(join(root, path), "utf8")).toBe(text);
  });

  test("is not replaced once it holds a file of the user's", async () => {
    const root = makeTree(inputs);
    await importInto(root, "a.jsonl");
    writeFileSync(join(root, "out", "model.safetensors"), "");
    await expect(importInto(root, "b.jsonl")).rejects.toThrow("it holds model.safetensors");
  });

  test("is not read back when it lies in the input", async () => {
    const root = makeTree({ "b.jsonl": inputs["b.jsonl"] });
    await importInto(root, ".");
    expect((await importInto(root, ".")).read).toBe(1);
  });
});
