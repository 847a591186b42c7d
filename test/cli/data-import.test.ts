import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { csv, fn, rowsIn } from "../data/import/support.js";
import { CLI, expectError, runCli } from "../support/cli.js";
import { makeTree } from "../support/tree.js";

const table = csv([
  ["Body", "Risky", "Where"],
  [`// note\n${fn(1)}`, 1, 3],
  [fn(2), "maybe", ""],
]);

test("imports a table by its columns' names, and warns of bad rows", async () => {
  const root = makeTree({ "t.csv": table });
  const columns = ["--code-column", "body", "--label-column", "risky", "--flaw-lines-column", "where"];
  const run = runCli(["data", "import", "t.csv", "--output", "out", "--keep-comments", ...columns], root);
  expect(run.status).toBe(0);
  expect(run.stdout).toMatch(/^Read 2 rows from t\.csv \(table\)\n {2}1 row bad\n.*Wrote 1 row to out\n/s);
  expect(run.stderr).toContain('vulnlens: t.csv:6: the label "maybe" is neither 0 nor 1\n');
  expect(await rowsIn(join(root, "out"))).toMatchObject([{ code: `// note\n${fn(1)}`, label: 1, flawLines: [3] }]);
});

test.each([
  ["t.csv", /--code-column/],
  ["absent.csv", /absent\.csv: no such file/],
  ["t.parquet", /t\.parquet: cannot read/],
  ["t.h5", /t\.h5: cannot read/],
])("refuses %s in one line", (name, cause) => {
  const root = makeTree({ "t.csv": table, "t.parquet": table, "t.h5": table });
  expectError(runCli(["data", "import", name, "--output", "out"], root), cause);
});

test.skipIf(process.platform === "win32")(
  "an import removes a killed one's folder, and not a running one's",
  async () => {
    const root = makeTree({
      "t.csv": csv([
        ["code", "label"],
        [fn(1), 1],
      ]),
    });
    const hidden = () => readdirSync(root).filter((name) => name.startsWith("."));
    const importAgain = () => expect(runCli(["data", "import", "t.csv", "--output", "out"], root).status).toBe(0);
    execFileSync("mkfifo", [join(root, "pipe")]);
    const child = spawn(process.execPath, [CLI, "data", "import", "pipe", "--output", "out"], { cwd: root });
    const pipe = await open(join(root, "pipe"), "w");
    const running = hidden();
    expect(running).toHaveLength(1);
    importAgain();
    expect(hidden()).toEqual(running);
    child.kill("SIGKILL");
    await once(child, "exit");
    await pipe.close();
    expect(hidden()).toEqual(running);
    importAgain();
    expect(hidden()).toEqual([]);
  },
);

test.skipIf(process.platform === "win32")("an interrupted import leaves nothing behind", async () => {
  const root = makeTree();
  execFileSync("mkfifo", [join(root, "pipe")]);
  const child = spawn(process.execPath, [CLI, "data", "import", "pipe", "--output", "out"], { cwd: root });
  // Opening returns once the import has begun to read.
  const pipe = await open(join(root, "pipe"), "w");
  expect(readdirSync(root)).toHaveLength(2);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  await pipe.close();
  expect(readdirSync(root)).toEqual(["pipe"]);
});
