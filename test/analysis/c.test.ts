import { describe, expect, it } from "vitest";
import { expectTwins, reportedIn, rulesIn } from "./helpers.js";

const NEW = "char *p = malloc(8); if (!p) return -1;";

describe("a project's own", () => {
  it.each([
    [
      "free",
      "use-after-free",
      "void zfree(void *p) { if (p) free(p); } void f(char *p) { [[zfree(p); p[0] = 0|p[0] = 0; zfree(p)]]; }",
    ],
    [
      "free of a block with a header",
      "use-after-free",
      "void zfree(void *p) { if (!p) return; free((char *)p - 8); } void f(char *p) { [[zfree(p);|]] p[0] = 0; }",
    ],
    [
      "free behind three wrappers",
      "double-free",
      "void a(void *p) { free(p); } void b(void *p) { a(p); } void c(void *p) { b(p); } void f(char *p) { c(p); [[free(p);|]] }",
    ],
    [
      "free behind a macro",
      "double-free",
      "#define DROP(x) do { free(x); [[|x = NULL;]] } while (0)\nvoid f(char *p) { DROP(p); DROP(p); }",
    ],
    [
      "free that clears its argument",
      "double-free",
      "void drop(char **p) { free(*p); [[|*p = NULL;]] } void f(char *p) { drop(&p); drop(&p); }",
    ],
    [
      "free that a flag asks for",
      "use-after-free",
      "void end(char *p, int owns) { if (owns) free(p); } void f(char *p) { end(p, [[1|0]]); *p = 0; }",
    ],
    [
      "free on failure",
      "double-free",
      "int add(char *p) { if (full()) { [[free(p);|]] return -1; } return 0; } void f(char *p) { if (add(p) < 0) free(p); }",
    ],
    [
      "free in a local pointer",
      "use-after-free",
      "void keep(void *p) {} void f(char *p) { void (*end)(void *) = [[free|keep]]; end(p); *p = 0; }",
    ],
    [
      "free in a global pointer",
      "use-after-free",
      "void keep(void *p) {} static void (*end)(void *) = [[free|keep]]; void f(char *p) { end(p); *p = 0; }",
    ],
    [
      "free in a table of operations",
      "use-after-free",
      "struct ops { void (*end)(char *); }; static void end(char *p) { [[free(p)|*p = 0]]; } struct ops all = { .end = end }; void f(struct ops *o, char *p) { o->end(p); *p = 0; }",
    ],
    [
      "function that is only named as a free",
      "use-after-free",
      "void thing_free(char *p) { [[free(p)|*p = 0]]; } void f(char *p) { thing_free(p); *p = 1; }",
    ],
    [
      "allocator",
      "memory-leak",
      "void *get(size_t n) { return malloc(n); } int f(int n) { char *p = get(8); if (!p) return -1; [[if (n) return -1;|]] free(p); return 0; }",
    ],
    [
      "allocator's size",
      "out-of-bounds-write",
      "void *get(size_t n) { void *p = malloc(n); if (!p) abort(); return p; } void f(void) { char *p = get(8); p[ [[8|7]] ] = 0; free(p); }",
    ],
    [
      "allocator that may fail",
      "unchecked-null-result",
      "void *get(size_t n) { void *p = malloc(n); [[|if (!p) abort();]] return p; } void f(void) { char *p = get(8); *p = 0; free(p); }",
    ],
    [
      "allocator behind a macro",
      "memory-leak",
      "#define NEW(T) ((T *)calloc(1, sizeof(T)))\nint f(void) { int *p = NEW(int); if (!p) return -1; *p = 1; [[|free(p);]] return 0; }",
    ],
    [
      "allocator in a global pointer",
      "memory-leak",
      "static void *(*get)(size_t) = malloc; int f(int n) { char *p = get(8); if (!p) return -1; [[if (n) return -1;|]] free(p); return 0; }",
    ],
    [
      "opener",
      "resource-leak",
      'FILE *get(void) { return fopen("a", "r"); } int f(int n) { FILE *in = get(); if (!in) return -1; [[if (n) return -1;|]] return fclose(in); }',
    ],
    [
      "exit",
      "null-dereference",
      'void die(const char *why) { puts(why); [[|exit(1);]] } int f(int *p) { if (!p) die("none"); return *p; }',
    ],
    [
      "exit at some levels",
      "null-dereference",
      "void say(int level) { if (level > 2) abort(); } int f(int *p) { if (!p) say([[1|3]]); return *p; }",
    ],
    [
      "declared exit",
      "null-dereference",
      "void stop(void) [[|__attribute__((noreturn))]]; int f(int *p) { if (!p) stop(); return *p; }",
    ],
    [
      "assertion",
      "null-dereference",
      '#define NEED(x) do { if (!(x)) [[puts(#x)|abort()]]; } while (0)\nint f(int *p) { if (!p) puts("none"); NEED(p); return *p; }',
    ],
    [
      "transfer to an object",
      "memory-leak",
      `struct s { char *p; }; void give(struct s *s, char *p) { [[*p = 0|s->p = p]]; } int f(struct s *s) { ${NEW} give(s, p); return 0; }`,
    ],
    [
      "transfer to a global",
      "memory-leak",
      `char *last; void give(char *p) { [[*p = 0|last = p]]; } int f(void) { ${NEW} give(p); return 0; }`,
    ],
    [
      "transfer on success only",
      "memory-leak",
      `struct s { char *p; }; int give(struct s *s, char *p) { if (s->p) return -1; s->p = p; return 0; } int f(struct s *s) { ${NEW} if (give(s, p) < 0) { [[|free(p);]] return -1; } return 0; }`,
    ],
    [
      "range of results",
      "out-of-bounds-read",
      "int t[8]; int slot(int s) { unsigned n; recv(s, &n, sizeof n, 0); return n % [[9|8]]; } int f(int s) { return t[slot(s)]; }",
    ],
    [
      "loop macro",
      "use-after-free",
      "struct n { struct n *next; };\n#define EACH(p, h) for (p = h; p; p = p->next)\n#define EACH_SAFE(p, h) for (p = h; p && (q = p->next, 1); p = q)\nvoid f(struct n *h) { struct n *p, *q; [[EACH|EACH_SAFE]](p, h) free(p); }",
    ],
  ])("%s: %s", (_, rule, code) => expectTwins(rule, code));

  const MEMORY = {
    "include/mem.h": "void *zmalloc(size_t); void zfree(void *); void panic(void);\n#define zdrop(p) zfree(p)\n",
    "lib/mem.c":
      "void panic(void) { abort(); } void *zmalloc(size_t n) { void *p = malloc(n); if (!p) panic(); return p; } void zfree(void *p) { free(p); }",
  };

  it.each([
    ["use-after-free", "[[zfree(q);|]] q[0] = 0"],
    ["double-free", "zdrop(q); [[zdrop(q);|]]"],
    ["memory-leak", "char *p = zmalloc(8); *p = 0; [[if (!q) return;|]] zfree(p)"],
    ["out-of-bounds-write", "char *p = zmalloc(8); memset(p, 0, [[9|8]]); zfree(p)"],
    ["null-dereference", 'if (!q) [[puts("none")|panic()]]; *q = 0'],
  ])("functions in another file: %s", (rule, body) =>
    expectTwins(rule, { ...MEMORY, "src/a.c": `#include "mem.h"\nvoid f(char *q) { ${body}; }` }),
  );

  it("static function hides another file's of its name", () => {
    expectTwins("use-after-free", {
      "a.c": "[[|static void end(char *p) {}]] void f(char *p) { end(p); *p = 0; }",
      "b.c": "void end(char *p) { free(p); }",
    });
  });
});

