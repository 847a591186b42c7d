import { describe, expect, it } from "vitest";
import { definitionsAndUses } from "../../../src/code/graph/accesses.js";
import { placeText } from "../../../src/code/graph/places.js";
import { idOf, snippet } from "../../support/graphs.js";

/** Each row is a title, a body whose last statement is the use, and the statements that reach it. */
type Row = [title: string, body: string, sources: string[]];

function check(language: "c" | "cpp" | "java", parameters: string, rows: Row[]) {
  it.each(rows)("%s", async (_title, body, expected) => {
    const { graph, sources, texts } = await snippet(body, language, parameters);
    expect(sources(texts([graph.nodes.length - 2])[0])).toEqual(expected);
  });
}

describe.each(["c", "cpp", "java"] as const)("reaching definitions in %s", (language) => {
  check(language, "int n", [
    ["the entry defines parameters", "use(n);", ["entry"]],
    ["a store overwrites", "n = 1; n = 2; use(n);", ["n = 2"]],
    ["both branches arrive", "n = 1; if (c) n = 2; use(n);", ["n = 1", "n = 2"]],
    ["a loop carries values round", "int x = 0; while (c) { n = x; x = 2; } use(x);", ["int x = 0", "x = 2"]],
    ["an inner name is another variable", "int x = 1; { int y = 2; } { int y = 3; use(y); }", ["int y = 3"]],
    ["globals go by name", "g = 1; h = 2; use(g);", ["g = 1"]],
    ["a store under && may be skipped", "n = 1; b = c && (n = 2) > 0; use(n);", ["n = 1", "b = c && (n = 2) > 0"]],
    ["a store under ?: may be skipped", "n = 1; b = c ? n = 2 : 0; use(n);", ["n = 1", "b = c ? n = 2 : 0"]],
    ["a number is passed by value", "n = 1; change(n); use(n);", ["n = 1"]],
    ["elements do not overwrite each other", "a[0] = 1; a[1] = 2; use(a[0]);", ["a[0] = 1", "a[1] = 2"]],
    ["dead code reaches nothing live", "if (c) { return; n = 1; } use(n);", ["entry"]],
  ]);
});

describe("memory in C", () => {
  check("c", "T *p, const char *text, S s, Handle h", [
    ["a shadowing local hides nothing outside", "int x = 1; { int x = 2; } use(x);", ["int x = 1"]],
    ["fields are apart", "s.a = 1; s.b = 2; use(s.a);", ["s.a = 1"]],
    ["a struct holds its fields", "s.a = 1; use(s);", ["entry", "s.a = 1"]],
    ["a whole store overwrites fields", "s.a = 1; s = t; use(s.a);", ["s = t"]],
    ["a new pointer has other fields", "p->a = 1; p = q; use(p->a);", ["p = q"]],
    ["arrow and star agree", "(*p).a = 1; use(p->a);", ["entry", "(*p).a = 1"]],
    ["a store through a pointer hits the local", "int x = 0; int *q = &x; *q = 1; use(x);", ["*q = 1"]],
    ["a load through a pointer sees the local", "int x; p = &x; x = 1; use(*p);", ["p = &x", "x = 1"]],
    [
      "two targets make a store uncertain",
      "int x = 0; int *q = &x; if (c) q = &y; *q = 1; use(x);",
      ["int x = 0", "*q = 1"],
    ],
    ["a pointer into an array fills it", "char b[4]; p = b + 1; *p++ = 1; use(b[0]);", ["char b[4]", "*p++ = 1"]],
    ["a call may fill an array", "char b[4]; fill(b); use(b);", ["char b[4]", "fill(b)"]],
    ["a call may fill an address", "int x = 0; fill(&x); use(x);", ["int x = 0", "fill(&x)"]],
    ["a call may fill through an alias", "int x = 0; p = &x; fill(p); use(x);", ["int x = 0", "fill(p)"]],
    ["a call does not overwrite", "p->a = 1; fill(p); use(p->a);", ["entry", "p->a = 1", "fill(p)"]],
    ["a call leaves the pointer itself", "fill(p); return p == 0;", ["entry"]],
    ["a call leaves a struct passed by value", "fill(s); use(s.a);", ["entry"]],
    ["a call leaves constant data", "fill(text); use(text);", ["entry"]],
    ["a typedef that is followed is a pointer", "fill(h); use(h->a);", ["entry", "fill(h)"]],
    ["a field that is copied into is a pointer", "memcpy(s.b, q, 4); use(s.b);", ["entry", "memcpy(s.b, q, 4)"]],
    ["sizeof reads nothing", "int x = 1; use(sizeof(x));", []],
    ["a macro loop may set its arguments", "each(p, list) use(p);", ["entry", "each(p, list)"]],
  ]);

  it("labels an edge with the places that flow", async () => {
    const { label } = await snippet("h->len = n = 1; use(h->len, n);", "c", "H *h, int n");
    expect(label("data", "h->len = n = 1", "use(h->len, n)")).toBe("h->len, n");
  });

  it("lists each node's definitions and uses", async () => {
    const { graph } = await snippet("p->a[i] = x;");
    const { definitions, uses } = definitionsAndUses(graph)[idOf(graph, "p->a[i] = x")];
    expect(definitions.map(({ kind, place }) => [kind, placeText(place, "c")])).toEqual([["mayWrite", "p->a[]"]]);
    expect(uses.map(({ place }) => placeText(place, "c"))).toEqual(["x", "p", "p->a", "i"]);
  });

  it("stays sound past the number of fields that it tells apart", async () => {
    const stores = Array.from({ length: 50 }, (_, field) => `s.f${field} = 1;`).join(" ");
    const { sources } = await snippet(`${stores} use(s.f3); use(s.f45);`);
    expect(sources("use(s.f3)")).toEqual(["s.f3 = 1"]);
    expect(sources("use(s.f45)")).toContain("s.f45 = 1");
  });
});

describe("objects in C++", () => {
  check("cpp", "V v, const V &fixed", [
    ["this->x is x", "this->x = 1; use(x);", ["this->x = 1"]],
    ["a method may change its object", "v.push(1); use(v);", ["entry", "v.push(1)"]],
    ["but not a constant one", "fixed.size(); use(fixed);", ["entry"]],
    ["a reference is its target", "int x = 0; int &r = x; r = 1; use(x);", ["r = 1"]],
    ["a stream fills its operand", "int x = 0; std::cin >> x; use(x);", ["int x = 0", "std::cin >> x"]],
  ]);
});

describe("objects in Java", () => {
  check("java", "Box b, String s, int[] a", [
    ["this.x is x", "this.x = 1; use(x);", ["this.x = 1"]],
    ["a method may change its object", "b.add(1); use(b);", ["entry", "b.add(1)"]],
    ["a call may change objects and arrays", "f(b); g(a); use(b.x, a[0]);", ["entry", "f(b)", "g(a)"]],
    ["a string never changes", "s.trim(); f(s); use(s);", ["entry"]],
    ["a static call changes nothing", "System.out.println(1); System.out.println(2);", []],
    ["a for-each defines its variable", "for (int v : a) use(v);", ["for (int v : a)"]],
    [
      "a handler sees the value from before",
      "int x = 0; try { x = g(); x = 2; } catch (E e) { use(x); }",
      ["int x = 0", "x = g()"],
    ],
  ]);
});
