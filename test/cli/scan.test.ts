import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { BYTES_PER_THREAD } from "../../src/scan/pipeline/parallel.js";
import { CLI, expectError, runCli } from "../support/cli.js";
import { SHELL } from "../support/team.js";
import { ignoresPermissions, makeTree } from "../support/tree.js";

const COPY = `int copy(char *to, const char *from, int size) {
  int count = size - 1;
  if (count < 0) return -1;
  memcpy(to, from, count);
  return count;
}
`;
const BINARY = new Uint8Array([0x7f, 0x45, 0x4c, 0x46, 0, 0, 0, 0, 1, 0, 0, 2]);
const MODEL = packagePath("models", "lens.safetensors");

function scanJson(root, ...args) {
  const run = runCli(["scan", "--format", "json", ...args], root);
  expect(run.stderr).toBe("");
  return { status: run.status, ...JSON.parse(run.stdout) };
}

describe("results", () => {
  test("exits 1 with a finding, printed as a compiler would", () => {
    const run = runCli(["scan", "src"], makeTree({ "src/a.c": SHELL }));
    expect(run).toMatchObject({ status: 1, stderr: "" });
    expect(run.stdout).toMatch(/^src\/a\.c:4:3: warning: command injection in run \(.*\) \[command-injection\]\n/);
    expect(run.stdout).toContain("4 |   system(c);\n");
    expect(run.stdout).toMatch(/Flagged 1 of 1 function in 1 file; 0 parsed in part. Skipped 0 paths and 0 functions/);
    expect(run.stdout).not.toContain("\u001b");
  });

  test.each([
    [[], 0],
    [["--top", "1"], 1],
    [["--all"], 2],
  ])("exits 0 without a finding when %j lists %i", (args, listed) => {
    const result = scanJson(makeTree({ "a.c": COPY, "b.c": COPY }), ".", "--threshold", "1", ...args);
    expect(result).toMatchObject({ status: 0, summary: { files: 2, functions: 2, flagged: 0 } });
    expect(result.functions).toHaveLength(listed);
  });

  test("every example parses fully, and the sizes of each function's weights sum to 1", () => {
    const { summary, skipped, functions } = scanJson(packagePath(), "examples", "--all");
    expect(summary).toMatchObject({ files: 18, partial: 0, functions: functions.length });
    expect(skipped).toEqual([]);
    for (const { statements } of functions.filter((listed) => listed.statements.length > 0)) {
      expect(statements.reduce((sum, { weight }) => sum + Math.abs(weight), 0)).toBeCloseTo(1, 4);
    }
  });

  test("--output holds what would have been printed", () => {
    const root = makeTree({ "a.c": SHELL, "report.txt": "old" });
    const args = ["scan", "a.c"];
    expect(runCli([...args, "--output", "report.txt"], root)).toEqual({ status: 1, stdout: "", stderr: "" });
    expect(readFileSync(join(root, "report.txt"), "utf8")).toBe(runCli(args, root).stdout);
    expect(readdirSync(root)).toEqual(["a.c", "report.txt"]);
  });

  test("honours the repository's .gitignore from a folder below it, except for a named file", () => {
    const files = { "src/a.c": COPY, "src/b.gen.c": COPY, "src/c.gen.c": COPY };
    const root = makeTree({ ".git/HEAD": "", ".gitignore": "*.gen.c", ...files });
    const { functions } = scanJson(join(root, "src"), ".", "c.gen.c", "--all");
    expect(functions.map(({ path }) => path)).toEqual(["a.c", "c.gen.c"]);
  });

  test("a closed pipe ends quietly, with the scan's exit code", async () => {
    const child = spawn(process.execPath, [CLI, "scan", "."], { cwd: makeTree({ "a.c": SHELL }) });
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    expect({ status, stderr: stderr.join("") }).toEqual({ status: 1, stderr: "" });
  });
});