describe("correlated tests", () => {
  it.each([
    ["double-free", "if (n > 3) free(q); work(); if (n [[>= 3|<= 3]]) free(q)"],
    ["use-after-free", "int gone = 0; if (n) { free(q); [[|gone = 1;]] } if (!gone) *q = 0"],
    ["uninitialised-value", "int v; if (n == 1) v = 1; work(); if ([[n != 1|n == 1]]) return v"],
    ["uninitialised-value", "int v; if (n & 4) v = 1; work(); if ([[!(n & 4)|n & 4]]) return v"],
    ["null-dereference", "int has = q != NULL; work(); if ([[!|]]has) return *q"],
    ["memory-leak", "char *p = NULL; if (n) p = malloc(8); work(); if ([[n > 1|n]]) free(p)"],
    ["invalid-free", "char b[8], *p = b; if (n > 8) p = malloc(n); if (n [[>=|>]] 8) free(p)"],
    ["double-free", "switch (n) { case 1: free(q); break; default: break; } if (n [[==|!=]] 1) free(q)"],
  ])("%s: %s", (rule, body) => expectTwins(rule, `int f(char *q, int n) { ${body}; return 0; }`));
});

describe("a branch that no run takes", () => {
  const LEAST = "static int least(int m, int n) { return m < n ? m : n; }";

  it.each([
    ["by a remainder's range", "if (n < 0 || n > 1) return; if ((n + 2) % 9 == [[2|1]]) free(p)"],
    ["by a callee's choice between constants", "if (least(6, 8) == [[6|0]]) free(p)"],
    ["by a callee's choice between ranges", "if (n < 0 || n > 1) return; if (least(n + 3, 4) == [[3|2]]) free(p)"],
  ])("%s", (_, body) => expectTwins("use-after-free", `${LEAST} void f(char *p, int n) { ${body}; *p = 0; }`));
});

