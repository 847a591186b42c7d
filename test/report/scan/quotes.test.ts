import { expect, test } from "vitest";
import { scanAsHtml } from "../../../src/report/scan/html.js";
import { joined, listed, readerOf, resultOf } from "../../support/reports.js";

/** What the report shows for a step at the line with `HERE`, which lies outside the finding's own function. */
async function quoteOf(files: Record<string, string>) {
  const [path, text] = Object.entries(files).find(([, each]) => each.includes("HERE"));
  const line = text.split(/\r\n?|\n/).findIndex((each) => each.includes("HERE")) + 1;
  const result = resultOf([listed({}, { steps: [{ path, line, message: "Here." }] })]);
  const page = await joined(scanAsHtml(result, { readSource: readerOf(files) }));
  const block = (id) => JSON.parse(new RegExp(`id="${id}">(.*)</script>`).exec(page)[1]);
  const [{ listing, declarations }] = block("subject-0").findings[0].steps;
  const { name, lines } = block(`listing-${listing}`);
  const codeOf = (number) => block(`listing-${number}`).lines.map(([, code]) => code.trim());
  return {
    name,
    span: [lines[0]?.[0], lines.at(-1)?.[0]],
    declared: declarations.map((each) => codeOf(each).join(" ")),
  };
}

test.each(["\n", "\r\n", "\r"])(
  "a step comes with its whole function, under its name, with line ends %j",
  async (end) => {
    const text = `int other;\nstatic int\nfar(int n)\n{\n  if (n > 9) return 0;\n${"  n++;\n".repeat(40)}  return n; // HERE\n}\nint after;\n`;
    expect(await quoteOf({ "b.c": text.replaceAll("\n", end) })).toMatchObject({ name: "far", span: [2, 47] });
  },
);

test("in C it comes with the members, globals and constants that it relies on, from the project's headers", async () => {
  const { declared } = await quoteOf({
    "src/b.c": `#include "conn.h"
static int table[SLOTS], unused;
int n;
void f(conn_t *c, int n) {
  char local[LOCAL_MOST];
  memcpy(c->name,
         local, table[n] + BLUE); // HERE
}`,
    "src/conn.h": `#include <limits/most.h>
struct other { char name[2]; };
typedef struct {
  int fd;
  char name[NAME_MOST];
} conn_t;`,
    "include/limits/most.h":
      "#define NAME_MOST \\\n  16\n#define LOCAL_MOST 8\n#define IDLE 1\nenum { RED,\n BLUE = 4,\n SLOTS };",
  });
  expect(declared.toSorted()).toEqual([
    "#define LOCAL_MOST 8",
    "#define NAME_MOST \\ 16",
    "BLUE = 4,",
    "SLOTS };",
    "static int table[SLOTS], unused;",
    "typedef struct { char name[NAME_MOST];",
  ]);
});

test("in C++ and Java it comes with its class's fields, and another class's constants", async () => {
  const cpp = await quoteOf({
    "b.cpp": '#include "b.h"\nvoid Box::put(int at) {\n  cells[at] = 0; // HERE\n}',
    "b.h": "namespace app {\nclass Box {\n public:\n  void put(int at);\n private:\n  int cells[4];\n};\n}",
  });
  expect(cpp).toMatchObject({ name: "put", declared: ["class Box { int cells[4];"] });
  const java = await quoteOf({
    "src/app/web/A.java": `package app.web;
import app.db.Sql;
class A {
  class Inner { }
  private final String prefix = "x";
  void run(String v) {
    go(Sql.FIND + prefix + v); // HERE
  }
}`,
    "src/app/db/Sql.java":
      'package app.db;\npublic class Sql {\n  public static final String FIND =\n    "SELECT 1";\n}',
  });
  expect(java.declared).toEqual([
    'public class Sql { public static final String FIND = "SELECT 1";',
    'class A { private final String prefix = "x";',
  ]);
});

test("a mapper's step comes with its statement, and no header is read from outside the project", async () => {
  const mapper = '<mapper namespace="a">\n<select id="find">\n  SELECT HERE\n</select>\n</mapper>';
  expect(await quoteOf({ "m.xml": mapper })).toMatchObject({ name: "find", span: [2, 4] });
  const outside = `${"../".repeat(12)}keys.h`;
  const files = { "b.c": `#include "${outside}"\nint f(void) {\n  return KEY; // HERE\n}`, [outside]: "#define KEY 7" };
  expect((await quoteOf(files)).declared).toEqual([]);
});
