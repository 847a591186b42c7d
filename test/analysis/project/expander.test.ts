import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { LimitError } from "../../../src/code/source/limits.js";
import { lastBody, open } from "./helpers.js";

const hasGcc = spawnSync("gcc", ["--version"]).status === 0;
const squeezed = (text) => text.replace(/"(?:\\.|[^"\\])*"|\s+/g, (part) => (part[0] === '"' ? part : ""));
const fileOf = (macros, code) => `${macros.map((macro) => `#define ${macro}\n`).join("")}void host(void) { ${code} }\n`;

const CASES: [string, string[], string, string][] = [
  ["arguments first", ["N 4", "TWICE(x) x + x"], "TWICE(TWICE(N));", "4+4+4+4;"],
  ["commas in brackets", ["FIRST(a, b) a"], "FIRST(g(1, 2), 3);", "g(1,2);"],
  ["a name without brackets", ["F(x) x"], "p = F; F (1);", "p=F;1;"],
  ["no recursion", ["a a + b", "b a * b"], "a; b;", "a+a*b;a+b*b;"],
  ["a painted name as an argument", ["n n + 1", "ID(x) x"], "ID(ID(n));", "n+1;"],
  ["brackets after the replacement", ["G F", "F(x) x * G"], "G(2)(3);", "2*F(3);"],
  [
    "stringizing",
    ["S(x) #x", "X(x) S(x)", "N 4"],
    'S(N); X(N); S(a  + b[1] "q\\n"); S();',
    '"N";"4";"a + b[1] \\"q\\\\n\\"";"";',
  ],
  [
    "pasting",
    ["C(a, b) a ## b", "N 4", "xy 7"],
    "C(x, y); C(N, N); C(<, <); C(1, 0u); C(L, 'a');",
    "7;NN;<<;10u;L'a';",
  ],
  ["pasting nothing", ["C(a, b, c) k a ## b ## c"], "C(,,); C(x,,z); C(,y,); C(,,z);", "k;kxz;ky;kz;"],
  [
    "variadics",
    ["P(f, ...) p(f, __VA_ARGS__)", "Q(rest...) q(rest)"],
    "P(1, 2, 3); Q(4, 5); Q();",
    "p(1,2,3);q(4,5);q();",
  ],
  ["GCC's comma", ["P(f, ...) p(f, ## __VA_ARGS__)", "N 4"], "P(1); P(1, N, 3);", "p(1);p(1,4,3);"],
  [
    "__VA_OPT__",
    ["P(f, ...) p(f __VA_OPT__(, (f),) __VA_ARGS__)", "E"],
    "P(1); P(1, E); P(1, 2);",
    "p(1);p(1);p(1,(1),2);",
  ],
  [
    "counting arguments",
    ["NTH(a, b, c, n, ...) n", "COUNT(...) NTH(__VA_ARGS__, 3, 2, 1)"],
    "COUNT(x); COUNT(x, y, z);",
    "1;3;",
  ],
  ["a counter", ["J(a, b) a ## b", "K(a, b) J(a, b)"], "K(v, __COUNTER__); __COUNTER__;", "v0;1;"],
  ["a keyword as a macro", ["const", "inline static"], "const inline int x;", "staticintx;"],
];

describe("the expander", () => {
  it.each(CASES)("handles %s", (_, macros, code, expected) => {
    expect(squeezed(lastBody({ "a.c": fileOf(macros, code) }))).toBe(expected);
  });

  it.skipIf(!hasGcc).each(CASES)("expects what GCC gives for %s", (_, macros, code, expected) => {
    const { stdout } = spawnSync("gcc", ["-E", "-P", "-"], { input: fileOf(macros, code), encoding: "utf8" });
    expect(squeezed(stdout)).toBe(`voidhost(void){${expected}}`);
  });

  it("counts a function's lines from its start", () => {
    expect(squeezed(lastBody({ "a.c": fileOf(["L __LINE__"], "L;\n__LINE__;") }))).toBe("1;2;");
  });

  it("drops _Pragma, and names the file and the function", () => {
    expect(lastBody({ "a.c": fileOf([], '_Pragma("once") g(__FILE__, __func__);') })).toBe('g ( "a.c" , "host" ) ;');
  });

  it("puts a body's tokens at the use of the outermost macro, and leaves arguments where they are", () => {
    const text = "#define IN(x) -x\n#define OUT(x) IN(x)\nint f(int v) {\n  return OUT(\n v);\n}";
    const tokens = open({ "a.c": text }).unit("a.c").functions[0].tokens().slice(-4, -2);
    expect(tokens.map(({ text, line, column, macro }) => [text, line, column, macro])).toEqual([
      ["-", 4, 10, "OUT"],
      ["v", 5, 2, undefined],
    ]);
  });

  it("stops macros that grow without bound", () => {
    const macros = Array.from({ length: 30 }, (_, level) => `M${level} M${level + 1} M${level + 1}`);
    expect(() => lastBody({ "a.c": fileOf(macros, "M0;") })).toThrow(LimitError);
  });

  it("follows #define and #undef by position", () => {
    const text = "void f(void) { N;\n#define N 1\nN;\n#undef N\nN;\n#define N 2\nN; }";
    expect(lastBody({ "a.c": text })).toBe("N ; 1 ; N ; 2 ;");
  });

  it("leaves a call whose macro only checks it at compile time", () => {
    const text =
      "int set(int);\n#define set(x) ({ if (__builtin_constant_p(x)) warn(); set(x); })\nvoid f(void) { set(1); }";
    expect(lastBody({ "a.c": text })).toBe("set ( 1 ) ;");
  });
});

describe("a macro that discards its argument", () => {
  const bodyWith = (debugging) =>
    lastBody({
      "a.c": `#define DIE() abort()\n#ifdef DEBUG\n#define M(c) ${debugging}\n#else\n#define M(c) ((void)0)\n#endif\nvoid f(int *p) { M(p); }`,
    });

  it.each([
    "assert(c)",
    "do { if (!(c)) DIE(); } while (0)",
    "(likely(c) ? (void)0 : assfail(#c))",
    "((c) || (abort(), 0))",
  ])("assumes what %s asserts", (debugging) => expect(bodyWith(debugging)).toBe("__builtin_assume ( p ) ;"));

  it.each(["do { if (unlikely(c)) DIE(); } while (0)", "assert(!(c))"])("assumes the opposite for %s", (debugging) => {
    expect(bodyWith(debugging)).toBe("__builtin_assume ( ! ( p ) ) ;");
  });

  it.each(["puts(c)", "do { if (!(c)) warn(); } while (0)", "do { puts(c); abort(); } while (0)"])(
    "assumes nothing for %s",
    (debugging) => {
      expect(bodyWith(debugging)).toBe("( ( void ) 0 ) ;");
    },
  );

  it("is the standard assert in a file that defines NDEBUG", () => {
    expect(lastBody({ "a.c": "#define NDEBUG\n#include <assert.h>\nvoid f(int *p) { assert(p); }" })).toBe(
      "( ( void ) 0 ) ;",
    );
  });
});
