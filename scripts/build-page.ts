import { build } from "esbuild";

/** Makes the script and the style sheet that every HTML report of a scan holds. */
export async function bundlePage(): Promise<void> {
  await build({
    entryPoints: ["main.ts", "style.css"].map((name) => ({ in: `src/report/scan/page/${name}`, out: "scan-page" })),
    outdir: "dist",
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
  });
}
