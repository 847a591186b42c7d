import { describe, expect, it } from "vitest";
import { analysisOf, expectTwins, hazardsIn, reportedIn, rulesIn } from "./helpers.js";

const NEW = "char *p = malloc(8); if (!p) return -1;";
const repeated = (count: number, make: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => make(at)).join("\n");

describe("a resource is not taken for lost", () => {
  it.each([
    [
      "when its holder goes to unknown code just before it is freed",
      `struct o { void (*close)(struct o *); char *data; };
      void end(struct o *o) { [[|o->close(o);]] free(o); }
      void f(void) { struct o *o = malloc(sizeof *o); if (!o) return; o->data = malloc(8); end(o); }`,
    ],
    [
      "when a callee frees it by the address of its first member",
      `struct o { struct b { int n; } base; }; void end(struct o *o) { [[o->base.n = 0|free(&o->base)]]; }
      void f(void) { struct o *o = malloc(sizeof *o); if (o) end(o); }`,
    ],
    [
      "where the call that makes it has told of failure",
      `int line(char **out) { int n = count(); if (n < 0) return -1; *out = malloc(8); return n; }
      int f(int bad) { char *p; int n = line(&p); if (n <= 0) return -1; [[if (bad) return -1;|]] free(p); return 0; }`,
    ],
    [
      "where the length in the struct that holds it is zero",
      `struct m { char *data; int length; }; struct m make(void) { struct m m; m.data = malloc(8); m.length = size(); return m; }
      void f(int wanted) { struct m m; m = make();
        if (m.data && [[wanted|m.length]]) free(m.data); }`,
    ],
    [
      "where the count that came with it is zero",
      `int f(int bad) { struct dirent **list; int n = scandir(".", &list, 0, 0);
        if (n <= 0) return 0;
        [[if (bad) return 0;|]]
        free(list); return 0; }`,
    ],
    [
      "when an allocator falls back on a last resort",
      `void *grow(void *p) { void *q = realloc(p, 64); if (!q) q = rescue(); return q; }
      char *f(void) { char *p = malloc(8); if (!p) abort(); [[p = malloc(64)|p = grow(p)]]; return p; }`,
    ],
    [
      "when a handler has succeeded with it",
      `void f(int bad, int (*handle)(char *)) { char *p = malloc(8); if (!p) return;
        if (handle(p) [[< 0|== 0]]) return;
        report(); free(p); }`,
    ],
    [
      "when a callee whose answer is ignored keeps it unless it has it already",
      `int add(struct l *l, char *p) { if (l->has(l)) return 0; [[|l->last = p;]] return l->size(l) + 1; }
      void f(struct l *l) { char *p = malloc(8); if (p) add(l, p); }`,
    ],
    ["when it is resized to nothing", "void f(char *p) { realloc(p, [[8|0]]); }"],
    [
      "when its address goes to a release before that of its count",
      `int f(int bad) { char **v; int n; if (names(&v, &n) < 0) return -1;
        if (bad) { [[|names_destroy(&v, &n);]] return -1; }
        run(1); names_destroy(&v, &n); return 0; }
      void g(void) { char **v; names(&v, 0); free(v); }`,
    ],
    [
      "when success leaves it with the same unknown code",
      `int f(int bad) { ${NEW} if (insert(p) == 7) { free(p); return -1; }
        if (bad) return -1;
        run(1); [[free(p);|]] return 0; }`,
    ],
    [
      "where it equals a constant for none",
      `int f(int bad) { struct n *p = tree_open(); if (p == NO_TREE) return -1; [[if (bad) return -1;|]] walk(1); tree_close(p); return 0; }`,
    ],
    [
      "when a loop releases the array that holds it",
      `void f(void) { char *a[3]; a[0] = 0; a[1] = malloc(8); a[2] = 0; [[|for (int i = 0; i < 3; i++) free(a[i]);]] }`,
    ],
    [
      "when a callee gives it to a release as it fails",
      `struct j { struct pool *pool; }; void json_free(struct j *j) { destroy(j->pool); }
      int get(struct j *j) { if (bad()) { [[|json_free(j);]] return -1; } return 0; }
      int f(void) { struct j *j = parse(); if (!j) return -1; if (get(j) < 0) return -1; json_free(j); return 0; }`,
    ],
    [
      "when a loop has linked it into a list",
      `struct n { struct n *next; };
      int f(struct n **head, struct n **tail) {
        while (more()) {
          struct n *p = malloc(sizeof *p); if (!p) return -1;
          [[if (bad()) return -1;|]]
          if (*tail) (*tail)->next = p; else *head = p;
          *tail = p;
        }
        return 0;
      }`,
    ],
  ])("%s", (_, text) => expectTwins("memory-leak", text));

  it("when it goes to a release with a context or a length after it", () => {
    const body =
      "if (!p) return -1; if (bad) { [[|s->free(p, &s->data);]] return -1; } s->free(p, &s->data); return 0;";
    expectTwins("memory-leak", `int f(struct s *s, int bad) { char *p = packet(); ${body} }`);
  });

  it("where only a null argument leads past its owner", () => {
    expectTwins("memory-leak", `int f(char **out, int ok) { ${NEW} if ([[ok|out]]) *out = p; return 0; }`);
  });

  it("but is, when a callee releases a part of it and goes on", () => {
    const text = `int reset(struct q *q) { destroy_pixels(q->pool, q); if (more()) q->n = 0; return 0; }
      void destroy_pixels(void *pool, struct q *q) {}
      void f(void) { struct q *q = malloc(8); if (q) reset(q); }`;
    expect(rulesIn(text)).toEqual(["memory-leak"]);
  });

  it("when its getter is named for borrowing", () => {
    const body = "if (!c) return -1; if (bad) return -1; run(1); cert_free(c); return 0;";
    expectTwins("memory-leak", `int f(int bad) { struct c *c = [[peer_get1|peer_get0]](); ${body} }`);
  });

  it("when it is made from a pool", () => {
    const body = "if (!c) return -1; if (bad) return -1; run(1); cmd_free(c); return 0;";
    expectTwins("memory-leak", `int f(struct s *s, int bad) { struct c *c = cmd_new([[s->name|s->pool]]); ${body} }`);
  });

  it("when other callers give it to a release only as its context", () => {
    const other = (at: number) =>
      `void c${at}(void) { struct f *f = current(); char *path = path_of(f); free_path(f, [[0|path]]); [[free(path);|]] }`;
    expectTwins("memory-leak", `${repeated(6, other)} int g(void) { struct f *f = current(); return f->n; }`);
  });

  it("but is, when its callers release it with the count that came with it", () => {
    const other = (at: number) => `void c${at}(void) { int n; char **v = split(&n); free_split(v, n); }`;
    expect(rulesIn(`${repeated(6, other)} int g(void) { int n; char **v = split(&n); return n; }`)).toEqual([
      "memory-leak",
    ]);
  });

  it("when a stream owns the descriptor whose number a member keeps", () => {
    const text = (open: string) => `struct h { char *path; void *other; int fd; };
      void set(struct h *h) { h->path = strdup("a"); ${open}; }
      void end(struct h *h) { free(h->path); free(h); }`;
    expect(rulesIn(text("h->other = malloc(8)"))).toEqual(["member-leak"]);
    expect(rulesIn(text('h->fd = open("a", 0)'))).toEqual([]);
  });
});

