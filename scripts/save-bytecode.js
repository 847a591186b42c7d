// Saves the command's bytecode for the Node that installs it. It never fails: without that, the command starts slower.
// Plain JavaScript, because it runs in an installed package, which has no development tools.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const rehearsal = fileURLToPath(new URL("../dist/rehearsal.js", import.meta.url));

// A checkout is installed before it is built.
if (existsSync(rehearsal)) spawnSync(process.execPath, [rehearsal], { stdio: "ignore" });
