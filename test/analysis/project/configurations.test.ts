import { describe, expect, it } from "vitest";
import { flagsOfCommands } from "../../../src/analysis/project/project.js";
import { bodyOf, lastBody, open, textOf } from "./helpers.js";

const choice = (condition) => `void f(void) {\n#if ${condition}\nyes;\n#else\nno;\n#endif\n}\n`;
const isTaken = (condition, before = "", options?, files = {}) =>
  lastBody({ ...files, "a.c": `${before}\n${choice(condition)}` }, "a.c", options) === "yes ;";
const bodiesOf = (files, options?) =>
  open(files, options)
    .unitsOf("a.c")
    .map(({ functions }) => functions.map(bodyOf));

describe("the first configuration", () => {
  it.each([
    "1 + 2 * 3 == 7 && (8 >> 1) % 3 == 1",
    "-1 > 0u && -1 < 0 && ~0 == -1",
    "0x10 == 020 && 'a' == 97 && '\\n' == 10 && 0xffffffffffffffff > 0",
    "0 ? 1 / 0 : 2",
    "defined __linux__ && __GNUC__ >= 4 && __STDC_VERSION__ >= 199901L",
    "defined(HAVE_POLL) && USE_ZLIB && IS_ENABLED(CONFIG_NET) && SIZEOF_LONG == 8",
    "!UNKNOWN(1, 2) && !defined OTHER",
  ])("takes #if %s", (condition) => expect(isTaken(condition)).toBe(true));

  it.each([
    "0",
    "defined _WIN32",
    "defined __cplusplus",
    "ENABLE_DEBUG",
    "HAVE_WINDOWS_H",
    "BYTE_ORDER == BIG_ENDIAN",
    "",
  ])("does not take #if %s", (condition) => expect(isTaken(condition)).toBe(false));

  it("expands macros in a condition, but not after defined", () => {
    expect(
      isTaken("AT_LEAST(2) && IS_SET", "#define V 3\n#define AT_LEAST(n) (V >= n)\n#define IS_SET defined(V)"),
    ).toBe(true);
  });

  it("guesses nothing that the project decides", () => {
    expect(isTaken("defined HAVE_KQUEUE", "#ifdef __APPLE__\n#define HAVE_KQUEUE\n#endif")).toBe(false);
  });

  it("leaves a guessed switch in code as a name", () => {
    expect(lastBody({ "a.c": "#ifdef CONFIG_SIZE\nint f(void) { return CONFIG_SIZE; }\n#endif" })).toBe(
      "return CONFIG_SIZE ;",
    );
  });

  it("avoids arms that hold an #error", () => {
    const before = "#if WIDTH == 32\n#define N 4\n#elif WIDTH == 16\n#define N 2\n#else\n#error width\n#endif";
    expect(isTaken("N == 4", before)).toBe(true);
    expect(isTaken("defined BAD", "#ifdef USE_OLD\n#error gone\n#define BAD\n#endif")).toBe(false);
  });

  it("obeys -D and -U", () => {
    expect(isTaken("LEVEL == 3 && F(2) == 4 && ON", "", { defines: ["LEVEL=3", "F(x)=x*x", "ON"] })).toBe(true);
    expect(isTaken("defined HAVE_POLL || defined __linux__", "", { undefines: ["HAVE_POLL", "__linux__"] })).toBe(
      false,
    );
  });

  it("borrows from config.h, but not from another platform's", () => {
    expect(isTaken("LEVEL == 3", "", {}, { "config.h": "#define LEVEL 3", "config-win32.h": "#define LEVEL 9" })).toBe(
      true,
    );
    expect(isTaken("LEVEL == 9", "", {}, { "config-win32.h": "#define LEVEL 9" })).toBe(false);
  });

  it("follows each file's compile command, and guesses nothing then", () => {
    const commands = flagsOfCommands(
      [
        {
          directory: "/p/build",
          file: "../a.c",
          command: 'cc -DNAME=\\"a\\" -D WIDE -I../two -include ../first.h -c ../a.c',
        },
        { directory: "/p", file: "b.c", arguments: ["cc", "-DWIDE", "-UWIDE", '-DNAME="b"', "-Itwo", "b.c"] },
      ],
      "/p",
    );
    const text = "#include <n.h>\nvoid f(void) { NAME; N; first;\n#ifdef HAVE_POLL\npoll;\n#endif\n}";
    const header = "#ifdef WIDE\n#define N 8\n#else\n#define N 4\n#endif";
    const files = { "a.c": text, "b.c": text, "n.h": "#define N 1", "two/n.h": header, "first.h": "#define first 0" };
    const project = open(files, { commands });
    expect(["a.c", "b.c"].map((path) => bodyOf(project.unit(path).functions[0]))).toEqual([
      '"a" ; 8 ; 0 ;',
      '"b" ; 4 ; first ;',
    ]);
  });
});

