import { describe, expect, it } from "vitest";
import { expectTwins, hazardsIn, reportedIn } from "./helpers.js";

/** Idioms of long-lived servers and libraries, each beside the flaw that it resembles. */

const inFiles = (make, count = 7) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`u${at}.c`, make(at)]));

it.each([
  [
    "an array of addresses is given to be filled",
    "uninitialised-value",
    `static void fill(int **all, int n) { for (int i = 0; i < n; i++) *all[i] = 0; }
    int f(void) { int a, b; fill((int *[]){ &a [[|, &b]] }, [[1|2]]); return a + b; }`,
  ],
  [
    "a thread's variable starts at zero",
    "uninitialised-value",
    { "a.cpp": `int f(int n) { [[|thread_local]] int limit; return n > limit; }` },
  ],
  [
    "what is assigned to a macro out of sight is kept",
    "memory-leak",
    `void f(int self) { int *p = malloc(4); if (p) USER_DATA(self) = [[0|p]]; }`,
  ],
  [
    "so is what is assigned to a global in capitals",
    "resource-leak",
    `void f(void) { int fd = open("t", 0); if (fd >= 0) TERMINAL = [[0|fd]]; }`,
  ],
  [
    "a mask of 64 bits keeps its low ones",
    "out-of-bounds-write",
    `void f(void) { char b[64]; size_t used = 0, at = (used + 7) [[|& ~7]]; memset(b + at, 0, 64); }`,
  ],
  [
    "a member of a new block is no error pointer",
    "memory-leak",
    `struct big { int m, part; };
    static int *make(int k) { if (k) return MAP_FAILED; struct big *b = calloc(1, 8); return b ? &b->part : 0; }
    int *f(int k) { int *p = make(k); return p [[==|!=]] MAP_FAILED ? p : 0; }`,
  ],
  [
    "a callee has no other errors than those that it returns",
    "uninitialised-value",
    `static int find(int key, int *out) { if (known(key)) { *out = 1; return 0; } if (broken(key)) return -1; return -5; }
    int f(int key) { int v, code = find(key, &v); if (code == -1) return 0; [[|if (code == -5) return 0;]] return v; }`,
  ],
  [
    "a constant chooses among a callee's cases",
    "memory-leak",
    `static char *convert(char *p, int how) { switch (how) { case 0: return malloc(9); case 3: return malloc(8); } return p; }
    int f(char *p) { return convert(p, [[3|2]]) != 0; }`,
  ],
  [
    "also where it goes through a global",
    "memory-leak",
    `static int mode; static char *shared;
    static char *build(int flags, char *s) { mode = flags; if (*s) mode |= 32; if (mode & 256) return malloc(64); return shared; }
    int f(char *s, int any) { return build([[any|0]], s) != 0; }`,
  ],
  [
    "a callee clears a member that it is also given by another way",
    "double-free",
    `struct route { char *tag; }; struct message { struct route route; };
    static void deliver(struct route *r, struct message *m) { free(r->tag); [[|r->tag = 0;]] free(m->route.tag); }
    void f(struct message *m) { deliver(&m->route, m); }`,
  ],
  [
    "counting an object's references down gives up one",
    "memory-leak",
    `struct s { int refs; }; static int count_sub(int *n) { return __sync_sub_and_fetch(n, 1); }
    int f(int k) { struct s *s = calloc(1, 4); if (!s) abort(); s->refs = 1; if ([[k|count_sub(&s->refs)]] > 0) return -1; free(s); return 0; }`,
  ],
  [
    "a function may tell how many references are left",
    "use-after-free",
    `struct s { int refs; }; static int drop(struct s *s) { int left = --s->refs; if (left) return left; free(s); return 0; }
    int f(struct s *s) { [[free|drop]](s); return s->refs; }`,
  ],
  [
    "an array with room does not grow",
    "unchecked-null-result",
    `struct array { int *all; size_t count, room; };
    static int *push(struct array *a) { if (a->count == a->room && !(a->all = malloc(64))) return 0; return &a->all[a->count++]; }
    int *f(struct array *a) { a->count = 0; a->room = [[0|4]]; int *p = push(a); *p = 1; return p; }`,
  ],
  [
    "no pointer equals the null that stands for none yet",
    "null-dereference",
    `struct piece { char *start; int length; struct piece *next; };
    void f(struct piece *p, int *out) { char *end = 0; int *last = 0;
      for (; p; p = p->next) { if ([[p->length|end == p->start]]) *last += p->length;
        else last = out++; end = p->start + p->length; } }`,
  ],
  [
    "a test of a copy is for the copy's other values",
    "null-dereference",
    `void f(int c) { char *out = room(), *last = 0; if (c) last = out; if (![[out|last]]) mark(); *out = 1; }`,
  ],
  [
    "one member of a union is in use at a time",
    "double-free",
    `struct record { int named, count; union { char *name; int *items; } u; };
    void f(struct record *r) { if (r->named) free(r->u.name); [[|if (r->count > 1)]] free(r->u.items); }`,
  ],
  [
    "unlinking changes the neighbour's link",
    "use-after-free",
    `struct n { struct n *next, **back; };
    #define LIST_REMOVE(e) (*(e)->back = (e)->next)
    void f(struct n *a) { struct n *b = a->next; [[|LIST_REMOVE(b);]]
      free(b);
      a->next->back = 0; }`,
  ],
  [
    "a total of bytes does not wrap",
    "size-overflow",
    `void *f(FILE *in, int n) { unsigned total = 0, b;
      for (int i = 0; i < n; i++) { fread(&b, 1, 4, in); total += b >> [[1|24]]; } return malloc(total + 1); }`,
  ],
  [
    "a count that each turn masks stays small",
    "shift-overflow",
    `unsigned f(int s, int n) { unsigned used = 0, w = 0, k;
      while (n--) { w += 1u << used; recv(s, &k, 4, 0); used += k; used &= [[127|7]]; } return w; }`,
  ],
  [
    "clear high bits bound a value",
    "out-of-bounds-read",
    `char t[256]; static int width(unsigned v) { if (v & 0xff00) v >>= [[1|8]]; return t[v]; }
    int f(int s) { unsigned short v; recv(s, &v, 2, 0); return width(v); }`,
  ],
  [
    "so does isascii",
    "out-of-bounds-read",
    `char t[128]; int f(int s) { unsigned char c; recv(s, &c, 1, 0); return [[c|isascii(c)]] ? t[c] : 0; }`,
  ],
  [
    "a byte of a stored word is not the word",
    "out-of-bounds-read",
    `char t[4]; int f(void) { unsigned char b[4]; [[b[0] = 9|*(unsigned *)b = 0x02020202]]; return t[b[0]]; }`,
  ],
  [
    "factors may come in any order",
    "out-of-bounds-write",
    `void f(int s) { unsigned char w, h; recv(s, &w, 1, 0); recv(s, &h, 1, 0);
      char *p = malloc(w * h * [[2|4]]); if (p) memset(p, 0, 4 * w * h); free(p); }`,
  ],
  [
    "an index that is reduced is meant to fit",
    "container-index",
    {
      "a.cpp": `int f(std::vector<int> &all, int k) { unsigned n; recv(k, &n, 4, 0); return all[n [[|% 256]] ]; }`,
    },
  ],
  [
    "a pointer that goes down a pipe has another owner",
    "memory-leak",
    `int f(int to, long n) { int *job = malloc(4); if (!job) return -1; if (write(to, &[[n|job]], 8) == 8) return 0; free(job); return -1; }`,
  ],
  [
    "a callee that is told how to free a block takes it",
    "memory-leak",
    `int f(void) { char *p = malloc(8); if (!p) return -1; if (submit(p, [[compare|free]]) < 0) return -1; free(p); return 0; }`,
  ],
  [
    "a release that throws has released",
    "resource-leak",
    {
      "a.cpp": `void f(int s) { int fd = accept(s, 0, 0); if (fd < 0) return; try { [[work();|]] close(fd); } catch (...) {} }`,
    },
  ],
  [
    "a memory checker is told of an address, and does not use it",
    "use-after-free",
    `struct pool { long size; }; void f(struct pool *p) { munmap(p, p->size); [[inspect|VALGRIND_DESTROY_MEMPOOL]]((char *)p); }`,
  ],
  [
    "Qt's slot is named, and not called",
    "use-after-free",
    { "a.cpp": `struct W { int *p; void stop() { delete p; } int f() { connect([[|SLOT]](stop())); return *p; } };` },
  ],
  [
    "notdef is never defined",
    "double-free",
    `void f(char *p) {\n#ifdef [[OTHER|notdef]]\n free(p);\n#endif\n free(p); }`,
  ],
  [
    "a getter that was tested earlier gives the same again",
    "unchecked-null-result",
    {
      ...inFiles((at) => `int u${at}(void) { char *v = setting("k"); if (!v) return 0; return *v; }`),
      "a.c": `char *setting(const char *); int f(void) { if (!setting([["o"|"n"]]) || !setting("m")) return 0; return *setting("n"); }`,
    },
  ],
  [
    "a try's body runs, or else its handler",
    "uninitialised-value",
    `#define my_try if (!setjmp(*push())) if (enter_try())
    #define my_catch if (enter_catch())
    int f(void) { int v; my_try { v = work(); } my_catch { [[warn|abort]](); } return v; }`,
  ],
  [
    "its last block always runs",
    "memory-leak",
    `#define my_try if (!setjmp(*push()))
    #define [[my_rarely|my_always]] if (enter())
    int f(void) { char *p = malloc(8); my_try { work(); } [[my_rarely|my_always]] { work(); free(p); } return 0; }`,
  ],
  [
    "a bitwise or of tests is both tests",
    "unchecked-null-result",
    `int *f(int *a) { int *p = malloc(4); if (!a | [[!*a|!p]]) abort(); *p = 1; return p; }`,
  ],
  [
    "a case that is not in sight goes with a later test of it",
    "memory-leak",
    `int f(int k) { char *p = 0; switch (k) { case KIND_B: p = malloc(8); break; case KIND_A: break; }
      if (k != KIND_[[B|A]]) { work(); free(p); } return 0; }`,
  ],
  [
    "a callee may take a lock only if its caller has not",
    "double-lock",
    `static void kick(pthread_mutex_t *m, int held) { [[|if (!held) pthread_mutex_lock(m);]] work(); pthread_mutex_unlock(m); }
    void f(pthread_mutex_t *m) { pthread_mutex_lock(m); pthread_mutex_unlock(m); kick(m, 0); }`,
  ],
  [
    "a test against a counter does not expect zero",
    "division-by-zero",
    `void f(unsigned width, int n) { for (unsigned x = 0; x < n; x++) if ([[0|x]] >= width) put(x % width); }`,
  ],
  [
    "a project's own strstrip may give a copy",
    "double-free",
    {
      "a.c": `void f(char *s) { char *bare = strstrip(s); free(s); free(bare); }`,
      "b.c": `char *[[other|strstrip]](char *s) { return strdup(s); }`,
    },
  ],
  [
    "a decoder's cursor is no object for it to fill",
    "memory-leak",
    `int f(const unsigned char *p, long n) { X509 *made = d2i_X509(NULL, &p, n); [[|X509_free(made);]] return made != 0; }`,
  ],
  [
    "a callee that frees its output on an error returns that error",
    "double-free",
    `const struct error *step(void), *starved(void);
    static const struct error *init(char **p) { *p = 0; if (setup()) return starved(); *p = calloc(1, 64);
      const struct error *e = step(); if (e) free(*p); return e; }
    void f(void) { char *p; if (init(&p)) { [[free(p);|]] return; } free(p); }`,
  ],
  [
    "a count that only rises is zero on the first turn alone",
    "memory-leak",
    `int f(void) { char *p = 0; int n = 0;
      while (more()) { if (n == 0) { if (bad()) return -1; p = malloc(8); n++; continue; } n[[--|++]]; } free(p); return 0; }`,
  ],
  [
    "the system's queue keeps what is inserted",
    "memory-leak",
    `int f(struct q *q) { struct s *s = malloc(8); if (!s) return -1; [[inspect|TAILQ_INSERT_TAIL]](q, s, link);
      if (start()) return -1; free(s); return 0; }`,
  ],
  [
    "and lends its first element, until that is removed",
    "use-after-free",
    `struct s { int n; }; void f(struct q *q) { struct s *s;
      while ((s = TAILQ_FIRST(q))) { TAILQ_REMOVE(q, s, link); free(s); [[s->n = 0;|]] }
      while (!LIST_EMPTY(q)) { s = LIST_FIRST(q); LIST_REMOVE(s, link); free(s); } }`,
  ],
  [
    "no offset is past SIZE_MAX",
    "memory-leak",
    `int f(off_t at) { char *p = malloc(8); if (at > [[INT_MAX|SIZE_MAX]]) return -1; free(p); return 0; }`,
  ],
  [
    "a member that is not in sight may be an array for a callee to clear",
    "uninitialised-value",
    `struct pool { int count; char *[[all|private_all]]; }; static void init(struct pool *p) { memset(p->all, 0, 8); }
    void f(void) { struct pool p; init(&p); }`,
  ],
  [
    "a project's abort may crash on purpose",
    "null-dereference",
    `#define [[mark|abort]]() do { char *p = NULL; *p = 1; } while (0)
    void f(void) { [[mark|abort]](); }`,
  ],
  [
    "an interpreter's error does not return",
    "double-free",
    `void f(void *vm, char *p, int bad) { if (bad) { free(p); [[note|duk_error]](vm); } free(p); }`,
  ],
  [
    "a struct among further arguments is kept",
    "memory-leak",
    `struct field { int kind; }; static struct field *field(void) { struct field *f = malloc(4); if (!f) abort(); f->kind = 1; return f; }
    static void log_all(int level, ...) { emit(level); }
    int f(int k) { struct field *one = field(); if (k) { free(one); return 1; } log_all(1 [[|, one]]); return 0; }`,
  ],
  [
    "callers test a macro's result, and not what it reaches through",
    "unchecked-null-result",
    {
      ...inFiles((at) => `int u${at}(void) { char *v = KEY_AT(1); if (!v) return 0; return *v; }`),
      "a.c": `#define KEY_AT(i) ([[decode(i)|decode(0)[(i)] ]])
      char **decode(int); char *f(int i) { char **all; all = KEY_AT(i); return [[*all|0]]; }`,
    },
  ],
  [
    "a list of arguments keeps the caller's text",
    "command-injection",
    `static void run(char *text) { char *all[] = { "sh", "-c", [[text|"ls"]], 0 }; execv("/bin/sh", all); }
    void f(int s) { char line[64] = ""; recv(s, line, 63, 0); run(line); }`,
  ],
])("%s", (_, rule, code) => expectTwins(rule, code));

