import { describe, expect, it } from "vitest";
import { expectTwins, hazardsIn } from "./helpers.js";

/** Each has `[[flawed|safe]]` where its twins differ. */
type Twins = [title: string, rule: string, code: string][];

const twinsIn = (file: string, twins: Twins) =>
  it.each(twins)("%s", (_, rule, code) => expectTwins(rule, { [file]: code }));

/** The same for evidence that is off by default. */
function expectEvidence(evidence: string, code: string) {
  const found = (side: number) =>
    hazardsIn(code.replace(/\[\[(.*?)\|(.*?)\]\](?!\])/g, (...parts) => parts[side])).map((one) => one.evidence);
  expect({ flawed: found(1), safe: found(2) }).toEqual({ flawed: [evidence], safe: [] });
}

describe("a value in a container", () => {
  twinsIn("a.cpp", [
    [
      "reaches a callee by its index",
      "double-free",
      `void drop(std::vector<char *> v) { free(v[1]); }
       void f() { char *p = (char *)malloc(8); std::vector<char *> v; v.push_back(0); v.insert(v.end(), p); [[free(p);|]] drop(v); }`,
    ],
    [
      "is the last of a list",
      "command-injection",
      `void run(std::list<char *> &l) { system(l.back()); }
       void f(int s) { char b[64] = {0}, c[] = "date"; recv(s, b, 63, 0); std::list<char *> l; l.push_back(b); l.push_back([[b|c]]); run(l); }`,
    ],
    [
      "is found by its key",
      "division-by-zero",
      `int share(std::map<int, int> m) { return 100 / m[2]; }
       int f(int s) { int n; recv(s, &n, sizeof n, 0); std::map<int, int> m; m[1] = n; m[2] = [[n|4]]; return share(m); }`,
    ],
    ...["m.at(1) = 4;", "m.find(1)->second = 4;", "m[k] = 4;", "for (auto &e : m) e.second = 4;", "change(m);"].map(
      (change): Twins[number] => [
        `is changed by ${change}`,
        "division-by-zero",
        `int f(int s, int k) { int n; recv(s, &n, sizeof n, 0); std::map<int, int> m; m[1] = n; [[|${change}]] return 100 / m[1]; }`,
      ],
    ),
    ...["l.pop_front();", "l.push_front(4);", "l.sort();", "l.erase(l.begin());"].map((change): Twins[number] => [
      `is moved by ${change}`,
      "division-by-zero",
      `int f(int s) { int n; recv(s, &n, sizeof n, 0); std::list<int> l; l.push_back(n); l.push_back(4); [[|${change}]] return 100 / l.front(); }`,
    ]),
  ]);
});

describe("a virtual call", () => {
  const classes = `struct Sink { virtual void put(char *p) const = 0; };
    struct Shell : Sink { void put(char *p) const { system(p); } };
    struct Login : Shell {};
    struct Log : Sink { void put(char *p) const { puts(p); } };`;
  const received = "char b[64] = {0}; recv(s, b, 63, 0);";
  twinsIn("a.cpp", [
    [
      "goes by the class behind a reference",
      "command-injection",
      `${classes} void f(int s) { ${received} const Sink &k = [[Shell|Log]](); k.put(b); }`,
    ],
    [
      "goes by the class behind a pointer, which may inherit the method",
      "command-injection",
      `${classes} void f(int s) { ${received} Sink *k = new [[Login|Log]]; k->put(b); delete k; }`,
    ],
    [
      "goes by the class that a caller gives",
      "command-injection",
      `${classes} void send(const Sink &k, char *p) { k.put(p); } void f(int s) { ${received} [[Shell|Log]] k; send(k, b); }`,
    ],
    [
      "frees if every overrider does",
      "use-after-free",
      `struct Heap { virtual void put(char *p) = 0; };
       struct A : Heap { void put(char *p) { free(p); } }; struct B : Heap { void put(char *p) { [[if (p) free(p)|puts(p)]]; } };
       void f(Heap *h, char *p) { h->put(p); p[0] = 0; }`,
    ],
  ]);
});