describe("error paths", () => {
  it.each([
    ["memory-leak", `${NEW} if (step()) goto [[out|undo]]; r = 0; undo: free(p); out: return r`],
    ["double-free", `${NEW} if (step()) { free(p); [[|p = NULL;]] goto out; } r = 0; out: free(p); return r`],
    ["uninitialised-value", "char *p[[| = NULL]]; if (step()) goto out; p = malloc(8); r = 0; out: free(p); return r"],
    ["null-dereference", "int *p = malloc(4); if (!p) goto [[undo|out]]; *p = 0; undo: r = *p; free(p); out: return r"],
    [
      "resource-leak",
      'int d = open("a", 0); if (d < 0) goto out; if (step()) goto [[out|undo]]; r = 0; undo: close(d); out: return r',
    ],
    ["memory-leak", `${NEW} [[|free(p);]] p = malloc(16); free(p); return 0`],
    ["memory-leak", `${NEW} char *q = realloc(p, 16); if (!q) { [[|free(p);]] return -1; } free(q); return 0`],
    [
      "memory-leak",
      `${NEW} [[p = realloc(p, 16); if (!p) return -1;|char *q = realloc(p, 16); if (q) p = q;]] free(p); return 0`,
    ],
    [
      "use-after-free",
      `${NEW} char *q = realloc(p, 16); if (!q) { free(p); return -1; } *[[p|q]] = 0; free(q); return 0`,
    ],
  ])("%s: %s", (rule, body) => expectTwins(rule, `int f(void) { int r = -1; ${body}; }`));

  it("lose a member that realloc's result is written over", () => {
    expectTwins(
      "memory-leak",
      "struct s { char *p; }; int grow(struct s *s, size_t n) { [[s->p = realloc(s->p, n); if (!s->p) return -1;|char *p = realloc(s->p, n); if (!p) return -1; s->p = p;]] return 0; }",
    );
  });

  it("run a cleanup attribute", () => {
    expectTwins(
      "memory-leak",
      "static void drop(char **p) { free(*p); } int f(void) { [[|__attribute__((cleanup(drop)))]] char *p = malloc(8); if (!p) return -1; *p = 0; return 0; }",
    );
  });
});

