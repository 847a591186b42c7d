import type { Reader } from "../reader.js";
import { isJulietFile, readJuliet } from "./juliet.js";
import { isOwaspFile, readOwasp } from "./owasp.js";
import { filesUnder, type SuiteOptions } from "./tree.js";

export { julietSplit } from "./juliet.js";
export type { SuiteOptions } from "./tree.js";

const SUITES = [
  { layout: "Juliet", holds: isJulietFile, read: readJuliet },
  { layout: "OWASP Benchmark", holds: isOwaspFile, read: readOwasp },
];

/** A reader for each test suite that has cases under a folder, which may be any part of its tree or lie above it. */
export function suiteReaders(folder: string, options: SuiteOptions = {}): Reader[] {
  const files = filesUnder(folder);
  return SUITES.flatMap(({ layout, holds, read }) => {
    const cases = files.filter(holds);
    return cases.length > 0 ? [{ path: folder, layout, items: read(cases, options) }] : [];
  });
}
