import { describe, expect, it } from "vitest";
import { snippet, textOf } from "../../support/graphs.js";

describe.each(["c", "cpp", "java"] as const)("control flow in %s", (language) => {
  it("branches and joins", async () => {
    const { next, label } = await snippet("if (x) a(); else if (y) b(); c();", language);
    expect(next("entry")).toEqual(["if (x)"]);
    expect(next("if (x)")).toEqual(["a()", "if (y)"]);
    expect(next("if (y)")).toEqual(["b()", "c()"]);
    expect(next("a()")).toEqual(["c()"]);
    expect(next("c()")).toEqual(["exit"]);
    expect([label("cfg", "if (x)", "a()"), label("cfg", "if (x)", "if (y)")]).toEqual(["true", "false"]);
  });

  it("splits a for loop into setup, condition and update", async () => {
    const { next } = await snippet(
      "for (int i = 0; i < n; i++) { if (x) continue; if (y) break; a(); } b();",
      language,
    );
    expect(next("entry")).toEqual(["int i = 0"]);
    expect(next("int i = 0")).toEqual(["for (; i < n;)"]);
    expect(next("for (; i < n;)")).toEqual(["if (x)", "b()"]);
    expect(next("continue")).toEqual(["i++"]);
    expect(next("break")).toEqual(["b()"]);
    expect(next("i++")).toEqual(["for (; i < n;)"]);
  });

  it("enters a do loop at its body", async () => {
    const { next } = await snippet("do { a(); } while (x); b();", language);
    expect(next("entry")).toEqual(["a()"]);
    expect(next("while (x)")).toEqual(["a()", "b()"]);
  });

  it("leaves a constant-true loop only by a jump", async () => {
    const { next } = await snippet("while (true) { if (x) break; } for (;;) a();", language);
    expect(next("while (true)")).toEqual(["if (x)"]);
    expect(next("for (;;)")).toEqual(["a()"]);
  });

  it("falls through cases, and past a switch with no default", async () => {
    const { next } = await snippet("switch (x) { case 1: a(); case 2: b(); break; case 3: c(); } d();", language);
    expect(next("switch (x)")).toEqual(["case 1:", "case 2:", "case 3:", "d()"]);
    expect(next("a()")).toEqual(["case 2:"]);
    expect(next("break")).toEqual(["d()"]);
  });

  it("keeps unreachable code, with no way in", async () => {
    const { next, controllers } = await snippet("return; a();", language);
    expect(next("return")).toEqual(["exit"]);
    expect(controllers("a()")).toEqual(["entry"]);
  });
});

describe("control flow in C", () => {
  it("follows gotos both ways", async () => {
    const { next } = await snippet("again: a(); if (x) goto out; goto again; out: b();");
    expect(next("goto out")).toEqual(["b()"]);
    expect(next("goto again")).toEqual(["a()"]);
  });

  it("lets a computed goto reach every label", async () => {
    const { next } = await snippet("goto *p; one: a(); return; two: b();");
    expect(next("goto *p")).toEqual(["a()", "b()"]);
  });

  it("sends jumps with no target to the exit", async () => {
    const { next } = await snippet("if (x) break; if (y) continue; goto missing; a();");
    for (const jump of ["break", "continue", "goto missing"]) expect(next(jump)).toEqual(["exit"]);
  });

  it("finds case labels inside other statements", async () => {
    const { next } = await snippet("switch (n) { case 0: do { a(); case 1: b(); } while (--n); default: c(); }");
    expect(next("switch (n)")).toEqual(["case 0:", "case 1:", "default:"]);
  });

  it("runs do-while-zero once", async () => {
    expect((await snippet("do { a(); } while (0); b();")).next("while (0)")).toEqual(["b()"]);
  });

  it("takes one arm of an #if, which no statement controls", async () => {
    const { next, controllers } = await snippet("a();\n#ifdef X\nb();\n#else\nc();\n#endif\n#if Y\nd();\n#endif\ne();");
    expect(next("a()")).toEqual(["b()", "c()"]);
    expect(next("b()")).toEqual(["d()", "e()"]);
    for (const text of ["b()", "c()", "d()"]) expect(controllers(text)).toEqual(["entry"]);
  });

  it("keeps a nested function's return inside it", async () => {
    const { next } = await snippet("int inner(int v) { return v; } b();");
    expect(next("int inner(int v)")).toEqual(["return v", "b()"]);
    expect(next("return v")).toEqual(["int inner(int v)"]);
  });

  it("loops on a macro header", async () => {
    const { next } = await snippet("for_each(p, list) { a(); } b();");
    expect(next("for_each(p, list)")).toEqual(["a()", "b()"]);
    expect(next("a()")).toEqual(["for_each(p, list)"]);
  });

  it("runs a statement expression before the statement around it", async () => {
    const { next, sources } = await snippet("int x = ({ if (y) return; a(); }); b();");
    expect(next("entry")).toEqual(["if (y)"]);
    expect(next("return")).toEqual(["exit"]);
    expect(next("a()")).toEqual(["int x = ()"]);
    expect(sources("int x = ()")).toEqual(["a()"]);
  });
});

