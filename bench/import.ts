// Peak memory of `data import` on generated files in Big-Vul's layout: tsx bench/import.ts ROWS MEGABYTES
import { execFileSync } from "node:child_process";
import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/base/package.js";

const REPORT_MEMORY = "data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))";
const ONE_VULNERABLE_IN = 17;
const FUNCTIONS_PER_COMMIT = 45;

/** Most of Big-Vul's bytes are patches, which an import reads past. */
function* csvLines(rows: number, bytesPerRow: number): Generator<string> {
  yield ",CVE ID,CWE ID,commit_id,func_after,func_before,lang,patch,project,vul\n";
  for (let row = 0; row < rows; row++) {
    const body = `  /* step */\n  n += read(p->next, ""%d"", ${row});\n`.repeat(10);
    const code = (guard: string): string => `"int f${row}(struct s *p, int n)\n{\n${guard}${body}  return n;\n}"`;
    const vulnerable = row % ONE_VULNERABLE_IN === 0;
    const fix = Math.floor(row / FUNCTIONS_PER_COMMIT);
    const commit = fix.toString(16).padStart(40, "0");
    const head = `${row},CVE-2020-${fix},CWE-476,${commit},${code(vulnerable ? "  if (!p) return 0;\n" : "")},${code("")},C`;
    const patch = "".padEnd(bytesPerRow - head.length, "+  a line of a patch, with a comma\n");
    yield `${head},"${patch}",demo,${Number(vulnerable)}\n`;
  }
}

const [rows, megabytes] = process.argv.slice(2).map(Number);
if (!(rows > 0 && megabytes > 0)) throw new Error("usage: tsx bench/import.ts ROWS MEGABYTES");
const folder = await mkdtemp(join(tmpdir(), "vulnlens-bench-"));
try {
  const file = join(folder, "big-vul.csv");
  await writeFile(file, csvLines(rows, (megabytes * 1e6) / rows));
  const command = [packagePath("dist", "cli.js"), "data", "import", file, "--output", join(folder, "data")];
  const start = performance.now();
  const output = execFileSync(process.execPath, ["--import", REPORT_MEMORY, ...command], { encoding: "utf8" });
  const seconds = (performance.now() - start) / 1000;
  const lines = output.trimEnd().split("\n");
  const peak = (Number(lines.pop()) * 1024) / 1e6;
  console.log(lines.join("\n"));
  console.log(
    `${((await stat(file)).size / 1e6).toFixed(0)} MB in ${seconds.toFixed(1)} s, peak ${peak.toFixed(0)} MB`,
  );
} finally {
  await rm(folder, { recursive: true });
}
