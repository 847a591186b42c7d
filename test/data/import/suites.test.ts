import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Random } from "../../../src/base/random.js";
import { parseSource } from "../../../src/code/source/parse.js";
import { openDataset } from "../../../src/data/dataset.js";
import { type ImportOptions, importData } from "../../../src/data/import/import.js";
import { julietSplit } from "../../../src/data/import/suites/index.js";
import { literalScrambler } from "../../../src/data/import/suites/literals.js";
import type { SingleRow } from "../../../src/data/rows.js";
import { recordsOfRow } from "../../../src/research/export/records.js";
import { makeTree } from "../../support/tree.js";

async function imported(files: Record<string, string>, options: Partial<ImportOptions> = {}, folder = "") {
  const output = join(makeTree(), "set");
  const report = await importData([join(makeTree(files), folder)], { output, ...options });
  const rows: Record<string, SingleRow> = {};
  for await (const row of (await openDataset(output)).rows()) rows[row.id.replace(/^CWE\w+_/, "")] = row as SingleRow;
  return { report, rows };
}

const flawOf = (row: SingleRow) => row.flawLines?.map((line) => row.code.split("\n")[line - 1].trim());
const whole = (row: SingleRow) => `${row.context ?? ""}\n${row.code}`;
const LEAK = /good|bad|cwe|flaw|fix|omit|foo|benchmark|safe/i;

const FAMILY = "CWE134_Format__char_env";
const DIR = "testcases/CWE134_Format";
const single = `#include "std_testcase.h"
#ifdef _WIN32
#define SHOW _show
#else
#define SHOW printf
#endif
#define UNUSED 1
#ifndef OMITBAD
void ${FAMILY}_10_bad()
{
    char dataBadBuffer[8] = "";
    /* POTENTIAL FLAW: read it */
    char * data = getenv("X");

    if (globalTrue)
    {
        /* POTENTIAL FLAW: print it
         * as a format */
        SHOW(data);
    }
}
#endif /* OMITBAD */
#ifndef OMITGOOD
/* goodG2B uses a fixed string */
static void goodG2B()
{
    char * data = "foo %5.2f\\n"; /* FIX */
    if (globalTrue) { SHOW(data); }
}
void ${FAMILY}_10_good() { goodG2B(); }
#endif /* OMITGOOD */
`.replaceAll("\n", "\r\n");

const C_TREE = {
  "testcasesupport/io.c": "int globalTrue = 1; /* true */\nint globalFalse = 0;\nvoid good1() { }\n",
  [`${DIR}/${FAMILY}_10.c`]: single,
  [`${DIR}/${FAMILY}_65a.c`]: `void ${FAMILY}_65b_badSink(char * data);
void ${FAMILY}_65_bad()
{
    void (*funcPtr) (char *) = ${FAMILY}_65b_badSink;
    /* POTENTIAL FLAW: read it */
    char * data = getenv("X");
    funcPtr(data);
}
static void goodB2G()
{
    void (*funcPtr) (char *) = ${FAMILY}_65b_goodB2GSink;
    char * data = getenv("X");
    funcPtr(data);
}`,
  [`${DIR}/${FAMILY}_65b.c`]: `void ${FAMILY}_65b_badSink(char * data) { /* FLAW */ printf(data); }
void ${FAMILY}_65b_goodB2GSink(char * data) { printf("%s", data); }`,
};