describe("a call through a pointer", () => {
  const table = "struct ops a = { .run = one }, b = { .run = two };";
  twinsIn("a.c", [
    [
      "goes to the function that a caller gives",
      "out-of-bounds-write",
      `void wide(char *p) { memset(p, 0, 64); } void narrow(char *p) { memset(p, 0, 16); }
       void each(void (*visit)(char *), char *p) { visit(p); } void f(void) { char b[16]; each([[wide|narrow]], b); }`,
    ],
    [
      "allocates if every target does",
      "memory-leak",
      `struct ops { char *(*run)(int); }; char pool[8];
       char *one(int n) { return malloc(n); } char *two(int n) { return [[calloc(n, 1)|pool]]; } ${table}
       void f(struct ops *o) { char *p = o->run(8); if (p) p[0] = 0; }`,
    ],
    [
      "never returns if no target does",
      "double-free",
      `struct ops { void (*run)(int); }; void one(int n) { exit(n); } void two(int n) { [[if (n) exit(n)|abort()]]; } ${table}
       void f(struct ops *o, char *p, int n) { if (n) { free(p); o->run(1); } free(p); }`,
    ],
  ]);
});

describe("values", () => {
  twinsIn("a.c", [
    [
      "go back to setjmp with longjmp",
      "double-free",
      `jmp_buf env; void f(void) { char *volatile p = malloc(8); if (setjmp(env)) { free(p); return; } [[free(p);|]] longjmp(env, 1); }`,
    ],
    [
      "pass between like members of a union",
      "division-by-zero",
      "int f(int s) { union { int a, b; } u; int n; recv(s, &n, sizeof n, 0); u.a = n; [[|if (!n) return 0;]] return 9 / u.b; }",
    ],
    [
      "keep a wide string's length across calls",
      "out-of-bounds-write",
      `void put(wchar_t *p) { wchar_t b[8]; memcpy(b, p, wcslen(p) * sizeof *p); } void f(void) { put([[L"far too long"|L"short"]]); }`,
    ],
    [
      "bound a callee's loop over its own buffer",
      "out-of-bounds-write",
      `void put(char *p) { char b[8]; size_t n = strlen(p); for (size_t i = 0; i < n; i++) b[i] = p[i]; }
       void f(void) { put([["far too long"|"short"]]); }`,
    ],
    [
      "tell apart the texts that a global chooses",
      "out-of-bounds-write",
      `int isLong; void name(char *p) { if (isLong) strcpy(p, "far too long"); else strcpy(p, "short"); }
       void f(void) { char a[64], b[8]; isLong = [[1|0]]; name(a); strcpy(b, a); }`,
    ],
    [
      "start before a buffer in a callee's copy",
      "out-of-bounds-read",
      `void put(char *p) { char b[99]; strcpy(b, p); } void f(void) { char a[16] = "text"; put(a[[ - 8|]]); }`,
    ],
    [
      "lie in a member past a buffer that is cast to a struct",
      "out-of-bounds-write",
      "struct pair { int a, b; }; void f(void) { char b[ [[4|8]] ]; struct pair *p = (struct pair *)b; p->b = 1; }",
    ],
  ]);

  it("make a float's divisor zero unless it is tested", () => {
    expectEvidence(
      "float",
      `double share(float d) { [[|if (fabs(d) > 0.001)]] return 100.0 / d; return 0; }
       double f(int s) { int n; recv(s, &n, sizeof n, 0); return share(n); }`,
    );
  });

  it.each([
    ["int", "n + 1", "n < INT_MAX"],
    ["long", "n + 1", "n < LONG_MAX"],
    ["int", "n * n", "n > INT_MIN && abs(n) < (long)sqrt(INT_MAX)"],
  ])("overflow a callee's %s in %s unless %s", (type, sum, test) => {
    expectEvidence(
      "outside",
      `${type} next(${type} n) { [[|if (${test})]] return ${sum}; return 0; }
       ${type} f(int s) { ${type} n; recv(s, &n, sizeof n, 0); return next(n); }`,
    );
  });

  it("are missing from the rest of an array that is set in part", () => {
    expectEvidence(
      "set in part",
      "int f(void) { int a[10], s = 0; for (int i = 0; i < [[5|10]]; i++) a[i] = i; for (int i = 0; i < 10; i++) s += a[i]; return s; }",
    );
  });
});