describe("a command-line tool", () => {
  const tool = (body: string, lines = 150) =>
    `static int work(int bad) { ${NEW} if (bad) return -1; free(p); return 0; }${"\n".repeat(lines)}
    int main(int argc, char **argv) { ${body} }`;

  it("may leave what it made once to the program's end", () => {
    expect(hazardsIn(tool("return work(argc);")).map(({ rule, score }) => [rule, score])).toEqual([
      ["memory-leak", 0.48],
    ]);
  });

  it("need not test an allocation, even in a loop", () => {
    const body = "for (;;) { int *p = malloc(4); *p = 1; keep(p); }";
    const untested = (lines: number) => rulesIn(tool(body, lines)).filter((rule) => rule === "unchecked-null-result");
    expect([untested(1).length, untested(150).length]).toEqual([1, 0]);
  });

  it.each([
    ["in a loop", tool("for (;;) work(next());")],
    ["in a callback", tool("return serve(work);")],
    ["in a short program", tool("return work(argc);", 1)],
  ])("leaks %s", (_, text) => expect(rulesIn(text)).toEqual(["memory-leak"]));
});

describe("a failed allocation", () => {
  const careful = repeated(10, (at) => `void *c${at}(void) { int *p = calloc(1, 4); if (p) *p = 1; return p; }`);
  const careless = repeated(10, (at) => `void c${at}(void) { int *p = calloc(1, 4); *p = 1; keep(p); }`);
  const evidenceIn = (others: string, text: string) =>
    reportedIn({ "a.c": text, "b.c": others }).map(({ evidence }) => evidence);

  it.each([
    [
      "is to be tested by a function that can report it",
      careful,
      "int *f(void) { int *p = malloc(4); *p = 1; return p; }",
      ["allocation"],
    ],
    ["is not by one that cannot", careful, "void f(void) { int *p = malloc(4); *p = 1; keep(p); }", []],
    [
      "nor where the project lets its other allocators fail",
      careless,
      "int *f(void) { int *p = malloc(4); *p = 1; return p; }",
      [],
    ],
  ])("%s", (_, others, text, evidence) => expect(evidenceIn(others, text)).toEqual(evidence));

  it("is not expected of an allocator that ends the program unless it is asked for nothing", () => {
    const wrapper = "void *get(size_t n) { void *p = realloc(old(), n); if (!p && [[n > 99|n]]) abort(); return p; }";
    expectTwins("unchecked-null-result", `${wrapper} int *f(size_t n) { int *p = get(n); *p = 1; return p; }`);
  });

  it("is to be tested everywhere in firmware", () => {
    const system = repeated(
      5,
      (at) => `void t${at}(struct t *t) { t->lock = xSemaphoreCreateMutex(); if (!t->lock) abort(); }`,
    );
    expect(evidenceIn(`${careless}\n${system}`, "")).toEqual(new Array(10).fill("allocation"));
  });

  it("makes a leak only in a project that survives it", () => {
    const text = `int f(void) { ${NEW} char *q = malloc(8); if (!q) return -1; free(p); free(q); return 0; }`;
    expect([evidenceIn(careful, text), evidenceIn(careless, text)]).toEqual([["inconsistent"], []]);
  });

  it("loses realloc's old block only in a function that reports the failure", () => {
    const grow = "v->items = realloc(v->items, 64);";
    expectTwins(
      "memory-leak",
      `struct v { int *items; }; [[int|void]] f(struct v *v) { ${grow} [[if (!v->items) return -1; return 0;|]] }`,
    );
  });
});

