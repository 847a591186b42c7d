import { describe, expect, it } from "vitest";
import { expectTwins, hazardsIn, reportedIn } from "./helpers.js";

/** Paths that real code rules out in ways that are easy to miss, each beside the flaw that it resembles. */

describe("a condition that is tested twice", () => {
  it.each([
    [
      "a member of what a call gave",
      "memory-leak",
      `struct c { int on, other; }; struct c *get(void); void work(struct c *);
       void f(void) { struct c *c = get(); char *p = 0; if (c->on) p = malloc(8); work(c);
         if (c->[[other|on]]) { puts("done"); free(p); } }`,
    ],
    [
      "a predicate that is not in sight",
      "uninitialised-value",
      "int f(int k) { int v; if (is_ready(k)) v = 1; work(); if (!is_ready([[k + 1|k]])) return 0; return v; }",
    ],
    [
      "but not where the first test leaves",
      "memory-leak",
      `int f(int k) { char *p = malloc(8); if (has_error(k)) { free(p); return -1; } work();
         if (has_error(k)) { [[|free(p);]] return -1; } free(p); return 0; }`,
    ],
    [
      "but not where it decides nothing about the flaw",
      "memory-leak",
      `int f(int k) { char *p = malloc(8); if (!p) return -1; if (is_loud(k)) puts("a"); if (!is_loud(k)) puts("b");
         if (failed()) { [[|free(p);]] return -1; } free(p); return 0; }`,
    ],
    [
      "but not where its variable has changed",
      "uninitialised-value",
      "int f(int k) { int v; if (is_ready(k)) v = 1; [[k = next();|]] if (!is_ready(k)) return 0; return v; }",
    ],
  ])("is taken to agree with itself: %s", (_, rule, code) => expectTwins(rule, code));
});

