import { describe, expect, test } from "vitest";
import { hazardsIn } from "./support.js";

const INPUT = 'int n; scanf("%d", &n);';
const body = (code) => `void f(char *s, int k) { ${code} }`;

/** Each row is a flaw, the hazard that it gives, and its fix, which gives none. */
const PAIRS = {
  bounds: [
    ["char b[8]; memcpy(b, s, 9);", "stack-overflow certain", "char b[8]; memcpy(b, s, sizeof b);"],
    [
      "int a[4]; for (int i = 0; i <= 4; i++) a[i] = 0;",
      "stack-overflow loose",
      "int a[4]; for (int i = 0; i < 4; i++) a[i] = 0;",
    ],
    [
      `${INPUT} int a[4]; if (n >= 0) a[n] = 1;`,
      "stack-overflow local",
      `${INPUT} int a[4]; if (n >= 0 && n < 4) a[n] = 1;`,
    ],
    [
      `${INPUT} int a[4]; if (n < 4) a[n] = 1;`,
      "underwrite local",
      'unsigned n; scanf("%u", &n); int a[4]; if (n < 4) a[n] = 1;',
    ],
    [
      "char *p = alloca(strlen(s)); strcpy(p, s);",
      "stack-overflow loose",
      "char *p = alloca(strlen(s) + 1); strcpy(p, s);",
    ],
    [
      "int *p = xmalloc(k * sizeof(int)); for (int i = 0; i <= k; i++) p[i] = 0; free(p);",
      "heap-overflow loose",
      "int *p = xmalloc(k * sizeof(int)); for (int i = 0; i < k; i++) p[i] = 0; free(p);",
    ],
    [
      'char b[8]; char *e = getenv("A"); if (e) strcpy(b, e);',
      "stack-overflow local",
      'char b[8]; char *e = getenv("A"); if (e && strlen(e) < 8) strcpy(b, e);',
    ],
    [
      "char b[64]; int n = recv(k, b, 64, 0); if (n > 0) b[n] = 0;",
      "stack-overflow loose",
      "char b[64]; int n = recv(k, b, 63, 0); if (n > 0) b[n] = 0;",
    ],
    ['char b[8]; scanf("%s", b);', "stack-overflow local", 'char b[8]; scanf("%7s", b);'],
    [
      'char b[4]; strncpy(b, "abcdef", 4); puts(b);',
      "unterminated certain",
      'char b[4]; strncpy(b, "abcdef", 4); b[3] = 0; puts(b);',
    ],
    [
      "struct t a[2]; memset(a, 0, 3 * sizeof(struct t));",
      "stack-overflow certain",
      "struct t a[2]; memset(a, 0, 2 * sizeof(struct t));",
    ],
    ["long *p = xmalloc(sizeof(p)); keep(p);", "pointer-size certain", "long *p = xmalloc(sizeof(*p)); keep(p);"],
  ],
  numbers: [
    [`${INPUT} use(n + 1);`, "overflow local", `${INPUT} if (n < INT_MAX) use(n + 1);`],
    ["short a = SHRT_MAX; short b = a + 1;", "overflow certain", "short a = SHRT_MAX; int b = a + 1;"],
    ["long a = LONG_MAX; a++;", "overflow certain", "long a = LONG_MAX - 1; a++;"],
    [`${INPUT} use(9 / n);`, "zero-divisor local", `${INPUT} if (n) use(9 / n);`],
    ["int d = 0; if (k) d = 2; use(9 % d);", "zero-divisor possible", "int d = 1; if (k) d = 2; use(9 % d);"],
  ],
  pointers: [
    ["free(s); use(s[0]);", "use-after-free certain", "use(s[0]); free(s);"],
    ["if (k) free(s); free(s);", "double-free possible", "if (k) { free(s); s = NULL; } free(s);"],
    [
      "for (N *p = first(); p; p = p->next) free(p);",
      "use-after-free certain",
      "for (N *p = first(), *q; p; p = q) { q = p->next; free(p); }",
    ],
    [
      "char *p = malloc(4); if (!p) return; if (k) return; free(p);",
      "leak certain",
      "char *p = malloc(4); if (!p) return; if (k) { kept = p; return; } free(p);",
    ],
    [
      "char *p = malloc(4); *p = 0; free(p);",
      "unchecked-result possible",
      "char *p = malloc(4); if (!p) abort(); *p = 0; free(p);",
    ],
    ["if (!s) use(*s);", "null-dereference certain", "if (s && *s) use(*s);"],
    ["use(*s); if (s == NULL) return;", "late-null-test possible", "if (s == NULL) return; use(*s);"],
    ["int x; if (k) x = 1; return x + 1;", "uninitialised possible", "int x; fill(&x); return x + 1;"],
    [
      "int a[4]; for (int i = 0; i < 2; i++) a[i] = i; for (int i = 0; i < 4; i++) k += a[i];",
      "uninitialised loose",
      "int a[4]; for (int i = 0; i < 4; i++) a[i] = i; for (int i = 0; i < 4; i++) k += a[i];",
    ],
  ],
  injection: [
    [
      "char b[99]; fgets(b, 99, stdin); printf(b);",
      "format local",
      'char b[99]; fgets(b, 99, stdin); printf("%s", b);',
    ],
    [
      'char b[99], c[200]; recv(k, b, 99, 0); snprintf(c, 200, "ls %s", b); system(c);',
      "command remote",
      'char b[99], c[200]; recv(k, b, 99, 0); snprintf(c, 200, "ls %d", atoi(b)); system(c);',
    ],
  ],
};