describe("Juliet", () => {
  test("gives a row for each bad and good function, and counts flows across functions", async () => {
    const { rows, report } = await imported(C_TREE);
    expect(Object.keys(rows)).toEqual(["10.c:bad", "10.c:goodG2B"]);
    expect(Object.values(report.skipped)).toEqual([2]);
    const facts = { group: FAMILY, split: julietSplit(FAMILY), cwe: ["CWE-134"], path: `CWE134_Format/${FAMILY}_10.c` };
    expect(rows["10.c:bad"]).toMatchObject({ ...facts, label: 1, language: "c" });
    expect(rows["10.c:goodG2B"]).toMatchObject({ ...facts, label: 0 });
    expect(flawOf(rows["10.c:bad"])).toEqual([expect.stringContaining("getenv"), "SHOW(data);"]);
    expect(rows["10.c:goodG2B"].code).toMatch(/^void name\d+\(\).*"[a-z]{3} %5\.2f\\n"/s);
    for (const row of Object.values(rows)) expect(whole(row)).not.toMatch(LEAK);
  });

  test.each([
    [
      "a double free",
      "char *data = malloc(8);|trace();|FLAW: free it|!free(data);|if (on())|FLAW: again|!free(data);|done();",
    ],
    [
      "a read from a socket, and the write under a weak test",
      "char text[8]; int s, n;|FLAW: Read data using a socket|s = socket(1);|!n = recv(s, text, 8);|+int data = atoi(text);|close(s);|FLAW: no upper bound|!if (data >= 0)|{|!buffer[data] = 1;|trace();|}",
    ],
    ["an unset variable", "!int data;|trace();|FLAW: Don't initialize data|;|FLAW: use it|{|int i;|!show(data);|}"],
    ["a leak", "FLAW: allocate|!char * data = malloc(8);|show(data);|INCIDENTAL FLAW: other|trace();|FLAW: no free|;"],
  ])("keeps the cause and the harm (!) and the path (+) of %s", async (_, listing) => {
    const lines = listing.split("|");
    const body = lines.map((line) => (line.includes("FLAW") ? `/* ${line} */` : line.replace(/^[!+]/, "")));
    const { rows } = await imported({ [`${DIR}/${FAMILY}_01.c`]: `void ${FAMILY}_01_bad()\n{\n${body.join("\n")}\n}` });
    const [{ graph, code, patch, slice }] = await recordsOfRow(rows["01.c:bad"]);
    const textOf = (ids) => ids.map((id) => code.split("\n")[graph.nodes[id].line - 1].trim());
    const marked = (mark) => lines.filter((line) => mark.test(line)).map((line) => line.slice(1));
    expect(textOf(patch)).toEqual(marked(/^!/));
    expect(textOf(slice)).toEqual(marked(/^[!+]/));
  });

  test("with callees, joins what each row uses, also from one CWE's folder", async () => {
    const { rows } = await imported(C_TREE, { callees: true }, DIR);
    const [, flag] = /^int (\w+) = 1;\n#define SHOW printf$/.exec(rows["10.c:bad"].context ?? "") ?? [];
    expect(rows["10.c:bad"].code).toContain(`if (${flag})`);
    expect(flawOf(rows["65.c:bad"])).toEqual([expect.stringContaining("getenv"), "funcPtr(data);"]);
    for (const [row, sink] of [
      [rows["65.c:bad"], "printf(data)"],
      [rows["65.c:goodB2G"], 'printf("%s", data)'],
    ] as const) {
      const { functions } = await parseSource(whole(row), "c");
      expect(functions.map(({ parse }) => parse)).toEqual(["full", "full"]);
      expect(row.code).toContain(`= ${functions[0].name};`);
      expect(row.context).toContain(sink);
      expect(whole(row)).not.toMatch(LEAK);
    }
  });

  test("keeps comments and imports as they are when asked", async () => {
    const { rows } = await imported(C_TREE, { keepComments: true, keepImports: true });
    expect(rows["10.c:goodG2B"].code).toMatch(/^\/\* goodG2B uses a fixed string \*\/\nvoid name/);
    expect(rows["10.c:bad"].imports).toBe('#include "std_testcase.h"');
    expect(flawOf(rows["10.c:bad"])?.at(-1)).toBe("SHOW(data);");
  });

  test("drops a body that another family has too", async () => {
    const other = "CWE134_Format__char_file";
    const { report } = await imported({ ...C_TREE, [`${DIR}/${other}_10.c`]: single.replaceAll(FAMILY, other) });
    expect(report).toMatchObject({ written: 2, redundant: { duplicate: 2 } });
  });

  test("gives Java's context as classes, the method's own first", async () => {
    const name = "CWE369_Zero__int_68";
    const { rows } = await imported(
      {
        "src/testcasesupport/IO.java":
          "public class IO { public static void writeLine(int n) { } public static int unused = 5; }",
        [`src/testcases/CWE369_Zero/${name}a.java`]: `package testcases.CWE369_Zero;
public class ${name}a extends AbstractTestCaseBadOnly {
    public static int data;
    public void bad() {
        data = 0; /* POTENTIAL FLAW */
        (new ${name}b()).badSink();
    }
    public void good() { goodG2B(); }
    private void goodG2B() { data = 2; (new ${name}b()).goodG2BSink(); }
}`,
        [`src/testcases/CWE369_Zero/${name}b.java`]: `public class ${name}b {
    public void badSink() { /* POTENTIAL FLAW */ IO.writeLine(100 / ${name}a.data); }
    public void goodG2BSink() { IO.writeLine(200 / ${name}a.data); }
}`,
      },
      { callees: true },
    );
    const { "68.java:bad": bad, "68.java:goodG2B": good } = rows;
    expect(bad.context?.replace(/\s+/g, " ")).toMatch(
      /^class (Type\d+) \{ public static int data; \} class Type\d+ \{ public void name\d+\(\) \{ IO\.writeLine\(100 \/ \1\.data\); \} \} class IO \{ public static void writeLine\(int n\) \{ \} \}$/,
    );
    expect(flawOf(bad)?.[1]).toMatch(/^\(new Type\d+\(\)\)\.name\d+\(\);$/);
    expect(good.code).toMatch(/^public void name/);
    expect(whole(bad) + whole(good)).not.toMatch(LEAK);
  });

  test("holds out a fifth of the families, and a tenth for validation", () => {
    const splits = Array.from({ length: 5000 }, (_, at) => julietSplit(`family${at}`));
    expect(splits.filter((split) => split === "test").length / 5000).toBeCloseTo(0.2, 1);
    expect(splits.filter((split) => split === "valid").length / 5000).toBeCloseTo(0.1, 1);
  });
});

