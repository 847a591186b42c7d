import { expect, it } from "vitest";
import { expectTwins, hazardsIn, reportedIn } from "./helpers.js";

/** C++ that was once reported, each beside the flaw that it resembles. */

const SPAN = `struct Span { char *start; Span(char *p) : start(p) {} };
  inline void *memset(const Span &to, int c, size_t n) { return fill(to.start, c, n); }`;

it.each([
  [
    "a literal with the project's own suffix is no text",
    "literal-write",
    `void f() { [[*(char *)"size"|"size"_a]] = 0; }`,
  ],
  [
    "a result whose class is not in sight copies its text",
    "use-after-free",
    `[[const char *|QString]] name() { std::string s = get(); return s.c_str(); }`,
  ],
  [
    "so does a variable",
    "use-after-free",
    `void f() { [[LPTSTR|QString]] q; { std::string s = get(); q = s.c_str(); } puts(q); }`,
  ],
  [
    "an overload of a function of C does not hide it",
    "out-of-bounds-write",
    `${SPAN} void f() { char row[32]; memset(row, 0, [[33|32]]); puts(row); }`,
  ],
  [
    "nor is the overload taken for that function",
    "out-of-bounds-write",
    `${SPAN} void f(Span s) { memset([[&s|s]], 0, 32); }`,
  ],
  [
    "a literal is no pointer to an object",
    "invalid-free",
    `struct Field; void drop([[char|Field]] *f) { free(f); } void drop(std::string name) {} void f() { drop("Cookie"); }`,
  ],
  [
    "a thrown object keeps what it owns",
    "memory-leak",
    `struct Failure { char *text; Failure(const char *t) { text = strdup(t); } };
    void f() { [[Failure("bad"); throw 1;|throw Failure("bad");]] }`,
  ],
  [
    "the next iterator outlives an erased one",
    "use-after-free",
    `int f(std::list<int> &all) { auto it = all.begin(); auto after = [[it|std::next(it)]]; all.erase(it); return *after; }`,
  ],
  [
    "`prev` moves a pointer back",
    "out-of-bounds-write",
    `void f() { int row[4]; *std::[[next|prev]](row + 3, 1) = 0; use(row); }`,
  ],
  [
    "a size that the project's own function tells bounds an index",
    "container-index",
    `template <class C> int count(const C &all);
    int f(const std::vector<int> &v, int n) { if (!v.empty()) return 0; return [[n|count(v)]] > 0 ? v[0] : 0; }`,
  ],
  [
    "a class that derives from a stream fills what it reads into",
    "uninitialised-value",
    `struct In : std::istream { In(); }; int f(In &in) { char c; in [[<<|>>]] c; return 0; }`,
  ],
  [
    "a handler that throws for nearly every error does not return",
    "double-free",
    `struct Socket { static void error(int code) { if (code) [[log(code)|throw code]]; } };
    void f(char *p) { if (wait()) { free(p); Socket::error(lastError()); } free(p); }`,
  ],
  [
    "a call that is not in sight sets a pointer that is only ever null",
    "null-dereference",
    `int f(Unseen &shader) { const char *name = nullptr; shader.get([[0|name]]); return *name; }`,
  ],
  [
    "a call that is named for throwing may have temporaries",
    "null-dereference",
    `void tell(const std::string &); void throwError(const std::string &);
    int f() { int *p = find(); if (!p) [[tell|throwError]]("none"); return *p; }`,
  ],
  [
    "a class with its own `operator new` may live in a pool",
    "memory-leak",
    `struct Pooled { [[|static void *operator new(size_t n) { return pool_take(n); }]] int kind; };
    struct Node : Pooled { Node() { kind = 1; } }; int f() { Node *node = new Node; return node->kind; }`,
  ],
  [
    "a base is initialised under another name",
    "memory-leak",
    `struct Owner : std::unique_ptr<int> { using super = std::unique_ptr<int>; Owner(int *p) : super([[|p]]) {} };
    int f() { Owner held(new int(1)); return 0; }`,
  ],
  [
    "`to_string` of an enum is the project's own",
    "format-mismatch",
    `using namespace std; enum class Kind { A }; void f([[int|Kind]] kind) { printf("%s", to_string(kind)); }`,
  ],
  [
    "a class with its own `operator delete` may come from any allocator",
    "mismatched-free",
    `struct Block { [[|static void operator delete(void *p) { free(p); }]] int kind; };
    void f() { Block *block = (Block *)malloc(sizeof(Block)); delete block; }`,
  ],
  [
    "a pointer that is null at first keeps what it is given later",
    "memory-leak",
    `void f() { SSL_CTX *ctx = nullptr; ctx = SSL_CTX_new(0); if (!ctx) return; if (!SSL_CTX_set_cipher_list(ctx, "a")) [[return|puts("bad")]]; SSL_CTX_free(ctx); }`,
  ],
  ["`None` is null", "null-dereference", `int f(int *p) { if (p == [[None|Other]]) return *p; return 0; }`],
  [
    "`__uuidof` does not evaluate its operand",
    "null-dereference",
    `void f() { int *p = nullptr; work([[copy|__uuidof]](*p)); }`,
  ],
])("%s", (_, rule, text) => expectTwins(rule, { "a.cpp": text }));

