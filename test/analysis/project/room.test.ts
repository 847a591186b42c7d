import { expect, it } from "vitest";
import { projectOf, Shelf, treeOf } from "../../../src/analysis/project/project.js";

const names = Array.from({ length: 6 }, (_, at) => `S${at}`);
const header = `${names.map((name) => `#ifdef ${name}\nint ${name}_on;\n#endif`).join("\n")}\n${"int many;".repeat(1000)}`;

/** Each file is compiled with one of the header's switches, or all with the same. */
function projectWith(isVaried: boolean, mostTokens: number) {
  const paths = names.map((name) => `${name}.c`);
  const files = Object.fromEntries([["a.h", header], ...paths.map((path) => [path, '#include "a.h"\n'])]);
  const commands = Object.fromEntries(paths.map((path, at) => [path, { defines: [names[isVaried ? at : 0]] }]));
  const project = projectOf(treeOf(files), { commands, shelf: new Shelf(mostTokens) });
  const read = () => paths.map((path) => project.unit(path).declarationsOf("many")[0]);
  return { project, read };
}

it("counts a header again for each configuration that splits it anew", () => {
  const [same, varied] = [false, true].map((isVaried) => {
    const { project, read } = projectWith(isVaried, 6000);
    read();
    return project.makeRoom();
  });
  expect({ same, varied }).toEqual({ same: false, varied: true });
});

it("drops those splits when it starts afresh, though the header stays on the shelf", () => {
  const { project, read } = projectWith(true, 1_000_000);
  const before = read();
  project.makeRoom(true);
  const after = read();
  expect(after[0].unit.evaluation.source).toBe(before[0].unit.evaluation.source);
  expect(after.filter(({ piece }, at) => piece === before[at].piece)).toEqual([]);
});
