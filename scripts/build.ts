import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { globbySync } from "globby";
import { buildKernels } from "./build-kernels.js";

const GRAMMARS = ["c", "cpp", "java"];

function copyGrammars(): void {
  mkdirSync("dist/grammars", { recursive: true });
  for (const name of GRAMMARS) {
    const from = `node_modules/tree-sitter-${name}`;
    copyFileSync(`${from}/tree-sitter-${name}.wasm`, `dist/grammars/${name}.wasm`);
    copyFileSync(`${from}/LICENSE`, `dist/grammars/${name}.LICENSE`);
  }
}

/** A few bundles start much faster than a hundred modules. */
async function bundle(): Promise<void> {
  const workers = globbySync("src/**/*.worker.ts").map((path) => ({ in: path, out: basename(path, ".ts") }));
  await build({
    entryPoints: [{ in: "src/index.ts", out: "index" }, { in: "src/cli/main.ts", out: "cli" }, ...workers].filter(
      (entry) => existsSync(entry.in),
    ),
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
  });
  if (existsSync("dist/cli.js")) chmodSync("dist/cli.js", 0o755);
}

function emitTypes(): void {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}

void rmSync;
copyGrammars();
await buildKernels();
await bundle();
emitTypes();
