import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { bundleScript } from "../../scripts/build-command.js";
import { packagePath } from "../../src/base/package.js";
import { makeTree } from "../support/tree.js";

function node(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  return { status, stdout, stderr };
}

test("a script loads libraries that are ES modules only, with and without its bytecode", async () => {
  const root = makeTree({
    "node_modules/plain/package.json": JSON.stringify({ type: "module", exports: "./index.js" }),
    "node_modules/plain/index.js": "export const one = 1;",
    "node_modules/awaits/package.json": JSON.stringify({ type: "module", exports: { "./part": { import: "./a.js" } } }),
    "node_modules/awaits/a.js": "export default await Promise.resolve(2);",
    "main.js": `import { one } from "plain"; import("awaits/part").then((two) => console.log(one, two.default));`,
    "launch.mjs": `
      import { writeFileSync } from "node:fs";
      import { loadCommand } from "./compiled.mjs";
      const { script, bytecodePath, run } = loadCommand();
      console.log(script.cachedDataRejected);
      process.on("exit", () => writeFileSync(bytecodePath, script.createCachedData()));
      run();`,
  });
  await bundleScript(join(root, "main.js"), join(root, "command.cjs"), ["plain", "awaits"]);
  await build({ entryPoints: [packagePath("src", "cli", "compiled.ts")], outfile: join(root, "compiled.mjs") });
  expect(node(root, "launch.mjs")).toEqual({ status: 0, stdout: "undefined\n1 2\n", stderr: "" });
  expect(node(root, "launch.mjs")).toEqual({ status: 0, stdout: "false\n1 2\n", stderr: "" });
});

test("V8 accepts the bytecode that the build saved", () => {
  const root = makeTree({});
  const launcher = readFileSync(packagePath("dist", "cli.js"), "utf8")
    .replaceAll("import.meta.url", JSON.stringify(packagePath("dist", "cli.js")))
    .replace("loadCommand().run()", "console.log(loadCommand().script.cachedDataRejected)");
  writeFileSync(join(root, "launch.mjs"), launcher);
  expect(node(root, "launch.mjs").stdout).toBe("false\n");
});

test("each library that the command imports statically can be required; any other needs `await import()`", () => {
  const script = readFileSync(packagePath("dist", "command.cjs"), "utf8");
  const calls = [...script.matchAll(/\brequire\("([^"]+)"\)/g)].filter(([, name]) => !isBuiltin(name));
  expect(calls.length).toBeGreaterThan(0);
  const run = node(packagePath(), "--eval", calls.map(([call]) => call).join(";"));
  expect(run).toEqual({ status: 0, stdout: "", stderr: "" });
});