test.each([
  ["c", COPY],
  ["cpp", `namespace io {\n${COPY}}`],
  ["java", `class A {\n${COPY.replace(/(const )?char \*/g, "char[] ")}}`],
])("comments, layout, line ends, a BOM and names change no score in .%s", (extension, source) => {
  const variants = [
    source,
    source.replaceAll(";\n", "; // strcpy(a, b);\n/* free(p); */\n"),
    source.replaceAll("  ", "\t\t").replaceAll(", ", " ,\n"),
    source.replaceAll("\n", "\r\n"),
    `\uFEFF${source}`,
    source.replaceAll("count", "n").replaceAll("from", "password").replace("copy", "unsafe"),
  ];
  const root = makeTree(Object.fromEntries(variants.map((text, index) => [`${index}.${extension}`, text])));
  const verdicts = scanJson(root, ".", "--all").functions.map(({ score, statements }) => ({
    score,
    statements: statements.map(({ node, weight }) => [node, weight]),
  }));
  expect(verdicts).toEqual(variants.map(() => verdicts[0]));
});

describe("bad files", () => {
  test("are listed and do not stop the scan", () => {
    const root = makeTree({ "a.c": COPY, "blob.c": BINARY, "empty.c": "", "notes.txt": "" });
    expect(scanJson(root, ".", "notes.txt", "--threshold", "1")).toMatchObject({
      status: 0,
      summary: { files: 2, functions: 1 },
      skipped: [
        { path: "blob.c", reason: expect.stringMatching(/binary/) },
        { path: "notes.txt", reason: "not a C, C++, Java or JSP file name" },
      ],
    });
  });

  test.skipIf(ignoresPermissions)("an unreadable one is listed", () => {
    const root = makeTree({ "a.c": COPY, "locked.c": COPY });
    chmodSync(join(root, "locked.c"), 0);
    expect(scanJson(root, ".").skipped).toEqual([{ path: "locked.c", reason: expect.stringMatching(/permission/) }]);
  });
});

function cacheIn(folder) {
  vi.stubEnv("VULNLENS_CACHE", folder);
  onTestFinished(() => vi.unstubAllEnvs());
}

describe("the cache", () => {
  test.each([[["--format", "json", "--all"]], [["--top", "9"]]])("changes no byte of the report: %j", (args) => {
    const cache = join(makeTree(), "cache");
    cacheIn(cache);
    const run = (...more) => runCli(["scan", "examples", ...args, ...more], packagePath());
    const fresh = run("--no-cache");
    expect(existsSync(cache)).toBe(false);
    expect(run()).toEqual(fresh);
    expect(readdirSync(join(cache, "entries")).length).toBeGreaterThanOrEqual(18);
    expect(run()).toEqual(fresh);
  });

  test("adds nothing to the scan of a tree that holds it", () => {
    const root = makeTree({ "a.c": COPY });
    cacheIn(join(root, "cache"));
    const fresh = scanJson(root, ".", "--all", "--no-cache");
    expect([scanJson(root, ".", "--all"), scanJson(root, ".", "--all")]).toEqual([fresh, fresh]);
  });

  test("is not needed: the scan succeeds in silence where it cannot be made", () => {
    const root = makeTree({ "a.c": COPY });
    cacheIn(join(root, "a.c", "cache"));
    expect(scanJson(root, ".", "--all").functions).toHaveLength(1);
  });
});

