import { expect, it } from "vitest";
import { expectTwins, hazardsIn, rulesIn } from "./helpers.js";

const TABLE = "static int table[40];";

it.each([
  [
    "bytes that are shifted into a number",
    `${TABLE} void f(const unsigned char *p) { int at = p[0] << 8 | p[1]; [[|if (at < 40)]] table[at] = 1; }`,
  ],
  [
    "the same in a callee",
    `${TABLE} static int word(const unsigned char *p) { return p[0] << 8 | p[1]; }
    void f(const unsigned char *p) { int at = word(p); [[|if (at < 40)]] table[at] = 1; }`,
  ],
  [
    "a number that is copied from a cursor",
    `${TABLE} struct in { char *next; };
    void f(struct in *in) { unsigned at; memcpy(&at, in->next, sizeof at); [[|if (at < 40)]] table[at] = 1; }`,
  ],
  [
    "what an unseen reader fills",
    `${TABLE} void f(void *in) { unsigned at; stream_read(in, &at, sizeof at); [[|if (at < 40)]] table[at] = 1; }`,
  ],
  [
    "a count of bits",
    `${TABLE} unsigned read_bits(void *in, int count); void f(void *in) { table[read_bits(in, [[6|5]])] = 1; }`,
  ],
  [
    "the count that a reader is given",
    `void f(void *in, const unsigned char *p) { char name[40]; int n = p[0] << 8; [[|if (n < 40)]] stream_read(in, name, n); }`,
  ],
])("takes for outside data %s", (_, code) => expectTwins("out-of-bounds-write", code));

it("knows a virtual reader by its method's name", () => {
  expectTwins("out-of-bounds-write", {
    "a.cpp": `${TABLE} struct Io { virtual long read(void *to, long count) = 0; };
    void f(Io &io) { unsigned at; io.read(&at, sizeof at); [[|if (at < 40)]] table[at] = 1; }`,
  });
});

it("does not take what a bit reader cuts from its bytes to be any number", () => {
  expectTwins(
    "out-of-bounds-write",
    `${TABLE} static unsigned take(const unsigned char *p, int n) { unsigned v = p[0] << 8 | p[1]; if (n > 9) v++; return [[v|v >> n]]; }
    void f(const unsigned char *p, int n) { table[take(p, n)] = 1; }`,
  );
});

it("does not know how far a count of bits that is not known reaches", () => {
  expectTwins(
    "out-of-bounds-write",
    `${TABLE} static int get_bits(const unsigned char *p, int n) { return n > 8 ? p[0] << 8 | p[1] : p[0]; }
    void f(const unsigned char *p, int n) { table[get_bits(p, [[16|n]])] = 1; }`,
  );
});

it("takes bytes that are mixed for a hash", () => {
  const indexed = (join: string) =>
    rulesIn(`${TABLE} void f(const unsigned char *p) { table[(p[0] << 8) ${join} 5] = 1; }`);
  expect([indexed("|"), indexed("^")]).toEqual([["out-of-bounds-write"], []]);
});

it("takes a block that was rounded up from a decoded count to hold it", () => {
  expectTwins(
    "out-of-bounds-write",
    `static void *take(int size) { if (size <= 0) return 0; size = (size + 7) & ~7; return size ? calloc(size, 1) : 0; }
    unsigned get_bits(void *in, int count);
    void *f(void *in) {
      int count = get_bits(in, 8) + 1; char *all = take([[64|2120ul * count]]);
      if (all) memset(all, 0, 2120ul * count);
      return all;
    }`,
  );
});

it("lets a decoded sum wrap if it is kept and then tested", () => {
  const flawed = "if (at + 8 > size) return 0; return at;";
  const safe = "unsigned end = at + 8; if (end > size) return 0; return end;";
  const isWrappedTest = (body: string) =>
    hazardsIn(`int f(unsigned n, unsigned size) { unsigned at = ntohl(n); ${body} }`).some(
      ({ evidence }) => evidence === "wrapped file test",
    );
  expect([flawed, safe].map(isWrappedTest)).toEqual([true, false]);
});

it("leaves the product of an array's count and its element's size to new", () => {
  const made = (how: string) => rulesIn({ "a.cpp": `void *f(int s) { size_t n; recv(s, &n, 8, 0); return ${how}; }` });
  expect([made("malloc(n * 4)"), made("new int[n]")]).toEqual([["size-overflow"], []]);
});

it("reports a place inside an array that comes with the size of all of it", () => {
  expectTwins(
    "out-of-bounds-write",
    `void f(int used) { char line[80]; snprintf(line + used, sizeof line [[|- used]], "%s", name()); puts(line); }`,
  );
});
