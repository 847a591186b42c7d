// Splits a data set anew, so that its test rows come from projects that nothing is trained or tuned on.
//   npx tsx bench/hold-out.ts DATA > held-out.jsonl
import { createHash } from "node:crypto";
import { openDataset } from "../src/data/dataset.js";
import type { Row } from "../src/data/rows.js";

/** Collections spell one project in several ways, such as `FFmpeg/FFmpeg` and `ffmpeg`. */
function nameOf({ project = "" }: Row): string {
  return project.toLowerCase().replace(/^.*\//, "");
}

const dataset = await openDataset(process.argv[2]);
const held = new Set<string>();
// A third of the projects that have neighbours, since the size-matched AUC needs those.
for await (const row of dataset.rows()) {
  if (row.role === "neighbour" && createHash("sha256").update(nameOf(row)).digest()[0] % 3 === 0) held.add(nameOf(row));
}
const groups = new Set<string>();
for await (const row of dataset.rows()) if (held.has(nameOf(row))) groups.add(row.group);
console.error(`held out: ${[...held].sort().join(", ")}`);
for await (const row of dataset.rows()) {
  if (held.has(nameOf(row))) console.log(JSON.stringify({ ...row, split: "test" }));
  else if (row.split !== "test" && !groups.has(row.group)) console.log(JSON.stringify(row));
}