describe("later configurations", () => {
  it("list only the functions with new code", () => {
    const text = `void same(void) { s; }\n${choice("defined _WIN32")}#ifdef EXTRA\nvoid g(void) { extra; }\n#endif\n#if 0\nvoid h(void) { dead; }\n#endif`;
    expect(bodiesOf({ "a.c": text })).toEqual([
      ["s ;", "no ;"],
      ["yes ;", "extra ;"],
    ]);
    expect(open({ "a.c": text }).uncoveredIn("a.c")).toEqual([]);
  });

  it("never mix platforms", () => {
    const arm = (name) => `#ifdef ${name}\non${name};\n#endif\n`;
    const text = `void f(void) {\n${["_WIN32", "__APPLE__", "__linux__"].map(arm).join("")}}`;
    expect(bodiesOf({ "a.c": text })).toEqual([["on__linux__ ;"], ["on_WIN32 ;"], ["on__APPLE__ ;"]]);
  });

  it("find values for comparisons", () => {
    const text = "void f(void) {\n#if V >= 0x300\nc;\n#elif V > 5 && V != 7\nb;\n#else\na;\n#endif\n}";
    expect(bodiesOf({ "a.c": text }).flat().sort()).toEqual(["a ;", "b ;", "c ;"]);
  });

  it("take a header's macro and struct from the same arm", () => {
    const header =
      "#ifdef _WIN32\n#define WIDE\n#define N 8\nstruct s { char b[8]; };\n#else\n#define N 4\nstruct s { char b[4]; };\n#endif";
    const text = '#include "h.h"\nvoid f(void) { N;\n#ifdef WIDE\nwide;\n#endif\n}';
    const units = open({ "a.c": text, "h.h": header }).unitsOf("a.c");
    expect(units.map((unit) => [bodyOf(unit.functions[0]), ...unit.declarationsOf("s").map(textOf)])).toEqual([
      ["4 ;", "struct s { char b [ 4 ] ; } ;"],
      ["8 ; wide ;", "struct s { char b [ 8 ] ; } ;"],
    ]);
  });

  it("leave out, and list, what the project or the user rules out", () => {
    const text = "#define FAST 1\n#if !FAST\nvoid slow(void) {}\n#endif\n#ifdef OLD\nvoid old(void) {}\n#endif";
    const project = open({ "a.c": text }, { undefines: ["OLD"] });
    expect(project.unitsOf("a.c")).toHaveLength(1);
    expect(project.uncoveredIn("a.c").map(({ name, reason }) => `${name} ${reason}`)).toEqual([
      "slow excluded",
      "old excluded",
    ]);
  });

  const modes = (length) =>
    Array.from({ length }, (_, at) => `#if MODE == ${at}\nvoid f${at}(void) {}\n#endif\n`).join("");

  it("show each of dozens of platforms", () => {
    const project = open({ "a.c": modes(40) });
    expect(project.unitsOf("a.c").flatMap(({ functions }) => functions)).toHaveLength(40);
    expect(project.uncoveredIn("a.c")).toEqual([]);
  });

  it("are bounded, and list what is left", () => {
    const project = open({ "a.c": modes(140) });
    const shown = project.unitsOf("a.c").flatMap(({ functions }) => functions);
    const left = project.uncoveredIn("a.c");
    expect(new Set(left.map(({ reason }) => reason))).toEqual(new Set(["limit"]));
    expect(new Set([...shown, ...left].map(({ name }) => name)).size).toBe(140);
  });
});
