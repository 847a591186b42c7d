import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseSource } from "../../../src/code/source/parse.js";
import { viewGraphs } from "../../../src/report/graph/view.js";
import { exportDataset } from "../../../src/research/export/export.js";
import { expectError, runCli } from "../../support/cli.js";
import { makeTree } from "../../support/tree.js";

const before = "int f(int *a, int i) {\n  log();\n  int n = i;\n  return a[n];\n}";
const ROWS = [
  { id: "p", before, after: before.replace("= i", "= i & 7"), split: "train" },
  { id: "s", code: before, label: 1, flawLines: [4], split: "test" },
  { id: "x", code: "no function", label: 0 },
];
const makeSet = (rows: object[]) =>
  makeTree({ "set/rows.jsonl": rows.map((row) => JSON.stringify(row)).join("\n"), "out.jsonl": "old" });
const linesOf = (path: string) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("writes graphs with the ids that `graph` prints, and their labels", async () => {
  const root = makeSet(ROWS);
  const output = join(root, "out.jsonl");
  expect(await exportDataset(join(root, "set"), { output })).toEqual({ functions: 4, unparsed: 1 });
  const [header, ...graphs] = linesOf(output);
  expect(header.schemaVersion).toBe(1);
  expect(graphs).toMatchObject([
    { id: "p:before", label: 1, split: "train", patch: [2], deleted: [2], slice: [2, 3] },
    { id: "p:after", label: 0, patch: [] },
    { id: "s", label: 1, split: "test", patch: [3], slice: [3] },
    { id: "x", split: null, failure: "no function was found in it" },
  ]);
  const [{ nodes, edges }] = viewGraphs("f.c", (await parseSource(before, "c")).functions);
  const [{ nodeType, line, edgeIndex, edgeType }] = graphs;
  expect(nodeType.map((type: number, id: number) => [header.nodeTypes[type], line[id]])).toEqual(
    nodes.map((node) => [node.kind, node.line]),
  );
  expect(
    edgeType.map((type: number, at: number) => [edgeIndex[0][at], edgeIndex[1][at], header.edgeTypes[type]]),
  ).toEqual(edges.map(({ from, to, kind }) => [from, to, kind]));
});

test("the command takes chosen splits, and a refusal loses nothing", () => {
  const root = makeSet([...ROWS, ROWS[2]]);
  const run = (...words: string[]) => runCli(["data", "export", "set", "--output", ...words], root);
  expectError(run("out.jsonl"), /^vulnlens: two functions have the id x/);
  expectError(run("set/graphs.jsonl"), /data set's own files/);
  expect(readFileSync(join(root, "out.jsonl"), "utf8")).toBe("old");
  expect(run("out.jsonl", "--split", "test").status).toBe(0);
  expect(linesOf(join(root, "out.jsonl")).map(({ id }) => id)).toEqual([undefined, "s"]);
});
