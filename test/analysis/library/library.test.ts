import { describe, expect, it } from "vitest";
import { Library } from "../../../src/analysis/library/library.js";
import { libraryFileSchema, type Section } from "../../../src/analysis/library/schema.js";

const libraryOf = (...sections: Section[]) =>
  new Library(sections.map((c) => libraryFileSchema.parse({ version: 1, c })));

describe("bundled rows", () => {
  const library = new Library();

  it.each(["free", "::free", "std::free", "__builtin_free", "_free"])("are found as %s", (name) => {
    expect(library.rowOf(name)).toEqual({ frees: 0, family: "malloc" });
  });

  it.each(["Pool::free", "xmalloc", "new", "operator", "nothrow", "constructor"])("say nothing of %s", (name) => {
    expect(library.rowOf(name)).toBeUndefined();
  });

  it("keep the operators' names whole", () => {
    expect(library.rowOf("operator new[]")).toEqual({ allocates: { size: 0 }, family: "new[]" });
    expect(library.rowOf("operator new nothrow")?.mayFail).toBe(true);
    expect(library.rowOf("operator delete")).toEqual({ frees: 0, family: "new" });
  });

  it("tell a C++ function from the C one of its name", () => {
    expect(library.rowOf("std::bind")).toEqual({ keeps: "0+" });
    expect(library.rowOf("std::getline")).toEqual({ model: "stream extract" });
    expect(library.rowOf("std::remove")?.sinks).toBeUndefined();
  });
});

describe("users' files", () => {
  it("win over bundled rows, and the later over the earlier", () => {
    const library = libraryOf({ calls: { "free put": { frees: 1 } } }, { calls: { put: { drops: 0 } } });
    expect(library.rowOf("std::free")).toEqual({ frees: 1 });
    expect(library.rowOf("put")).toEqual({ drops: 0 });
    expect(library.rowOf("malloc")?.family).toBe("malloc");
    expect(library.ownRowOf("malloc")).toBeUndefined();
  });

  it("have patterns, of which an operator is none", () => {
    const library = libraryOf({ calls: { "pool_*_free": { frees: 1 }, "operator*": { value: "part" } } });
    expect(library.rowOf("pool_big_free")).toEqual({ frees: 1 });
    expect(library.rowOf("operator*")).toEqual({ value: "part" });
    expect(library.rowOf("operators")).toBeUndefined();
  });

  it("count a method's object as argument 0", () => {
    const library = libraryOf({
      calls: {
        "Socket.read": { source: "remote", into: 0, writes: { at: 0, count: [1, 2] }, range: [0, 9], value: "count" },
        "Query.new": { sinks: { sql: "0+", path: "this" } },
        ".release*": { frees: 0 },
        ".add": { collection: "add" },
        "Pool::take": { keeps: 1 },
      },
      supertypes: { Tls: "Socket" },
    });
    const read = { source: "remote", into: 1, writes: { at: 1, count: [2, 3] }, range: [0, 9], value: "count" };
    expect(library.rowOf("net::Socket::read")).toEqual(read);
    expect(library.rowOf("Tls::read")).toEqual(read);
    expect(library.rowOf("File::read")).toBeUndefined();
    expect(library.rowOf("db::Query::new")).toEqual({ sinks: { sql: "1+", path: 0 } });
    expect(library.rowOf("Any::releaseAll")).toEqual({ frees: 1 });
    expect(library.rowOf("Any::add")?.keeps).toBe("1+");
    expect(library.rowOf("app::Pool::take")).toEqual({ keeps: 1 });
  });

  it("tell a function in a namespace from a method", () => {
    const library = libraryOf({ calls: { ".release": { frees: 0 }, fail: { exits: true } } });
    expect(library.rowOf("release")).toBeUndefined();
    expect(library.rowOf("app::release", false)).toBeUndefined();
    expect(library.rowOf("app::fail", false)).toEqual({ exits: true });
    expect(library.rowOf("Stream::fail", true)).toBeUndefined();
  });

  it("give validators the arguments that they test", () => {
    const library = libraryOf({
      validators: {
        "is_safe*": [{ of: "arguments", passes: true, clears: ["path"] }],
        matches: [{ of: "this", clears: "all" }],
      },
    });
    expect(library.validatorsOf("is_safe_name")).toEqual([{ of: "0+", passes: true, clears: ["path"] }]);
    expect(library.validatorsOf("Rules::is_safe")[0].of).toBe("1+");
    expect(library.validatorsOf("Text::matches")).toEqual([{ of: 0, clears: "all" }]);
    expect(library.validatorsOf("matches")).toEqual([]);
    expect(library.validatorsOf("strcmp")).toEqual([]);
  });

  it("give constants and types as C", () => {
    const library = libraryOf({
      constants: { "BAD WORSE": -1, LOW: "i32.least", HIGH: "u64.most", request: "local", "app::MOST": 4 },
      types: { word: "u16" },
    });
    expect(library.prelude.split("\n")).toEqual([
      "#define BAD (-1)",
      "#define WORSE (-1)",
      "#define LOW (-2147483647 - 1)",
      "#define HIGH 18446744073709551615UL",
      "typedef unsigned short word;",
      "",
    ]);
    expect(["request", "BAD"].map((name) => library.isInput(name))).toEqual([true, false]);
  });

  it.each([{ keep: 0 }, { keeps: -1 }, { fails: "null" }, { writes: { at: 0, ends: true } }])(
    "may not hold %j",
    (row) => {
      expect(libraryFileSchema.safeParse({ version: 1, c: { calls: { f: row } } }).success).toBe(false);
    },
  );
});
