import { languageOfPath } from "../../code/source/files.js";

const TEST_FILE = /(?:^|\/)(?:tests?|testsuite|unittests?)\/|(?:Tests?\.java|_(?:unit)?test\.\w+)$/;

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}

export function isCOrCpp(path: string): boolean {
  const language = languageOfPath(path);
  return language !== undefined && language !== "java";
}
