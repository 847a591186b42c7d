import { expect, it } from "vitest";
import { Shelf } from "../../../src/analysis/project/project.js";
import { Random } from "../../../src/base/random.js";
import { open, textOf } from "./helpers.js";

const HEADERS = ["a.h", "b.h", "c.h", "config.h", "sub/d.h", "sub/e.h"];
const PATHS = [...HEADERS, "x.c", "y.c", "sub/z.cpp"];
const MACROS = ["A", "B", "C", "HAVE_D", "_WIN32"];

function linesOf(random, depth) {
  return Array.from({ length: 1 + random.below(4) }, () => {
    const [one, other] = [random.pick(MACROS), random.pick(MACROS)];
    const inner = () => (depth < 2 ? linesOf(random, depth + 1) : "");
    return random.pick([
      () => `#include "${random.pick(HEADERS)}"`,
      () => `#include "${random.pick(HEADERS)}"`,
      () => `#define ${one} ${random.below(3)}`,
      () => `#undef ${one}`,
      () => `#ifndef ${one}\n#define ${one} 7\n#endif`,
      () => `#ifdef ${one}\n${inner()}\n#else\n${inner()}\n#endif`,
      () => `#if ${one} > 1 || !defined ${other}\n${inner()}\n#endif`,
      () => `struct s { char b[${one}]; };`,
      () => `int f${random.below(2)}(void) { return ${one} + ${other}; }`,
    ])();
  }).join("\n");
}

function answersOf(project, path, random) {
  const show = (found) => found.map((one) => `${one.unit.path} ${textOf(one)}`);
  const questions = project
    .unitsOf(path)
    .flatMap((unit, at) => [
      ...unit.functions.map((one) => () => `${at} function ${one.startLine} ${textOf(one)}`),
      () => `${at} struct ${show(unit.declarationsOf("s"))}`,
      () => `${at} callee ${show(unit.definitionsOf("f0"))}`,
    ]);
  return [...random.shuffle(questions).map((ask) => ask()), JSON.stringify(project.uncoveredIn(path))].sort();
}

it("answers the same in any order, and with any room, as a project that is asked one thing", () => {
  let laterUnits = 0;
  for (let seed = 0; seed < 50; seed++) {
    const random = new Random(seed);
    const shelf = new Shelf(300);
    const files = Object.fromEntries(PATHS.map((path) => [path, `${linesOf(random, 0)}\n${linesOf(random, 0)}`]));
    const options = seed % 3 === 0 ? { commands: { "x.c": { defines: ["A=2"] }, "y.c": { defines: ["B"] } } } : {};
    const shuffled = Object.fromEntries(random.shuffle(Object.entries(files)));
    const shared = [open(shuffled, options), open(shuffled, { ...options, shelf })];
    for (const path of random.shuffle([...PATHS])) {
      const alone = answersOf(open(files, options), path, random);
      for (const project of shared) expect(answersOf(project, path, random), `seed ${seed}, ${path}`).toEqual(alone);
      laterUnits += shared[0].unitsOf(path).length - 1;
    }
  }
  expect(laterUnits).toBeGreaterThan(30);
}, 60_000);
