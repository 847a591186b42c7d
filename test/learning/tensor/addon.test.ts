import { execFile } from "node:child_process";
import { chmodSync, cpSync, existsSync, readdirSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../../src/base/package.js";
import { addonsIn } from "../../../src/learning/tensor/addon.js";
import { makeTree } from "../../support/tree.js";

const [BUILT] = addonsIn(packagePath("build"));

/** The package as an install leaves it, with a compiler that notes each call and hands over the checkout's addon. */
function install() {
  const root = makeTree({
    "a.c": "int f(void) { return 0; }",
    cc: `#!/bin/sh\n: >"$0.ran"\ncp "${BUILT}" native.node\n`,
  });
  chmodSync(join(root, "cc"), 0o755);
  for (const name of ["dist", "package.json"]) cpSync(packagePath(name), join(root, name), { recursive: true });
  for (const name of ["node_modules", "kernels", "models", "library"]) symlinkSync(packagePath(name), join(root, name));
  const node = async (words: string[], variables = {}) => {
    const env = { ...process.env, CC: join(root, "cc"), VULNLENS_CACHE: "cache", ...variables };
    return (await promisify(execFile)(process.execPath, words, { cwd: root, env })).stdout;
  };
  const version = (variables = {}) => node(["dist/cli.js", "--version"], variables);
  return { root, node, version, folder: join(root, "cache", "native") };
}

describe.runIf(BUILT)("an installed package", () => {
  test("compiles the addon when it is first needed, in several processes at once, and then reuses it", async () => {
    const { version, folder } = install();
    for (const text of await Promise.all([version(), version(), version()])) expect(text).toContain("(native ");
    expect(readdirSync(folder)).toHaveLength(1);
    expect(await version({ CC: "false" })).toContain("(native ");
  });

  test("replaces a damaged addon", async () => {
    const { version, folder } = install();
    await version();
    truncateSync(addonsIn(folder)[0], 4096);
    expect(await version({ CC: "false" })).toContain("(wasm");
    expect(await version()).toContain("(native ");
  });

  test("loads nothing from a folder that others can change", async () => {
    const { version, folder } = install();
    await version();
    chmodSync(folder, 0o777);
    expect(await version()).toMatch(/\(wasm: .*other users can change it/);
  });

  test.each([
    [{ CC: "no-such-compiler" }, "the C compiler no-such-compiler was not found"],
    [{ CC: "cc", PATH: ":." }, "the C compiler cc was not found"],
    [{ CC: "false" }, "the C compiler false failed"],
    [{ npm_config_nodedir: "nowhere" }, "Node's headers are not in"],
    [{ VULNLENS_CACHE: "a.c" }, "cannot keep the native back end in"],
  ])("with %j, says why it uses wasm", async (variables, reason) => {
    expect(await install().version(variables)).toContain(`(wasm: ${reason}`);
  });

  test("the scan command runs no compiler", async () => {
    const { root, node } = install();
    expect(await node(["dist/cli.js", "scan", "a.c"])).toContain("0 of 1 function");
    expect(existsSync(join(root, "cc.ran"))).toBe(false);
  });

  test("the library runs on wasm and sets no V8 flag", async () => {
    // The tag is a hash of V8's version and flags.
    const program = `const { cachedDataVersionTag } = await import("node:v8");
      const before = cachedDataVersionTag();
      const { summary } = await (await import("./dist/index.js")).scan(["a.c"]);
      console.log(summary.functions, cachedDataVersionTag() === before);`;
    expect(await install().node(["--input-type=module", "--eval", program], { CC: "false" })).toBe("1 true\n");
  });
});
