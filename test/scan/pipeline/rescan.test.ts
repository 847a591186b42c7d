import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BYTES_PER_THREAD } from "../../../src/scan/pipeline/parallel.js";
import { scan } from "../../../src/scan/scan.js";
import { makeTree } from "../../support/tree.js";

const COUNT = 8;
const padding = `/* ${"-".repeat(BYTES_PER_THREAD / 4)} */\n`;
const drop = (first, last) => `int first(void) {\n${first}\n}\nvoid drop(char *p) {\n  ${last}\n}\n`;
const user = (at) => `${padding}void user${at}(char *p) {\n  drop(p);\n  ${at === 0 ? "*p = 0;" : ""}\n}\n`;

test("after a scan on two threads, an edit renews only the files whose findings it changes", async () => {
  const users = Array.from({ length: COUNT }, (_, at) => [`user${at}.c`, user(at)]);
  const [root, cache] = [makeTree({ ...Object.fromEntries(users), "drop.c": drop("", "free(p);") }), makeTree()];
  await scan([root], { cache, jobs: 2 });
  async function rescan(text) {
    writeFileSync(join(root, "drop.c"), text);
    let bytes = 0;
    const result = await scan([root], { cache, jobs: 2, onStart: (analysed) => (bytes = analysed) });
    expect(result).toEqual(await scan([root], { jobs: 1 }));
    const lines = result.functions.flatMap(({ findings }) => findings.map(({ steps }) => steps[0].line));
    return { users: Math.round(bytes / padding.length), lines };
  }
  expect(await rescan(drop("  return 1;", "free(p);"))).toEqual({ users: 0, lines: [5] });
  expect(await rescan(drop("  return 1;\n\n", "free(p);"))).toEqual({ users: 1, lines: [7] });
  expect(await rescan(drop("", ""))).toEqual({ users: 1, lines: [] });
});