it.each([
  [
    "a lock that could not be taken is not held",
    "lock-held-on-exit",
    `pthread_mutex_t m; int f(int k) { if (pthread_mutex_lock(&m) != 0) return -1; [[if (k) return -1;|]]
       pthread_mutex_unlock(&m); return 0; }`,
  ],
  [
    "C11's locks succeed with thrd_success",
    "lock-held-on-exit",
    `mtx_t m; int f(int k) { if (mtx_trylock(&m) != thrd_success) return -1; [[if (k) return -1;|]] mtx_unlock(&m); return 0; }`,
  ],
  [
    "a call that does not fail leads to no leak",
    "memory-leak",
    `int f(pthread_mutex_t *m) { char *p = malloc(8); if (!p) return -1; if ([[start(m)|pthread_mutex_init(m, 0)]]) return -1;
       free(p); return 0; }`,
  ],
  [
    "X11's truth values are numbers",
    "double-free",
    "void drop(char *p, int all) { if (all) free(p); } void f(char *p) { drop(p, [[True|False]]); free(p); }",
  ],
  [
    "a call with too few arguments is of another function",
    "null-dereference",
    {
      "a.c": "int f(void) { int *p = 0; return first([[p, 1|p]]); }",
      "b.c": "int first(int *p, int k) { return *p; }",
    },
  ],
  [
    "a test's stand-in is not the library's function",
    "null-dereference",
    {
      "a.c": "int f(void) { int *p = 0; return lib_get(&p) ? 0 : *p; }",
      "a_test.c": "int lib_get(int **p) { return 0; }",
      "b.c": "[[int lib_get(int **p) { return 0; }|]]",
    },
  ],
  [
    "an assertion that is not in sight holds",
    "use-before-null-test",
    'int f(void) { int *p = find(); [[|LIB_ASSERT("none", p != 0);]] int v = *p; if (!p) return -1; return v; }',
  ],
  [
    "a check that gives no answer has bounded its number",
    "size-overflow",
    `void check_size(unsigned n, unsigned each) { if ((unsigned long long)n * each / 2 > limit()) exit(1); }
     void *f(int s) { unsigned n; recv(s, &n, sizeof n, 0); [[|check_size(n, 16);]] return malloc(n * 16u); }`,
  ],
  [
    "a reallocator that is not in sight takes the old block",
    "memory-leak",
    `int f(int n) { char *p = malloc(8); if (!p) return -1; char *q = [[lib_copy|lib_realloc]](p, n);
       if (!q) { free(p); return -1; } if (n > 9) { free(q); return -1; } free(q); [[free(p);|]] return 0; }`,
  ],
  [
    "a setter whose answer is ignored has taken its value",
    "memory-leak",
    `struct o { char *v; int n; }; int obj_set_value(struct o *o, char *v) { if (o->n) { o->v = v; return 0; } note(); note(); return 1; }
     void f(struct o *o) { [[if (obj_set_value(o, strdup("a"))) puts("no");|obj_set_value(o, strdup("a"));]] }`,
  ],
  [
    "a caller gives a place for what it asks for",
    "memory-leak",
    `int f(char **out, int *size) { char *p = malloc(8); if (!p) return -1; if ([[wanted()|out]]) *out = p; if (size) *size = 8; return 0; }`,
  ],
  [
    "a test that only guards another use of an argument is needless",
    "null-dereference",
    "int f(int *p) { int v = 0; [[if (!p) v = report();|v = p ? p[1] : 0;]] return v + *p; }",
  ],
  [
    "a store at address 0 is meant to crash",
    "null-dereference",
    "void f(void) { [[char *p = 0; *p|*(volatile char *)0]] = 0; }",
  ],
  [
    "arms that each set a variable leave no other case",
    "uninitialised-value",
    "int f(int k, int j) { int v; if (k) v = 1; [[|else if (j) v = 2;]] return v; }",
  ],
  [
    "a member of a type that is not in sight may be an array",
    "uninitialised-value",
    "[[typedef struct { long *lanes; } __m128i;|]] void f(long a) { __m128i x; x.lanes[0] = a; use(&x); }",
  ],
  [
    "a handle that is set whole has its members set",
    "uninitialised-value",
    "typedef int Handle; int f(void) { Handle h[[| = get()]]; return *h.size; }",
  ],
  [
    "a macro's loop runs its body once",
    "double-free",
    `#define ONCE for (int once = more(); once; once = more())
     void f(char *p) { [[for (int once = more(); once; once = more())|ONCE]] free(p); }`,
  ],
  [
    "a loop tells a literal from a block before it frees",
    "invalid-free",
    'void f(int k) { [[|while (next())]] { char *p = k ? "a" : get(); if (owns()) free(p); } }',
  ],
  [
    "a switch lists every value",
    "out-of-bounds-read",
    "int t[2]; int f(int k) { int i = -1; switch (k) { case 1: i = 0; break; case 2: i = 1; break; [[default: break;|]] } return t[i]; }",
  ],
  [
    "a block is as long as its count, however the counting went",
    "out-of-bounds-write",
    "char *f(int k) { int n = 1; if (wide()) n += k; char *p = malloc([[1|n]]); if (p && also_wide()) p[1] = 0; return p; }",
  ],
  [
    "a callee keeps to the text that it moves about in",
    "out-of-bounds-read",
    `char after(char *s) { return s[strlen(s) + 1]; }
     int f(char *t) { char *s = strdup(t); if (!s) return 0; int c = [[s[strlen(s) + 1]|after(s)]]; free(s); return c; }`,
  ],
  [
    "a block is read into by its own size",
    "out-of-bounds-write",
    "char *f(int in) { unsigned long n; read(in, &n, sizeof n); char *p = malloc([[64|n]]); if (p) read(in, p, (int)n); return p; }",
  ],
  [
    "a tool is there to run the command that it is given",
    "command-injection",
    `int main(int argc, char **argv) { char b[64]; if (argc < 2 || !geteuid() || getppid() == 1) return 1;
       snprintf(b, sizeof b, "ls %s", argv[1]); return system([[b|argv[1]]]); }`,
  ],
  [
    "a flaw two calls down, behind a test, is a guess",
    "null-dereference",
    `int get(int *p) { return *p; } int outer(int *p) { return get(p); }
     int f(void) { int *p = find(); if (!p) puts("none"); return [[get|outer]](p); }`,
  ],
  [
    "a goto can jump past an initialiser",
    "uninitialised-value",
    "int f(int k) { [[|char *p = 0;]] if (k) goto out; [[char *|]]p = malloc(3); use(p); out: free(p); return 0; }",
  ],
  [
    "arms that each release a block leave no other case",
    "memory-leak",
    `void f(int k) { char *p = malloc(8); if (k == 1) { send_now(); free(p); } [[|else if (k == 2) { wait(); free(p); }]] }`,
  ],
  [
    "a new descriptor is not the one that the caller gave",
    "resource-leak",
    `int f(int given) { int fd = open("a", 0); if (fd < 0) return -1; if ([[wanted()|fd != given]]) { note(); close(fd); } return 0; }`,
  ],
  [
    "a template's reference takes any variable",
    "uninitialised-value",
    {
      "a.cpp": `struct P { [[|template <class T> bool get(const char *name, T &item) const;]] int get(const char *name, unsigned index) const; };
        void f(P &p) { long size; p.get("size", size); }`,
    },
  ],
  [
    "C++ builds a returned object in its caller's place",
    "stack-address-escape",
    {
      "a.cpp": "struct L { void *next; }; L f() { char text[8]; L list; list.next = [[text|&list]]; return list; }",
    },
  ],
  [
    "a bound on a sum of outside numbers needs a test for wrapping",
    "arithmetic-overflow",
    `int f(int in, unsigned size) { unsigned start, length; recv(in, &start, 4, 0); recv(in, &length, 4, 0);
       [[|if (start + length < start) return -1;]] if (start + length > size) return -1; return 0; }`,
  ],
  [
    "a callee's precondition holds",
    "memory-leak",
    `#define return_val_if_fail(test, value) do { if (!(test)) return value; } while (0)
     char *kept; int keep(char *p) { [[if (!ready()) return -1;|return_val_if_fail(ready(), -1);]] kept = p; return 0; }
     int f(void) { char *p = malloc(8); if (!p) return -1; if (keep(p)) return -1; return 0; }`,
  ],
  [
    "a pointer does not wrap",
    "arithmetic-overflow",
    "int f(char *p, char *end, size_t n) { return [[p + n < p|p + n < end]]; }",
  ],
])("%s", (_, rule, code) => expectTwins(rule, code));

describe("a way out that loses several resources", () => {
  const harmsIn = (code) => reportedIn(code).map(({ witness }) => witness.at(-1).message);

  it("has a hazard for each, which names it", () => {
    const code = `int f(int k) {
      char *a = malloc(1);
      char *b;
      if (asprintf(&b, "b") < 0) abort();
      if (k) return -1;
      free(a); free(b); return 0; }`;
    expect(harmsIn(code).sort()).toEqual([
      "The function leaves from here without freeing a.",
      "The function leaves from here without freeing b.",
    ]);
  });

  it("names the array that a call has filled", () => {
    const code = "int f(void) { int fds[2]; int res = pipe(fds); if (res < 0) return -1; return 0; }";
    expect(harmsIn(code)).toEqual(["The function leaves from here without releasing what fds holds."]);
  });

  it("has one for a variable, whichever call filled it", () => {
    const code = `int f(int k, int j) { char *a;
      if (j) a = malloc(1);
      else a = strdup("a");
      if (k) return -1;
      free(a); return 0; }`;
    expect(hazardsIn(code)).toHaveLength(1);
  });
});