describe("out-parameters", () => {
  const CALLEES = `int get(int *out) { if (busy()) return -1; *out = 1; return 0; }
int make(char **out) { char *p = malloc(8); if (!p) return -1; *out = p; return 0; }`;

  it.each([
    ["uninitialised-value", "int v; if (get(&v) [[<|==]] 0) return v"],
    ["uninitialised-value", "int v; [[|unseen(&v);]] return v"],
    ["memory-leak", "char *p; if (make(&p)) return -1; [[if (n) return -1;|]] free(p)"],
    ["uninitialised-value", "char *p[[| = NULL]]; if (make(&p)) { free(p); return -1; } free(p)"],
    ["memory-leak", 'char *p; if (asprintf(&p, "%d", n) < 0) return -1; [[if (n) return -1;|]] free(p)'],
  ])("%s: %s", (rule, body) => expectTwins(rule, `${CALLEES} int f(int n) { ${body}; return 0; }`));
});

describe("reference counts", () => {
  const COUNTED = `struct o { int refs, n; };
struct o *make(void) { struct o *o = malloc(sizeof *o); if (!o) abort(); o->refs = 1; o->n = 0; return o; }
void hold(struct o *o) { o->refs++; }
void put(struct o *o) { if (--o->refs == 0) free(o); }`;

  it.each([
    ["memory-leak", "struct o *o = make(); [[if (n) return -1;|]] put(o)"],
    ["use-after-free", "hold(given); [[free|put]](given); n = given->n"],
  ])("%s: %s", (rule, body) => expectTwins(rule, `${COUNTED} int f(struct o *given, int n) { ${body}; return n; }`));
});

describe("locks", () => {
  const LOCKED = `struct s { pthread_mutex_t m, other; };
void take(struct s *s) { pthread_mutex_lock(&s->m); }
void give(struct s *s) { pthread_mutex_unlock(&s->m); }`;

  it.each([
    ["lock-held-on-exit", "take(s); if (n) { [[|give(s);]] return -1; } give(s)"],
    ["lock-held-on-exit", "take(s); if (n) goto [[out|undo]]; give(s); return 0; undo: give(s); out: return -1"],
    ["lock-held-on-exit", "if (pthread_mutex_trylock(&s->m)) return -1; [[if (n) return -1;|]] give(s)"],
    ["double-lock", "take(s); if (n) give(s); [[|if (!n)]] give(s)"],
    ["double-lock", "pthread_mutex_lock(&s->m); pthread_mutex_lock(&s->[[m|other]])"],
    ["double-lock", "if (n) take(s); work(); if (n) give(s); [[if (n) give(s)|]]"],
  ])("%s: %s", (rule, body) => expectTwins(rule, `${LOCKED} int f(struct s *s, int n) { ${body}; return 0; }`));
});

describe("with no body in sight, the other callers", () => {
  const callers = (count: number, body: string) =>
    Array.from({ length: count }, (_, at) => `void c${at}(void) { struct t *p = obtain(); ${body} }`).join("\n");
  const evidenceOf = (body: string, others: string) =>
    reportedIn({
      "t.h": "struct t { int n; }; struct t *obtain(void); void t_free(struct t *);",
      "a.c": `#include "t.h"\nint f(int n) { struct t *p = obtain(); ${body} }`,
      "b.c": `#include "t.h"\n${others}`,
    }).map(({ rule, evidence }) => `${rule} by ${evidence}`);

  it.each([
    [8, 0, ["unchecked-null-result by convention"]],
    [2, 0, []],
    [8, 8, []],
  ])("of which %i test a result and %i do not, give %j", (keepers, others, expected) => {
    const text = `${callers(keepers, "if (p) p->n = 1;")} ${callers(others, "p->n = 1;").replaceAll("void c", "void d")}`;
    expect(evidenceOf("return p->n;", text)).toEqual(expected);
  });

  it.each([
    [6, 0, ["memory-leak by convention"]],
    [1, 0, []],
    [6, 6, []],
  ])("of which %i release a result and %i do not, give %j", (keepers, others, expected) => {
    const text = `${callers(keepers, "if (p) t_free(p);")} ${callers(others, "if (p) p->n = 1;").replaceAll("void c", "void d")}`;
    expect(evidenceOf("if (!p) return -1; return p->n;", text)).toEqual(expected);
  });

  it("ask nothing of one that hands the result on", () => {
    expect(evidenceOf("extern struct t *last; last = p; return 0;", callers(6, "if (p) t_free(p);"))).toEqual([]);
  });

  it("are not needed where the function itself releases it on success", () => {
    const body = "if (!p) return -1; if (n < 0) return -1; p->n = n; t_free(p); return 0;";
    expect(evidenceOf(body, "")).toEqual(["memory-leak by presumed"]);
  });
});

