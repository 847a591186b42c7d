import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/base/package.js";
import { MAX_FILE_BYTES } from "../../../src/code/source/limits.js";
import { CONFIG_FILE, findConfig, readConfig } from "../../../src/scan/files/config.js";
import { scan, writeBaseline } from "../../../src/scan/scan.js";
import { runCli } from "../../support/cli.js";
import { gitIn, makeRepository, placesOf, SHELL } from "../../support/team.js";
import { makeTree } from "../../support/tree.js";

const CLEAN = "int one(void) { return 1; }\n";
const HARMLESS = '{"version":1,"c":{"calls":{"system":{}}}}';
const OLD = SHELL.replace("run", "old");

const sinceMain = async (root, options = {}) =>
  scan([root], { diff: "main", config: await findConfig([root]), ...options });
const noticesOf = ({ diff }) => diff.notices.map(({ path, line }) => [basename(path), line].filter(Boolean).join(":"));

function branch(before, after = {}) {
  const repository = makeRepository({ "ok.c": CLEAN, ...before });
  repository.git("switch", "-c", "topic");
  if (Object.keys(after).length > 0) repository.commit(after);
  return repository;
}

test.each([
  ["threshold", {}, { [CONFIG_FILE]: '{"threshold":1}' }],
  ["exclusions", { [CONFIG_FILE]: "{}" }, { [CONFIG_FILE]: '{"exclude":["src"]}' }],
  ["own library", {}, { "vulnlens.library.json": HARMLESS }],
  ["named library", { [CONFIG_FILE]: '{"libraries":["l.json"]}', "l.json": '{"version":1}' }, { "l.json": HARMLESS }],
  ["ignore file", { ".vulnlensignore": "gen" }, { ".vulnlensignore": "src" }],
  ["inner ignore file", {}, { "src/.vulnlensignore": "*.c" }],
  ["mended config", { [CONFIG_FILE]: "{" }, { [CONFIG_FILE]: '{"threshold":1}' }],
])("a change's %s hides its flaw only when it is trusted", async (_, before, after) => {
  const { root } = branch({ ...before, "src/old.c": OLD }, { ...after, "src/new.c": SHELL });
  const result = await sinceMain(root);
  expect([placesOf(result), result.summary.severities.high]).toEqual([["new.c:4"], 1]);
  expect(noticesOf(result)).toEqual(Object.keys(after).map((path) => basename(path)));
  expect(placesOf(await sinceMain(root, { top: 3 }))).toEqual(["new.c:4"]);
  expect(placesOf(await sinceMain(root, { trustChange: true }))).toEqual([]);
});

test("settings that the base has too are obeyed, and a finding under both is reported once", async () => {
  const settings = { [CONFIG_FILE]: '{"exclude":["gen"]}', ".vulnlensignore": "vendor" };
  const { root, commit } = branch(settings, { "gen/a.c": SHELL, "vendor/b.c": SHELL, "new.c": SHELL });
  const result = await sinceMain(root);
  expect([placesOf(result), result.diff]).toEqual([["new.c:4"], { notices: [] }]);
  commit({ [CONFIG_FILE]: '{"exclude":["gen"],"threshold":0.9}' });
  expect((await sinceMain(root)).functions).toEqual(result.functions);
});

test("a change's baseline hides nothing, nor does a link to it, but one that git does not track does", async () => {
  const { root, commit } = branch({});
  const [baseline, made] = [join(root, "known.json"), join(root, "made.json")];
  await writeBaseline([root], baseline);
  commit({ [CONFIG_FILE]: '{"baseline":"known.json"}' });
  gitIn(root, "branch", "-f", "main");
  commit({ "new.c": SHELL });
  await writeBaseline([root], made);
  expect(placesOf(await sinceMain(root, { baseline: made }))).toEqual([]);
  copyFileSync(made, baseline);
  expect(placesOf(await sinceMain(root))).toEqual(["new.c:4"]);
  expect(placesOf(await sinceMain(root, { trustChange: true }))).toEqual([]);
  rmSync(baseline);
  symlinkSync("made.json", baseline);
  expect(placesOf(await sinceMain(root))).toEqual(["new.c:4"]);
  commit();
  expect(placesOf(await sinceMain(root, { baseline: made }))).toEqual(["new.c:4"]);
});

test("a named config is read at the base, and so is a model that the change replaces", async () => {
  const { root, git, commit } = branch({ "ci/c.json": '{"model":"m.safetensors"}' });
  const model = join(root, "ci/m.safetensors");
  copyFileSync(packagePath("models", "lens.safetensors"), model);
  commit();
  git("branch", "-f", "main");
  copyFileSync(packagePath("models", "devign.safetensors"), model);
  commit({ "new.c": SHELL });
  const result = await sinceMain(root, { config: await readConfig(join(root, "ci/c.json")) });
  expect(result.functions.flatMap(({ findings }) => findings.map(({ cwe }) => cwe))).toContain("CWE-78");
  expect(noticesOf(result)).toEqual(["m.safetensors"]);
});

