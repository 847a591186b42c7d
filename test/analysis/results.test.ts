import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { Analysis } from "../../src/analysis/analysis.js";
import { Library } from "../../src/analysis/library/library.js";
import { projectOf, treeOf } from "../../src/analysis/project/project.js";
import { Archive } from "../../src/analysis/results/archive.js";
import { decode, encode } from "../../src/analysis/results/codec.js";

const ran = vi.hoisted((): string[] => []);
vi.mock("../../src/analysis/run-function.js", async (original) => {
  const { runFunction } = await original<Record<string, CallableFunction>>();
  return { runFunction: (...given) => ran.push(given[0].name) && runFunction(...given) };
});

const lowered = vi.hoisted((): string[] => []);
vi.mock("../../src/analysis/ir/c/lower-functions.js", async (original) => {
  const all = await original<Record<string, CallableFunction>>();
  return { ...all, lowerFunction: (...given) => lowered.push(given[0].symbol.name) && all.lowerFunction(...given) };
});

const library = new Library();

/** Keys have lines in them, and only tell hazards apart. */
function scanned(files, archive?: Archive, paths = Object.keys(files)) {
  const analysis = new Analysis(projectOf(treeOf(files)), library, archive);
  const results = paths.map((path) => analysis.hazardsIn(path));
  return JSON.parse(JSON.stringify(results, (name, value) => (name === "key" ? undefined : value)));
}

/** Each archive is a new process's, over the same pages as text. */
function disk() {
  const pages = new Map<string, string>();
  return () =>
    new Archive({
      get: (key) => (pages.has(key) ? JSON.parse(pages.get(key)) : undefined),
      set: (key, page) => void pages.set(key, JSON.stringify(page)),
      close() {},
    });
}

/** Scans versions in turn, checks each against a plain scan, and names the functions that the last one ran. */
function rerun(...versions) {
  const open = disk();
  let names = [];
  for (const files of versions) {
    const plain = scanned(files);
    const archive = open();
    ran.length = lowered.length = 0;
    expect(scanned(files, archive)).toEqual(plain);
    names = [...new Set(ran)].sort();
    archive.save();
  }
  return names;
}

describe("a rescan runs", () => {
  const first = "int first(void) {\n  return 1;\n}\n";
  const drop = "void drop(char *p) {\n  static int calls;\n  calls = __LINE__;\n  free(p);\n}\n";
  const files = {
    "a.c": `${first}${drop}void own(char *p) {\n  drop(p);\n  *p = 0;\n}\n`,
    "b.c": "void twice(char *p) {\n  drop(p);\n  drop(p);\n}\nvoid alone(void) {}\n",
  };
  const edited = (path, from, to) => ({ ...files, [path]: files[path].replace(from, to) });

  it("nothing for the same files", () => expect(rerun(files, files)).toEqual([]));

  it("only an edited function, and moves the steps below it", () => {
    expect(scanned(files)[1].functions[0].hazards).toHaveLength(1);
    expect(rerun(files, edited("a.c", "return 1;", "int n = 1;\n\n  return n;"))).toEqual(["first"]);
  });

  it("the callers of a function only if its summary has changed", () => {
    expect(rerun(files, edited("a.c", "static", "int unused = 1; static"))).toEqual(["drop"]);
    expect(rerun(files, edited("a.c", "free(p);", ""))).toEqual(["drop", "own", "twice"]);
  });

  it("nothing more for a new source file, unless it defines a callee", () => {
    const calling = { ...files, "c.c": "void user(char *p) { later(p); *p = 0; }" };
    expect(rerun(calling, { ...calling, "d.c": "void other(void) {}" })).toEqual(["other"]);
    expect(rerun(calling, { ...calling, "d.c": "void later(char *p) { free(p); }" })).toEqual(["later", "user"]);
  });

  it("only a function that is added above the others", () => {
    expect(rerun(files, edited("a.c", /^/, "int added(void) { return 2; }\n"))).toEqual(["added"]);
  });

  it("each function that reads a static which another has come to assign", () => {
    const text = "static int at = 4;\nchar b[4];\nvoid f(void) { b[at] = 0; }\nint g(void) { return b[at]; }\n";
    const [before, after] = ["", "at = 1;"].map((code) => ({ "a.c": `${text}void set(void) { ${code} }` }));
    expect(scanned(before)).not.toEqual(scanned(after));
    expect(rerun(before, after)).toEqual(["f", "g", "set"]);
  });

  it("the caller of several stored functions, when one has become short enough to follow", () => {
    const [before, after] = [60, 0].map((calls) => ({
      "a.c": `void one(char *p) { free(p); }\nvoid two(char *p) { int n; ${"n++;".repeat(calls)} free(p); }
        void set(struct s *s, int n) { if (n) s->end = one; else s->end = two; }`,
      "b.c": "void f(struct s *s, char *p) { s->end(p); *p = 0; }",
    }));
    expect(scanned(before)[1]).not.toEqual(scanned(after)[1]);
    expect(rerun(before, after)).toEqual(["f", "two"]);
  });

  it("one configuration of a moved function only if its hazards must be compared with a new run's", () => {
    const versionOf = (above, last) => ({
      "a.c": `void first(void) {${above}}\nvoid f(char *p) {\n#ifdef A\nend();\n#else\nwork();\n#endif\nfree(p);\n*p = 0;\n}`,
      "b.c": `void end(void) { ${last} }`,
    });
    expect(rerun(versionOf("", ""), versionOf("\n", ""))).toEqual(["first"]);
    expect(rerun(versionOf("", ""), versionOf("\n", "work();"))).toEqual(["end", "f", "first"]);
    expect(ran.filter((name) => name === "f")).toHaveLength(2);
  });

  it("a callee once for all the configurations that give it the same instructions", () => {
    const text = "static void end(char *p) { free(p); }\nvoid f(char *p) {\n#ifdef A\nwork();\n#endif\nend(p);\n}";
    rerun({ "a.c": text });
    expect(ran.toSorted()).toEqual(["end", "f", "f"]);
  });

  it("a callee whose summary holds a function, when an edited caller needs it", () => {
    const callee = "void (*pick(void))(void *) { return free; }";
    const [before, after] = ["", "*p = 0;"].map((code) => ({
      "a.c": callee,
      "b.c": `void (*pick(void))(void *);\nvoid f(char *p) { pick()(p); ${code} }`,
    }));
    expect(rerun(before, after)).toEqual(["f", "pick"]);
  });
});

