import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { chromium } from "playwright-core";
import { afterAll, test as anywhere, expect, onTestFinished } from "vitest";
import { scanAsHtml } from "../../../src/report/scan/html.js";
import { ColouredSource } from "../../../src/report/scan/html-source.js";
import { INKS } from "../../../src/report/scan/page/data.js";
import { BROWSER, NO_BROWSER } from "../../support/browser.js";
import { runCli } from "../../support/cli.js";
import { INJECTION, joined, listed, readerOf, resultOf, SOURCES } from "../../support/reports.js";
import { makeTree } from "../../support/tree.js";

const browser = BROWSER ? await chromium.launch({ executablePath: BROWSER }) : undefined;
const context = await browser?.newContext({ offline: true, viewport: { width: 1400, height: 800 } });
afterAll(() => browser?.close());
if (!browser) console.warn(`Skipping the HTML report's tests, with ${NO_BROWSER}`);

const test = (name, body) => anywhere(name, ({ skip }) => (browser ? body() : skip(NO_BROWSER)));

function pageOf(result, files = SOURCES, options = {}) {
  return joined(scanAsHtml(result, { readSource: readerOf(files), ...options }));
}

/** Opens a report from a file, offline. The test fails on any error, breach of the policy or further request. */
async function open(text, { hash = "", colorScheme = "light", faults = [] } = {}) {
  const address = pathToFileURL(join(makeTree({ "report.html": await text }), "report.html")).href;
  const page = await context.newPage();
  await page.emulateMedia({ colorScheme });
  const seen = [];
  page.on("pageerror", (error) => seen.push(error.message));
  page.on("console", (message) => seen.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address) || seen.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(seen).toEqual(faults);
  });
  await page.goto(address + hash);
  const texts = (selector) => page.locator(selector).allTextContents();
  const style = (selector, name) => page.$eval(selector, (found, key) => getComputedStyle(found)[key], name);
  const lines = (selector) => page.$$eval(selector, (all) => all.map((found) => Number(found.dataset.line)));
  return { page, texts, style, lines, names: () => texts("#findings tbody code") };
}

const THREE = resultOf([
  listed(
    { name: "first", path: "z.c" },
    { fingerprint: "f1", severity: "low", cwe: null, title: "possible vulnerability" },
  ),
  listed({ score: 0.8 }),
  listed({ name: "third", path: "m.c", score: 0.7 }, { fingerprint: "f3", severity: "medium", cwe: "CWE-125" }),
]);

test("a finding shows its shaded and coloured source, its fix, its trust figures and what was skipped", async () => {
  const skipped = [{ path: "blob.c", reason: "binary file" }];
  const { page, texts, style, lines } = await open(pageOf(resultOf([listed({ parse: "partial" })], skipped)));
  expect(await texts(".listing:first-child code")).toEqual(SOURCES["a.c"].trimEnd().split("\n"));
  expect((await texts(".line .call")).map((text) => text.trim())).toContain("memcpy");
  expect(await texts(".line .literal")).toEqual(['"copying"']);
  expect([await lines(".line.risky"), await lines(".line.safe")]).toEqual([[3, 6], [5]]);
  const blueOf = async (line) =>
    Number((await style(`.line[data-line="${line}"]`, "backgroundColor")).match(/[\d.]+/g)[2]);
  expect(await blueOf(6)).toBeLessThan(await blueOf(3));
  expect(await texts(".trust dd")).toEqual(["0.900", "0.250"]);
  expect(await texts(".fix, .warning")).toEqual([
    "Usual fix. Test the length.",
    expect.stringContaining("not understood"),
  ]);
  await page.click("#skipped summary");
  expect(await page.innerText("#skipped tbody")).toMatch(/blob\.c\s+binary file/);
});

