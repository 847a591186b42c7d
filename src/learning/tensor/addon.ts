import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt } from "../../base/cache-sweep.js";
import { causeOf } from "../../base/system-error.js";
import { ADDON_RECIPE, ADDON_SOURCE, findAddonCompiler } from "./addon-compiler.js";

function digestOf(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 16);
}

/** The name tells what an addon was made from, and its own digest, since loading a damaged one can end the process. */
function nameOf(path: string): string {
  return `${digestOf(ADDON_RECIPE + readFileSync(ADDON_SOURCE, "utf8"))}-${digestOf(readFileSync(path))}.node`;
}

/** The addons in a folder that are whole and match this version's kernels. */
export function addonsIn(folder: string): string[] {
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names
    .filter((name) => name.endsWith(".node") && name === attempt(() => nameOf(join(folder, name))))
    .map((name) => resolve(folder, name));
}

/** Whoever else can write to a folder could choose the code that is loaded from it. */
export function isPrivate(folder: string): boolean {
  const stats = attempt(() => statSync(folder));
  return stats !== undefined && stats.uid === process.getuid?.() && (stats.mode & 0o022) === 0;
}

/** Compiles the addon into a folder, or throws the reason why not. Any number of processes may do so at once. */
export function buildAddon(folder: string): void {
  const compile = findAddonCompiler();
  let scratch: string;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!isPrivate(folder)) throw new Error("other users can change it");
    scratch = mkdtempSync(resolve(folder, "compiling-"));
  } catch (error) {
    throw new Error(`cannot keep the native back end in ${folder}: ${causeOf(error)}`);
  }
  try {
    const compiled = compile(scratch);
    // Renaming leaves an old file intact for the processes that have it loaded.
    renameSync(compiled, join(folder, nameOf(compiled)));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