describe.each(Object.entries(PAIRS))("%s", (_, rows) => {
  test.each(rows)("%s", async (flawed, hazard, fixed) => {
    expect(await hazardsIn(body(flawed))).toEqual([hazard]);
    expect(await hazardsIn(body(fixed))).toEqual([]);
  });
});

test("a copy from a parameter into a fixed buffer rests on the missing test alone", async () => {
  expect(await hazardsIn(body("char b[8]; strcpy(b, s);"), "c", { all: true })).toEqual(["stack-overflow unchecked"]);
  expect(
    await hazardsIn(body("char b[8]; if (strlen(s) >= sizeof b) return; strcpy(b, s);"), "c", { all: true }),
  ).toEqual([]);
});

describe("branches that cannot run are pruned", () => {
  const guarded = (head, condition) => hazardsIn(`${head}\nvoid f(void) { int *p = 0; if (${condition}) *p = 1; }`);
  test.each([
    ["#define ON (2 > 3)", "ON"],
    ["static const int on = 0;", "on"],
    ["static int on = 0;", "on"],
    ["enum { OFF, ON };", "ON == 2"],
    ["static int on(void) { return 0; }", "on()"],
  ])("%s", async (head, condition) => expect(await guarded(head, condition)).toEqual([]));

  test("but not on a variable that something assigns", async () => {
    expect(await guarded("static int on = 0; void set(void) { on = 1; }", "on")).toEqual(["null-dereference certain"]);
  });

  test("nor on a flag that only a later turn of a loop sets", async () => {
    const code = "int *p = 0, seen = 0; for (int i = 0; i < k; i++) { if (i == 5) seen = 1; } if (seen) *p = 1;";
    expect(await hazardsIn(body(code))).toEqual(["null-dereference certain"]);
  });
});