describe("an owner's members", () => {
  const OWNER = 'struct s { char *a, *b; }; void set(struct s *s) { s->a = strdup("a"); s->b = strdup("b"); }';

  it.each([
    ["member-leak", "void drop(struct s *s) { free(s->a); [[|free(s->b);]] free(s); }"],
    [
      "member-leak",
      "void z(void *p) { free(p); } void drop(struct s *s) { if (!s) return; z(s->a); [[|z(s->b);]] z(s); }",
    ],
    ["use-after-free", "void drop(struct s *s) { free(s->a); [[free(s); free(s->b)|free(s->b); free(s)]]; }"],
    [
      "memory-leak",
      "void f(void) { struct s *s = malloc(sizeof *s); if (!s) return; s->a = malloc(8); [[|free(s->a);]] free(s); }",
    ],
  ])("%s: %s", (rule, code) => expectTwins(rule, `${OWNER}\n${code}`));
});

describe("the library's rows", () => {
  it.each([
    ["resource-leak", 'int d = open("a", 0); if (d < 0) return -1; dup2(d, 0); [[|close(d);]]'],
    ["memory-leak", "struct ifaddrs *a; if (getifaddrs(&a) != 0) return -1; [[if (n) return -1;|]] freeifaddrs(a)"],
    ["memory-leak", "struct ifaddrs *a; if (getifaddrs(&a) == -1) return -1; [[if (n) return -1;|]] freeifaddrs(a)"],
    ["memory-leak", "struct ifaddrs *a; if (getifaddrs(&a) < 0) return -1; [[if (n) return -1;|]] freeifaddrs(a)"],
    [
      "resource-leak",
      'HKEY k; if (RegOpenKeyExA(0, "a", 0, 0, &k) != ERROR_SUCCESS) return -1; [[if (n) return -1;|]] RegCloseKey(k)',
    ],
    ["resource-leak", 'sqlite3 *d; if (sqlite3_open("a", &d)) { [[|sqlite3_close(d);]] return -1; } sqlite3_close(d)'],
    ["double-free", 'free(q); if (execl("/bin/ls", "ls", NULL) [[==|!=]] -1) free(q)'],
  ])("%s: %s", (rule, body) => expectTwins(rule, `int f(char *q, int n) { ${body}; return 0; }`));

  it.each(["localtime(t)->tm_year", "gmtime(t)->tm_year", "*ctime(t)"])("ask for no test of %s", (use) => {
    expect(rulesIn(`int f(time_t *t) { return ${use}; }`)).toEqual([]);
  });
});