describe("a counted reference", () => {
  const COUNTED = `struct o { int refs, v; };
    struct o *make(void) { struct o *p = malloc(sizeof *p); if (!p) abort(); p->refs = 1; p->v = 0; return p; }
    void get(struct o *p) { p->refs++; }
    void put(struct o *p) { if (--p->refs == 0) free(p); }`;

  it.each([
    [
      "that was the last frees",
      "use-after-free",
      "int f(void) { struct o *p = make(); [[|get(p);]] put(p); int v = p->v; [[|put(p);]] return v; }",
    ],
    [
      "is counted down",
      "use-after-free",
      "int f(void) { struct o *p = make(); get(p); put(p); [[put(p);|]] int v = p->v; [[|put(p);]] return v; }",
    ],
    ["that is left is a leak", "memory-leak", "void f(void) { struct o *p = make(); get(p); put(p); [[|put(p);]] }"],
    [
      "may have been shared by unknown code",
      "use-after-free",
      "int f(void) { struct o *p = make(); [[|share(p);]] put(p); return p->v; }",
    ],
    [
      "of a library's is gone once dropped",
      "use-after-free",
      "int f(struct sk_buff *s) { [[|skb_get(s);]] kfree_skb(s); return s->len; }",
    ],
  ])("%s", (_, rule, text) => expectTwins(rule, `${COUNTED}\n${text}`));
});

