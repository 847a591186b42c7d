import { describe, expect, it } from "vitest";
import { LimitError } from "../../../src/code/source/limits.js";
import { analysisOf, expectTwins, type Files, file, reportedIn, servlet, twins } from "./helpers.js";

describe("a flaw is found after", () => {
  const after = (code: string) => servlet(code.replace(/---|$/, `db.execute([[v|"a"]]); $&`));
  twins(
    "sql-injection",
    {
      "sealed types":
        "--- sealed interface A permits B, C {} non-sealed class B implements A {} record C<T>(T... all) implements A {} sealed @Deprecated class D {}",
      "patterns in a switch":
        "Object o = v; int n = switch (o) { case null -> 0; case String s when s.isEmpty() || (n > 1) -> 1; case int[] a -> 2; case List<?> l -> 3; case final Map.Entry<?, ?> e -> 4; default -> 5; };",
      "nested record patterns":
        "Object o = v; if (o instanceof P<?>(P(var a, String b), final int c) && c < 1) {} --- record P<T>(T a, Object b) {}",
      "unnamed variables":
        "try (var _ = db) { for (var _ : List.of()) {} } catch (Exception _) {} switch ((Object) v) { case Long _, Short _ -> {} case P(_, var _) -> {} case null, default -> {} } --- record P(int a, int b) {}",
      "qualified and computed labels":
        "switch (v.length()) { case 1 + 2, (int) 'a', Integer.MAX_VALUE: case -1: case true ? 7 : 8: default: }",
      "local types": "record R(int a) {} enum E { A } interface I {} final class C {} abstract class D {}",
      "contextual words as names":
        "int record = 1, sealed = 2, permits = 3, var = 4, when = 5, module = 6, open = 7, non = 8, yield = 9; record = non - sealed; yield++; yield += 1; when(var); --- void when(int record) {} void record(int a) {} Object sealed, module;",
      "generics and comparisons":
        "int a = 1, b = 2; boolean c = a < b, d = b > (a); Map<String, List<int[]>> m = new HashMap<>(); a >>>= b >> 1; List<List<String>>[] l = null; this.<String>f(); --- <T extends Object & Comparable<? super T>> void f() {} static final int A = 1, B = 2; boolean x = A < B, y = B > A; Map<String, String> p = new HashMap<String, String>(), q;",
      casts:
        "int a = 1; long b = (long) -a + (a) - 1; Object r = (Runnable & Serializable) () -> {}; Object s = (List<String>[]) null; Object t = (Supplier<int[]>) int[]::clone;",
      references:
        "Object a = int[]::new, b = List<String>::size, c = super::toString, d = Page.super::toString, e = Map.Entry<String, String>::getKey, f = Arrays::<String>asList, g = String[].class, h = void.class;",
      "annotations on types":
        '@A String @A [] a = new @A String @A [1] @A []; java.util.@A List<@A ? extends @A Object> b = (@A List) null; --- void f(@A Page this, String @A ... all) throws @A Exception {} class I { I(Page Page.this) {} } @interface A { int[] a() default {1, 2}; String b = ""; }',
      "inner objects":
        "Object a = this.new I() {}, b = new <String>I(); --- class I { <T> I() { <T>this(1); } I(int a) {} } class J extends I { J(Page p) { p.super(); } }",
      literals: `double a = 0x1.8p-3 + 1e-9f + .5 + 1. + 0b1_0 + 0_7L; char b = '\\'', c = '\\177', d = '"'; String e = """\n a\\""" "" \\\n b""";`,
      "names in any script": "int größe = 1, 名前 = 2, $a$ = 3, £ = 4;",
      "old arrays": "int a[][] = {{1,}, {,}}, b = 1; --- int f(int a[])[] { return a; };;",
      "an enum's bodies":
        "--- enum E { @Deprecated A(() -> 1) { int f() { return 1; } }, B, ; E() {} E(Object o) {} } enum F {} enum G { ; }",
      "statements before super": "--- class A extends Thread { A(String s) { s.trim(); super(s); } }",
    },
    after,
  );

  it.each([
    ["a byte order mark", (text: string) => `\ufeff${text}`],
    ["a closing control-Z", (text: string) => `${text}\n\x1a`],
    ["a form feed", (text: string) => text.replaceAll("\n", "\n\f")],
    ["a comment that a carriage return ends", (text: string) => text.replaceAll("\n", "// a\r")],
    ["a module's import", (text: string) => text.replace("import", "import module java.base; import")],
  ])("%s", (_, change) => expectTwins("sql-injection", change(after(""))));

  it("no class at all", () => {
    expectTwins(
      "sql-injection",
      file(
        `Statement db; void main(HttpServletRequest r) throws Exception { db.execute([[r.getParameter("a")|"a"]]); }`,
      ),
    );
  });
});