describe("after an edit to a header, a rescan", () => {
  const files = {
    "box.h": "struct box { char text[8]; };\nstatic inline void drop(char *p) {\n  free(p);\n}\n",
    "other.h": "#define OTHER 1\n",
    "a.c": `#include "box.h"
      void fill(struct box *b) { b->text[7] = 0; }
      void copy(struct box *a, struct box *b) { *a = *b; }
      void twice(char *p) { drop(p); drop(p); }`,
    "b.c": "void loose(void) { char b[4]; b[LAST] = 0; }",
  };
  const edited = (path, from, to) => ({ ...files, [path]: files[path].replace(from, to) });

  it.each([
    ["a comment", edited("box.h", /^/, "/* A box. */\n\n")],
    ["a header that no function sees", edited("other.h", "1", "2\nint more;")],
    ["a new header", { ...files, "new.h": "int more;" }],
  ])("neither lowers nor runs anything for %s", (_, after) => {
    expect(rerun(files, after)).toEqual([]);
    expect(lowered.filter((name) => name !== "drop")).toEqual([]);
  });

  it("runs only the functions whose instructions differ", () => {
    expect(rerun(files, edited("box.h", "8];", "8]; int more;"))).toEqual(["copy"]);
    expect(lowered).not.toContain("loose");
    expect(rerun(files, edited("box.h", "8]", "7]"))).toEqual(["copy", "fill"]);
  });

  it("finds a name that has come into a header which the file does not include", () => {
    const [before, after] = ["3", "4"].map((last) => edited("other.h", "OTHER 1", `LAST ${last}`));
    expect(rerun(files, after)).toEqual(["loose"]);
    expect(rerun(before, after)).toEqual(["loose"]);
  });

  it("finds the override that a class has gained", () => {
    const [before, after] = ["", "void use(char *p) { free(p); }"].map((member) => ({
      "a.hpp": `struct A { virtual void use(char *p); };\nstruct B : A { B() {} ${member} };
        ${[..."CDEFGHI"].map((name) => `struct ${name} : A { void use(char *p) {} };`).join("\n")}`,
      "b.cpp": '#include "a.hpp"\nvoid f(char *p) { A *a = new B(); a->use(p); keep(a); *p = 0; }',
    }));
    expect(scanned(after)[1].functions[0].hazards).not.toEqual(scanned(before)[1].functions[0].hazards);
    rerun(before, after);
  });
});

