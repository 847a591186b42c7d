import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scan, writeBaseline } from "../../../src/scan/scan.js";
import { makeRepository, placesOf, QUERY, servlet } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const KNOWN = servlet("A", "open();", QUERY, "close();");

async function afterEdit(text) {
  const root = makeTree({ "A.java": KNOWN });
  const baseline = join(root, "known.json");
  expect((await writeBaseline([root], baseline)).summary).toMatchObject({ flagged: 0, baselined: 1 });
  writeFileSync(join(root, "A.java"), text);
  return scan([root], { baseline });
}

test.each([
  ["moved lines and other layout", `\n// a comment\n${KNOWN.replaceAll(" + ", "\n+")}`],
  ["other neighbours", servlet("A", "log();", "log();", QUERY)],
  ["a renamed function", KNOWN.replace("find", "lookUp")],
  ["a renamed class", KNOWN.replace("class A", "class B")],
])("a known flaw stays hidden after %s", async (_, text) => {
  expect((await afterEdit(text)).summary).toMatchObject({ flagged: 0, baselined: 1 });
});

test.each([
  ["above it", servlet("A", `if (early) ${QUERY}`, "open();", QUERY, "close();"), 4],
  ["below it", servlet("A", "open();", QUERY, "close();", QUERY), 7],
  ["in another function", `${KNOWN.replace("find", "other")}${KNOWN}`, 5],
])("a second copy %s is the one reported", async (_, text, line) => {
  const result = await afterEdit(text);
  expect([placesOf(result), result.summary.baselined]).toEqual([[`A.java:${line}`], 1]);
});

test("in a repository it serves any checkout and any part, wherever the file is kept", async () => {
  const { root } = makeRepository({ "src/A.java": KNOWN, "src/B.java": servlet("B") });
  const [baseline, copy] = [join(makeTree(), "known.json"), makeTree()];
  await writeBaseline([join(root, "src/A.java")], baseline);
  expect(JSON.parse(readFileSync(baseline, "utf8")).findings).toMatchObject([{ path: "src/A.java", cwe: "CWE-89" }]);
  cpSync(root, copy, { recursive: true });
  expect(placesOf(await scan([join(copy, "src")], { baseline }))).toEqual(["B.java:4"]);
});

test("a function whose findings are hidden is listed by `top` with its score, but not flagged", async () => {
  const root = makeTree({ "A.java": KNOWN });
  const baseline = join(root, "known.json");
  await writeBaseline([root], baseline);
  const [shown] = (await scan([root])).functions;
  expect((await scan([root], { baseline, top: 1 })).functions).toEqual([{ ...shown, flagged: false, findings: [] }]);
});

test.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("a file named in %s is known to a baseline in %s", async (onDisk, inBaseline) => {
  const root = makeTree({ ["Größe.java".normalize(onDisk)]: KNOWN });
  const baseline = join(root, "known.json");
  await writeBaseline([root], baseline);
  writeFileSync(baseline, readFileSync(baseline, "utf8").normalize(inBaseline));
  expect((await scan([root], { baseline })).summary).toMatchObject({ flagged: 0, baselined: 1 });
  const exclude = ["Größe.*".normalize(inBaseline)];
  await expect(scan([root], { exclude })).rejects.toThrow("(1 excluded)");
});

test.each([
  [" \n", "the file is empty"],
  ['{\n"findings": [', "not valid JSON at line 2: it ends too soon"],
  ['{\r\n"a": 1,\r\n// why\r\n"b": 2 }', "at line 3: JSON has no comments"],
  ['{ "findings": [\n{}\n], }', "at line 3: look for a comma"],
  ['{ "findings": [\n<<<<<<< HEAD\n] }', "at line 2: it has a merge conflict"],
  ['{\n"a": [true, -1.5e3, "\\u00e9"],\n"b": NaN }', /not valid JSON at line 3$/],
  ["null", "is not a baseline"],
  ['{ "format": "vulnlens-baseline", "schemaVersion": 3 }', "needs a newer vulnlens"],
  ['{ "format": "vulnlens-baseline", "schemaVersion": 1, "relativeTo": "file", "findings": [{}] }', "is damaged"],
])("the baseline %s is refused", async (text, cause) => {
  const root = makeTree({ "A.java": KNOWN, "known.json": text });
  await expect(scan([root], { baseline: join(root, "known.json") })).rejects.toThrow(cause);
});