describe("a null pointer", () => {
  it.each([
    [
      "is reached on an error path, but not for want of a branch",
      "null-dereference",
      `int f(int kind) { int *p = 0;
        [[if (kind) goto out;|if (kind)]]
        p = find();
        out: return *p; }`,
    ],
    [
      "of the caller's is doubted once other tests follow its own",
      "null-dereference",
      `int f(int *p, int mode) { if (!p) puts("none");\n [[|if (mode)]] return *p; return 0; }`,
    ],
    [
      "is meant in a function that is named for crashing",
      "null-dereference",
      "void [[f|crash]](void) { int *p = 0; *p = 1; }",
    ],
    [
      "is doubted after an unseen call that is named for dying",
      "null-dereference",
      'int f(int *p) { if (!p) [[warn|die]]("none"); return *p; }',
    ],
    [
      "is given to a callee straight after its test",
      "null-dereference",
      "int get(int *p) { return *p; } int f(int *p, int *q) { return p ? 0 : get([[p|q]]); }",
    ],
    [
      "is tested too late if a call gave it, and needlessly if the caller did",
      "use-before-null-test",
      "int f(int *p) { [[p = find();|]] int v = *p; if (!p) return -1; return v; }",
    ],
  ])("%s", (_, rule, text) => expectTwins(rule, text));

  it("is not expected of a stream for an open descriptor", () => {
    expectTwins(
      "unchecked-null-result",
      'void f(int fd) { FILE *out = [[fopen("a", "w")|fdopen(fd, "w")]]; fclose(out); }',
    );
  });

  it("is not expected of a key's getter, which gives one only for a key of another type", () => {
    expectTwins(
      "unchecked-null-result",
      "int f(void *k) { RSA *r = [[RSA_new()|EVP_PKEY_get1_RSA(k)]]; int n = r->n; RSA_free(r); return n; }",
    );
  });
});

describe("a release", () => {
  it("that is tried again after it failed is no double free", () => {
    expectTwins("double-free", "void f(int fd) { [[close(fd); close(fd);|while (close(fd) < 0 && errno == EINTR);]] }");
  });

  it("of a list's entries is not taken for one of its head", () => {
    const entry = "(struct e *)((char *)head.next - 8)";
    expectTwins(
      "invalid-free",
      `struct l { struct l *next; }; void f(void) { struct l head; head.next = &head; free([[&head|${entry}]]); }`,
    );
  });

  it("of an entry is not held against the next walk of its list", () => {
    const text = `struct e { struct e *next; int n; }; struct e *first; void unlink_entry(struct e *e) { e->n = 0; }
      int f(void) { struct e *e = first; unlink_entry(e); free(e);
      [[|e = first;]] return e->n; }`;
    expectTwins("use-after-free", text);
  });

  it.each([
    [
      "of a lock by a macro that has just taken it is not a second",
      "double-lock",
      `pthread_mutex_t m;
      #define LOG() do { [[|if (weak()) pthread_mutex_lock(&m);]] if (weak()) pthread_mutex_unlock(&m); } while (0)
      void f(void) { LOG();
      LOG(); }`,
    ],
    [
      "of a lock may be left to a cleanup handler",
      "double-lock",
      "void f(pthread_mutex_t *m) { pthread_mutex_lock(m); [[|pthread_cleanup_push(unlock, m);]] pthread_mutex_lock(m); }",
    ],
    [
      "of a predefined handle can be repeated",
      "double-free",
      "void f(HKEY k) { RegCloseKey([[k|HKEY_CURRENT_USER]]); RegCloseKey([[k|HKEY_CURRENT_USER]]); }",
    ],
    [
      "may come before the pointer's removal from a list",
      "use-after-free",
      "void f(char *p) { free(p); [[list_append|list_remove]](p); }",
    ],
  ])("%s", (_, rule, text) => expectTwins(rule, text));

  it("of a lock that was taken twice is not counted", () => {
    const text = `void take(pthread_mutex_t *m) { pthread_mutex_lock(m); }
      void f(pthread_mutex_t *m) { take(m);
      [[|take(m);]] pthread_mutex_unlock(m);
      pthread_mutex_unlock(m); }`;
    expectTwins("double-lock", text);
  });

  it("in a later turn is not taken for one of the local buffer that the loop began with", () => {
    const text = `void f(int first) { char small[8], *b = small; size_t room = 8;
      while (more()) { if (bad()) { if ([[first|room > 8]]) free(b); return; }
        if (room == 8) b = grow(); room *= 2; } }`;
    expectTwins("invalid-free", text);
  });
});

