import { describe, expect, it } from "vitest";
import { expectTwins, hazardsIn, rulesIn } from "./helpers.js";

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

it("takes a loop over pairs to know that they are whole", () => {
  const sum = (step: number) =>
    rulesIn({
      "a.cpp": `int f(std::vector<int> &v) { int s = 0; for (size_t i = 0; i < v.size(); i += ${step}) s += v[i + 1]; return s; }`,
    });
  expect([sum(1), sum(2)]).toEqual([["container-index"], []]);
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

  it("are missing from a variable that is given to be read", () => {
    expectEvidence(
      "shown",
      "struct id { int n; }; void get(struct id *), put(const struct id *); void f(void) { struct id a; [[|get(&a);]] put(&a); }",
    );
  });

  it("are missing from the rest of an array that is set in part", () => {
    expectEvidence(
      "set in part",
      "int f(void) { int a[10], s = 0; for (int i = 0; i < [[5|10]]; i++) a[i] = i; for (int i = 0; i < 10; i++) s += a[i]; return s; }",
    );
  });
});

describe("flaws that maintainers have fixed", () => {
  it.each([
    [
      "copied",
      (set) =>
        `void done(int); void f(int n) { int ok; if (n) { ok = 0; goto out; } ${set && "ok = 1;"} out: done(ok); }`,
    ],
    [
      "member",
      (set) => `struct reply { char status; short handle; }; void put(const void *, int);
       void f(void) { struct reply r; r.status = 1; ${set && "r.handle = 0;"} put(&r, sizeof r); }`,
    ],
  ])("an unset value that is given away is a hazard as %s, though not by default", (evidence, program) => {
    expect(hazardsIn(program("")).map((hazard) => hazard.evidence)).toEqual([evidence]);
    expect([rulesIn(program("")), hazardsIn(program("set"))]).toEqual([[], []]);
  });

  twinsIn("a.c", [
    [
      "bits that are added to an unset element",
      "uninitialised-value",
      "void put(void *); void f(void) { struct { char d[4]; } s; s.d[0] = 1; [[|s.d[1] = 0;]] s.d[1] |= 4; put(&s); }",
    ],
    [
      "an index that counts down and is tested too late",
      "out-of-bounds-read",
      "int f(int *a, int n) { int i = n; for (; [[!a[i] && i >= 0|i >= 0 && !a[i] ]]; i--); return i; }",
    ],
    [
      "a text that is always too long",
      "out-of-bounds-write",
      'void f(unsigned a, unsigned b) { char s[ [[17|40]] ]; sprintf(s, "%8.8x-%8.8x", a, b); puts(s); }',
    ],
    [
      "a divisor that is tested too late",
      "division-by-zero",
      "int f(int a, int n) { [[|if (!n) return 0;]] int q = a / n; if (!n) return 0; return q; }",
    ],
    [
      "a change of units that is widened too late",
      "arithmetic-overflow",
      "long f(int seconds) { long micro = [[|(long)]]seconds * 1000000; return micro; }",
    ],
    [
      "a test for overflow that needs it",
      "arithmetic-overflow",
      "int f([[int|unsigned]] a, [[int|unsigned]] n) { return a + n < a ? -1 : a + n; }",
    ],
  ]);
});

describe("sound code that was once reported", () => {
  it.each([
    [
      "a copy of the rest of a line",
      `char *dup(const char *s) { size_t n = strlen(s); char *r = malloc(n + 1); if (r) memcpy(r, s, n + 1); return r; }
       char *f(FILE *in) { char b[128], *p; if (!fgets(b, sizeof b, in)) return 0; p = b + strspn(b, " ");
         return strncmp(p, "name ", 5) ? 0 : dup(p + 5); }`,
    ],
    [
      "a line that is trimmed from its end",
      `void f(FILE *in) { char b[128]; long i; if (!fgets(b, sizeof b, in)) return;
         for (i = (long)strlen(b) - 1; i >= 0; --i) if (!isspace(b[i])) break; b[++i] = 0; puts(b); }`,
    ],
    [
      "a table that ends in null",
      'const char *names[] = { "a", "b", 0 }; void f(void) { for (int i = 0; i < 15 && names[i]; i++) puts(names[i]); }',
    ],
    [
      "a minimum whose macro calls twice",
      `#define min(a, b) ((a) < (b) ? (a) : (b))
       int length(const unsigned short *p) { return ntohs(p[1]); }
       void f(const unsigned short *p) { char b[64]; size_t n = min((size_t)length(p), sizeof b); memcpy(b, p, n); }`,
    ],
    [
      "a callee's test against its caller's limit",
      `struct attr { unsigned short type; }; void keep(struct attr **all, int most, struct attr *a) { if (a->type <= most) all[a->type] = a; }
       void f(int s) { struct attr a, *all[6]; recv(s, &a, sizeof a, 0); keep(all, 5, &a); }`,
    ],
    [
      "a result that is only tested for failure",
      "int decode(char *); int f(void) { char b[64]; int n = decode(b); if (n <= 0) return 0; return b[n - 2]; }",
    ],
    [
      "a small count that is added to a length",
      "void *f(int s, void *p, unsigned held) { char b[256]; int n = recv(s, b, sizeof b, 0); return n > 0 ? realloc(p, held + n) : 0; }",
    ],
    [
      "a row of a table of texts",
      'void f(void) { char all[3][5] = { "none", "this", "that" }, one[5]; strcpy(one, all[0]); puts(one); }',
    ],
    [
      "a value that a table's mask has bounded",
      `extern unsigned masks[]; int counts[8];
       void f(int s) { unsigned n; recv(s, &n, sizeof n, 0); unsigned char bits = n & masks[3]; counts[bits]++; }`,
    ],
    [
      "an output that is passed on among variadic arguments",
      `int vcall(va_list); int call(const char *name, ...) { va_list l; va_start(l, name); return vcall(l); }
       int cast(int **out) { return call("cast", out); } int f(void) { int *p; return cast(&p) ? 0 : *p; }`,
    ],
    [
      "a buffer that a loop prints into",
      `int f(const char *d, int n) { char b[99], *p = b; for (int i = 0; i < n; i++) sprintf(p + 2 * i, "%02x", d[i]); return strlen(p); }`,
    ],
    [
      "a union that is filled through another member",
      "void get(int *); int f(void) { union { int n; char name[8]; } u; get(&u.n); return unlink(u.name); }",
    ],
    [
      "a vector that is set by its parts",
      "typedef float four __attribute__((vector_size(16))); float f(void) { four v; v[0] = 1; return v[0]; }",
    ],
    [
      "a hash of many rounds, each of which uses the last twice",
      `int seen[4]; int f(const unsigned char *p) { unsigned h = ntohs(*p); ${"h = h << 9 | h >> 23; ".repeat(64)} return seen[h]; }`,
    ],
    [
      "elements that a macro which is not in sight sets",
      "int f(void) { int r[2]; cpu_id(0, r[0], r[1]); return r[1]; }",
    ],
    ["the editor that a user has chosen", 'void f(void) { char *e = getenv("EDITOR"); if (e) system(e); }'],
  ])("%s", (_, code) => expect(rulesIn(code)).toEqual([]));
});
