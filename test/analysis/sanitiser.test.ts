import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, it } from "vitest";
import { CHECKERS } from "../../src/analysis/checkers/index.js";
import { packagePath } from "../../src/base/package.js";
import { HELPERS, program } from "./generated-programs.js";
import { functionsIn } from "./helpers.js";

const COUNT = 120;
/** By memory rule, the evidence that claims an error on some run. */
const SURE = {
  "out-of-bounds-write": ["certain", "loop"],
  "out-of-bounds-read": ["certain", "loop"],
  "use-after-free": ["dereferenced"],
  "double-free": ["released"],
  "invalid-free": ["named"],
};
const weights = Object.fromEntries(CHECKERS.flatMap(({ rules }) => rules).map(({ id, evidence }) => [id, evidence]));
const isSure = ({ rule, evidence, score }) => SURE[rule]?.includes(evidence) && score === weights[rule][evidence];

const folder = mkdtempSync(join(tmpdir(), "vulnlens-"));
const binary = join(folder, "programs");
afterAll(() => rmSync(folder, { recursive: true }));

const compile = (input: string, ...others: string[]) =>
  spawnSync("gcc", ["-fsanitize=address", "-fno-builtin", "-w", "-o", binary, ...others, "-xc", "-"], {
    input,
    encoding: "utf8",
  });

function canSanitise(): boolean {
  if (process.platform === "win32" || compile("int main(void) { return 0; }").status !== 0) return false;
  return spawnSync(binary, { env: { ASAN_OPTIONS: "detect_leaks=0" } }).status === 0;
}

/** The lines at which some run has an error. */
function failingLinesOf(text: string, names: string[]): Set<number> {
  const input = `#include <stdlib.h>\n#include <string.h>\nint step(int);\n#line 1
${text.replaceAll("@", "if (step(__LINE__)) ")}
int (*const programs[])(int, int) = { ${names.join(", ")}, 0 };`;
  expect(compile(input, packagePath("test", "analysis", "sanitiser-driver.c"))).toMatchObject({
    status: 0,
    stderr: "",
  });
  return new Set(execFileSync(binary, { encoding: "utf8", env: {}, stdio: "pipe" }).match(/\d+/g)?.map(Number));
}

it("is sure only of what AddressSanitizer confirms, and finds much of what it does", ({ skip }) => {
  skip(!canSanitise(), "gcc cannot build or run a program with -fsanitize=address here");
  const programs = fc.sample(program, { seed: 1, numRuns: COUNT, unbiased: true });
  const names = programs.map((_, at) => `program${at}`);
  const text = [HELPERS, ...programs.map((rest, at) => `int ${names[at]}${rest}`)].join("\n");
  const failing = failingLinesOf(text, names);
  const functions = functionsIn(text.replaceAll("@", ""));

  const lines = text.replaceAll("@", "").split("\n");
  const unconfirmed = functions.flatMap(({ startLine, endLine, hazards }) =>
    hazards
      .filter((hazard) => isSure(hazard) && !failing.has(hazard.line))
      .map(({ rule, evidence, line }) =>
        lines
          .with(line - 1, `${lines[line - 1]} // ${rule}: ${evidence}`)
          .slice(startLine - 1, endLine)
          .join("\n"),
      ),
  );
  expect.soft(unconfirmed).toEqual([]);

  const hazards = functions.flatMap((each) => each.hazards).filter(({ rule }) => rule in SURE);
  const sure = hazards.filter(isSure);
  const found = new Set(hazards.map(({ line }) => line).filter((line) => failing.has(line)));
  expect(sure.length).toBeGreaterThan(COUNT / 2);
  expect(new Set(sure.map(({ evidence }) => evidence))).toEqual(new Set(Object.values(SURE).flat()));
  expect(found.size / failing.size).toBeGreaterThan(0.65);
});