it("counts an allocation behind a named cast in the project's habit", () => {
  const files = (count: number) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, at) => [
        `f${at}.cpp`,
        `int *f${at}() { int *p = static_cast<int *>(malloc(4)); p[0] = 0; return p; }`,
      ]),
    );
  expect(reportedIn(files(2))).toHaveLength(2);
  expect(reportedIn(files(12))).toEqual([]);
});

it.each([
  [
    "new with a constructor",
    "struct N { int n; N(int m) : n(m) {} }; int f(int n) { N *root = new N(n); return n; }",
    "root",
  ],
  [
    "a call that gives nothing",
    'void get(char **p) { *p = strdup("a"); } void f() { char *text; get(&text); }',
    "text",
  ],
])("names the variable that %s fills", (_, text, name) => {
  expect(hazardsIn({ "a.cpp": text }).map(({ witness }) => witness.at(-1)?.message)).toEqual([
    `The function leaves from here without freeing ${name}.`,
  ]);
});

it("takes a member of a struct that is not in sight for an array, if need be", () => {
  const rules = (type: string) =>
    hazardsIn(`struct seen { char *data; }; void f(void) { ${type} *p = malloc(64); if (p) puts(p->data); free(p); }`);
  expect(rules("struct seen")).toMatchObject([{ rule: "uninitialised-value" }]);
  expect(rules("UNSEEN")).toEqual([]);
});

it("does not take a value for a reference, in a call whose declaration is not in sight", () => {
  const caller = "int f() { int code = 0; net::load(code); return 1; }";
  const callee = (parameter: string, use: string) => `namespace net { void load(${parameter}) { ${use} = 1; } }`;
  expect(hazardsIn({ "a.cpp": caller, "b.cpp": callee("int *code", "*code") })).toHaveLength(1);
  expect(hazardsIn({ "a.cpp": caller, "b.cpp": callee("int &code", "code") })).toEqual([]);
});

it("does not take another overload's body for one that has none in sight", () => {
  const files = (second: string) => ({
    "types.h": "struct Row { int a; }; struct Grid { int a; }; void drop(const Row &, char *p);",
    "a.cpp": '#include "types.h"\nvoid f(Row row, char *p) { drop(row, p); free(p); }',
    "b.cpp": `#include "types.h"\nvoid drop(const ${second} &, char *p) { free(p); }`,
  });
  expect(reportedIn(files("Row"))).toMatchObject([{ rule: "double-free" }]);
  expect(reportedIn(files("Grid"))).toEqual([]);
});

it.each([
  [
    "a type within a decltype is no member",
    "use-after-move",
    `struct Bits { std::vector<int> all; Bits(); Bits(int);
      decltype(all)::iterator begin() { return all.begin(); } decltype(all)::iterator end() { return all.end(); } };
    int f() { Bits a, b; a = 1; b = std::move(a); return [[a|b]].all[0]; }`,
  ],
  [
    "only null is a nullptr_t",
    "memory-leak",
    `template <class T> struct Handle : std::shared_ptr<T> {
      Handle([[int *|std::nullptr_t]]) {} template <class Y> explicit Handle(Y *p) : std::shared_ptr<T>(p) {} };
    void f() { Handle<int> h(new int(1)); }`,
  ],
  [
    "a variable goes to the overload that may change it",
    "uninitialised-value",
    `template <class T> struct Raw { void operator()(const T &v) const {} [[|void operator()(T &v) const { fill(&v); }]] };
    struct Head { int count; }; int f() { Head h; Raw<Head>()(h); return h.count; }`,
  ],
  [
    "an object of the standard library is no null function",
    "null-dereference",
    `int f(int g) { [[int (*draw)(int)|std::uniform_int_distribution<int> draw]]{}; return draw(g); }`,
  ],
  [
    "a stream's subclass opens itself",
    "resource-leak",
    `struct Input [[|: std::ifstream]] { Input(const char *name, int mode) { open(name, mode); } };`,
  ],
  [
    "nothing is thrown before a try's first call",
    "uninitialised-value",
    `bool f() { bool fresh; try { [[|fresh = true;]] fresh = attempt(); } catch (...) {} return fresh; }`,
  ],
])("%s", (_, rule, code) => expectTwins(rule, { "a.cpp": code }));
