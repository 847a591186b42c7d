import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { reportedIn } from "./helpers.js";

const CASES = packagePath("test", "analysis", "cases");
/** Model-labelled. Each says whether its program has a flaw of one kind, and where. */
const answers = JSON.parse(readFileSync(`${CASES}/answers.json`, "utf8"));

/** Writes out of bounds count alike wherever the buffer lies. A missing terminator is a read past the end. */
const NEIGHBOURS = { 121: 787, 122: 787, 124: 787, 170: 125 };
const kindOf = (cwe: number) => NEIGHBOURS[cwe] ?? cwe;

const reportedOf = (folder: string, file: string) => reportedIn({ [file]: readFileSync(`${folder}/${file}`, "utf8") });

describe("the labelled programs", () => {
  const linesOf = (file: string, cwe: number) =>
    reportedOf(CASES, file)
      .filter((hazard) => kindOf(hazard.cwe) === kindOf(cwe))
      .map(({ line }) => line);

  it("each have an answer", () => {
    expect([...answers.map(({ file }) => file), "answers.json"].sort()).toEqual(readdirSync(CASES).sort());
  });

  it.each(answers.filter(({ isFlawed }) => isFlawed))("$file has CWE-$cwe at line $line", ({ file, cwe, line }) => {
    expect(linesOf(file, cwe)).toContain(line);
  });

  it.each(answers.filter(({ isFlawed }) => !isFlawed))("$file has no CWE-$cwe", ({ file, cwe }) => {
    expect(linesOf(file, cwe)).toEqual([]);
  });
});

describe.each([
  ["c", "image", "size-overflow", 31],
  ["c", "packet", "out-of-bounds-write", 35],
  ["c", "sessions", "use-after-free", 51],
  ["cpp", "palette", "container-index", 35],
  ["cpp", "reassembly", "out-of-bounds-write", 28],
  ["cpp", "wave", "division-by-zero", 30],
])("the example %s/%s", (language, name, rule, line) => {
  const found = (stem: string) => reportedOf(packagePath("examples", language), `${stem}.${language}`);

  it(`has ${rule}, whose harm is done at line ${line}`, () => {
    expect(found(name).map(({ rule, witness }) => [rule, witness.at(-1)?.line])).toContainEqual([rule, line]);
  });

  it("has a twin with no hazard", () => {
    expect(found(`${name}_fixed`)).toEqual([]);
  });
});
