import { expect, test } from "vitest";
import { auditDataset } from "../../../src/research/audit/audit.js";
import { runCli } from "../../support/cli.js";
import { makeTree } from "../../support/tree.js";

const ROWS = [
  { id: "p", before: "int f() { return a; }", after: "int f() { return a + 1; }", split: "train", group: "g" },
  { id: "copy", code: "int f()\n{ /* same */ return a; }", label: 0, split: "test", group: "g" },
  { id: "long", code: "int h() { return a + b + c; }", label: 1, split: "test" },
  { id: "apart", code: "int h() { return a + b + c; }", context: "int a;", label: 0, split: "valid" },
  { id: "junk", code: "no function", label: 0 },
];
const makeSet = () => makeTree({ "rows.jsonl": ROWS.map((row) => JSON.stringify(row)).join("\n") });

test("counts balance, coverage, copies, conflicts and the worth of size", async () => {
  const audit = await auditDataset(makeSet());
  expect(audit.splits).toMatchObject([
    { split: "train", functions: 2, vulnerable: 1, pairs: 1, sizeAuc: 0, shorterIsVulnerable: 1, copiesInTrain: null },
    { split: "valid", sizeAuc: null, copiesInTrain: 0 },
    { split: "test", functions: 2, sizeAuc: 1, shorterIsVulnerable: null, copiesInTrain: 1 },
    { split: "none", parse: { failed: 1 } },
    { split: "all", functions: 6, vulnerable: 2, parse: { full: 5, partial: 0, failed: 1 } },
  ]);
  const one = { count: 1, examples: [["p:before", "copy"]] };
  expect(audit).toMatchObject({
    duplicates: one,
    duplicatesAcrossSplits: one,
    conflicts: one,
    groupsAcrossSplits: one,
  });
});

test("the command prints text or JSON", async () => {
  const root = makeSet();
  expect(runCli(["data", "audit", "."], root).stdout).toContain("Bodies with both labels: 1\n  p:before and copy\n");
  expect(JSON.parse(runCli(["data", "audit", ".", "--format", "json"], root).stdout)).toEqual(await auditDataset(root));
});
