import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { unknownCalls } from "../../../src/scan/inquiry/unknown-calls.js";
import { expectError, runCli } from "../../support/cli.js";
import { makeTree } from "../../support/tree.js";

const FILES = {
  "a.c": `void serve(int s) {
  char b[64] = {0}; int n;
  recv(s, b, 63, 0);
  recv(s, &n, 4, 0);
  store(b);
  db_run(0, b);
  pool_grow(n);
  lib_start("constant");
  puts(b);
}
void keep(int s) {
  char *p = calloc(1, 64);
  if (!p) return;
  recv(s, p, 63, 0);
  queue_add(p);
}`,
  "b.c": "void store(char *text) {\n  db_run(0, text);\n}\nvoid idle(char *text) {\n  lib_idle(text);\n}",
  "A.java": `import javax.servlet.http.*;
import org.acme.Db;
class A {
  void serve(HttpServletRequest request, Db db) {
    String name = request.getParameter("name").trim();
    db.close("constant");
    java.util.Objects.hash(name);
    find(db, name);
    new org.acme.Shell(1, name);
  }
  private void find(Db db, String name) {
    db.raw("SELECT * FROM t WHERE a = '" + name + "'");
  }
}`,
};

test("it lists the unknown calls that untrusted data reaches, also in callees, the most reached first", async () => {
  const calls = await unknownCalls([makeTree(FILES)]);
  expect(calls.map((call) => [call.section, call.name, call.arguments, call.places.map(({ line }) => line)])).toEqual([
    ["c", "db_run", [1], [6, 2]],
    ["java", "Db.raw", [0], [12]],
    ["java", "Shell.new", [1], [9]],
    ["c", "pool_grow", [0], [7]],
    ["c", "queue_add", [0], [15]],
  ]);
});

test("the starter file changes nothing until a row is filled in, and writing it again keeps that row", () => {
  const root = makeTree(FILES);
  const path = join(root, "vulnlens.library.json");
  const scan = () => runCli(["scan", ".", "--unknown-calls", "vulnlens.library.json"], root);
  expect(scan()).toMatchObject({ status: 0, stderr: expect.stringContaining("vulnlens.library.json: 5") });
  const file = JSON.parse(readFileSync(path, "utf8"));
  expect(file.c.calls.db_run).toEqual({ todo: "Untrusted data reaches argument 1 at 2 places, such as a.c:6" });
  // An empty row for queue_add would make a leak of what it is given.
  expect(runCli(["scan", "."], root).status).toBe(0);

  file.c.calls.db_run.sinks = { sql: 1 };
  file.java.calls["Db.raw"] = { sinks: { sql: 0 } };
  writeFileSync(path, JSON.stringify(file));
  const { status, stdout } = scan();
  expect([status, stdout.match(/^\w+\.\w+(?=:.*sql-injection)/gm).sort()]).toEqual([1, ["A.java", "a.c", "a.c"]]);
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(file);
});

test("it replaces no file that is not a library file", () => {
  const root = makeTree({ ...FILES, "package.json": '{ "name": "mine" }' });
  expectError(runCli(["scan", ".", "--unknown-calls", "package.json"], root), /package\.json/);
  expect(readFileSync(join(root, "package.json"), "utf8")).toBe('{ "name": "mine" }');
});