describe("callees", () => {
  test.each([
    [
      "a sink",
      'void run(char *c) { system(c); } void f(void) { char *e = getenv("A"); if (e) run(e); }',
      "command local",
    ],
    [
      "a source",
      'int get(void) { int n; scanf("%d", &n); return n; } int f(void) { return 9 / get(); }',
      "zero-divisor local",
    ],
    ["a release", "void drop(char *p) { free(p); } void f(char *s) { drop(s); s[0] = 0; }", "use-after-free certain"],
    [
      "a pointer to one",
      "void put(int *a) { a[4] = 0; } void f(void) { int a[4]; void (*go)(int *) = put; go(a); }",
      "stack-overflow certain",
    ],
    [
      "a global",
      "int d; int part(void) { return 9 / d; } int f(void) { d = 0; return part(); }",
      "zero-divisor certain",
    ],
    ["a macro", "#define RUN system\nvoid f(void) { char b[9]; fgets(b, 9, stdin); RUN(b); }", "command local"],
  ])("a flow through %s is seen", async (_, text, hazard) => expect(await hazardsIn(text)).toEqual([hazard]));

  test("a flaw that is all a callee's own is not its caller's", async () => {
    expect(await hazardsIn("int bad(void) { int d = 0; return 9 / d; } int f(void) { return bad(); }")).toEqual([]);
  });

  test("what a callee leaves unset when it fails is no flaw of a caller that checks", async () => {
    const text =
      "int get(int *out) { if (busy()) return -1; *out = 1; return 0; } int f(void) { int x; if (get(&x)) return 0; return x + 1; }";
    expect(await hazardsIn(text)).toEqual([]);
  });

  test("recursion ends", async () => {
    expect(await hazardsIn("void g(char *p) { g(p); f(p); } void f(char *s) { char b[4]; g(b); f(b); }")).toEqual([]);
  });
});

test.each([
  ["int *p = new int[4]; p[4] = 0; delete[] p;", "heap-overflow certain"],
  ["int *p = new int; *p = 1;", "leak certain"],
  ["int *p = new int; std::vector<int *> all; all.push_back(p); delete p; delete all.back();", "double-free certain"],
  ['std::string line; std::cin >> line; std::string command = "ls " + line; system(command.c_str());', "command local"],
  ["int d = 1; int &same = d; same = 0; use(9 / d);", "zero-divisor certain"],
])("C++: %s", async (code, hazard) => expect(await hazardsIn(body(code), "cpp")).toEqual([hazard]));

test("C++: a smart pointer takes charge of its block", async () => {
  expect(await hazardsIn(body("std::unique_ptr<int> p(new int); Widget *w = new Widget(parent);"), "cpp")).toEqual([]);
});

test("a counter keeps its loop's bound when another test ends the loop", async () => {
  const reading = (bound) =>
    body(`char b[32]; int c, i = 0; while ((c = getchar()) != EOF && i < ${bound}) b[i++] = c; b[i] = 0;`);
  expect(await hazardsIn(reading(31), "c", { all: true })).toEqual([]);
  expect(await hazardsIn(reading(32), "c", { all: true })).toEqual(["stack-overflow loose"]);
});

test("a local array's address is not to be returned", async () => {
  expect(await hazardsIn('char *f(void) { char b[4] = "a"; return b; }')).toEqual(["dangling certain"]);
  expect(await hazardsIn('char *f(void) { static char b[4] = "a"; return b; }')).toEqual([]);
});

test.each([
  "char *b __attribute__((cleanup(drop))) = NULL; b = malloc(k);",
  "_cleanup_free_ char *b = malloc(k);",
  "g_autofree char *b = malloc(k);",
  "char *b __free(kfree) = kmalloc(k, 0);",
  "char *b = malloc(k); memcpy(s, &b, sizeof b);",
  "use(1.0 / 0.0);",
  "NAME_OF(s) = malloc(k);",
  "long w[8]; LOAD(w[0], s);",
])("%s is sound", async (code) => {
  expect(await hazardsIn(body(code))).toEqual([]);
});

test("a label named cleanup releases nothing", async () => {
  expect(await hazardsIn(body("cleanup: char *b = malloc(k);"))).toEqual(["leak certain"]);
});

test("a null that stays within an object's methods is not its user's flaw", async () => {
  const list =
    "struct List { int *data; List() { data = (int *)malloc(8); } void put(int v) { data[0] = v; } ~List() { free(data); } };";
  expect(await hazardsIn(`${list} void f() { List list; list.put(1); }`, "cpp")).toEqual([]);
  const helper = "void put(int *data) { data[0] = 1; }";
  expect(await hazardsIn(`${helper} void f() { int *p = NULL; put(p); }`)).toEqual(["null-dereference certain"]);
});
