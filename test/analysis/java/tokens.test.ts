import { expect, it } from "vitest";
import { lexedFor, tokensOf } from "../../../src/analysis/ir/java/tokens.js";
import { lex } from "../../../src/code/source/tokens/lexer.js";

it.each([
  ["each kind of token", "class A {\n\tint a = 1 + 'c'; String b = \"é\";\n}"],
  ["a text block", 'String a = """\r\n  b\n  c\r  """; int d;'],
  ["a comment that is never closed", "int a; /* b\nint c;"],
  ["no text", ""],
])("packed tokens give back what the lexer made of %s", (_, text) =>
  expect(lexedFor(tokensOf(text), () => text)).toEqual(lex(text, "java")),
);
