import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { type CloneOptions, cloneSource } from "../../../src/code/clones/clone.js";
import { LANGUAGES, PROGRAMS, upTo } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "vulnlens-clones-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const run = (command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd: folder, encoding: "utf8", timeout: 60_000, stdio: "pipe" });

const VARIANTS: CloneOptions[] = [
  ...upTo(15).map((number) => ({ transforms: [number], seed: 1, everySite: true })),
  ...[5, 10, 14, 15].map((count) => ({ transforms: upTo(count), seed: 2, everySite: true })),
  ...upTo(5).map((seed) => ({ transforms: upTo(15), seed })),
];

/** Each builds all the versions into one program, which prints a line of dashes after each one's output. */
function runNative(compiler: string, file: string, versions: string[]) {
  const calls = versions.map((_, index) => `v${index}_main(); printf("----\\n");`);
  writeFileSync(join(folder, file), `${versions.join("\n#line 1\n")}\nint main(void) { ${calls.join(" ")} }\n`);
  run(compiler, "-w", file, "-o", `${file}.out`);
  return run(join(folder, `${file}.out`));
}

function runJava(versions: string[]) {
  const calls = versions.map((_, index) => `v${index}_Traps.v${index}_main(); System.out.println("----");`);
  const main = `class Main { public static void main(String[] args) { ${calls.join(" ")} } }`;
  writeFileSync(join(folder, "Main.java"), [...versions, main].join("\n"));
  run("javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-XDstringConcat=inline", "-nowarn", "Main.java");
  return run("java", "-XX:TieredStopAtLevel=1", "-cp", ".", "Main");
}

const TOOLS = {
  c: { compiler: "gcc", execute: (versions: string[]) => runNative("gcc", "all.c", versions) },
  cpp: { compiler: "g++", execute: (versions: string[]) => runNative("g++", "all.cpp", versions) },
  java: { compiler: "javac", execute: runJava },
};

test.for(LANGUAGES)("clones of a %s program print what it prints", async (language, { skip }) => {
  const { compiler, execute } = TOOLS[language];
  skip(spawnSync(compiler, ["--version"]).status !== 0, `${compiler} is not installed`);
  const versions = [PROGRAMS[language]];
  for (const options of VARIANTS) {
    const { code, functions } = await cloneSource(PROGRAMS[language], language, options);
    expect(
      functions.filter(({ graph }) => graph.source.parse !== "full").map(({ graph }) => graph.source.name),
    ).toEqual([]);
    expect(code, `transformations ${options.transforms}`).not.toBe(PROGRAMS[language]);
    versions.push(code);
  }
  const [expected, ...outputs] = execute(versions.map((code, index) => code.replace(/\bt_/g, `v${index}_`))).split(
    "----\n",
  );
  expect(expected).toContain("noise\n");
  const quiet = (output: string) => output.replaceAll("noise\n", "");
  VARIANTS.forEach((options, index) => {
    const deletes = options.transforms.includes(15);
    const output = deletes && !options.everySite ? quiet(outputs[index]) : outputs[index];
    expect(output, JSON.stringify(options)).toBe(deletes ? quiet(expected) : expected);
  });
});
