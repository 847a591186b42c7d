// Builds the native back end where that is possible. It never fails: without the addon, the wasm kernels serve.
// Plain JavaScript, because it runs in an installed package, which has no development tools.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGETS = {
  x64: { avx512: ["-DLANES=16", "-mavx512f", "-mfma"], avx2: ["-DLANES=8", "-mavx2", "-mfma"] },
  arm64: { neon: ["-DLANES=4"] },
};
const FLAGS = ["-std=gnu11", "-O3", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off", "-fno-math-errno"];

const script = fileURLToPath(import.meta.url);
const source = join(script, "..", "..", "kernels", "native.c");
// Outside dist/, so that one machine's addon is never packed for another.
const addon = join(script, "..", "..", "build", "native.node");

function modified(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function compile(folder) {
  const targets = TARGETS[process.arch];
  if (!targets || process.platform === "win32")
    throw new Error(`there is none for ${process.platform} on ${process.arch}`);
  const headers = join(process.env.npm_config_nodedir || join(process.execPath, "..", ".."), "include", "node");
  if (!existsSync(join(headers, "node_api.h"))) throw new Error(`Node's headers are not in ${headers}`);
  const [compiler, ...options] = (process.env.CC?.trim() || "cc").split(/\s+/);
  const run = (...args) =>
    execFileSync(compiler, [...options, ...FLAGS, source, ...args], { cwd: folder, stdio: "pipe" });
  for (const [name, flags] of Object.entries(targets)) run("-c", `-DTARGET=${name}`, ...flags, "-o", `${name}.o`);
  const linking = process.platform === "darwin" ? ["-undefined", "dynamic_lookup"] : [];
  run(...Object.keys(targets).map((name) => `${name}.o`), "-shared", "-I", headers, ...linking, "-o", "native.node");
  return join(folder, "native.node");
}

function build() {
  mkdirSync(dirname(addon), { recursive: true });
  const folder = mkdtempSync(`${addon}-`);
  try {
    // Renaming leaves the old file intact for the processes that have it loaded.
    renameSync(compile(folder), addon);
  } catch (error) {
    // An addon made from older source may not match the engine.
    rmSync(addon, { force: true });
    throw error;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

try {
  if (modified(addon) <= Math.max(modified(source), modified(script))) build();
} catch (error) {
  const cause = error.syscall?.startsWith("spawn") ? `cannot run the C compiler ${error.path}` : error.message;
  console.warn(`vulnlens: the slower wasm back end will be used, because the native one was not built: ${cause}`);
}
