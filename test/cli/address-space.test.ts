import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { CLI, expectError, runCli } from "../support/cli.js";
import { makeTree } from "../support/tree.js";

const FLAW = "void run(int s) { char c[64]; recv(s, c, sizeof c, 0); system(c); }\n";

function nodeUnderLimit(cwd: string, ...words: string[]) {
  const script = 'ulimit -v 8000000 && exec "$@"';
  const options = { cwd, encoding: "utf8" } as const;
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script, "sh", process.execPath, ...words], options);
  return { status, stdout, stderr };
}

describe.runIf(process.platform === "linux")("under ulimit -v", () => {
  test("a scan gives its usual report and exit code", () => {
    const root = makeTree({ "a.c": FLAW });
    const run = nodeUnderLimit(root, CLI, "scan", "--no-cache", ".");
    expect(run.stdout).toContain("CWE-78");
    expect(run).toEqual(runCli(["scan", "--no-cache", "."], root));
  });

  test("an error is still one line", () => {
    expectError(nodeUnderLimit(makeTree({}), CLI, "scan", "missing.c"), /missing\.c/);
  });

  test("the library works, or names the option with which it does", () => {
    const root = makeTree({
      "a.c": FLAW,
      "use.mjs": `import { scan } from "${pathToFileURL(packagePath("dist", "index.js"))}";
        console.log(await scan(["a.c"]).then(({ summary }) => "flagged " + summary.flagged, String));`,
    });
    expect(nodeUnderLimit(root, "use.mjs").stdout).toMatch(/^flagged 1|^UserError: .*--disable-wasm-trap-handler/);
    expect(nodeUnderLimit(root, "--disable-wasm-trap-handler", "use.mjs").stdout).toBe("flagged 1\n");
  });
});