it("finds no function and no fault in a module's or a package's declaration", () => {
  const files = {
    "module-info.java": "import a.B; @B open module a.b { requires transitive c; }",
    "package-info.java": "@A package a; import b.A;",
  };
  for (const path of Object.keys(files))
    expect(analysisOf(files).hazardsIn(path)).toEqual({ functions: [], skipped: [] });
});

it("keeps the line and column of code after an escape", () => {
  const [plain, escaped] = ["//     x\n", "// \\u000a"].map(
    (start) => reportedIn(servlet(`${start}db.execute(v);`))[0],
  );
  expect([escaped.line, escaped.column]).toEqual([plain.line - 1, plain.column + "      // \\u000a".length]);
});

describe("what does not parse", () => {
  const resultOf = (files: Files) => analysisOf(files).hazardsIn("Page.java");

  it("makes its function partial, and hides no flaw after it", () => {
    const [only] = resultOf(servlet("int a = = 1; db.execute(v);")).functions;
    expect([only.isPartial, only.hazards.length]).toEqual([true, 1]);
  });

  it("is named as skipped when it is a declaration", () => {
    const { functions, skipped } = resultOf("class A {\n void f(int) {}\n void g() {} }");
    expect([functions.map(({ name }) => name), skipped.map(({ line }) => line)]).toEqual([["g"], [2]]);
  });

  it.each([
    "class A { void f() {}",
    "class A { void f() {} /* }",
    "import a.B\nclass A { void f() {} }",
    "<<<<<<< ours\nclass A {}",
  ])("is not passed over in %j", (text) => expect(resultOf(text).skipped).not.toEqual([]));
});