test("the path, the source and the graph follow one another", async () => {
  const { page, texts, lines } = await open(pageOf(resultOf([listed()])));
  await page.click(".steps li:first-child button");
  expect(await texts(".listing:has([aria-current]) h4, .line[aria-current] code")).toEqual([
    "lib/size.c",
    "\treturn read_int(0);",
  ]);
  expect(await lines(".node[aria-current]")).toEqual([]);
  await page.click('.node[data-line="3"]');
  expect(await texts(".line[aria-current] code")).toEqual([expect.stringContaining("int n = size();")]);
  expect(await texts(".steps [aria-current] .mark")).toEqual(["2"]);
  await page.click('.line[data-line="6"]');
  expect(await lines(".node[aria-current]")).toEqual([6]);
  expect(await texts(".arc.near")).toEqual(expect.arrayContaining(["data: n", "control: true"]));
  await page.uncheck("text=all statements");
  expect(await lines(".node")).toEqual([1, 3, 5, 6]);
});

test("the list sorts and filters", async () => {
  const { page, names, texts } = await open(pageOf(THREE));
  expect(await names()).toEqual(["first", "copy", "third"]);
  await page.click("th >> text=Severity");
  expect(await names()).toEqual(["copy", "third", "first"]);
  await page.click("th >> text=Place");
  await page.click("th >> text=Place");
  expect([await names(), await texts("[aria-sort=descending]")]).toEqual([["first", "third", "copy"], ["Place"]]);
  await page.selectOption("#severity", "medium");
  expect([await names(), await texts("h2 code")]).toEqual([["third"], ["third"]]);
  await page.selectOption("#severity", "");
  await page.selectOption("#weakness", "Possible vulnerability");
  expect(await names()).toEqual(["first"]);
  await page.selectOption("#weakness", "");
  await page.fill("#search", "cwe-787 A.C");
  expect(await names()).toEqual(["copy"]);
  await page.fill("#search", "nothing");
  expect(await texts("#detail, #count")).toEqual(["0 matching, of 3 listed", "No finding matches the filters."]);
});

test("the keyboard alone reaches findings, steps, the graph and the filter", async () => {
  const { page, texts, names, lines } = await open(pageOf(THREE));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("j", "ArrowDown", "k");
  expect(await texts("h2 code")).toEqual(["copy"]);
  await press("n", "n", "n", "p");
  expect([await texts(".steps :focus .mark"), await lines(".node[aria-current]")]).toEqual([["2"], [3]]);
  await press("Tab", "Tab", "Tab", "Tab", "ArrowDown");
  expect([await lines(".node:focus"), await lines(".line[aria-current]")]).toEqual([[4], [4]]);
  await press("/", ..."third", "Enter");
  expect([await names(), await texts("tr:focus code")]).toEqual([["third"], ["third"]]);
  await press("Enter");
  expect(await texts("#detail:focus h2 code")).toEqual(["third"]);
});

test("it follows the system's light or dark, until the button is pressed", async () => {
  const { page, style } = await open(pageOf(THREE), { colorScheme: "dark" });
  expect(await style("body", "backgroundColor")).toBe("rgb(20, 24, 29)");
  await page.click("#theme");
  expect(await style("body", "backgroundColor")).toBe("rgb(255, 255, 255)");
});