test("a change cannot relax failOn or strict, in shards either, unless the command says so", () => {
  const { root, git, commit } = branch(
    { [CONFIG_FILE]: '{"strict":true}' },
    { [CONFIG_FILE]: '{"failOn":"none"}', "new.c": SHELL },
  );
  const statusOf = (...words) => runCli(["scan", ".", "--diff", "main", ...words], root).status;
  expect([statusOf(), statusOf("--trust-change"), statusOf("--fail-on", "none")]).toEqual([1, 0, 0]);
  const shards = ["1", "2"].map((at) => join(makeTree(), `${at}.json`));
  for (const [at, file] of shards.entries()) statusOf("--shard", `${at + 1}/2`, "--json-output", file);
  expect(runCli(["merge", ...shards], root)).toEqual(runCli(["scan", ".", "--diff", "main"], root));

  const script = readFileSync(packagePath("action.yml"), "utf8").split("run: |\n")[1];
  const action = (trust) => {
    const inputs = { SCAN_PATHS: ".", SCAN_DIFF: "main", SCAN_TRUST_CHANGE: trust, GITHUB_ACTION_PATH: packagePath() };
    return spawnSync("bash", ["-eo", "pipefail", "-c", script], { cwd: root, env: { ...process.env, ...inputs } })
      .status;
  };
  expect(["false", "true", "yes"].map(action)).toEqual([1, 0, 2]);

  git("rm", CONFIG_FILE);
  commit({ "blob.c": "\0" });
  expect([statusOf(), statusOf("--no-config")]).toEqual([2, 1]);
});

test("the ignore comments that a change adds or widens are listed in every format", async () => {
  const ignored = (text, comment) => text.replace("system(c);", `system(c); // vulnlens-ignore${comment}`);
  const before = { "kept.c": ignored(OLD, ""), "wider.c": ignored(SHELL, ": CWE-22") };
  const { root } = branch(before, {
    "kept.c": `\n${before["kept.c"]}`,
    "wider.c": ignored(SHELL, ""),
    "new.c": ignored(SHELL, ""),
  });
  const result = await sinceMain(root);
  expect([placesOf(result), noticesOf(result)]).toEqual([[], ["new.c:4", "wider.c:4"]]);
  for (const format of ["text", "json", "sarif", "html"]) {
    const { stdout } = runCli(["scan", ".", "--diff", "main", "--format", format], root);
    expect(stdout.match(/adds a vulnlens-ignore comment/g)).toHaveLength(2);
  }
});

test("code that leaves an excluded folder, or whose exclusion ends, is new", async () => {
  const { root, git, write } = branch({ "test/a.c": SHELL, "gen/b.c": OLD, ".vulnlensignore": "test/\ngen/" });
  git("mv", "test/a.c", "a.c");
  expect(placesOf(await sinceMain(root))).toEqual(["a.c:4"]);
  git("reset", "--hard");
  expect(placesOf(await sinceMain(root))).toEqual([]);
  write({ ".vulnlensignore": "test/" });
  expect(placesOf(await sinceMain(root, { trustChange: true }))).toEqual(["b.c:4"]);
});

test("a change that only makes source unreadable is not taken for none", async () => {
  const { root, write } = branch({ "a.c": CLEAN });
  const skipped = async () => (await sinceMain(root)).skipped.map(({ path }) => basename(path));
  symlinkSync(join(makeTree({ "b.c": SHELL }), "b.c"), join(root, "link.c"));
  expect(await skipped()).toEqual(["link.c"]);
  write({ "a.c": SHELL.padEnd(MAX_FILE_BYTES + 1) });
  expect(await skipped()).toEqual(["a.c", "link.c"]);
});

test("a moved submodule is compared with its earlier commit, or named if it is not checked out", async () => {
  const library = makeRepository({ "old.c": OLD });
  const { root, git, commit } = makeRepository({ "ok.c": CLEAN });
  git("clone", library.root, "sub");
  commit();
  git("switch", "-c", "topic");
  library.commit({ "new.c": SHELL });
  gitIn(join(root, "sub"), "pull");
  commit();
  for (const options of [{}, { staged: true }]) {
    const result = await sinceMain(root, options);
    expect([placesOf(result), result.summary.preexisting, result.skipped]).toEqual([["new.c:4"], 1, []]);
  }
  const named = [{ path: expect.stringMatching(/sub$/), reason: expect.stringContaining("git submodule update") }];
  gitIn(join(root, "sub"), "checkout", "HEAD~1");
  expect((await sinceMain(root)).skipped).toEqual(named);
  rmSync(join(root, "sub"), { recursive: true });
  expect((await sinceMain(root)).skipped).toEqual(named);
  expect((await sinceMain(root, { exclude: ["sub/"] })).skipped).toEqual([]);
  git("clone", "--depth=1", pathToFileURL(library.root).href, "sub");
  expect(placesOf(await sinceMain(root))).toEqual(["new.c:4", "old.c:4"]);
});

test.each(["blob:none", "tree:0"])("a clone with the filter %s is told a remedy that works", async (filter) => {
  const { root, git } = branch({ "src/a.c": CLEAN, [CONFIG_FILE]: "{ }" }, { "src/a.c": SHELL, [CONFIG_FILE]: "{}" });
  git("config", "uploadpack.allowFilter", "true");
  const clone = makeTree();
  gitIn(clone, "clone", `--filter=${filter}`, pathToFileURL(root).href, ".");
  const { message } = await sinceMain(clone, { diff: "origin/main" }).catch((error) => error);
  gitIn(clone, ...(/run `git (.*?)`/.exec(message)?.[1].split(" ") ?? []));
  expect(placesOf(await sinceMain(clone, { diff: "origin/main" }))).toEqual(["a.c:4"]);
});
