// The edits between two scans. Each turn makes a new one, so that none has been seen before.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { parseFile } from "../src/code/source/files.js";

export interface Edit {
  readonly name: string;
  apply(): void;
}

/** `turns` is how often each is applied. */
export async function editsOf(path: string, turns: number): Promise<Edit[]> {
  const { functions } = await parseFile(path);
  const insertions = Array.from({ length: turns }, (_, turn) => {
    const { tokens, body } = functions[Math.floor((functions.length * (turn + 0.5)) / turns)];
    return tokens[body.first];
  });
  let count = 0;
  function addStatement(): void {
    const { line, column } = insertions.pop() as (typeof insertions)[number];
    const lines = readFileSync(path, "utf8").split("\n");
    lines[line - 1] = `${lines[line - 1].slice(0, column)} int added = ${++count};${lines[line - 1].slice(column)}`;
    writeFileSync(path, lines.join("\n"));
  }
  return [
    { name: "a statement added", apply: addStatement },
    { name: "a function added", apply: () => appendFileSync(path, `int added${++count}(void) { return 1; }\n`) },
    { name: "an `#include` added", apply: () => appendFileSync(path, `#include "added${++count}.h"\n`) },
  ];
}
