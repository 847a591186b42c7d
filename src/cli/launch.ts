#!/usr/bin/env node
import { addressSpaceLimit } from "../base/address-space.js";

const limit = addressSpaceLimit();
const isFitted = process.execArgv.some((option) => option.startsWith("--wasm-max-mem-pages"));

if (Number.isFinite(limit) && !isFitted) (await import("./relaunch.js")).relaunchWithin(limit);
else if (process.argv[2] === "scan") await import("./scan-main.js");
else await import("./main.js");
