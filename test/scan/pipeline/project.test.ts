import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { explain } from "../../../src/scan/explain/explain.js";
import { BYTES_PER_THREAD } from "../../../src/scan/pipeline/parallel.js";
import { scan } from "../../../src/scan/scan.js";
import { runCli } from "../../support/cli.js";
import { makeTree } from "../../support/tree.js";

const CALLER = "void serve(int fd) {\n  char line[64];\n  recv(fd, line, 63, 0);\n  run(line);\n}\n";
const RUNS = "void run(char *text) {\n  system(text);\n}\n";
const PRINTS = "void run(char *text) {\n  puts(text);\n}\n";

function repository(files) {
  const root = makeTree(files);
  mkdirSync(join(root, ".git"));
  return root;
}

const cwesOf = ({ functions }) => functions.flatMap(({ findings }) => findings.map(({ cwe }) => cwe));

test("a flow into another file is reported as a path, at the call", async () => {
  const root = repository({ "app/serve.c": CALLER, "lib/run.c": RUNS });
  const [{ name, score, findings }] = (await scan([root])).functions;
  const [caller, callee] = ["app/serve.c", "lib/run.c"].map((path) => relative(".", join(root, path)));
  expect(name).toBe("serve");
  expect(findings).toMatchObject([{ cwe: "CWE-78", severity: "high", line: 4, fix: expect.stringContaining("shell") }]);
  expect(findings[0].steps.map(({ path, line }) => `${path}:${line}`)).toEqual([
    `${caller}:3`,
    `${caller}:4`,
    `${callee}:2`,
  ]);
  expect(findings[0]).toMatchObject({ rule: "command-injection", score: expect.toSatisfy((own) => own <= score) });
  expect(findings[0].trust).toEqual({ scoreWithout: expect.toSatisfy((without) => without < score) });
});

test("a function scores the same whether its file, its project or `explain` is asked", async () => {
  const root = repository({ "app/serve.c": CALLER, "lib/run.c": RUNS });
  const file = join(root, "app/serve.c");
  const [whole] = (await scan([root])).functions;
  expect((await scan([file])).functions).toEqual([whole]);
  const [explained] = (await explain(file)).functions;
  expect(explained).toMatchObject({
    score: whole.score,
    findings: whole.findings.map(({ keys, ...finding }) => finding),
  });
  expect(cwesOf(await scan([file], { root: join(root, "app") }))).toEqual([]);
});

test("a cached result is dropped when a callee in another file changes, appears or goes", async () => {
  const [root, cache] = [repository({ "serve.c": CALLER }), makeTree()];
  const found = async (file, text) => {
    writeFileSync(join(root, file), text);
    return cwesOf(await scan([root], { cache }));
  };
  expect(await found("run.c", "")).toEqual([]);
  expect(await found("run.c", RUNS)).toEqual(["CWE-78"]);
  expect(await found("run.c", PRINTS)).toEqual([]);
  expect(await found("run.c", RUNS)).toEqual(["CWE-78"]);
  // Two definitions as near as each other are no answer.
  expect(await found("other.c", PRINTS)).toEqual([]);
});

test("another file's static function is not the callee", async () => {
  expect(cwesOf(await scan([repository({ "serve.c": CALLER, "run.c": `static ${RUNS}` })]))).toEqual([]);
});

test("an algorithm is read from the project's properties", async () => {
  const code = `class A { void f() throws Exception { Properties p = new Properties();
    p.load(A.class.getResourceAsStream("/app.properties")); Cipher.getInstance(p.getProperty("cipher", "AES/GCM/NoPadding")); } }`;
  const found = async (value) =>
    cwesOf(await scan([repository({ "src/A.java": code, "res/app.properties": `cipher = ${value}\r\n` })]));
  expect(await found("DES")).toEqual(["CWE-327"]);
  expect(await found("ChaCha20-Poly1305")).toEqual([]);
});