describe("huge input", () => {
  const COUNT = 10_000;
  const times = (text: string, count = COUNT) => text.repeat(count);
  /** Why something was left out, or how many hazards there are. */
  function outcomeOf(files: Record<string, string>): string | number {
    try {
      const { skipped, functions } = analysisOf(files).hazardsIn(Object.keys(files)[0]);
      return skipped[0]?.reason ?? functions.flatMap(({ hazards }) => hazards).length;
    } catch (error) {
      if (error instanceof LimitError) return error.message;
      throw error;
    }
  }

  it.each([
    ["brackets", `int a = ${times("(")}1${times(")")};`],
    ["blocks", `${times("{")}${times("}")}`],
    ["type arguments", `${times("List<")}String${times(">")} a;`],
    ["wildcards", `${times("List<? extends ")}String${times(">")} a;`],
    ["lambdas", `Object a = ${times("b -> ")}1;`],
    ["prefixes", `boolean a = ${times("!")}true;`],
    ["casts", `Object a = ${times("(Object) ")}v;`],
    ["choices", `int a = ${times("v == null ? 1 : ")}2;`],
    ["calls in a chain", `v${times(".trim()")};`],
    ["names in a chain", `Object a = b${times(".b")};`],
    ["arrays", `Object[] a = ${times("{")}${times("}")};`],
    ["classes", `--- ${times("class A {")}${times("}")}`],
    ["anonymous classes", `${times("new Object() { void f() { ", 2000)}${times("} };", 2000)}`],
    ["local classes", `${times("class A { void f() { ", 2000)}${times("} }", 2000)}`],
    ["tests of a type", `boolean a = v${times(" instanceof Object")};`],
    ["operators", `int a = v.length()${times(" * 2 - 1")};`],
  ])("of nested %s is analysed, or refused with its reason", (_, code) => {
    expect(String(outcomeOf({ "Page.java": servlet(`db.execute(v); ${code}`) }))).toMatch(
      /^(1|nested more than \d+ levels deep)$/,
    );
  });

  it.each([
    ["a concatenation", `db.execute(v${times(` + "a"`, 5000)});`],
    ["a chain of else if", `${times("if (v.length() == 1) {} else ", 1000)} db.execute(v);`],
    ["a chain of or", `if (${times("v.length() == 1 || ", 1000)} v.length() > 9) db.execute(v);`],
  ])("such as %s of generated code is analysed", (_, code) => {
    expect(outcomeOf({ "Page.java": servlet(code) })).toBe(1);
  });

  it.each(["${", "${'", "<a:b ", `<a:b c="<%= %>" `, "<%-- --%>", "<c:if>", " "])(
    "of a page that repeats %j ends",
    (text) => {
      expect(String(outcomeOf({ "a.jsp": `<%= request.getParameter("a") %>${times(text)}` }))).toMatch(
        /^(1|nested more than \d+ levels deep)$/,
      );
    },
  );

  const mapper = (statements: string) => ({
    "Page.java": servlet("m.find(v); --- M m; interface M { void find(String a); }"),
    "M.xml": `<mapper namespace="shop.Page.M">${statements}</mapper>`,
  });
  const FIND = `<select id="find">\${a} <include refid="f0"/></select>`;

  it.each(["<!--", "<select ", "${", "<![CDATA[", `<a b="`])("of a mapper that repeats %j ends", (text) => {
    expect(String(outcomeOf(mapper(FIND + times(text))))).toMatch(/^(1|nested more than \d+ levels deep)$/);
  });

  it("of fragments that include themselves ends", () => {
    expect(outcomeOf(mapper(`${FIND}<sql id="f0"><include refid="f0"/></sql>`))).toBe(1);
  });

  it("of fragments that multiply is refused", () => {
    const fragments = Array.from(
      { length: 30 },
      (_, n) => `<sql id="f${n}">${times(`<include refid="f${n + 1}"/>`, 9)}</sql>`,
    );
    expect(outcomeOf(mapper(FIND + fragments.join("")))).toBe("M.xml has a statement of more than 20000 parts");
  });
});

describe("a file of properties", () => {
  const loading = (text: string) => ({
    "src/Page.java": servlet(`Properties p = new Properties(); p.load(getClass().getResourceAsStream("/a.properties"));
      javax.crypto.Cipher.getInstance(p.getProperty("the.cipher", "AES/GCM/NoPadding"));`),
    "resources/a.properties": text.replace("NAME", "[[DES|AES/GCM/NoPadding]]"),
  });
  twins(
    "weak-cipher",
    {
      "with an equals sign": "the.cipher=NAME",
      "with spaces and a colon": "  the.cipher \t: NAME\n",
      "with a tab alone": "the.cipher\tNAME\n",
      "with Windows' line ends": "a=b\r\n\r\nthe.cipher=NAME\r\n",
      "with carriage returns": "a=b\rthe.cipher=NAME\rc=d",
      "with comments": "the.cipher=NAME\n#the.cipher=RC4\n ! the.cipher=RC4",
      "with a key twice": "the.cipher=RC4\nthe.cipher=NAME",
      "with a continued line": "the.cipher=\\\n   NAME",
      "with what looks like a key in a continued line": "the.cipher=NAME\nnote=a \\\n the.cipher=RC4",
      "with escapes": "the\\u002ecipher=NAME",
    },
    loading,
  );
});