describe("OWASP Benchmark", () => {
  const PACKAGE = "src/main/java/org/owasp/benchmark";
  const tree = (results: string) => ({
    "expectedresults-1.2.csv": results,
    "src/main/resources/benchmark.properties": "digest1=MD2\n",
    [`${PACKAGE}/helpers/SeparateClassRequest.java`]:
      'public class SeparateClassRequest { String value() { return "x"; } String other() { return null; } }',
    [`${PACKAGE}/testcode/BenchmarkTest00007.java`]: `@WebServlet(value = "/hash-00/BenchmarkTest00007")
public class BenchmarkTest00007 extends HttpServlet {
    public void doGet(Request request) { doPost(request); }
    public void doPost(Request request) {
        String param = new org.owasp.benchmark.helpers.SeparateClassRequest().value();
        String bar = new Test().doSomething(request, param);
        MessageDigest.getInstance(props.getProperty("digest1", "SHA-512"), "Maker").update(bar);
    }
    private class Test {
        public String doSomething(Request request, String param) {
            String bar = "ABC".charAt(1) == 'B' ? "safe!" : param; // always safe
            return bar;
        }
    }
}`,
  });
  const CLEAN = "# test name, category, real vulnerability, cwe\nBenchmarkTest00007,hash,true,328\n";

  test("inlines the case's helper and keeps what decides the label", async () => {
    const { BenchmarkTest00007: row } = (await imported(tree(CLEAN), {}, `${PACKAGE}/testcode`)).rows;
    expect(row).toMatchObject({ label: 1, cwe: ["CWE-328"], language: "java" });
    expect(row.code).toMatch(/String bar = "[A-Z]B[A-Z]" ?\.charAt\(1\) == 'B' \? "[a-z]{4}!" : param;\n\s*Message/);
    expect(row.code).toContain('getProperty("digest1", "MD2")');
    expect(row.code).not.toMatch(/doSomething|doGet|safe|benchmark/i);
  });

  test("with callees, puts the helpers in the context", async () => {
    const { BenchmarkTest00007: row } = (await imported(tree(CLEAN), { callees: true })).rows;
    expect(row.context).toMatch(/^class Type\d+ extends HttpServlet.*doSomething.*class SeparateClassRequest.*value/s);
    expect(whole(row)).not.toMatch(/other|doGet|hash-|safe|benchmark/i);
  });

  test("reads a spreadsheet's copy of the results, and names a bad cell", async () => {
    const saved = '\ufeffResults\r\n\r\n"BenchmarkTest00007";hash;TRUE;328.0\r\n';
    expect((await imported(tree(saved))).rows).toEqual((await imported(tree(CLEAN))).rows);
    await expect(imported(tree("BenchmarkTest00007,hash,maybe,328"))).rejects.toThrow(/csv:1: expected a name/);
  });
});

test("scrambled literals keep their length, and stay equal or different", () => {
  const literal = fc.stringMatching(/^key[a-c]{1,3} ?[0-2]?$/).map((text) => `"${text}"`);
  fc.assert(
    fc.property(literal, literal, fc.integer(), (first, second, seed) => {
      const scramble = literalScrambler("", new Random(seed));
      expect(scramble(first)).toHaveLength(first.length);
      expect(scramble(first) === scramble(second)).toBe(first === second);
    }),
    { seed: 1 },
  );
});
