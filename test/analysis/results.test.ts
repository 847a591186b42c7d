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
      get: (key) => pages.has(key) && JSON.parse(pages.get(key)),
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
    ran.length = 0;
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

  it("each function that reads a static which another has come to assign", () => {
    const text = "static int at = 4;\nchar b[4];\nvoid f(void) { b[at] = 0; }\nint g(void) { return b[at]; }\n";
    const [before, after] = ["", "at = 1;"].map((code) => ({ "a.c": `${text}void set(void) { ${code} }` }));
    expect(scanned(before)).not.toEqual(scanned(after));
    expect(rerun(before, after)).toEqual(["f", "g", "set"]);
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

describe("any series of edits", () => {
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

  it("gives what a plain scan does, from disk, from threads that save in turn, and from memory", () => {
    let [hazards, plainRuns, runs] = [0, 0, 0];
    const functions = fc.array(one, { minLength: COUNT, maxLength: COUNT });
    fc.assert(
      fc.property(functions, fc.array(edit, { minLength: 4, maxLength: 4 }), (start, edits) => {
        const [open, memory] = [disk(), new Archive()];
        let present = start;
        for (const [at, change] of [[0, {}] as const, ...edits]) {
          present = present.with(at, { ...present[at], ...change });
          const files = filesOf(present);
          ran.length = 0;
          const plain = scanned(files);
          plainRuns += ran.splice(0).length;
          hazards += plain.flatMap(({ functions }) => functions.flatMap((each) => each.hazards)).length;
          expect(scanned(files, memory)).toEqual(plain);
          runs += ran.length;
          const threads = [open(), open()];
          const halves = [Object.keys(files).slice(0, 2), Object.keys(files).slice(2)];
          expect(threads.flatMap((archive, half) => scanned(files, archive, halves[half]))).toEqual(plain);
          for (const archive of threads) archive.save();
          ran.length = 0;
          expect(scanned(files, open())).toEqual(plain);
          expect(ran).toEqual([]);
        }
      }),
      { seed: 1, numRuns: 12 },
    );
    expect(hazards).toBeGreaterThan(50);
    expect(runs).toBeLessThan(0.75 * plainRuns);
  });
});

it("the codec keeps what JSON loses", () => {
  const shape = { kind: "symbol", least: -Infinity, step: Number.NaN, value: -0, most: 2 ** 64 };
  const value = { one: shape, two: [shape, { ...shape }], owned: new Map([["a", new Set([1.5, undefined])]]) };
  const ruler = (end) => ({ stretchAt: () => 0, endOf: () => end });
  const { text } = encode({ ...value, step: { path: "a.c", line: 7 } }, "b.c", ruler(10));
  const back = decode<typeof value>(text, ruler(13));
  expect(back).toEqual({ ...value, step: { path: "a.c", line: 10 } });
  expect(back.two.map((each) => each === back.one)).toEqual([true, false]);
});
