// Usage: npm run bench [engine|scan]
import { availableParallelism, cpus } from "node:os";
import { messageOf } from "../src/base/errors.js";

const BENCHMARKS: Readonly<Record<string, () => Promise<unknown>>> = {
  engine: async () => (await import("./engine.js")).benchEngine(),
  scan: async () => (await import("./scan.js")).benchScan(),
};

const known = Object.keys(BENCHMARKS);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
if (!chosen.every((name) => known.includes(name))) {
  console.error(`Usage: npm run bench [${known.join("|")}]`);
  process.exit(2);
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of chosen) {
  console.log(`\n## ${name}\n`);
  try {
    await BENCHMARKS[name]();
  } catch (error) {
    console.error(messageOf(error));
    process.exitCode = 1;
  }
}
