import { describe, expect, it } from "vitest";
import { lastBody } from "./helpers.js";

/** What `N` expands to in `src/a.c`, where each header defines it as its own path. */
function resolved(include, headers, options?) {
  const files = Object.fromEntries(headers.map((path) => [path, `#define n "${path}"`]));
  return lastBody({ ...files, "src/a.c": `#include ${include}\nvoid f(void) { n }` }, "src/a.c", options).replaceAll(
    '"',
    "",
  );
}

describe("an #include", () => {
  it("looks beside the file, then along -I, then by suffix", () => {
    const options = { includePaths: ["given"] };
    expect(resolved('"x.h"', ["src/x.h", "given/x.h", "include/x.h"], options)).toBe("src/x.h");
    expect(resolved('"x.h"', ["given/x.h", "include/x.h"], options)).toBe("given/x.h");
    expect(resolved("<tool/lib/x.h>", ["lib/x.h", "src/x.h"])).toBe("lib/x.h");
    expect(resolved("<p/x.h>", ["include/p/x.h", "deps/z/p/x.h", "src/x.h"])).toBe("include/p/x.h");
  });

  it("prefers this platform", () => {
    expect(resolved("<asm/x.h>", ["arch/arm/include/asm/x.h", "arch/x86/include/asm/x.h"])).toBe(
      "arch/x86/include/asm/x.h",
    );
    expect(resolved("<asm/x.h>", ["arch/arm/include/asm/x.h", "include/asm-generic/x.h"])).toBe(
      "include/asm-generic/x.h",
    );
  });

  it("takes a template, other letter case and backslashes", () => {
    expect(resolved('"x.h"', ["cmake/x.h.in"])).toBe("cmake/x.h.in");
    expect(resolved('"..\\Lib\\X.h"', ["lib/x.h"])).toBe("lib/x.h");
  });

  it("never finds a stand-in for a standard header", () => {
    expect(resolved("<stdlib.h>", ["compat/stdlib.h", "src/stdlib.in.h", "win32/stdlib.h"])).toBe("n");
    expect(lastBody({ "a.c": '#include "c.h"\nvoid f(void) { malloc(1); }', "c.h": "#define malloc rpl_malloc" })).toBe(
      "malloc ( 1 ) ;",
    );
  });

  it("inside a declaration brings its text", () => {
    const files = {
      "a.c": 'void f(void) {\n#define ROW(x) use(x);\n#include "rows.def"\n#undef ROW\n}',
      "rows.def": "ROW(1) ROW(2)",
    };
    expect(lastBody(files)).toBe("use ( 1 ) ; use ( 2 ) ;");
  });
});

describe("a header's macro", () => {
  const use = (...headers) => `${headers.map((header) => `#include "${header}"\n`).join("")}void f(void) { N }`;

  it("is seen through includes that form a circle", () => {
    const guarded = (name, text) => `#ifndef ${name}\n#define ${name}\n${text}\n#endif`;
    const files = {
      "x.h": guarded("X", '#include "y.h"\n#define N M'),
      "y.h": guarded("Y", '#include "x.h"\n#define M 5'),
    };
    expect([lastBody({ ...files, "a.c": use("x.h") }), lastBody({ ...files, "a.c": use("y.h") })]).toEqual(["5", "5"]);
  });

  it("is seen at the end of a very long chain", () => {
    const chain = Array.from({ length: 3000 }, (_, at) => [`h${at}.h`, `#include "h${at + 1}.h"`]);
    const others = { "h3000.h": "#define N 1", "config.h": "#define N 2", "a.c": use("h0.h") };
    expect(lastBody({ ...Object.fromEntries(chain), ...others })).toBe("1");
  });

  it("beats a default, and yields to a header that redefines it", () => {
    const files = {
      "d.h": "#ifndef N\n#define N 1\n#endif",
      "x.h": "#define N 2",
      "y.h": '#include "x.h"\n#undef N\n#define N 3',
    };
    expect(lastBody({ ...files, "a.c": use("x.h", "d.h") })).toBe("2");
    expect(lastBody({ ...files, "a.c": use("x.h", "y.h") })).toBe("3");
  });

  it("holds only after its #include", () => {
    expect(
      lastBody({ "a.c": 'void f(void) { release(0); }\n#include "x.h"', "x.h": "#define release(p) other(p)" }),
    ).toBe("release ( 0 ) ;");
  });

  it("is borrowed from the nearest header, unless that is ambiguous or the name is declared", () => {
    expect(lastBody({ "a.c": use(), "one/x.h": "#define N 1" })).toBe("1");
    expect(lastBody({ "a.c": use(), "one/x.h": "#define N 1", "two/x.h": "#define N 2" })).toBe("N");
    expect(lastBody({ "a.c": `enum { N };\n${use()}`, "x.h": "#define N 1" })).toBe("N");
  });

  it("stands in for the system's, where a switch says that the system has one", () => {
    expect(lastBody({ "a.c": use("x.h"), "x.h": "#ifndef HAVE_N\n#define N 1\n#endif" })).toBe("1");
    expect(lastBody({ "a.c": use("x.h"), "x.h": "#ifdef _WIN32\n#define N 1\n#endif" })).toBe("N");
  });

  it("comes from the user's prelude last", () => {
    expect(lastBody({ "a.c": use() }, "a.c", { prelude: "#define N 9" })).toBe("9");
    expect(lastBody({ "a.c": use("x.h"), "x.h": "#define N 1" }, "a.c", { prelude: "#define N 9" })).toBe("1");
  });
});
