import { expect, it } from "vitest";
import { expectTwins, reportedIn } from "./helpers.js";

/** Code that was once reported, each beside the flaw that it resembles. */

const callers = (make) => Array.from({ length: 7 }, (_, at) => make(at)).join("\n");

it.each([
  [
    "a table's element is what the table was given, whatever the index",
    "null-dereference",
    `int f(int i) { const char *names[] = { "a", "b" }, *none[2] = {}; return *[[none|names]][i]; }`,
  ],
  [
    "so is a member of an element",
    "null-dereference",
    `int f(int i) { struct { const char *name; int code; } all[2] = { { .code = 1 }, { [[.code = 2|"b"]] } }; return *all[i].name; }`,
  ],
  [
    "a hint to the compiler is a test, even if its macro is not in sight",
    "unchecked-null-result",
    `int *f(void) { int *p = malloc(4); if (JIT_UNLIKELY([[stopped|p == NULL]])) abort(); *p = 1; return p; }`,
  ],
  [
    "a remainder may be worked out from its quotient",
    "out-of-bounds-read",
    `int f(int s, int base) { unsigned short n; recv(s, &n, 2, 0); int q = n / 10; return "0123456789"[ [[n|n - q * 10]] ]; }`,
  ],
  [
    "a caller's array of pointers is scratch",
    "stack-address-escape",
    `void f(int **all, int n) { int own = 1; for (int i = 0; i < n; i++) [[*all|*(all + i)]] = &own; }`,
  ],
  [
    "a count that was tested for failure is not negative",
    "out-of-bounds-read",
    `void f(int in, int out, int most) { char b[64]; int n = read(in, b, most); [[|if (n < 1) return;]] send(out, b, n, 0); }`,
  ],
  [
    "an address that is written out as text is a handle",
    "memory-leak",
    `void f(char *name) { char *p = malloc(8); if (p) sprintf(name, [["%d", 1|"%p", p]]); }`,
  ],
  [
    "a mapping outlives its tail",
    "use-after-free",
    `void f(struct h { long size; } *h, long n) { munmap([[h|(char *)h + n]], 4096); h->size = n; }`,
  ],
  [
    "a descriptor that is copied onto the standard streams stays open",
    "resource-leak",
    `void f(void) { int fd = open("/dev/null", 2); [[|dup(fd); dup(fd);]] }`,
  ],
  [
    "an object that is only tested has an owner",
    "memory-leak",
    `struct s *server_new(void); ${callers((at) => `void g${at}(void) { struct s *s = server_new(); server_free(s); }`)}
    int f(void) { [[struct s *s = server_new(); if (s)|if (server_new())]] return 1; return 0; }`,
  ],
  [
    "the tests of a function's result say nothing of a member that it sets",
    "unchecked-null-result",
    `struct a { char *text; }; char *label(void); struct a *any(void);
    struct a *build(void) { struct a *a = any(); a->text = label(); return a; }
    ${callers((at) => `int g${at}(void) { struct a *a = build(); if (!a) return 0; return 1; }`)}
    ${callers((at) => `int h${at}(void) { char *t = [[label|other]](); if (!t) return 0; return 1; }`)}
    int f(void) { struct a *a = build(); if (!a) return 0; return a->text[0]; }`,
  ],
])("%s", (_, rule, code) => expectTwins(rule, code));

it("gives a goto the label of its own arm, where two arms that are read together have one each", () => {
  expectTwins(
    "memory-leak",
    `char *keep;
    int f(int n) {
    #ifdef HAVE_A
      char *p = malloc(8);
      if (!p) return 0;
      if (n == 1) { free(p); return 2; }
      if (n == 2) goto out;
      keep = p;
      return 1;
    out:
      [[|free(p);]]
      return 0;
    #endif
    #ifdef HAVE_B
      if (n == 3) goto out;
      return 1;
    out:
      return 0;
    #endif
    }`,
  );
});