/** Checks each version against a plain scan: from memory, from threads that save in turn, and then from disk. */
function checkSeries(versions, counts): void {
  const [open, memory] = [disk(), new Archive()];
  for (const files of versions) {
    ran.length = 0;
    const plain = scanned(files);
    counts.plainRuns += ran.splice(0).length;
    counts.hazards += plain.flatMap(({ functions }) => functions.flatMap((each) => each.hazards)).length;
    expect(scanned(files, memory)).toEqual(plain);
    counts.runs += ran.length;
    const threads = [open(), open()];
    const halves = [Object.keys(files).slice(0, -2), Object.keys(files).slice(-2)];
    expect(threads.flatMap((archive, half) => scanned(files, archive, halves[half]))).toEqual(plain);
    for (const archive of threads) archive.save();
    ran.length = 0;
    expect(scanned(files, open())).toEqual(plain);
    expect(ran).toEqual([]);
  }
}

describe("any series of edits to declarations", () => {
  const HEADERS = ["one.h", "two.h", "config.h", "sub/one.h", "sub/three.h"];
  const size = fc.constantFrom(4, 8);
  const plain = fc.oneof(
    size.map((n) => `#define MAX_SIZE ${n}`),
    size.map((n) => `enum { LAST_ONE = ${n} };`),
    size.map((n) => `struct box { char text[${n}]; };`),
    size.map((n) => `int limit = ${n};`),
    fc.constantFrom(...HEADERS).map((path) => `#include "${path}"`),
    fc.constantFrom(
      "#define WIDE 1",
      "#undef MAX_SIZE",
      "#define MAX_SIZE LAST_ONE",
      "#define JOIN(a, b) a##b",
      "#define let_go free",
      "#define set_up(p) (*(p) = 0)",
      "struct box;",
      "struct box { char text[MAX_SIZE]; int more; };",
      "typedef char line_t[MAX_SIZE];",
      "typedef struct box box_t;",
      "void give_up(void) __attribute__((noreturn));",
      "void give_up(void);",
      "void set_up(int *p);",
      "static inline void let_go(char *p) {\n  free(p);\n}",
      "void let_go(char *p) {\n\n  free(p); }",
      "void let_go(char *p) {}",
      "void (*hook)(char *) = let_go;",
      "/* \n */",
    ),
  );
  const item = fc.oneof(
    { weight: 4, arbitrary: plain },
    { weight: 1, arbitrary: fc.tuple(plain, plain).map(([a, b]) => `#ifdef WIDE\n${a}\n#else\n${b}\n#endif`) },
  );
  const USES = [
    "char b[4]; b[MAX_SIZE - 1] = 0;",
    "char b[4]; b[JOIN(LAST, _ONE) - 1] = 0;",
    "struct box b; b.text[6] = 0;",
    "box_t *b = malloc(6); if (b) memset(b, 0, sizeof *b); free(b);",
    "line_t b; b[6] = 0;",
    "extern int limit; char b[6]; b[limit] = 0;",
    "let_go(p); *p = 0;",
    "extern void (*hook)(char *); hook(p); *p = 0;",
    "if (!p) give_up(); *p = 0;",
    "int n; set_up(n); p[n] = 0;",
  ];
  const PATHS = [...HEADERS, "lib.c", "a.c", "sub/b.c"];
  const items = fc.array(item, { maxLength: 5, size: "max" });
  const edit = fc.tuple(fc.nat(PATHS.length - 1), fc.nat(4), fc.nat(1), fc.array(item, { maxLength: 1 }));

  /** A header without items does not exist. */
  function filesOf(all, uses) {
    const code = (at) => uses.map((use, n) => (use === at ? `void f${n}(char *p) { ${USES[n]} }\n` : "")).join("");
    const files = PATHS.map((path, at) => [path, `${all[at].join("\n")}\n${code(at)}`]);
    return Object.fromEntries(files.filter(([, text], at) => text.trim() || at >= HEADERS.length));
  }

  it("gives what a plain scan does", () => {
    const counts = { hazards: 0, plainRuns: 0, runs: 0 };
    const exactly = (arbitrary, length) => fc.array(arbitrary, { minLength: length, maxLength: length });
    const uses = exactly(fc.constantFrom(0, 4, 6, 6, 7, 7), USES.length);
    fc.assert(
      fc.property(exactly(items, PATHS.length), uses, exactly(edit, 8), (start, places, edits) => {
        const series = [start];
        for (const [file, at, removed, added] of edits)
          series.push(series.at(-1).with(file, series.at(-1)[file].toSpliced(at, removed, ...added)));
        checkSeries(
          series.map((all) => filesOf(all, places)),
          counts,
        );
      }),
      { seed: 1, numRuns: 12 },
    );
    expect(counts.hazards).toBeGreaterThan(50);
    expect(counts.runs).toBeLessThan(0.25 * counts.plainRuns);
  });
});

