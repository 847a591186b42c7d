import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { build } from "esbuild";
import type { Stamps } from "../src/base/stamps.js";
import { bundleCommand, saveBytecode } from "./build-command.js";
import { buildKernels } from "./build-kernels.js";
import { bundlePage } from "./build-page.js";

const GRAMMARS = ["c", "cpp", "java"];
const FRONT_END = ["src/source", "src/graph", "src/facts", "library", "src/data", "src/features"];

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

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
  const workers = filesUnder("src")
    .filter((path) => path.endsWith(".worker.ts"))
    .map((path) => ({ in: path, out: basename(path, ".ts") }));
  const { metafile } = await build({
    entryPoints: [{ in: "src/index.ts", out: "index" }, ...workers],
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
    metafile: true,
  });
  const written = new Set(Object.keys(metafile.outputs).map((path) => resolve(path)));
  for (const path of filesUnder("dist/chunks")) if (!written.has(resolve(path))) rmSync(path);
}

function writeStamps(): void {
  const hashOf = (folders: readonly string[]): string => {
    const hash = createHash("sha256");
    for (const path of [...folders, "dist/grammars"].flatMap(filesUnder)) hash.update(readFileSync(path));
    return hash.digest("hex");
  };
  const stamps: Stamps = {
    frontEnd: hashOf([...FRONT_END, "src/training/corpus"]),
    whole: hashOf(["src", "kernels", "library"]),
  };
  writeFileSync("dist/stamps.json", JSON.stringify(stamps));
}

function emitTypes(): void {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], {
    stdio: "inherit",
  });
}

copyGrammars();
await buildKernels();
execFileSync(process.execPath, ["scripts/install.js"], { stdio: "inherit" });
await bundle();
await bundleCommand();
await bundlePage();
writeStamps();
await saveBytecode();
emitTypes();