it.each([
  ['"none"', ["stack-address-escape"]],
  ["std::to_string(1)", ["stack-address-escape"]],
  ["data->text", []],
])("a returned reference to %s gives %j", (value, rules) => {
  expect(rulesIn({ "a.cpp": `const std::string &f(Unseen *data) { return ${value}; }` })).toEqual(rules);
});

describe("one flaw is one hazard", () => {
  it("where one cause does harm on neighbouring lines", () => {
    const text = `void f(int s) { char b[8]; unsigned n; recv(s, &n, sizeof n, 0);
      if (b[n] = 0, more())
      keep(b[n]); }`;
    expect(rulesIn(text)).toEqual(["out-of-bounds-write"]);
  });

  it("but not where one text reaches two sinks", () => {
    expect(rulesIn('void f(void) { char *c = getenv("C"); if (!c) return;\nsystem(c);\nsystem(c); }')).toHaveLength(2);
  });

  it("where one statement is reached from several causes", () => {
    const text = `int *f(int a) { int *p;
      if (a) p = malloc(4);
      else p = calloc(1, 4);
      *p = 1; return p; }`;
    expect(rulesIn(text)).toEqual(["unchecked-null-result"]);
  });
});

describe("a function that most of a file's callers seem to misuse", () => {
  const caller = (at: number, end: string) => `void c${at}(void) { char *p = make(); ${end} }`;
  const file = (wrong: number, right: number) =>
    `char *make(void) { return malloc(8); }\n${repeated(wrong, (at) => caller(at, ""))}\n${repeated(right, (at) => caller(at + wrong, "free(p);"))}`;

  it.each([
    [4, 1, [2]],
    [2, 0, [2, 3]],
    [3, 4, [2, 3, 4]],
  ])("in %i against %i, is reported at lines %j", (wrong, right, lines) => {
    expect(reportedIn(file(wrong, right)).map(({ line }) => line)).toEqual(lines);
    expect(hazardsIn(file(wrong, right))).toHaveLength(wrong);
  });

  it("is judged alike when one function is checked", () => {
    const { functions } = analysisOf(file(4, 0)).hazardsIn("a.c", ({ name }) => name === "c3");
    expect(functions.flatMap(({ hazards }) => hazards.map(({ score }) => score))).toEqual([0.39]);
  });

  it("is believed if it is a library's", () => {
    expect(rulesIn(file(4, 0).replaceAll("= make()", "= malloc(8)"))).toHaveLength(4);
  });
});

describe("the steps", () => {
  const stepsIn = (files) => reportedIn(files).flatMap(({ witness }) => witness.map(({ message }) => message));

  it("mark a loop's later turn", () => {
    expect(stepsIn("void f(char *p) { while (more()) free(p); }")).toEqual([
      "free frees p.",
      "The loop goes on to a later turn.",
      "The test more(…) != 0 is true.",
      "free releases p again.",
    ]);
  });

  it("spell an operator as the source does", () => {
    const text = `struct H { explicit operator bool() const; bool operator<(const H &) const; };
      void f(char *p, H &h, H &k) { free(p);
      if (h)
      if (h < k) free(p); }`;
    expect(stepsIn({ "a.cpp": text }).slice(1, 3)).toEqual(["The test h is true.", "The test h < k is true."]);
  });
});

it("doubts a leak at a failed precondition, but not in another macro's return", () => {
  expectTwins(
    "memory-leak",
    `#define bail_unless(x) if (!(x)) return -1
     #define return_val_if_fail(x) if (!(x)) return -1
     int f(int ok) { char *p = malloc(8); [[bail_unless|return_val_if_fail]](ok); free(p); return 0; }`,
  );
});