describe("workers", () => {
  /** Loaded into every thread: logs each worker's start, and ends a worker about to report a certain function. */
  const PROBE = `
    const { isMainThread, MessagePort, threadId } = require("node:worker_threads");
    if (!isMainThread) {
      require("node:fs").appendFileSync("workers.log", threadId + "\\n");
      const { postMessage } = MessagePort.prototype;
      MessagePort.prototype.postMessage = function (message, ...rest) {
        if (JSON.stringify(message).includes("crashes_its_worker")) process.exit(9);
        return postMessage.call(this, message, ...rest);
      };
    }`;

  /** Comments make the tree large enough for three threads while keeping it quick to scan. */
  function largeTree(extra = {}) {
    const padding = `/* ${"padding ".repeat(BYTES_PER_THREAD / 8 / 10)} */\n`;
    const files = Array.from({ length: 30 }, (_, index) => [
      `src/${index}.c`,
      padding + SHELL + COPY.replace("return count", `${"count++; ".repeat(index % 7)}return count`),
    ]);
    return makeTree({ ...Object.fromEntries(files), "src/blob.c": BINARY, "probe.cjs": PROBE, ...extra });
  }
  const probed = (root, ...args) =>
    runCli(["scan", "src", "--no-cache", ...args], root, ["--require", join(root, "probe.cjs")]);

  test.each([
    ["--format", "json", "--all"],
    ["--top", "7", "--threshold", "0"],
  ])("the report is the same for any --jobs: %s %s %s", (...args) => {
    const root = largeTree();
    const alone = probed(root, "--jobs", "1", ...args);
    expect(alone.stdout).toContain("blob.c");
    expect(readdirSync(root)).not.toContain("workers.log");
    expect(probed(root, "--jobs", "3", ...args)).toEqual(alone);
    expect(readFileSync(join(root, "workers.log"), "utf8").trim().split("\n")).toHaveLength(2);
  });

  test("workers' results are cached, so the next scan starts none", () => {
    const root = largeTree();
    cacheIn(join(root, "cache"));
    const args = ["scan", "src", "--jobs", "3", "--all", "--format", "json"];
    const first = runCli(args, root);
    expect(runCli(args, root, ["--require", join(root, "probe.cjs")])).toEqual(first);
    expect(readdirSync(root)).not.toContain("workers.log");
  });

  test("a file that crashes its worker is skipped, and the rest are scanned", () => {
    // The largest file always goes to a worker.
    const root = largeTree({ "src/fatal.c": `${" ".repeat(30_000)}void crashes_its_worker(void) { go(); }` });
    const { summary, skipped } = JSON.parse(probed(root, "--jobs", "2", "--format", "json").stdout);
    expect(summary).toMatchObject({ files: 30, functions: 60 });
    expect(skipped).toMatchObject([
      { path: "src/blob.c" },
      { path: "src/fatal.c", reason: expect.stringMatching(/worker crashed/) },
    ]);
  });
});

describe("errors", () => {
  test.each([
    [["a.c", "missing"], /cannot scan missing: no such file/],
    [["docs"], /no C, C\+\+ or Java source to scan in docs/],
    [["blob.c"], /no C, C\+\+ or Java source .*binary/],
    [["a.c", "--model", "nonesuch"], /nonesuch/],
    [["a.c", "--output", "missing/report.json"], /cannot write missing\/report.json: no such file/],
    [["a.c", "--output", "docs"], /cannot write docs: it names a folder/],
    [["a.c", "--output", "a.c"], /cannot write a.c: .*source file/],
    [["a.c", "--top", "0"], /--top.*whole number/],
    [["a.c", "--jobs", "1.5"], /--jobs.*whole number/],
    [["a.c", "--threshold", ""], /--threshold.*from 0 to 1/],
    [["a.c", "--format", "xml"], /--format.*text, json/],
    [["a.c", "--treshold", "1"], /unknown option '--treshold'.*--threshold/],
    [["bad\u001b[2J\nname"], /bad\\u001b\[2J\\u000aname/],
    [[], /missing required argument/],
  ])("scan %j", (args, cause) => {
    const root = makeTree({ "a.c": COPY, "blob.c": BINARY, "docs/notes.txt": "" });
    expectError(runCli(["scan", ...args], root), cause);
  });

  test("a truncated model", () => {
    const root = makeTree({ "a.c": COPY, "cut.safetensors": readFileSync(MODEL).subarray(0, -100) });
    expectError(runCli(["scan", "a.c", "--model", "cut.safetensors"], root), /cut\.safetensors/);
  });

  test("a model whose weights are not numbers", () => {
    const bytes = readFileSync(MODEL);
    bytes.fill(0xff, 8 + Number(bytes.readBigUInt64LE(0)));
    const root = makeTree({ "a.c": COPY, "nan.safetensors": bytes });
    expectError(runCli(["scan", "a.c", "--model", "nan.safetensors"], root), /not a number|damaged/);
  });
});
