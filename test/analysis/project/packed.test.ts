import { expect, it } from "vitest";
import { lex } from "../../../src/code/source/tokens/lexer.js";
import { PackedTokens } from "../../../src/code/source/tokens/packed.js";

const { tokens } = lex(
  `int f(char c) {\n\treturn c == 'a' ? 0x1f : *R"(two\nlines)";\n}${" ".repeat(70_000)}last`,
  "cpp",
);

it("gives back every kind of token as it was", () => {
  expect(new Set(tokens.map(({ kind }) => kind)).size).toBe(6);
  expect(PackedTokens.of(tokens).slice()).toEqual(tokens);
});

it("gives back any two ranges of them", () => {
  const packed = PackedTokens.of(tokens);
  for (let end = 1; end < tokens.length; end++) {
    for (let first = end; first < tokens.length; first++) {
      const part = packed.within([
        { first: 1, end },
        { first, end: tokens.length },
      ]);
      const expected = [...tokens.slice(1, end), ...tokens.slice(first)];
      expect(part.slice()).toEqual(expected);
      expect(expected.map((_, at) => part.offsetAt(at))).toEqual(expected.map(({ offset }) => offset));
    }
  }
});
