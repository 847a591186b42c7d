import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UserError } from "../../../src/base/errors.js";
import { parseSource } from "../../../src/code/source/parse.js";
import type { Language } from "../../../src/code/source/syntax.js";
import { lex } from "../../../src/code/source/tokens/lexer.js";
import { BODIES, FILES, LANGUAGES } from "./snippets.js";
import { headOf, nodesOf, show } from "./support.js";

/** A function's first line may move with the layout, so the tokens compared are those of its body. */
async function meaningOf(text: string, language: Language) {
  const { functions } = await parseSource(text, language);
  return functions.map((found) => ({
    head: headOf(found),
    tokens: found.tokens.slice(found.body.first).map((token) => token.text),
    tree: show(found.body),
  }));
}

/** Parses damaged text, and checks that every node stays within its function. */
async function expectSound(text: string, language: Language): Promise<void> {
  const parsed = await parseSource(text, language).catch((error) => {
    if (!(error instanceof UserError)) throw error;
  });
  for (const { body, parameters, tokens, parse } of parsed?.functions ?? []) {
    const nodes = [...parameters, ...nodesOf(body)];
    expect(nodes.filter(({ first, last }) => !(first >= 0 && first <= tokens.length && last < tokens.length))).toEqual(
      [],
    );
    if (nodes.some(({ kind }) => kind === "unparsed")) expect(parse).toBe("partial");
  }
}

describe.each(LANGUAGES)("%s", (language) => {
  const sources = fc.constantFrom(
    ...FILES[language].map(([, text]) => text),
    ...BODIES[language].map(([body]) => `void f() {\n${body}\n}`),
  );
  const gaps = fc.array(fc.constantFrom("", " ", "\t", "\n", "\n\n\n", " /* } ' \" */", " /*\n#if 0\n*/", " // {\n"), {
    minLength: 1,
  });

  test("comments, indentation, line ends and a BOM change no token or tree", async () => {
    const layouts = fc.tuple(gaps, fc.constantFrom("\n", "\r\n", "\r"), fc.constantFrom("", "\ufeff"));
    const property = fc.asyncProperty(sources, layouts, async (text, [fillers, lineEnd, bom]) => {
      // The line ends in a text block are part of its token.
      fc.pre(!text.includes('"""'));
      const { tokens } = lex(text, language);
      const filled = tokens.reduceRight(
        (rest, { offset }, at) => rest.slice(0, offset) + fillers[at % fillers.length] + rest.slice(offset),
        text,
      );
      const saved = bom + filled.replaceAll("\n", lineEnd);
      expect(await meaningOf(saved, language)).toEqual(await meaningOf(text, language));
    });
    await fc.assert(property, { numRuns: 200 });
  });

  test("truncated and spliced source gives a result or a UserError", async () => {
    const pieces = fc.tuple(sources, fc.nat(), fc.nat(), fc.boolean()).map(([text, from, length, fromStart]) => {
      const start = fromStart ? 0 : from % text.length;
      return text.slice(start, start + (length % (text.length + 1)));
    });
    const spliced = fc.array(pieces, { minLength: 1, maxLength: 5 }).map((all) => all.join(""));
    await fc.assert(
      fc.asyncProperty(spliced, async (text) => {
        await expectSound(text, language);
        await expectSound(`void f() { ${text} }`, language);
      }),
      { numRuns: 400 },
    );
  });
});