describe("control flow in C++", () => {
  it("leads calls and throws to handlers", async () => {
    const { next, label } = await snippet(
      "try { x = 1; a(); throw y; } catch (E e) { b(); } catch (...) { } c();",
      "cpp",
    );
    expect(next("x = 1")).toEqual(["a()"]);
    expect(next("a()")).toEqual(["throw y", "catch (E e)", "catch (...)"]);
    expect(next("throw y")).toEqual(["catch (E e)", "catch (...)"]);
    expect(label("cfg", "a()", "catch (E e)")).toBe("exception");
  });

  it("keeps a lambda's return inside the lambda", async () => {
    const { next, graph } = await snippet("auto g = [&](int v) { return v; }; b();", "cpp");
    const head = textOf(
      graph,
      graph.nodes.findIndex(({ syntax }) => syntax?.kind === "lambda"),
    );
    expect(next("return v")).toEqual([head]);
    expect(next(head)).toEqual(["auto g =", "return v"]);
  });
});

describe("control flow in Java", () => {
  it("follows labelled breaks and continues", async () => {
    const { next } = await snippet("o: while (x) { while (y) { if (z) break o; continue o; } } a();", "java");
    expect(next("break o")).toEqual(["a()"]);
    expect(next("continue o")).toEqual(["while (x)"]);
  });

  it("does not fall from one arrow case to the next", async () => {
    const { next } = await snippet("switch (x) { case 1 -> a(); default -> b(); } c();", "java");
    expect(next("a()")).toEqual(["c()"]);
  });

  it("gives a switch expression the values of its arms", async () => {
    const { next, sources } = await snippet("int r = switch (x) { case 1 -> a(); default -> { yield 2; } };", "java");
    expect(next("yield 2")).toEqual(["int r ="]);
    expect(sources("int r =")).toEqual(["a()", "yield 2"]);
  });

  it("routes jumps and returns through finally", async () => {
    const { next } = await snippet(
      "while (x) { try { if (y) break; if (z) return; n = 1; } finally { m = 2; } a(); } b();",
      "java",
    );
    for (const text of ["break", "return", "n = 1"]) expect(next(text)).toEqual(["m = 2"]);
    expect(next("m = 2")).toEqual(["a()", "b()", "exit"]);
  });

  it("passes an exception through an inner finally to an outer handler", async () => {
    const { next } = await snippet("try { try { throw e; } finally { n = 1; } } catch (Exception x) { a(); }", "java");
    expect(next("throw e")).toEqual(["n = 1"]);
    expect(next("n = 1")).toEqual(["catch (Exception x)"]);
  });

  it("opens resources under the handlers, and takes locks", async () => {
    const { next } = await snippet("try (R r = open()) { synchronized (r) { n = 1; } } catch (E e) { }", "java");
    expect(next("R r = open()")).toEqual(["synchronized (r)", "catch (E e)"]);
    expect(next("synchronized (r)")).toEqual(["n = 1"]);
  });
});

describe("control dependence", () => {
  it("ties statements to the branch that decides them", async () => {
    const { controllers, label } = await snippet("a(); if (x) { b(); if (y) c(); } else d(); e();");
    expect(["a()", "b()", "c()", "d()", "e()"].map(controllers)).toEqual([
      ["entry"],
      ["if (x)"],
      ["if (y)"],
      ["if (x)"],
      ["entry"],
    ]);
    expect(label("control", "if (x)", "d()")).toBe("false");
  });

  it("ties what follows an early return to its guard", async () => {
    expect((await snippet("if (!p) return; a();")).controllers("a()")).toEqual(["if (!p)"]);
  });

  it.each(["while (1) { if (x) a(); b(); }", "top: if (x) a(); b(); goto top;"])(
    "handles the endless %s",
    async (body) => {
      const { controllers } = await snippet(body);
      expect(controllers("a()")).toEqual(["if (x)"]);
      expect(controllers("b()")).not.toContain("a()");
    },
  );
});
