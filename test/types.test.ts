import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { packagePath } from "../src/base/package.js";

test("the published types compile in a project that has no types for Node", () => {
  const options = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  const compiler = packagePath("node_modules", "typescript", "bin", "tsc");
  const { status, stdout } = spawnSync(process.execPath, [compiler, ...options, packagePath("dist/types/index.d.ts")], {
    encoding: "utf8",
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
