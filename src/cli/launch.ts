#!/usr/bin/env node
import { addressSpaceLimit } from "../base/address-space.js";

const limit = addressSpaceLimit();
const isFitted = process.execArgv.some((option) => option.startsWith("--wasm-max-mem-pages"));

if (Number.isFinite(limit) && !isFitted) (await import("./relaunch.js")).relaunchWithin(limit);
else await import("./main.js");