it.each([
  [
    "a call that has failed leaves a code in errno",
    "use-after-free",
    `int start(int *p) { if (open("a", 0) < 0) { int code = [[status()|-errno]]; free(p); return code; } exit(0); }
    int f(int *p) { if (start(p)) return -1; return *p; }`,
  ],
  [
    "the test at the foot of a loop bounds its later turns",
    "out-of-bounds-write",
    `void f(int fd) {
      char text[256]; int filled = 0;
      do {
        int n = read(fd, text + filled, 255 - filled);
        if (n <= 0) return;
        filled += n;
      } while (filled < 255);
      text[filled [[+ 1|]] ] = 0;
    }`,
  ],
  [
    "arrays of one name in two structs have their own sizes",
    "out-of-bounds-read",
    `struct two { int m[4]; }; struct three { int m[9]; };
    int f(void *p, int wide) { return wide ? ((struct three *)p)->m[8] : ((struct two *)p)->m[ [[8|3]] ]; }`,
  ],
  [
    "what is unlinked before its release is not read from the list again",
    "use-after-free",
    `struct list { struct list *next, *prev; };
    static void list_del(struct list *e) { e->prev->next = e->next; e->next->prev = e->prev; }
    int f(struct list *head) {
      int n = 0;
      while (head->next != head) {
        struct list *e = head->next;
        list_del(e);
        free(e);
        [[n += e->prev == head;|]]
      }
      while (head->next != head) list_del(head->next);
      return n;
    }`,
  ],
  [
    "a sum of the lengths of texts does not wrap",
    "size-overflow",
    `char *f(char *all) {
      char line[100]; int length = 0;
      while (fgets(line, 100, stdin)) { length += [[atoi|strlen]](line); all = realloc(all, length + 1); if (!all) exit(1); }
      return all;
    }`,
  ],
  [
    "a divisor that has divided once is not zero",
    "division-by-zero",
    `int f(int a, unsigned n) { int r = [[a|a / n]]; for (int i = 0; i < 2; i++) if (n < 1) r += a / n; return r; }`,
  ],
  [
    "a subcommand ends with the program",
    "memory-leak",
    `int show(int argc, char **argv) {
      char *p = malloc(8);
      if (!p) return 1;
      if ([[argc > 1|getopt(argc, argv, "a") != -1]]) return 1;
      free(p);
      return 0;
    }`,
  ],
  [
    "a call that repeats the one just tested gives the same",
    "unchecked-null-result",
    `struct n { int key; }; struct n *first(int list);
    ${callers((at) => `int g${at}(void) { struct n *n = first(0); if (!n) return 0; return 1; }`)}
    int f(int a, int b) { if (first([[b|a]])) return first(a)->key; return 0; }`,
  ],
  [
    "an earlier turn may have set a variable",
    "uninitialised-value",
    `int next(void);
    int f(void) {
      int last, seen = [[1|0]];
      for (;;) {
        int c = next();
        if (c != 10) continue;
        if (seen == 0) last = c; else if (c == last) return 1;
        seen++;
      }
    }`,
  ],
  [
    "a window slides by its own size",
    "overlapping-copy",
    `struct w { char *data; unsigned used, size; };
    void f(struct w *w) { w->used -= w->size; memcpy(w->data, w->data + w->size, w->used); [[w->size = 0;|]] }`,
  ],
  [
    "a pointer that is itself stored has its own size",
    "sizeof-pointer",
    `struct m { int a[9]; }; void f(struct m *m) { [[|insert(m, &m, sizeof(m));]] trim(m, sizeof(m)); }`,
  ],
  [
    "a callee fills a variable through a cursor",
    "uninitialised-value",
    `static void put(char **at, const char *c, int n) { while (n--) *(*at)++ = *c++; }
    int f(const char *c, int n) { short v; char other[2]; char *at = [[other|(char *)&v]]; put(&at, c, n); return v; }`,
  ],
])("%s", (_, rule, code) => expectTwins(rule, code));

it("takes the element before a container's end to be there", () => {
  expectTwins("container-index", {
    "a.cpp": `int f(std::map<int, int> &m) { auto i = m.lower_bound(3); return i == m.end() ? [[i|std::prev(i)]]->second : 0; }`,
  });
});

it("reports a text that overflows a callee's array there, and not again in each caller", () => {
  const linesFor = (size: number) =>
    reportedIn(`char *name(void) {
      static char kept[${size}]; char line[200];
      if (!fgets(line, sizeof line, stdin)) exit(1);
      strcpy(kept, line);
      return kept;
    }
    void f(void) { char own[32]; strcpy(own, name()); puts(own); }`).map(({ line }) => line);
  expect([linesFor(32), linesFor(200)]).toEqual([[4], [7]]);
});

it.each(["int f(Part *p)", "int f(Owner *owner)"])("leaves a counted object to its other holders in %s", (head) => {
  expectTwins("use-after-free", {
    "a.cpp": `struct Part {
      int refs, n;
      Part(Owner *owner) : refs(1), n(0) {}
      bool put() { if (--refs == 0) { delete this; return true; } return false; }
    };
    ${head} { ${head.includes("owner") ? "Part *p = new Part(owner);" : ""} [[delete p|p->put()]]; return p->n; }`,
  });
});

it("takes a sized integer that is not in sight for a cast", () => {
  const [{ witness }] = reportedIn("void f(char *p, long n) { free(p); if (n == (int64u)-1) free(p); }");
  expect(witness.map(({ message }) => message)).toContain("The test n == -1 is true.");
});