test("two flaws in one function are two findings", async () => {
  const code = `class A { void f(HttpServletRequest in, HttpServletResponse out, Statement db) {
    String v = in.getParameter("q");\n db.execute(v);\n out.getWriter().print(v); } }`;
  const { functions } = await scan([repository({ "A.java": code })]);
  expect(functions.flatMap(({ findings }) => findings.map(({ cwe, line }) => `${cwe} ${line}`))).toEqual([
    "CWE-89 3",
    "CWE-79 4",
  ]);
});

test.each(["h", "inc", "hpp", "hp", "icc", "txx", "cuh", "HPP"])(
  "a macro in a .%s file is followed",
  async (extension) => {
    const root = repository({
      "serve.cpp": `#include "run.${extension}"\n${CALLER}`,
      [`run.${extension}`]: "#define run(text) system(text)\n",
    });
    expect(cwesOf(await scan([root]))).toEqual(["CWE-78"]);
  },
);

test("a project describes its own libraries, and a mistake in that is named", async () => {
  const described = (rule) =>
    repository({
      "serve.c": CALLER,
      "vulnlens.library.json": JSON.stringify({ version: 1, c: { calls: { run: rule } } }),
    });
  expect(cwesOf(await scan([described({ sinks: { sql: 0 } })]))).toEqual(["CWE-89"]);
  await expect(scan([described({ sink: { sql: 0 } })])).rejects.toThrow(
    /vulnlens.library.json: c.calls.run: unknown key "sink"; did you mean "sinks"\?/,
  );
});

test("threads follow calls under a loader that turns modules into CommonJS", () => {
  const text = `${RUNS}${CALLER}/* ${"padding ".repeat(BYTES_PER_THREAD / 16)} */\n`;
  const root = repository(Object.fromEntries([1, 2, 3, 4, 5, 6].map((at) => [`${at}.c`, text])));
  const loader = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
  const { stdout } = runCli(["scan", ".", "--jobs", "2", "--no-cache", "--format", "json"], root, ["--import", loader]);
  expect(cwesOf(JSON.parse(stdout))).toEqual(Array(6).fill("CWE-78"));
});

test("a cached result outlasts an edit to a file that it did not read, but no edit that it would notice", async () => {
  const caller = "void serve(int fd) {\n  char line[64];\n  recv(fd, line, 63, 0);\n  run(line);\n}\n";
  const library = (sink, other = 1, top = "") =>
    `${top}#define SINK ${sink}\nint other(void) { return ${other}; }\nstatic void inner(char *text) { SINK(text); }\nvoid run(char *text) { inner(text); }\n`;
  const [root, cache] = [repository({ "serve.c": caller, "far.c": "" }), makeTree()];
  const rescan = async (text, path = "run.c") => {
    writeFileSync(join(root, path), text);
    let analysed = 0;
    const report = await scan([join(root, "serve.c")], { cache, onStart: (bytes) => (analysed = bytes) });
    expect(report).toEqual(await scan([join(root, "serve.c")]));
    return analysed > 0;
  };
  expect(await rescan(library("puts"))).toBe(true);
  expect(await rescan("int far(void) { return 2; }", "far.c")).toBe(false);
  expect(await rescan(library("puts").replace("SINK(text)", "system(text)"))).toBe(true);
  expect(await rescan(library("puts"))).toBe(true);
  expect(await rescan(library("system"))).toBe(true);
  expect(await rescan(library("system", 1, "\n\n"))).toBe(true);
});

test("a macro may set its argument, though a function of its name is in the project", async () => {
  const files = {
    "driver/a.c":
      '#include "../tools/stub.h"\nvoid f(int *lock) { unsigned long flags; take(lock, flags); use(flags); }',
    "tools/stub.h": "static inline void take(int *lock, unsigned long flags) {}",
  };
  const found = async (more) => cwesOf(await scan([repository({ ...files, ...more })], { threshold: 0.5 }));
  expect(await found({})).toEqual(["CWE-457"]);
  expect(await found({ "include/lock.h": "#define take(lock, flags) do { flags = save(lock); } while (0)\n" })).toEqual(
    [],
  );
});
