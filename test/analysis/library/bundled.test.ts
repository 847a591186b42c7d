import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { isPattern, namesIn } from "../../../src/analysis/library/names.js";
import { argumentsOf } from "../../../src/analysis/library/rows.js";
import { libraryFileSchema } from "../../../src/analysis/library/schema.js";
import { packagePath } from "../../../src/base/package.js";

const files = readdirSync(packagePath("library", "c"))
  .filter((name) => name.endsWith(".json"))
  .map((name) => ({
    name,
    text: readFileSync(packagePath("library", "c", name), "utf8"),
  }));
const rows = files.flatMap(({ text }) => Object.entries(libraryFileSchema.parse(JSON.parse(text)).c?.calls ?? {}));
const keysWhere = (isWrong: (row: (typeof rows)[number][1]) => unknown) =>
  rows.filter(([, row]) => isWrong(row)).map(([key]) => key);

describe("the bundled C and C++ rows", () => {
  it.each(files)("$name passes the schema whole", ({ text }) => {
    expect(libraryFileSchema.parse(JSON.parse(text))).toEqual(JSON.parse(text));
  });

  it("list no name twice, and no pattern", () => {
    // JSON.parse hides a repeated key, so the keys come from the text.
    const names = files.flatMap(({ text }) =>
      [...text.matchAll(/^ {6}"([^"]+)":/gm)].flatMap(([, key]) => namesIn(key)),
    );
    expect(names).toHaveLength(rows.flatMap(([key]) => namesIn(key)).length);
    expect(names.sort().filter((name, at) => name === names[at + 1])).toEqual([]);
    expect(names.filter(isPattern)).toEqual([]);
  });

  it("number no argument past the eleventh", () => {
    expect(keysWhere(({ range: _, ...row }) => /[:,[]"?(1[1-9]|[2-9]\d|\d{3})/.test(JSON.stringify(row)))).toEqual([]);
  });

  it("give a buffer, its source and its count different arguments", () => {
    const repeats = (part: object | undefined) => {
      const numbers = Object.values(part ?? {})
        .flat()
        .filter((member) => typeof member === "number");
      return new Set(numbers).size < numbers.length;
    };
    expect(
      keysWhere((row) =>
        [row.allocates, row.writes, row.reads, row.copies, row.copiesString, row.fills, row.formats].some(repeats),
      ),
    ).toEqual([]);
  });

  it("hold no keys that contradict or lack each other", () => {
    expect(keysWhere((row) => row.frees !== undefined && argumentsOf(row.keeps, 12).includes(row.frees))).toEqual([]);
    expect(keysWhere((row) => row.family && !row.allocates && row.frees === undefined)).toEqual([]);
    expect(keysWhere((row) => row.sets !== undefined && !row.fails)).toEqual([]);
    expect(keysWhere((row) => row.mayFail && row.fails)).toEqual([]);
    expect(keysWhere((row) => row.value === "count" && !row.writes?.count && !row.reads?.count)).toEqual([]);
    expect(keysWhere((row) => row.range && row.range[0] > row.range[1])).toEqual([]);
    expect(keysWhere((row) => row.allocates && row.resource === "descriptor" && row.fails !== "negative")).toEqual([]);
  });

  it("say how each call that allocates through an argument fails", () => {
    // SQLite gives a handle to close also when it fails.
    expect(keysWhere((row) => row.allocates?.into !== undefined && !row.fails)).toEqual([
      "sqlite3_open sqlite3_open16 sqlite3_open_v2",
    ]);
  });

  it("release every family that they allocate", () => {
    const families = (key: "allocates" | "frees") =>
      new Set(rows.flatMap(([, row]) => (row[key] !== undefined && row.family) || []));
    expect(families("frees")).toEqual(families("allocates"));
  });
});
