import { describe, expect, it } from "vitest";
import { expectTwins, functionsIn, reportedIn } from "./helpers.js";

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n");

describe("a function with 2^40 paths", () => {
  const FLAW = "free(p); [[free(p);|]]";
  const PLAIN = lines(40, (at) => `if (test(${at})) work(${at});`);
  const SUMMED = `long n = 0; ${lines(40, (at) => `if (test(${at})) n += 1L << ${at};`)} work(n);`;
  const OWNING = lines(40, (at) => `if (test(${at})) free(all[${at}]);`);
  const CORRELATED = [
    lines(40, (at) => `char *b${at} = NULL; int t${at} = test(${at}); if (t${at}) b${at} = malloc(8);`),
    lines(40, (at) => `if (t${at}) free(b${at});`),
  ].join("\n");
  const around = (paths: string, end: string) => `void f(char *p, char **all) {\n${paths}\n${end}\n}`;

  describe.each([
    ["that differ in nothing", PLAIN],
    ["that differ in a sum", SUMMED],
    ["that differ in what they free", OWNING],
    ["whose tests come twice", CORRELATED],
  ])("%s", (_, paths) => {
    it("shows a flaw at its end, and no other", () => expectTwins("double-free", around(paths, FLAW)));

    it("shows a flaw that spans them", () =>
      expectTwins("use-after-free", around(`[[free(p);|]]\n${paths}`, "*p = 0;")));
  });

  it("is marked as cut only when paths that matter were given up", () => {
    expect(functionsIn(around(PLAIN, ""))).toMatchObject([{ isCut: false }]);
    expect(functionsIn(around(CORRELATED, ""))).toMatchObject([{ isCut: true }]);
  });
});

it("follows an interpreter whose 300 operations each jump to any other", () => {
  const NEXT = "goto *table[*code++];";
  expectTwins(
    "double-free",
    `void run(const short *code) {
      static void *table[] = { ${lines(300, (at) => `&&op${at},`)} &&end };
      ${NEXT}
      ${lines(300, (at) => `op${at}: work(${at}); ${NEXT}`)}
      end: { char *p = malloc(8); free(p); [[free(p);|]] }
    }`,
  );
});

it("finds a flaw in a function that is too tangled for the usual paths, and tells its callers nothing", () => {
  const jumps = lines(2000, (at) => `l${at}: if (g(n)) goto l${at + 1}; int v${at} = n; if (g(n)) goto l${at >> 1};`);
  const text = `void f(int n, char *p) { ${jumps} l2000: ${lines(2000, (at) => `g(v${at});`)} char row[4]; row[4] = 0; free(p); }
    void caller(char *p) { f(0, p); *p = 0; }`;
  const [tangled, caller] = functionsIn(text);
  expect(tangled.isCut).toBe(true);
  expect(tangled.hazards).toContainEqual(expect.objectContaining({ rule: "out-of-bounds-write", score: 0.8 }));
  expect(caller.hazards).toEqual([]);
});

describe("a function whose joins would gather ever more memory", () => {
  const gathering = (count: number, end: string) =>
    `struct s { int *all[${count}]; }; void f(struct s *s, int n) { struct { char *p; } own = { malloc(8) }; free(own.p);
${lines(count, (at) => `if (test(${at})) *s->all[${at}] = n;`)}\n${end} }`;

  it("forgets some, and is then marked as cut", () => {
    expect(functionsIn(gathering(30, ""))).toMatchObject([{ isCut: false }]);
    expect(functionsIn(gathering(300, ""))).toMatchObject([{ isCut: true }]);
  });

  it("still knows what its locals hold", () => expectTwins("double-free", gathering(300, "[[free(own.p);|]]")));
});

describe("a function whose copies would gather ever more memory", () => {
  const copying = (count: number, end: string) =>
    `struct v { int a, b, c, d; }; void f(int n) { struct { char *p; } own = { malloc(8) }; free(own.p);
struct v one = { n, 1, 2, 3 }, all[${count}]; ${lines(count, (at) => `all[${at}] = one;`)}\n${end} }`;

  it("forgets some, and is then marked as cut", () => {
    expect(functionsIn(copying(10, ""))).toMatchObject([{ isCut: false }]);
    expect(functionsIn(copying(100, ""))).toMatchObject([{ isCut: true }]);
  });

  it("still knows what its small locals hold", () => expectTwins("double-free", copying(100, "[[free(own.p);|]]")));
});

describe("a flaw is not hidden by", () => {
  it("300 hazards before it", () => {
    const text = `void f(char *p) {\n${lines(300, (at) => `char *b${at} = get(); free(b${at}); free(b${at});`)}\nfree(p); *p = 0; }`;
    expect(
      reportedIn(text)
        .map(({ rule, line }) => `${rule} ${line}`)
        .join("\n"),
    ).toBe(`${lines(300, (at) => `double-free ${at + 2}`)}\nuse-after-free 302`);
  });

  it("300 calls of different functions before it", () => {
    const callees = lines(300, (at) => `static int g${at}(int n) { return n > ${at} ? n : ${at}; }`);
    const calls = lines(300, (at) => `n = g${at}(n);`);
    expectTwins("use-after-free", {
      "a.c": `${callees}\nint f(char *p, int n) { ${calls} drop(p); *p = 0; return n; }`,
      "b.c": "void drop(char *p) { [[free(p);|]] }",
    });
  });

  it("300 harmless calls of its own sink", () => {
    const calls = lines(300, (at) => `run("job ${at}");`);
    expectTwins(
      "command-injection",
      `static void run(const char *c) { system(c); } void f(int s) { char b[64] = {0}; recv(s, b, 63, 0); ${calls} run([[b|"b"]]); }`,
    );
  });

  it.each([
    ["above", (all: string[]) => all],
    ["below", (all: string[]) => all.toReversed()],
  ])("eight wrappers of its source that stand %s it", (_, arrange) => {
    const wrappers = lines(8, (at) => `void get${at + 1}(int s, char *b) { get${at}(s, b); }`).split("\n");
    const source = "void get0(int s, char *b) { [[recv(s, b, 63, 0)|b[0] = 0]]; }";
    const sink = "void f(int s) { char b[64] = {0}; get8(s, b); system(b); }";
    expectTwins("command-injection", arrange([source, ...wrappers, sink]).join("\n"));
  });
});
