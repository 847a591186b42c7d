import { readdirSync, readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { z } from "zod";
import { libraryFileSchema } from "../../../src/analysis/library/schema.js";
import { packagePath } from "../../../src/base/package.js";

const read = (...path: string[]) => readFileSync(packagePath(...path), "utf8");
const published = JSON.parse(read("schemas", "library.schema.json"));
const page = read("docs", "reference", "library-files.md");

test("the published schema is the validator's; `npx tsx scripts/write-schemas.ts` renews it", () => {
  expect(published).toEqual(z.toJSONSchema(libraryFileSchema, { target: "draft-7", reused: "ref" }));
});

test("it passes the bundled files and the reference's examples, and refuses a misspelt key", () => {
  const passes = new Ajv({ strict: false }).compile(published);
  const bundled = ["c", "java"].flatMap((folder) =>
    readdirSync(packagePath("library", folder))
      .filter((name) => name.endsWith(".json"))
      .map((name) => read("library", folder, name)),
  );
  const examples = Array.from(page.matchAll(/```json\n([^`]*"version"[^`]*)```/g), ([, text]) => text);
  expect(examples.length).toBeGreaterThan(2);
  for (const text of [...bundled, ...examples]) expect([passes(JSON.parse(text)), passes.errors]).toEqual([true, null]);
  expect(passes({ version: 1, c: { calls: { f: { sink: { sql: 0 } } } } })).toBe(false);
});

test("the reference names every key and every word of the format", () => {
  const wordsIn = (node): string[] =>
    Object(node) === node
      ? [
          ...Object.keys(node.type ? (node.properties ?? {}) : {}),
          ...(node.enum ?? []),
          ...Object.values(node).flatMap(wordsIn),
        ]
      : [];
  const named = new Set(page.match(/```[^`]*```|`[^`\n]+`/g)?.flatMap((code) => code.match(/[\w$-]+/g)));
  expect([...new Set(wordsIn(published))].filter((word) => !named.has(word))).toEqual([]);
});