describe("any series of edits to functions", () => {
  const COUNT = 7;
  const callee = fc.nat(COUNT - 1).map((at) => `f${at}`);
  const statement = fc.oneof(
    callee.map((name) => `${name}(p, n);`),
    callee.map((name) => `if (${name}(p, 0)) return -1;`),
    callee.map((name) => `{ char *q = malloc(4);\nif (q) ${name}(q, n); }`),
    callee.map((name) => `\n#ifdef DEBUG\n${name}(p, 1);\n#endif\n`),
    callee.map((name) => `hooks.run = ${name};`),
    fc.constantFrom(
      "free(p);",
      "if (n == 1) { free(p); return 1; }",
      "p[n] = 0;",
      "if (!p) work();",
      "hooks.run(p, n);",
      "{ char b[4]; b[limit] = 0; }",
      "limit = 1;",
      "{ char b[SIZE]; b[4] = 0; }",
      "/* \n */",
      "work();".repeat(120),
    ),
  );
  const one = fc.record({
    path: fc.constantFrom("a.c", "b.c", "c.cpp", "h.h"),
    above: fc.constantFrom("", "", "", "\n// note\n", "static ", "#undef SIZE\n#define SIZE 4\n"),
    body: fc.array(statement, { minLength: 1, maxLength: 3 }),
  });
  const edit = fc.oneof(
    { weight: 4, arbitrary: fc.tuple(fc.nat(COUNT - 1), fc.record({ body: fc.array(statement, { maxLength: 4 }) })) },
    { weight: 1, arbitrary: fc.tuple(fc.nat(COUNT - 1), one) },
  );

  function filesOf(functions) {
    const files = {
      "h.h": "#define SIZE 8\nextern int limit;\nextern struct hooks { int (*run)(char *, int); } hooks;\n",
      "a.c": '#include "h.h"\nint limit = 4;\n',
      "b.c": '#include "h.h"\n',
      "c.cpp": '#include "h.h"\n',
    };
    for (const [at, { path, above, body }] of functions.entries()) {
      files[path] += `${above}int f${at}(char *p, int n) {\n${body.join("\n")}\nreturn 0;\n}\n`;
    }
    return files;
  }

  it("gives what a plain scan does", () => {
    const counts = { hazards: 0, plainRuns: 0, runs: 0 };
    const functions = fc.array(one, { minLength: COUNT, maxLength: COUNT });
    fc.assert(
      fc.property(functions, fc.array(edit, { minLength: 4, maxLength: 4 }), (start, edits) => {
        const series = [start];
        for (const [at, change] of edits) series.push(series.at(-1).with(at, { ...series.at(-1)[at], ...change }));
        checkSeries(series.map(filesOf), counts);
      }),
      { seed: 1, numRuns: 12 },
    );
    expect(counts.hazards).toBeGreaterThan(50);
    expect(counts.runs).toBeLessThan(0.6 * counts.plainRuns);
  });
});

it("the codec keeps what JSON loses", () => {
  const shape = { kind: "symbol", least: -Infinity, step: Number.NaN, value: -0, most: 2 ** 64 };
  const value = { one: shape, two: [shape, { ...shape }], owned: new Map([["a", new Set([1.5, undefined])]]) };
  const ruler = (end) => ({ stretchAt: () => "f#0", endOf: () => end });
  const { text } = encode({ ...value, step: { path: "a.c", line: 7 } }, "b.c", ruler(10));
  const back = decode<typeof value>(text, ruler(13));
  expect(back).toEqual({ ...value, step: { path: "a.c", line: 10 } });
  expect(back.two.map((each) => each === back.one)).toEqual([true, false]);
});

it("follows a switch that a header starts to test, and that its file stops defining", () => {
  const code = '#include "a.h"\nvoid f(void) {\n  char name[SIZE];\n  name[6] = 0;\n}\n';
  const plain = { "a.c": `#define A_SMALL\n${code}`, "a.h": "#define SIZE 8\n" };
  const tested = { ...plain, "a.h": "#ifdef A_SMALL\n#define SIZE 4\n#else\n#define SIZE 8\n#endif\n" };
  const versions = [plain, tested, { ...tested, "a.c": code }];
  expect(versions.map((files) => scanned(files)[0].functions[0].hazards.length)).toEqual([0, 1, 0]);
  rerun(...versions, tested, plain);
});
