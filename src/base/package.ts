import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

// Resolving our own name finds the same root from src/, from dist/ and from another project's node_modules.
const root: string = dirname(createRequire(import.meta.url).resolve("vulnlens/package.json"));

/** The absolute path of a file that ships with the package. */
export function packagePath(...segments: string[]): string {
  return join(root, ...segments);
}

export function packageManifest(): { readonly version: string; readonly description: string } {
  return JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
}
