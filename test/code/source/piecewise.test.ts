import fc from "fast-check";
import { expect, test } from "vitest";
import { loadParser } from "../../../src/code/source/grammar.js";
import { PiecewiseParser } from "../../../src/code/source/piecewise.js";
import { Rendering } from "../../../src/code/source/rendering.js";
import { lex } from "../../../src/code/source/tokens/lexer.js";
import { TokenRun } from "../../../src/code/source/tokens/run.js";

const rendered = (body, language) => new Rendering(new TokenRun(lex(`{ ${body} }`, language).tokens), 0).render();

const SIMPLE = `; | f(a); | f(*a); | f(a)(b); | a * b; | a * b = c; | a & b; | a = (t)(b) - 1; | t (*f)(int); | t a[2];
  | a; | a < b > c; | a < b > (c); | int; | struct s; | struct s { int a; t b; } c; | enum { a, b } c; | typedef t u;
  | t a = { 1, 2 }, b; | a = (t){ 1 }.b; | a = ({ f(); b; }); | f([] { g(); }); | a = [] { g(); }(); | return a;
  | break; | goto a; | static t a; | a b c d; | f(; | a = ; | else a; | a::b(); | [[a]] if (a) b; | size_t: a;
  | try { a; } catch (...) { b; } | t f(t a) { b; } | a ? b : c; | while a; | do a;`.split("|");

const HEADS =
  `if (a) | while (a) | for (;;) | for (t a = 0; a; a++) | for (t a : b) | if constexpr (a) | if (t a = b; a)
  | switch (a) | a: | case 1: | case a::b: | case a ? b : c: | default:`.split("|");

const { block } = fc.letrec((tie) => ({
  block: fc.array(tie("statement"), { maxLength: 4 }).map((items) => items.join(" ")),
  statement: fc.oneof(
    { maxDepth: 3 },
    { weight: 5, arbitrary: fc.constantFrom(...SIMPLE) },
    tie("block").map((body) => `{ ${body} }`),
    fc.tuple(fc.constantFrom(...HEADS), tie("statement")).map((parts) => parts.join(" ")),
    fc.tuple(tie("statement"), tie("statement")).map(([first, second]) => `if (a) ${first} else ${second}`),
    tie("statement").map((body) => `do ${body} while (a);`),
    tie("block").map((body) => `switch (a) { case 1: ${body} }`),
  ),
}));

test.each(["c", "cpp"])("the tree is that of the whole body in %s", async (language) => {
  const whole = await loadParser(language);
  const piecewise = new PiecewiseParser(whole);
  fc.assert(
    fc.property(block, (body) => {
      const input = rendered(body, language);
      expect(piecewise.parse(input)).toEqual(whole.parse(input));
    }),
    { numRuns: 600 },
  );
});

test("a statement is parsed once, whatever its names", async () => {
  const whole = await loadParser("c");
  const texts = [];
  const piecewise = new PiecewiseParser({ parse: (input) => texts.push(input.text) && whole.parse(input) });
  piecewise.parse(rendered("a = f(b); c = g(d); if (a) { e = h(a); }", "c"));
  expect(texts).toEqual(["{ x = x ( x ) ; }", "{ if ( x ) { } }"]);
});