test("of 2,000 findings one page is drawn, and all can be reached", async () => {
  const functions = Array.from({ length: 2000 }, (_, at) => listed({ name: `f${at}` }, { fingerprint: `p${at}` }));
  const { page, names, texts } = await open(pageOf(resultOf(functions)), { hash: "#p1299" });
  expect(await texts("#count, h2 code")).toEqual(["1201–1300 of 2000 listed", "f1299"]);
  await page.keyboard.press("j");
  expect([await texts("tr:focus code"), (await names()).length]).toEqual([["f1300"], 100]);
  expect(page.url()).toMatch(/#p1300$/);
  await page.click("#later");
  expect(await texts("h2 code")).toEqual(["f1400"]);
  await page.fill("#search", "f1999");
  expect(await names()).toEqual(["f1999"]);
});

test("scanned text and file names stay text", async () => {
  const text = `</script><!--<script><img id='made' src=x onerror=alert(1)>&amp;`;
  const path = `${text}.c`;
  const files = { [path]: SOURCES["a.c"].replace("copying", `${text}\u202e`) };
  const functions = [
    listed({ path, note: text }, { steps: [{ path, line: 4, message: text }] }),
    listed({ name: text }),
  ];
  const result = {
    ...resultOf(functions, [{ path, name: text, line: 1, reason: text }]),
    model: { name: text, hash: "<b>" },
  };
  const { page, texts } = await open(pageOf(result, files));
  for (const place of ["#summary", "#findings", "#skipped", ".place", ".steps", ".warning", ".listing h4", ".graph"]) {
    expect((await texts(place)).join(), place).toContain(text);
  }
  expect(await texts(".literal")).toEqual([`"${text}\\u202e"`]);
  expect(await page.locator("#made, img, b").count()).toBe(0);
});

test("the policy stops a script that is not the report's own", async () => {
  const tampered = (await pageOf(THREE)).replace("<main>", "<script>document.title = 'ran'</script><main>");
  const { page } = await open(tampered, { faults: [expect.stringContaining("Content Security Policy")] });
  expect(await page.title()).toBe("vulnlens scan");
});

test("it says why a report is empty, or a function has no source or graph", async () => {
  expect(await (await open(pageOf(resultOf([])))).texts("#detail")).toEqual(["There are no findings to report."]);
  const unflagged = listed({ flagged: false, findings: [] });
  const functions = [listed({ path: "gone.c" }), listed({ endLine: 9 }, { fingerprint: "f2" }), unflagged];
  const { page } = await open(pageOf(resultOf(functions), SOURCES, { mostQuoted: 2 }));
  for (const why of [/could not be read/, /has changed/, /Not flagged.*Only the 2 highest/s]) {
    expect(await page.innerText("#detail")).toMatch(why);
    await page.keyboard.press("j");
  }
});

test("the command's report follows a flaw into another file", async () => {
  const { status, stdout } = runCli(["scan", ".", "--format", "html"], makeTree(INJECTION));
  expect(status).toBe(1);
  const { page, texts, lines } = await open(stdout);
  await page.fill("#search", "CWE-89");
  expect(await lines(".node[aria-current]")).toEqual([6]);
  await page.click(".steps >> text=Input.java:4");
  expect(await texts(".line[aria-current] code")).toEqual([expect.stringContaining("getParameter")]);
});

anywhere("a step in a file that is not source quotes nothing of it", async () => {
  const steps = [{ path: "notes.txt", line: 1, message: "Here." }];
  expect(await pageOf(resultOf([listed({}, { steps })]), { ...SOURCES, "notes.txt": "private" })).not.toContain(
    "private",
  );
});

anywhere("a long function is quoted only around its marked lines", async () => {
  const long = SOURCES["a.c"].replace("\treturn", `${"\tfiller();\n".repeat(2000)}\treturn`);
  const text = await pageOf(resultOf([listed({ endLine: 2008 })]), { "a.c": long });
  const { listings, graph } = JSON.parse(/id="subject-0">(.*)<\/script>/.exec(text)[1]);
  expect(listings[0].lines.map(([number]) => number)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
  expect(graph.nodes).toHaveLength(8);
});

anywhere("colouring keeps every line's text, whatever ends the lines", () => {
  const piece = fc.constantFrom(
    "if",
    "f(",
    '"',
    "'",
    "/*",
    "*/",
    "//",
    "#",
    "\\",
    " ",
    "\t",
    "1",
    "é",
    "😀",
    "\n",
    "\r\n",
    "\r",
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const expected = pieces.join("").split(/\r\n?|\n/);
      const lines = new ColouredSource(pieces.join(""), "c").lines(expected.map((_, at) => at + 1));
      expect(lines.map(([, text]) => text)).toEqual(expected.map((line) => line.trimEnd()));
      for (const [, text, ...runs] of lines) {
        expect(runs.reduce((sum, run) => sum + Math.floor(run / INKS.length), 0)).toBe(text.length);
      }
    }),
  );
});

test("a finding shows its own score, not its function's", async () => {
  const { texts } = await open(pageOf(resultOf([listed({ score: 0.9 }, { score: 0.65 })])));
  expect((await texts(".trust dd"))[0]).toBe("0.650");
  expect(await texts("#findings tbody td:last-child")).toEqual(["0.650"]);
});