/** Callers that each release what `made` gives, by `release`. */
const releasing = (made, release) => inFiles((at) => `void u${at}(void) { struct s *s = ${made}(${at}); ${release}; }`);
const early = (made, release) =>
  `int f(int k) { struct s *s = ${made}(k); if (!s) return -1; if (s->busy) return -2; ${release}; return 0; }`;
const table = (name, work) =>
  `struct s { struct s *next; int key, busy, users; } *all;
  struct s *${name}(int k) { for (struct s *s = all; s; s = s->next) if (s->key == k) { ${work} return s; } return 0; }`;

it("takes what a function that changes nothing gives to be lent", () => {
  expectTwins("memory-leak", {
    ...releasing("by_key", "s_release(s)"),
    "a.c": table("by_key", "[[s->users++;|]]") + early("by_key", "s_release(s)"),
  });
});

it("takes a getter and a close for no pair", () => {
  const release = "s_[[release|close]](s)";
  expectTwins("memory-leak", {
    ...releasing("get_s", release),
    "a.c": table("get_s", "s->users++;") + early("get_s", release),
  });
});

it("takes a put of several arguments to add, and not to release", () => {
  const release = "s_put(s[[|, 1]])";
  expectTwins("memory-leak", {
    ...releasing("prepare", release),
    "a.c": `struct s { int busy; };${early("prepare", release)}`,
  });
});

