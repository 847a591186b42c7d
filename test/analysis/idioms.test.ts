import { describe, expect, it } from "vitest";
import { expectTwins, hazardsIn } from "./helpers.js";

/** Idioms of real projects, each beside the flaw that it resembles. */

describe("a variable that was freed", () => {
  it("may be refilled through an address that a call has kept", () => {
    expectTwins(
      "double-free",
      `void f(char *key) { void *map = bind_to("s", [[0|&key]]); while (next_row(map) > 0) free(key); }`,
    );
  });

  it("is still freed twice in a straight line, though its address was given", () => {
    expectTwins("double-free", `void f(void *c) { char *p = 0; get(c, &p); free(p); note(c); [[free(p);|]] }`);
  });

  it("is mostly set again by a loop that searches for its next value", () => {
    expectTwins(
      "use-after-free",
      `int f(char *p, char **all, int n) { free(p);
        for (int i = 0; i < n; i++) if (all[i][0]) { [[note(i)|p = *all]]; }
        return p[0]; }`,
    );
  });
});

describe("a block is not taken for lost", () => {
  it.each([
    [
      "when its holder, known by the address of its first member, hands it back",
      `struct text { char *data; int size; };
      char **make(void) { struct text *t = malloc(sizeof *t); if (!t) return 0;
        t->data = malloc(8); if (!t->data) { free(t); return 0; } return &t->data; }
      char *end(char **data) { struct text *t = (struct text *)data; char *kept = [[0|t->data]]; free(t); return kept; }
      char *f(void) { char **t = make(); if (!t) return 0; return end(t); }`,
    ],
    [
      "where a test does nothing but decide on its release",
      `void f(struct part *a, char *p) { if (encoded(a)) p = malloc(8);
        if (encoded(a)) [[{ free(p); note(1); }|free(p);]] }`,
    ],
    [
      "where only its release elsewhere speaks for it, and the function runs to its end",
      `int f(void *c) { char *p = make(c); if (!p) return -1;
        if (step(c)) { step(c); [[return -1;|free(p); return 0;]] }
        [[|if (more(c)) { step(c); free(p); return 0; } return -1; }]]
        [[free(p); return 0; }|]]`,
    ],
    [
      "when a table takes the object as const",
      `struct o { int n; }; int [[show|table_put]](void *table, const void *value); void *table;
      struct o *make(void) { struct o *o = malloc(sizeof *o); if (!o) abort(); o->n = 1; [[show|table_put]](table, o); return o; }
      void f(void) { make()->n = 2; }`,
    ],
    [
      "when it goes to a collection that refuses only a bad call",
      `struct map { int valid; char *value; };
      int map_put(struct map *m, char *value) { if (!m->valid) return -1; m->value = value; return 0; }
      void f(struct map *m) { [[if (map_put(m, strdup("a"))) puts("bad map")|map_put(m, strdup("a"))]]; }`,
    ],
    [
      "when its release refuses only an empty list",
      `void [[finish|list_free]](int n, char *all) { if (n <= 0) { puts("none"); return; } free(all); }
      void f(void) { char *all = malloc(8); int n = count(); if (!all) return;
        if (n <= 0) { [[finish|list_free]](n, all); return; } free(all); }`,
    ],
  ])("%s", (_, code) => expectTwins("memory-leak", code));
});

it("does not take the release of a holder for a test of ownership", () => {
  expectTwins(
    "memory-leak",
    `struct h { char *p; }; void end(struct h *h) { free(h->p); }
    void f(void) { struct h h; h.p = malloc(8); if (ready()) [[end(&h)|free(h.p)]]; }`,
  );
});

it("reports a goto that jumps over a release", () => {
  expectTwins(
    "memory-leak",
    `int f(void) { char *p = malloc(8); if (!p) return -1; if (step()) [[goto out|step()]]; free(p); out: return 0; }`,
  );
});

describe("bounds", () => {
  it("knows the first character of an empty text", () => {
    expectTwins(
      "out-of-bounds-read",
      `int f(void) { char *s = strdup(""); if (!s) abort(); int is = s[0] [[!=|==]] '.' && s[1]; free(s); return is; }`,
    );
  });

  it("asks for a limit on a copy whose neighbour has one", () => {
    const code = `static struct { char name[32], key[64]; } net;
      void join(const char *name, const char *key) { strcpy(net.name, name); [[strncpy(net.key, key, 63);|]] }`;
    expectTwins("out-of-bounds-write", code);
  });

  it("keeps any other copy of an unmeasured text under the threshold, unless its length is tested", () => {
    const evidenceOf = (test) =>
      hazardsIn(`void f(void) { char b[8]; const char *s = label(); ${test} strcpy(b, s); show(b); }`).map(
        ({ evidence }) => evidence,
      );
    expect([evidenceOf(""), evidenceOf("if (strlen(s) < 8)")]).toEqual([["unmeasured"], []]);
  });

  it("trusts a block that comes with its length", () => {
    expectTwins(
      "out-of-bounds-read",
      `int *list(int *n) { int *all = calloc(4, sizeof *all); if (!all) abort(); if (n) *n = 8; return all; }
      int f(void) { int n = 8, sum = 0; int *all = list([[0|&n]]); for (int i = 0; i < n; i++) sum += all[i]; free(all); return sum; }`,
    );
  });

  it("knows that %n counts the white space that a stream's conversion skips", () => {
    expectTwins(
      "out-of-bounds-write",
      `void f(FILE *in) { char s[64]; int n = 0; fscanf(in, "[[%63s|%63c]]%n", s, &n); s[n] = 0; }`,
    );
  });
});

it("does not ask a destructor to free a link", () => {
  expectTwins(
    "member-leak",
    `struct s { char *a, *[[b|next]]; }; void set(struct s *p) { p->a = strdup("a"); p->[[b|next]] = strdup("b"); }
    void drop(struct s *p) { free(p->a); free(p); }`,
  );
});

it("does not take a standard stream for null", () => {
  expectTwins("null-dereference", `void f(void) { FILE *out = [[open_log()|stderr]]; if (!out) fputs("none", out); }`);
});

it("keeps a doubted hazard at a low score", () => {
  const [{ rule, score }] = hazardsIn(
    `void f(char *key) { void *map = bind_to(&key); while (next_row(map)) free(key); }`,
  );
  expect([rule, score]).toEqual(["double-free", 0.492]);
});
