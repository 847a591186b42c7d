import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { buildGraph } from "../../src/code/graph/build.js";
import { parseLoneFunction } from "../../src/code/source/parse.js";
import { patchLabels, patchSlice } from "../../src/data/patch.js";

const graphOf = async (text, language = "c") => buildGraph(await parseLoneFunction(text, language));

/** Takes a patch of a function, and gives its labels as the lines that they are on. */
async function labelsOf(patch, language = "c") {
  const side = (dropped) =>
    patch
      .split("\n")
      .filter((line) => !line.trim().startsWith(dropped))
      .map((line) => line.trim().replace(/^[-+]\s*/, ""));
  const lines = side("+");
  const before = await graphOf(lines.join("\n"), language);
  const after = await graphOf(side("-").join("\n"), language);
  const labels = patchLabels(before, after);
  const textOf = (ids) => ids.map((id) => lines[before.nodes[id].line - 1]);
  return {
    statements: textOf(labels.statements),
    deleted: textOf(labels.deleted),
    slice: textOf(patchSlice(before, after)),
  };
}

describe("patch labels", () => {
  it("marks a changed statement, and slices forward from it", async () => {
    const labels = await labelsOf(`int f(int n, int m) {
      - int size = n * 4;
      + int size = checked(n, 4);
        trace(m);
        if (size > 8)
          grow();
        return size;
      }`);
    expect(labels).toEqual({
      statements: ["int size = n * 4;"],
      deleted: ["int size = n * 4;"],
      slice: ["int size = n * 4;", "if (size > 8)", "return size;"],
    });
  });

  it("slices on the variables of a new check, until they are overwritten", async () => {
    const { slice } = await labelsOf(`void f(struct box *box, int n) {
        trace(n);
      + if (box->len > n) return;
        lock();
        int end = box->len + 1;
        reset(box->next);
        put(end);
        unlock(box);
        n = 0;
        trace(n);
      }`);
    expect(slice).toEqual(["lock();", "int end = box->len + 1;", "put(end);"]);
  });

  it("follows a value into what a call may write, as in the paper's example", async () => {
    const { slice } = await labelsOf(`int f(struct page *page, struct image *image, int y) {
      - int height = y + image->height;
      + unsigned height = y + image->height;
        if (page->striped)
          resize(page, height);
        trace(y);
        compose(page, image);
        return 0;
      }`);
    expect(slice).toEqual(["int height = y + image->height;", "resize(page, height);", "compose(page, image);"]);
  });

  it("slices on the argument that changed, and not on the others", async () => {
    const { slice } = await labelsOf(`void f(int fd, int n, int room) {
      - copy(fd, n);
      + copy(fd, room);
        flush(fd);
        count(n);
      }`);
    expect(slice).toEqual(["copy(fd, n);", "count(n);"]);
  });

  it("takes what a changed test controls, when nothing reads its variables", async () => {
    const { slice } = await labelsOf(`void f(int n) {
      - if (n > 8)
      + if (n >= 8)
          grow();
        done();
      }`);
    expect(slice).toEqual(["if (n > 8)", "grow();"]);
  });

  it("marks the statement after each insertion, and the one before an insertion at the end", async () => {
    const labels = await labelsOf(`void f(char *p, int n) {
        start();
      + if (n > 8) return;
        copy(p, n);
        finish();
      + free(p);
      }`);
    expect(labels).toMatchObject({ statements: ["copy(p, n);", "finish();"], deleted: [] });
  });

  it("does not split a new branch that repeats the code after it", async () => {
    const labels = await labelsOf(`int f(char *p, int n) {
      + if (n < 0) {
      +   free(p);
      +   return -1;
      + }
        free(p);
        return 0;
      }`);
    expect(labels.statements).toEqual(["free(p);"]);
  });

  it("keeps a new check whole when it starts like the next one", async () => {
    const labels = await labelsOf(`int f(int err) {
      + if (err)
      +   return err;
      + err = probe();
        if (err)
          abort();
        return 0;
      }`);
    expect(labels.statements).toEqual(["if (err)"]);
  });

  it("keeps a deleted check whole when it ends like the one before", async () => {
    const labels = await labelsOf(`int f(int a, int b) {
        if (a) return -1;
      - if (b)
      -   return -1;
        return 0;
      }`);
    expect(labels.deleted).toEqual(["if (b)", "return -1;"]);
  });

  it("marks the readers of a changed parameter's first value", async () => {
    const labels = await labelsOf(`
      - void f(struct box *box, int len) {
      + void f(struct box *box, unsigned len) {
        trace(box->len);
        reserve(len);
        len = 0;
        reset(len);
      }`);
    expect(labels).toMatchObject({ statements: ["reserve(len);"], deleted: [] });
  });

  it("labels Java methods", async () => {
    const patch = `File open(String name) {
        File file = new File(root, name);
      + if (!isInside(file)) throw new SecurityException();
        return file;
      }`;
    expect((await labelsOf(patch, "java")).statements).toEqual(["return file;"]);
  });

  it("marks the statement that holds a changed anonymous class", async () => {
    const patch = `void start() {
        prepare();
        submit(new Check() {
      -   public boolean allows() { return true; }
      +   public boolean allows() { return false; }
        });
      }`;
    expect((await labelsOf(patch, "java")).deleted).toEqual(["submit(new Check() {"]);
  });

  it.each([
    ["identical sides", "int f(int n) { return n; }", "int f(int n) { return n; }"],
    ["added braces", "void f(int n) { if (n) g(); }", "void f(int n) { if (n) { g(); } }"],
    ["a body that was empty", "void f(int n) { }", "void f(long n) { g(n); }"],
  ])("is empty for %s", async (_, before, after) => {
    expect(patchLabels(await graphOf(before), await graphOf(after))).toEqual({
      statements: [],
      deleted: [],
    });
  });

  it("is the same under any layout and comments", async () => {
    const before =
      "int f ( char * p , int n ) { int i ; for ( i = 0 ; i <= n ; i ++ ) p [ i ] = 0 ; use ( p ) ; return i ; }";
    const after = before.replace("<=", "<").replace("use", "if ( ! p ) return 0 ; use");
    const expected = patchLabels(await graphOf(before), await graphOf(after));
    expect([expected.statements.length, expected.deleted.length]).toEqual([2, 1]);

    const gaps = fc.array(fc.constantFrom(" ", "\n", "\r\n\t", " /* n = 0; */ ", " // fixed\n"), { minLength: 1 });
    const laidOut = (text, spacing) => graphOf(text.replaceAll(" ", (_, at) => spacing[at % spacing.length]));
    await fc.assert(
      fc.asyncProperty(gaps, gaps, async (first, second) => {
        expect(patchLabels(await laidOut(before, first), await laidOut(after, second))).toEqual(expected);
      }),
    );
  });
});
