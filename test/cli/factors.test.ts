import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { freshFolder, plantedRows, writeRows } from "../research/factors/planted.js";
import { expectError, runCli } from "../support/cli.js";

const folder = freshFolder();
const [first, second] = ["first", "second"].map((name) => writeRows(name, plantedRows(24)));

it("pools data sets, against the user's own groups", () => {
  writeFileSync(join(folder, "groups.json"), '{"mine": [22, 23]}');
  const options = "--output out --preset quick --parts constructs --groups groups.json".split(" ");
  expect(runCli(["factors", first, second, ...options], folder)).toMatchObject({ status: 0, stdout: "" });
  const { similarity, groups } = JSON.parse(readFileSync(join(folder, "out", "results.json"), "utf8"));
  expect(groups).toEqual({ mine: ["CWE-22", "CWE-23"] });
  expect(similarity[0].items).toHaveLength(4);
  expect(readFileSync(join(folder, "out", "report.html"), "utf8")).toContain("Table 2: all data sets");
});

it("names a bad option's fault, and writes nothing", () => {
  expectError(runCli(["factors", first, "--output", "no", "--parts", "constructs,x"], folder), /no part named "x"/);
  expectError(runCli(["factors", first, "--output", "no", "--groups", "absent.json"], folder), /absent\.json/);
  expect(existsSync(join(folder, "no"))).toBe(false);
});
