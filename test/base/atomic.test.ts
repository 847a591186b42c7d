import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkWritable, writeAtomically } from "../../src/base/atomic.js";
import { makeTree } from "../support/tree.js";

test("a failure halfway keeps the old file and leaves nothing else", async () => {
  const root = makeTree({ report: "old" });
  function* failing() {
    yield "new";
    throw new Error("disk full");
  }
  await expect(writeAtomically(join(root, "report"), failing())).rejects.toThrow(/cannot write .*report: disk full/);
  expect(readFileSync(join(root, "report"), "utf8")).toBe("old");
  expect(readdirSync(root)).toEqual(["report"]);
});

test("writes through a link and keeps the file's mode", async () => {
  const root = makeTree({ report: "old" });
  chmodSync(join(root, "report"), 0o600);
  symlinkSync("report", join(root, "link"));
  await writeAtomically(join(root, "link"), ["ne", "w"]);
  expect(readFileSync(join(root, "report"), "utf8")).toBe("new");
  expect(lstatSync(join(root, "link")).isSymbolicLink()).toBe(true);
  expect(statSync(join(root, "report")).mode & 0o777).toBe(0o600);
});

test("names why a path cannot be written", () => {
  const root = makeTree({ file: "" });
  expect(() => checkWritable(root)).toThrow(/names a folder/);
  expect(() => checkWritable(join(root, "missing/report"))).toThrow(/no such file or directory/);
  expect(() => checkWritable(join(root, "file/report"))).toThrow(/not a directory/);
});