describe("an idiom that is no flaw:", () => {
  it.each([
    [
      "a transparent union",
      "double-free",
      `struct a { long set, unset; }; union any { struct a *a; void *v; } __attribute__((transparent_union));
       long get(union any u) { return u.a->unset; } void drop(union any u) { free(u.a); }
       long f(struct a *p) { struct a a; a.unset = 1; drop(p); [[free(p);|]] return get(&a); }`,
    ],
    [
      "an error handler behind a pointer",
      "null-dereference",
      `struct o { void (*error)(void), (*note)(void); };
       int f(struct o *o, int *p) { if (!p) o->[[note|error]](); return *p; }`,
    ],
    [
      "a callee's own lock",
      "double-lock",
      `pthread_mutex_t m; void drop(pthread_mutex_t *l) { pthread_mutex_unlock(l); } void work(void) { take(); drop(&m); }
       void f(void) { [[drop(&m); drop(&m);|work(); work();]] }`,
    ],
    [
      "a number decoded twice",
      "out-of-bounds-write",
      "void f(unsigned short *h, char *d) { char b[64]; if (ntohs(h[ [[1|0]] ]) > 64) return; memcpy(b, d, ntohs(h[0])); }",
    ],
    [
      "a unit test that fails",
      "memory-leak",
      `#define FAIL_IF(c) if (c) return 0
       int [[parse|parse_test]](void) { char *p = malloc(8); FAIL_IF(rand() == 3); free(p); return 1; }`,
    ],
  ])("%s", (_, rule, code) => expectTwins(rule, code));

  it("an exit whose prototype is not in sight", () => {
    expectTwins("double-free", {
      "a.c": "void f(char *p, int bad) { if (bad) { free(p); die(); } free(p); }",
      "b.c": "[[|__attribute__((noreturn))]] void die(void) { leave(); }",
    });
  });

  it("a second overrun of one buffer with no branch between", () => {
    expect(rulesIn("void f(void) { char b[4];\n b[4] = 0;\n b[5] = 0; }")).toEqual(["out-of-bounds-write"]);
  });
});

describe("a guess that is not made:", () => {
  it("that a header's callee is a test's stand-in", () => {
    expectTwins("unchecked-null-result", {
      "src/a.h": "void oom(void); static inline void need(void *p) { if (!p) oom(); }",
      "src/a.c": '#include "a.h"\nint *f(void) { int *p = malloc(4); need(p); *p = 1; return p; }',
      "src/b.c": 'void oom(void) { [[puts("none")|exit(1)]]; }',
      "a/mock.c": '#include "../src/a.h"\nvoid oom(void) {}',
    });
  });

  it.each([
    [
      "that a check ignores its argument",
      "unchecked-null-result",
      "void f(int **q) { int *p = malloc(4); [[|check_made(p);]] *p = 1; *q = p; }",
    ],
    [
      "that a global pointer stays null",
      "null-dereference",
      "[[int *const|int *]] base = 0;\n#define current base\nint f(void) { return *current; }",
    ],
    [
      "that a callee refuses good arguments",
      "memory-leak",
      `struct l { char *p; }; int add(struct l *l, int at, char *p) { if (!l || !p || at > 1[[ + rand()|]]) return -1; l->p = p; return 0; }
       int f(struct l *l) { char *p = malloc(8); if (!p) return -1; return add(l, 0, p) < 0 ? -1 : 0; }`,
    ],
    [
      "that a wrapper frees the very pointer that it is given",
      "invalid-free",
      "void drop(char *p) { free(p - 8); } void f(void) { char *p = malloc(16); if (p) [[free|drop]](p + 8); }",
    ],
    [
      "that a callee reads past a terminator",
      "out-of-bounds-read",
      `int sum(int *v) { int n = 0; for (int i = 0; i < 15 && v[i]; i++) n++; return n; }
       int f(void) { int v[3] = {1, 2, 0}; return [[v[3] + 0|sum(v)]]; }`,
    ],
    [
      "that a list keeps a node that was unlinked",
      "use-after-free",
      `struct n { struct n *next, **back; };
       void f(struct n **head) { [[for (struct n *p = *head; p; p = p->next) {|while (*head) { struct n *p = *head;]]
         [[|*p->back = p->next;]]
         free(p); } }`,
    ],
  ])("%s", (_, rule, code) => expectTwins(rule, code));

  it("that a test tidies up after a failed check", () => {
    const code = `int test_it(int n) { ${NEW} if (n) return -1; free(p); return 0; }`;
    expect([rulesIn({ "src/a.c": code }), rulesIn({ "tests/a.c": code })]).toEqual([["memory-leak"], []]);
  });

  it("that a member is the one that it hides", () => {
    expectTwins("double-free", {
      "a.cpp": "struct A { int *d; ~A() { delete d; } }; struct B : A { [[|int *d;]] ~B() { delete d; } };",
    });
  });
});
