import { describe, test } from "vitest";
import { UserError } from "../../src/base/errors.js";
import { type Backend, backendOn } from "../../src/learning/tensor/index.js";

process.env.VULNLENS_SOFTWARE_GPU = "1";

// CI installs an adapter, so there its absence is a failure.
const found = await backendOn("gpu").catch((error) => {
  if (error instanceof UserError && !process.env.VULNLENS_TEST_GPU) return error;
  throw error;
});

/** Runs a suite on WebGPU's adapter, or skips it and says why. */
export function onGpu(title: string, suite: (backend: Backend) => void): void {
  if (found instanceof UserError) test(`${title} on a GPU`, ({ skip }) => skip(found.message));
  else describe(`${title} on ${found.name}`, () => suite(found));
}
