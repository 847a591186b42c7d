import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";
import { CLI, runCli } from "../support/cli.js";
import { INJECTION } from "../support/reports.js";
import { makeTree } from "../support/tree.js";

const ORDERS = "app/Orders.java";
const FLAWED = INJECTION[ORDERS];
const SAFE_INPUT = INJECTION["app/Input.java"].replace('request.getParameter("name")', '"anyone"');

/** An editor with `root` open. The server starts in another folder, as many editors start it. */
async function editorOn(root, args = []) {
  const child = spawn(process.execPath, [CLI, "lsp", "--stdio", ...args], {
    cwd: makeTree(),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const client = createProtocolConnection(child.stdout, child.stdin);
  onTestFinished(() => {
    client.dispose();
    child.kill();
  });
  const [waiting, messages, registered] = [new Map(), [], []];
  client.onNotification("textDocument/publishDiagnostics", (given) => waiting.get(given.uri)?.(given));
  client.onNotification("window/showMessage", ({ message }) => void messages.push(message));
  client.onRequest("client/registerCapability", ({ registrations }) => void registered.push(...registrations));
  client.listen();
  const uriOf = (path) => (path.startsWith("untitled:") ? path : pathToFileURL(join(root, path)).href);
  await client.sendRequest("initialize", {
    processId: null,
    rootUri: null,
    workspaceFolders: [{ uri: uriOf("."), name: "project" }],
    capabilities: { workspace: { workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } } },
  });
  await client.sendNotification("initialized", {});

  let version = 0;
  /** Sends a notification, and gives the next diagnostics of a file. */
  async function after(method, parameters, path) {
    const published = new Promise((resolve) => waiting.set(uriOf(path), resolve));
    await client.sendNotification(method, parameters);
    return (await published).diagnostics;
  }
  const about = (action, path, own = {}, more = {}) =>
    after(`textDocument/${action}`, { textDocument: { uri: uriOf(path), ...own }, ...more }, path);
  return {
    ...{ child, client, messages, registered, uriOf, about },
    open: (path, text) => about("didOpen", path, { languageId: "java", version: ++version, text }),
    edit: (path, change) => about("didChange", path, { version: ++version }, { contentChanges: [change] }),
    changedOnDisk: (path, shown) =>
      after("workspace/didChangeWatchedFiles", { changes: [{ uri: uriOf(path), type: 2 }] }, shown),
  };
}

const injections = (diagnostics) => diagnostics.filter(({ code }) => code === "CWE-89");
const lineOf = ({ range }) => range.start.line + 1;
const insertion = (line, text) => ({ range: { start: { line, character: 0 }, end: { line, character: 0 } }, text });

test("a finding has scan's score and fingerprint, and its path leads into another file", async () => {
  const root = makeTree(INJECTION);
  const editor = await editorOn(root);
  const [diagnostic] = injections(await editor.open(ORDERS, FLAWED));
  const { functions } = JSON.parse(runCli(["scan", ".", "--format", "json"], root).stdout);
  const { findings } = functions.find(({ name }) => name === "find");
  expect(diagnostic).toMatchObject({
    source: "vulnlens",
    severity: 2,
    range: { start: { line: 5, character: 4 }, end: { line: 5, character: FLAWED.split("\n")[5].length } },
    message: expect.stringMatching(/^SQL injection in find .* bound parameter/),
    data: { score: findings[0].score, rule: "sql-injection", fingerprint: findings[0].fingerprint },
  });
  const related = diagnostic.relatedInformation.map(({ location, message }) => [
    location.uri,
    lineOf(location),
    message,
  ]);
  expect(related).toEqual(
    findings[0].steps.map(({ path, line, message }, at) => [editor.uriOf(path), line, `${at + 1}. ${message}`]),
  );
  expect(related[0][0]).toBe(editor.uriOf("app/Input.java"));

  expect(await editor.about("didClose", ORDERS)).toEqual([]);
  await editor.client.sendRequest("shutdown");
  const exit = once(editor.child, "exit");
  await editor.client.sendNotification("exit");
  expect(await exit).toEqual([0, null]);
});

test("diagnostics follow unsaved text, and its vulnlens-ignore comments", async () => {
  const editor = await editorOn(makeTree({ ...INJECTION, [ORDERS]: "class Orders {}" }));
  const lines = async (next) => injections(await next).map(lineOf);
  expect(await editor.open(ORDERS, "class Orders { void find(")).toMatchObject([
    { severity: 3, message: expect.stringContaining("does not parse") },
  ]);
  expect(await lines(editor.edit(ORDERS, { text: FLAWED.replaceAll("\n", "\r\n") }))).toEqual([6]);
  expect(await lines(editor.edit(ORDERS, insertion(5, "// vulnlens-ignore CWE-79\n")))).toEqual([7]);
  expect(await lines(editor.edit(ORDERS, insertion(6, "// vulnlens-ignore CWE-89\n")))).toEqual([]);
  expect(await lines(editor.open("new folder/Ünsaved #1.java", FLAWED))).toEqual([6]);
  for (const other of ["untitled:Orders.java", "Orders.txt"]) expect(await editor.open(other, FLAWED)).toEqual([]);
});

test("a change to a callee on disk reaches its open callers", async () => {
  const root = makeTree(INJECTION);
  const editor = await editorOn(root);
  const hasSource = (diagnostics) => JSON.stringify(diagnostics).includes("getParameter");
  expect(hasSource(await editor.open(ORDERS, FLAWED))).toBe(true);
  expect(editor.registered.map(({ method }) => method)).toContain("workspace/didChangeWatchedFiles");
  writeFileSync(join(root, "app/Input.java"), SAFE_INPUT);
  expect(hasSource(await editor.changedOnDisk("app/Input.java", ORDERS))).toBe(false);
  writeFileSync(join(root, "app/Input.java"), INJECTION["app/Input.java"]);
  expect(hasSource(await editor.about("didSave", ORDERS))).toBe(true);
});

test("the files with diagnostics are those that scan reports, in a folder opened through a link", async () => {
  const copies = ["build/Orders.java", "vendor/Orders.java", "app/Old.java", "app/gen/Orders.java"];
  const root = makeTree({
    ...INJECTION,
    ...Object.fromEntries(copies.map((path) => [path, FLAWED])),
    ".git/HEAD": "",
    ".gitignore": "build/\n",
    "app/.vulnlensignore": "Old.java\ngen\n",
    "vulnlens.config.json": '{ "exclude": ["vendor"] }',
  });
  const link = join(makeTree(), "link");
  symlinkSync(root, link);
  const editor = await editorOn(link);
  const paths = [ORDERS, ...copies];
  const counts = await Promise.all(paths.map(async (path) => injections(await editor.open(path, FLAWED)).length));
  expect(counts).toEqual([1, 0, 0, 0, 0]);
  const { functions } = JSON.parse(runCli(["scan", ".", "--format", "json"], root).stdout);
  expect(functions.filter(({ name }) => name === "find").map(({ path }) => path)).toEqual([ORDERS]);
});

test("the config's baseline hides known findings, and not new ones", async () => {
  const root = makeTree(INJECTION);
  runCli(["scan", ".", "--write-baseline", "known.json"], root);
  writeFileSync(join(root, "vulnlens.config.json"), '{ "baseline": "known.json" }');
  const [editor, auditor] = await Promise.all([editorOn(root), editorOn(root, ["--no-baseline"])]);
  expect(await editor.open(ORDERS, `\n${FLAWED}`)).toEqual([]);
  expect(injections(await auditor.open(ORDERS, FLAWED)).map(lineOf)).toEqual([6]);
  const second = insertion(7, 'statement.execute("DROP TABLE " + request.getParameter("table"));\n');
  expect(injections(await editor.edit(ORDERS, second)).map(lineOf)).toEqual([8]);
});

test("a bad config is named once, and a mended one applies", async () => {
  const root = makeTree({ "vulnlens.config.json": '{ "treshold": 0 }' });
  const editor = await editorOn(root);
  // Too weak a flaw for the default threshold.
  const text = 'int one(int f) { char path[9] = ""; fgets(path, 9, stdin); return unlink(path); }\n';
  const fault = expect.stringMatching(/treshold.*threshold/);
  expect(await editor.open("a.c", text)).toMatchObject([{ message: fault }]);
  await editor.edit("a.c", { text });
  expect(editor.messages).toEqual([fault]);
  writeFileSync(join(root, "vulnlens.config.json"), '{ "threshold": 0 }');
  expect(await editor.edit("a.c", { text })).toContainEqual(expect.objectContaining({ code: "CWE-22" }));
  rmSync(join(root, "vulnlens.config.json"));
  expect(await editor.changedOnDisk("vulnlens.config.json", "a.c")).toEqual([]);
});

test("a function past a limit is shown as skipped", async () => {
  const editor = await editorOn(makeTree());
  const deep = `\nint deep(void) { return ${"(".repeat(2000)}1${")".repeat(2000)}; }\n`;
  expect(await editor.open("a.c", deep)).toMatchObject([
    { range: { start: { line: 1 } }, message: expect.stringMatching(/^Skipped deep: nested/) },
  ]);
});

test("the editor links a finding to its rule, and offers to ignore or mark it", async () => {
  const root = makeTree(INJECTION);
  const editor = await editorOn(root);
  const [diagnostic] = injections(await editor.open(ORDERS, FLAWED));
  const link = new URL(diagnostic.codeDescription.href);
  expect(readFileSync(link, "utf8")).toContain(`\n## ${link.hash.slice(1)}\n`);
  expect(link.hash).toBe("#sql-injection");
  const uri = editor.uriOf(ORDERS);
  const [ignore, markFalse] = await editor.client.sendRequest("textDocument/codeAction", {
    ...{ textDocument: { uri }, range: diagnostic.range },
    context: { diagnostics: [diagnostic, { ...diagnostic, source: "clangd" }] },
  });
  const [{ range, newText }] = ignore.edit.changes[uri];
  expect(newText).toBe("    /* vulnlens-ignore: sql-injection */\n");
  expect(await editor.edit(ORDERS, { range, text: newText })).toEqual([]);
  const misspelt = await editor.edit(ORDERS, {
    text: FLAWED.replace("    statement.", `${newText.replace("sql", "slq")}statement.`),
  });
  expect(misspelt.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^SQL/),
    expect.stringMatching(/did you mean "sql-injection"/),
  ]);

  await editor.edit(ORDERS, { text: FLAWED });
  const noted = [uri, diagnostic.data.fingerprint, "real", "Ticket 7"];
  await editor.client.sendRequest("workspace/executeCommand", { ...markFalse.command, arguments: noted });
  await editor.client.sendRequest("workspace/executeCommand", markFalse.command);
  const { marks } = JSON.parse(readFileSync(join(root, "vulnlens.marks.json"), "utf8"));
  expect(marks).toMatchObject([{ verdict: "false", note: "Ticket 7" }]);
  expect(await editor.edit(ORDERS, { text: FLAWED })).toEqual([]);
  expect(runCli(["scan", "."], root)).toMatchObject({ status: 0, stdout: expect.stringContaining("1 marked false") });
  await editor.client.sendRequest("workspace/executeCommand", markFalse.command);
  expect(editor.messages).toEqual([expect.stringContaining("no longer there")]);
});
