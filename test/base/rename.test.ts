import { readdirSync, readFileSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { writeAtomically } from "../../src/base/atomic.js";
import { makeTree } from "../support/tree.js";

vi.mock("node:fs/promises", async (original) => {
  const real = await original<typeof import("node:fs/promises")>();
  return { ...real, rename: vi.fn(real.rename) };
});
vi.mock("node:timers/promises", () => ({ setTimeout: async () => {} }));

test.each([
  ["win32", "EPERM", 3, "new"],
  ["win32", "EBUSY", 1, "new"],
  ["win32", "EACCES", 1, "new"],
  ["win32", "EPERM", 100, "old"],
  ["win32", "ENOSPC", 1, "old"],
  ["linux", "EPERM", 1, "old"],
] as const)("on %s, a rename that meets %s %i times leaves the %s file", async (platform, code, times, kept) => {
  const root = makeTree({ report: "old" });
  const spy = vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
  vi.mocked(rename).mockReset();
  for (let at = 0; at < times; at++) vi.mocked(rename).mockRejectedValueOnce(Object.assign(new Error(code), { code }));
  const writing = writeAtomically(join(root, "report"), "new");
  await (kept === "new" ? writing : expect(writing).rejects.toThrow(`report: ${code}`));
  expect(readFileSync(join(root, "report"), "utf8")).toBe(kept);
  expect(readdirSync(root)).toEqual(["report"]);
});
