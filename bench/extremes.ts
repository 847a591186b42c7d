// Scans generated code of extreme shapes at two sizes, and prints the processor time of each scan.
// Usage: npx tsx bench/extremes.ts [SHAPE…], after `npm run build`.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { packagePath } from "../src/base/package.js";
import { EXTREMES } from "../test/support/extremes.js";

const SIZES = [2000, 20_000];
const MOST_SECONDS = 30;

const SCAN = `
  const { scan } = await import(${JSON.stringify(pathToFileURL(packagePath("dist", "index.js")).href)});
  const start = process.cpuUsage();
  const { skipped } = await scan([process.argv[1]], { top: 1, jobs: 1 }).catch((error) => ({ skipped: [{ reason: error.message }] }));
  const { user, system } = process.cpuUsage(start);
  console.log(JSON.stringify({ seconds: (user + system) / 1e6, reason: skipped[0]?.reason }));`;

function measure(name: string, text: string): { seconds: number; reason?: string } {
  const folder = mkdtempSync(join(tmpdir(), "vulnlens-extremes-"));
  try {
    writeFileSync(join(folder, name), text);
    const args = ["--input-type=module", "-e", SCAN, folder];
    const run = spawnSync(process.execPath, args, { encoding: "utf8", timeout: MOST_SECONDS * 1000 });
    return run.status === 0 ? JSON.parse(run.stdout) : { seconds: Number.NaN, reason: `ended by ${run.signal}` };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const wanted = process.argv.slice(2);
for (const [name, generate] of Object.entries(EXTREMES)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  const [small, large] = SIZES.map((size) => measure(name, generate(size)));
  const times = [small, large].map(({ seconds }) => `${seconds.toFixed(2)} s`.padStart(9)).join("");
  const ratio = `${(large.seconds / small.seconds).toFixed(1)}×`.padStart(7);
  console.log(`${name.padEnd(24)}${times}${ratio}  ${large.reason ?? ""}`);
}
