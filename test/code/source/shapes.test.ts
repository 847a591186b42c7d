import { describe, expect, test } from "vitest";
import { BODIES, FILES, LANGUAGES } from "./snippets.js";
import { headsIn, treeOf } from "./support.js";

describe.each(LANGUAGES)("%s", (language) => {
  test.each(FILES[language])("finds the functions, given %s", async (_, text, ...heads) => {
    expect(await headsIn(text, language)).toEqual(heads);
  });

  test.each(BODIES[language])("reads %j", async (statements, tree) => {
    expect(await treeOf(statements, language)).toBe(tree);
  });
});