it("leaves a file of APR to its pool", () => {
  const open = (body) =>
    `struct s *s; if ([[vfs|apr]]_file_open(&s, "a", 1, 0, p)) return -1; ${body} [[vfs|apr]]_file_close(s); return 0;`;
  expectTwins("memory-leak", {
    ...inFiles((at) => `int u${at}(void *p) { ${open("")} }`),
    "a.c": `int f(void *p, int k) { ${open("if (k) return -2;")} }`,
  });
});

it("doubts a new block that callers take to be lent", () => {
  expectTwins("memory-leak", {
    ...inFiles((at) => `void u${at}(void) { char *p = compile(1); keep(p); [[discard_free(p);|]] }`),
    "a.c": `char *compile(int mode) { return malloc(8); } int f(void) { char *p = compile(1); return p != 0; }`,
  });
});

it("names a constructor, and a single byte, in plain words", () => {
  const [{ witness }] = reportedIn({
    "a.cpp": "struct B { char *p; B() { p = new char[1]; } ~B() { delete[] p; } }; void f() { B b; b.p[1] = 0; }",
  });
  expect(witness.map(({ message }) => message).join(" ")).toMatch(/B's constructor allocates.*has 1 byte\./);
});

it("lets a callback clear a member between its use and its test", () => {
  const rulesWith = (between) =>
    hazardsIn(`struct peer { int busy; }; struct link { struct peer *peer; void (*tell)(void); };
      void f(struct link *l) { l->peer->busy = 1; ${between} if (l->peer) l->peer->busy = 0; }`).map(
      ({ rule }) => rule,
    );
  expect([rulesWith(""), rulesWith("l->tell();")]).toEqual([["use-before-null-test"], []]);
});

it("takes a kept error that is returned to be one", () => {
  const rulesWith = (member) =>
    hazardsIn(`struct queue { int broken, ${member}; void *head; };
      static int send_to(struct queue *q, void *m) { if (q->broken) return q->${member}; q->head = m; return 0; }
      int f(struct queue *q) { void *m = malloc(8); if (!m) return -1; int code = send_to(q, m); if (code) free(m); return code; }`).map(
      ({ rule }) => rule,
    );
  expect([rulesWith("count"), rulesWith("error")]).toEqual([["memory-leak"], []]);
});

it("tells where a later turn overwrites what is lost", () => {
  const [{ witness }] = reportedIn(`char *f(int n) { char *p = 0;
    while (n--) p = malloc(8);
    return p; }`);
  expect(witness).toContainEqual(
    expect.objectContaining({ line: 2, message: "p is overwritten before what it points to is released." }),
  );
});

it("assumes nothing of the calls that a goto jumps over", () => {
  const [{ unseen }] = reportedIn(`int f(int *p) { if (!p) goto done;
    unknown();
    done: return *p; }`);
  expect(unseen).toBeUndefined();
});

it("names the output that is lost, and not the error that came with it", () => {
  const leaks = hazardsIn(`static const int starved = 1;
    static const int *next(int **out) { *out = calloc(1, 4); return *out ? 0 : &starved; }
    const int *f(void) { const int *error; int *ids; for (;;) { error = next(&ids); if (error || *ids) break; } return error; }`);
  expect(new Set(leaks.map(({ witness }) => witness.at(-1).message))).toEqual(
    new Set(["The function leaves from here without freeing ids."]),
  );
});

it("reads the part of a header that the file opens before it includes it", () =>
  expectTwins("out-of-bounds-write", {
    "queue.h": `#ifdef QUEUE_PRIVATE
      struct queue { char name[ [[4|8]] ]; int size; };
      #endif`,
    "queue.c": `#define QUEUE_PRIVATE
      #include "queue.h"
      void f(void) { struct queue q; q.name[6] = 0; }`,
  }));

it("reads nothing for the offset of an element of a struct that is not in sight", () =>
  expectTwins("null-dereference", "long f(long n) { return [[*(long *)0|offsetof(block, mem[0])]] + n; }"));

it("knows no width for a type that an attribute resizes", () =>
  expectTwins(
    "shift-overflow",
    `typedef unsigned wide [[|__attribute__((mode(TI)))]];
    unsigned long f(unsigned long x) { wide a = x; return a >> 51; }`,
  ));

/** Eight callers of `next`, which each do this with the result. */
const callersThat = (call: string, test: string) =>
  Array.from(
    { length: 8 },
    (_, at) => `int g${at}(void) { char *m = ${call}; if (${test}) return 0; return *m; }`,
  ).join("\n");

it("takes no comparison with a sentinel for a test for null", () =>
  expectTwins(
    "unchecked-null-result",
    `static char stop;
    ${callersThat("next()", "m == [[NULL|&stop]]")}
    int f(void) { char *m = next(); return *m; }`,
  ));

it("keeps calls that give a default apart from those that give null", () =>
  expectTwins(
    "unchecked-null-result",
    `${callersThat('lookup("a", NULL)', "!m")}
    int f(void) { char *m = lookup("b", [[NULL|"none"]]); return *m; }`,
  ));

it("does not ask again for a test that a callee has made of its output", () =>
  expectTwins(
    "unchecked-null-result",
    `${callersThat("next()", "!m")}
    void drop(void) { char *m = next(); if (m) text_free(m); }
    static int get(int *given, char **out, int *count) { int code; char *a = NULL;
      if (!given) { *out = NULL; *count = 0; code = 0; goto done; }
      a = next();
      [[|if (a == NULL) { code = 12; goto done; }]]
      *out = a; *count = *given; code = 0;
      done: if (code != 0) text_free(a);
      return code; }
    int f(int *given) { char *a; int count; if (get(given, &a, &count) != 0) return -1; return count ? *a : 0; }`,
  ));

it("leaves a block to its parent, and reports the root of a pool", () =>
  expectTwins(
    "memory-leak",
    `int f(struct job *owner, int mode) { char *label = talloc_asprintf([[NULL|owner]], "job");
      if (!label) return -1;
      if (mode == 0) return -2;
      run(label); talloc_free(label); return 0; }`,
  ));

it("frees nothing twice that was copied from an empty global", () =>
  expectTwins(
    "double-free",
    `typedef struct { char *data; long size; } span;
    extern span span_shared, span_empty;
    void f(void) { span a = [[span_shared|span_empty]], b = a; free(a.data); free(b.data); }`,
  ));

it("takes a member that is not in sight for an array where a call writes to it", () =>
  expectTwins(
    "uninitialised-value",
    `struct frame { struct ether_header e; };
    void f(char *mac) { struct frame f; memcpy([[mac, f.e.ether_dhost|f.e.ether_dhost, mac]], 6); }`,
  ));

it("reads nothing of a buffer that is sent with no length", () =>
  expectTwins("uninitialised-value", "int f(int s) { int probe; return send(s, &probe, [[4|0]], 0); }"));

it("keeps an enumerator that is not in sight the same across a call", () =>
  expectTwins(
    "null-dereference",
    `int f(int kind, int *p) { if (kind == kind_text) return 0;
      note();
      if (kind == [[kind_list|kind_text]]) p = 0;
      return *p; }`,
  ));

it("takes no environment of execle for the shell's command", () =>
  expectTwins(
    "command-injection",
    `void f(int s) { char text[64] = ""; char *list[2] = { text, 0 }; recv(s, text, 63, 0);
      execle("/bin/sh", "sh", "-c", [[text|"true"]], NULL, list); }`,
  ));

it.each(["g_thread_new(0, work, job)", "g_thread_try_new(0, work, job, 0)"])("gives a thread its data in %s", (call) =>
  expectTwins(
    "memory-leak",
    `void f(int n) { int *job = g_malloc0(4); if (n) { g_free(job); return; } [[|${call};]] }`,
  ),
);

describe("doubts a leak", () => {
  const expectDoubted = (code: string) => {
    const scoreOf = (side: number) =>
      Math.max(
        0,
        ...hazardsIn(code.replace(/\[\[(.*?)\|(.*?)\]\]/g, (...parts) => parts[side])).map(({ score }) => score),
      );
    expect(scoreOf(2)).toBeLessThan(0.75 * scoreOf(1));
  };

  it("of a descriptor that holds a lock", () =>
    expectDoubted(`int f(char *path) { int fd = open(path, O_WRONLY); if (fd < 0) return 0;
      if ([[fsync(fd)|lockf(fd, F_LOCK, 0)]] < 0) { close(fd); return 0; }
      return 1; }`));

  it("of what is freed only after it is taken out of its list", () =>
    expectDoubted(`int f(struct list *l) { int *item = malloc(4); if (!item) return 0;
      l->[[show|insert_last]](l, item);
      if (install() != 0) { l->remove(l, item); free(item); return 0; }
      return 1; }`));

  it("on a path that goes past two arms that hand it over", () =>
    expectDoubted(`int f(json_object *to, int kind) { json_object *v = json_object_new_int(1); if (!v) return -1;
      if (kind == 1) json_object_object_add(to, "a", v);
      [[|else if (kind == 2) json_object_array_add(to, v);]]
      return 0; }`));

  it("of what a callee mostly attaches to its argument, and no caller frees", () =>
    expectDoubted(`static json_object *child(json_object *parent) { json_object *list = json_object_new_array();
        [[|if (is_array(parent)) json_object_array_add(parent, list);]]
        return list; }
      ${[1, 2, 3].map((at) => `void f${at}(json_object *root) { json_object *list = child(root); }`).join("\n")}`));
});

it("leaves unset from the start only the variables that a goto can jump past", () => {
  const [{ line }] = reportedIn(`int f(int n) { if (n) goto done;
    { int inner = 1; use(&inner); }
    int late = 2;
    done: return late; }`);
  expect(line).toBe(4);
});

it.each([
  ["struct pair own, *p = &own;", ""],
  ["struct pair *p = malloc(sizeof *p); if (!p) return;", "free(p);"],
])("lets members be cleared together, but not past their object: %s", (start, end) =>
  expectTwins(
    "out-of-bounds-write",
    `struct pair { int first; char name[4]; int size; };
    void f(void) { ${start} memset(p->name, 0, [[12|8]]); use(p); ${end} }`,
  ),
);

it.each([
  [
    "an assertion that is not in sight has two parts",
    "null-dereference",
    `struct msg { int magic, size; }; struct req { struct msg *m; };
    int f(struct req *r) { struct msg *m = r->m; [[NOTE|ASSERT]](m != 0 && m->magic == 7); return m->size; }`,
  ],
  [
    "a flag says whether an output is made",
    "memory-leak",
    `static void reset(char **slot, int again) { free(*slot); if (again) *slot = malloc(8); else *slot = NULL; }
    void f(void) { char *text = malloc(8); reset(&text, [[1|0]]); }`,
  ],
  [
    "a setter copies its text unless that is null",
    "memory-leak",
    `struct conf { char *dir; };
    void set_dir(struct conf *c, const char *dir) { free(c->dir); c->dir = dir ? strdup(dir) : 0; }
    void f(struct conf *c) { set_dir(c, [["/"|NULL]]); free(c); }`,
  ],
  [
    "a text equals only one of two literals",
    "memory-leak",
    `char *f(const char *name) { char *v = NULL;
      if (!strcasecmp(name, "one")) v = strdup("1");
      if (!strcmp(name, [["One"|"two"]])) v = strdup("2");
      return v; }`,
  ],
  [
    "a callee chooses how to close",
    "mismatched-free",
    `struct file { FILE *f; int piped; };
    static void shut(struct file *x) { if (x->piped) pclose(x->f); else [[pclose|fclose]](x->f); }
    void f(char *path) { struct file x = { fopen(path, "r"), 0 }; if (x.f) shut(&x); }`,
  ],
  [
    "a freed member is overwritten with its whole struct",
    "dangling-member",
    `struct data { char *text; }; struct holder { struct data data; };
    int f(struct holder *h, struct holder *o, int owns) { free(h->data.text); [[|h->data = o->data;]]
      if (!owns) return 0;
      h->data.text = strdup(o->data.text); return 1; }`,
  ],
  [
    "a statement follows an include that is not in the tree",
    "uninitialised-value",
    `int f(char *dir, struct stat *st) { char name[64];
      #include "generated.h"
      [[|snprintf(name, 64, "%s/db", dir);]]
      return stat(name, st); }`,
  ],
  [
    "a constructor puts its result in a queue",
    "memory-leak",
    `struct job *job_new(struct context *c) { struct job *j = calloc(1, 64); if (!j) return NULL;
      [[|TAILQ_INSERT_TAIL(&c->jobs, j, link);]]
      return j; }
    void job_free(struct job *j) { free(j); }
    int f(struct context *c, int command) { struct job *j = job_new(c); if (!j) return -1;
      if (command != 1) return -1;
      if (run() < 0) { job_free(j); return -1; }
      job_free(j); return 0; }`,
  ],
])("knows when %s", (_, rule, code) => expectTwins(rule, code));

it.each([
  [
    "a using-declaration names a standard type",
    "out-of-bounds-write",
    "using std::uint8_t; void f() { uint8_t a[4]; memset(a, 0, [[5|4]]); }",
  ],
  [
    "a method that is not in sight may fill an element",
    "uninitialised-value",
    "void take(int); int f(Fields &in) { int v[2]; [[take|in.get]](v[0]); return 0; }",
  ],
  [
    "an assertion stands in a class that has its own abort",
    "null-dereference",
    `struct Job { void abort() {} int f(int *p); };
    int Job::f(int *p) { [[if (!p) abort()|assert(p)]]; return *p; }`,
  ],
  [
    "Boost throws",
    "double-free",
    `void f(bool bad) { char *p = new char[8];
      if (bad) { delete[] p; [[note|BOOST_THROW_EXCEPTION]](1); }
      delete[] p; }`,
  ],
  [
    "a destructor closes one stream by two names, and clears it",
    "double-free",
    `struct File { FILE *f; File() : f(0) {} ~File() { close(); } void close() { if (f) { fclose(f); [[|f = 0;]] } } };
    struct Sink { File own; File &current;
      Sink(const char *p) : own(), current(own) { current.f = fopen(p, "w"); }
      ~Sink() { current.close(); } };
    void f(const char *p) { Sink *s = new Sink(p); delete s; }`,
  ],
])("knows in C++ when %s", (_, rule, code) => expectTwins(rule, { "a.cpp": code }));

it("doubts that an error_exit member returns", () => {
  const scoreAfter = (member) =>
    hazardsIn(`void f(struct context *c) { int *p = malloc(4); if (!p) (*c->${member})(c); *p = 0; free(p); }`)[0]
      .score;
  expect(scoreAfter("error_exit")).toBeLessThan(scoreAfter("output_message"));
});

it("reads a project's own function in place of a library's of that name, but not in place of the platform's", () => {
  const rulesWith = (name, definition) =>
    reportedIn({
      "use.c": `char *${name}(const char *text); int f(char *text) { char *own = ${name}(text); return own && *own; }`,
      "own.c": definition ? `char *${name}(const char *text) { return (char *)text; }` : "void g(void) {}",
    }).map(({ rule }) => rule);
  expect(rulesWith("json_string", false)).toEqual(["memory-leak"]);
  expect(rulesWith("json_string", true)).toEqual([]);
  expect(rulesWith("strdup", true)).toEqual(["memory-leak"]);
});
