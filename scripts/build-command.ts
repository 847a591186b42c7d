import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";

/** The libraries that every scan loads. The others stay outside, and load when a command needs them. */
const INLINED = ["@exodus/bytes", "commander", "ignore", "web-tree-sitter"];
const FOR_NODE: BuildOptions = { bundle: true, platform: "node", target: "node20" };

/**
 * V8 compiles a function when it is first called, so the bytecode is saved after a real scan. It refuses bytecode that
 * was saved under other flags than those that a command starts with, so this scan may set none.
 */
const REHEARSAL = `
  import { renameSync, writeFileSync } from "node:fs";
  import { fileURLToPath } from "node:url";
  import v8 from "node:v8";
  import { loadCommand } from "./src/cli/compiled.js";
  v8.setFlagsFromString = () => {};
  const { script, bytecodePath, run } = loadCommand();
  const examples = fileURLToPath(new URL("../examples", import.meta.url));
  process.argv.push("scan", examples, "--root", examples, "--top", "3", "--no-cache");
  process.on("exit", (code) => {
    if (code > 1) return;
    writeFileSync(bytecodePath + ".tmp", script.createCachedData());
    renameSync(bytecodePath + ".tmp", bytecodePath);
    process.exitCode = 0;
  });
  run();`;

/**
 * Hands each `import()` of an outside library to Node's own loader, since `require` refuses modules that await at their
 * top level. A promise of a module that exports `then` takes on whatever that gives.
 */
function lateImports(external: readonly string[]): Plugin {
  const namespace = "late";
  const isExternal = (path: string): boolean => external.some((name) => `${path}/`.startsWith(`${name}/`));
  return {
    name: namespace,
    setup(bundler): void {
      bundler.onResolve({ filter: /^[^.]/ }, ({ kind, path }) =>
        kind === "dynamic-import" && isExternal(path) ? { path, namespace } : undefined,
      );
      bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({
        contents: `export const then = (resolve, reject) => importModule(${JSON.stringify(path)}).then(resolve, reject);`,
      }));
    },
  };
}

/** Makes a script for `loadCommand`. A static import of an `external` library becomes a `require`. */
export async function bundleScript(entry: string, outfile: string, external: string[]): Promise<void> {
  await build({
    ...FOR_NODE,
    entryPoints: [entry],
    outfile,
    format: "cjs",
    external,
    plugins: [lateImports(external)],
    // Its ES module declares a `require` of its own, which would hide ours.
    alias: { "web-tree-sitter": "./node_modules/web-tree-sitter/web-tree-sitter.cjs" },
    define: { "import.meta.url": "moduleUrl" },
    supported: { "dynamic-import": false },
  });
}

/** Makes dist/cli.js and the one script that it runs. */
export async function bundleCommand(): Promise<void> {
  // V8 would take old bytecode for that of any script of the same length.
  for (const name of readdirSync("dist")) if (name.includes(".bytecode")) rmSync(join("dist", name));
  const { dependencies, optionalDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const external = Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !INLINED.includes(name));
  await bundleScript("src/cli/main.ts", "dist/command.cjs", external);
  await build({ ...FOR_NODE, entryPoints: ["src/cli/launch.ts"], outfile: "dist/cli.js", format: "esm" });
  chmodSync("dist/cli.js", 0o755);
  // The parser's runtime looks for this beside its own code.
  copyFileSync("node_modules/web-tree-sitter/web-tree-sitter.wasm", "dist/web-tree-sitter.wasm");
  writeFileSync("dist/command.LICENSE", INLINED.map(licenceOf).join("\n"));
}

function licenceOf(name: string): string {
  const folder = join("node_modules", name);
  const files = readdirSync(folder).filter((file) => file.startsWith("LICENSE"));
  return `${name}\n\n${files.map((file) => readFileSync(join(folder, file), "utf8")).join("\n")}`;
}

/** Call once the rest of dist/ is built. The rehearsal ships, and the bytecode does not: each install saves its own. */
export async function saveBytecode(): Promise<void> {
  const outfile = "dist/rehearsal.js";
  await build({ ...FOR_NODE, stdin: { contents: REHEARSAL, resolveDir: "." }, outfile, format: "esm" });
  const { status } = spawnSync(process.execPath, [outfile], { stdio: ["ignore", "ignore", "inherit"] });
  if (status !== 0) throw new Error("the built command did not run");
}
