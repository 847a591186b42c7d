const TEST_FILE = /(?:^|\/)(?:tests?|testsuite|unittests?)\/|(?:Tests?\.java|_(?:unit)?test\.\w+)$/;

export function isTestFile(path: string): boolean {
  return TEST_FILE.test(path);
}
