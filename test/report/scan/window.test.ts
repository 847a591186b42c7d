import { expect } from "vitest";
import { explainAsHtml } from "../../../src/report/explain/html.js";
import { open, pageOf, test } from "../../support/page.js";
import { listed, resultOf } from "../../support/reports.js";

const WINDOWS = [
  { width: 1366, height: 650 },
  { width: 960, height: 650 },
  { width: 720, height: 650 },
  { width: 390, height: 650 },
];

const bodyOf = (name) =>
  `int ${name}(int n)\n{\n${`\tn += ${"LIMIT + ".repeat(20)}1;\n\tn--;\n`.repeat(30)}\treturn n;\n}\n`;
const FILES = { "a.c": `#define LIMIT 9\n${bodyOf("copy")}`, [`${"deep/".repeat(20)}b.c`]: bodyOf("far") };
const steps = [60, 4, 30, 63, 12, 12, 50].flatMap((line) =>
  Object.keys(FILES).map((path) => ({ path, line, message: "A long sentence about this step. ".repeat(3) })),
);
const keys = [{ path: "a.c", function: "copy", cwe: null, statement: "", steps: "", context: "" }];
const RESULT = {
  ...resultOf([listed({ startLine: 2, endLine: 65 }, { steps, keys })]),
  marks: { path: "vulnlens.marks.json", relativeTo: "file", entries: [] },
};

/** Whether each lies wholly in the window, with nothing over its top or its bottom. */
function areInSight(all) {
  return all.map((found) => {
    const { top, bottom, left, right } = found.getBoundingClientRect();
    const isOnTop = (y) => found.contains(document.elementFromPoint((left + right) / 2, y));
    return left >= 0 && right <= innerWidth && isOnTop(top + 2) && isOnTop(bottom - 2);
  });
}

function scrollBoxesIn(all) {
  const scrolls = (box) =>
    /auto|scroll|hidden/.test(getComputedStyle(box).overflow) &&
    (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1);
  const isWide = document.documentElement.scrollWidth > innerWidth;
  return [
    ...(isWide ? ["the window"] : []),
    ...all.filter((box) => box instanceof HTMLElement && scrolls(box)).map((box) => box.outerHTML.slice(0, 60)),
  ];
}

for (const size of WINDOWS) {
  test(`at ${size.width} × ${size.height} the chosen step or node is in the window, and only the window scrolls`, async () => {
    const { page, press, texts } = await open(pageOf(RESULT, FILES), { ...size, hash: "#f0" });
    const expectStep = async (number) => {
      expect(await texts(".step[aria-current] .mark")).toEqual([String(number)]);
      const chosen =
        ".line[aria-current], .line[aria-current] .position, .step[aria-current], .listing:has([aria-current]) h4, .bar";
      expect(await page.$$eval(chosen, areInSight), `step ${number}`).toEqual(Array(5).fill(true));
    };
    for (const number of steps.keys()) {
      await press("n");
      await expectStep(number + 1);
    }
    await page.click(".steps li:nth-child(7) button");
    await expectStep(7);
    await page.click("[aria-label='Previous step']");
    await expectStep(6);
    await page.setViewportSize({ ...size, height: 500 });
    await expect.poll(() => page.$$eval(".step[aria-current]", areInSight)).toEqual([true]);

    await page.check("text=all statements");
    await page.click('.node[data-line="40"]');
    for (const key of [...Array(24).fill("ArrowUp"), "ArrowDown"]) {
      await press(key);
      expect(await page.$$eval(".node[aria-current]", areInSight)).toEqual([true]);
    }
    await press("Enter");
    expect(await page.$$eval(".line[aria-current]", areInSight)).toEqual([true]);
    expect(await page.$$eval("#detail, #detail *", scrollBoxesIn)).toEqual([]);
  });
}

test("a narrow window shows the list or one finding, and Back returns to the list", async () => {
  const { page } = await open(pageOf(RESULT, FILES), { width: 390 });
  const visible = async () => [await page.isVisible("#findings"), await page.isVisible("h2")];
  expect(await visible()).toEqual([true, false]);
  await page.click("#findings tbody tr");
  expect(await visible()).toEqual([false, true]);
  await page.goBack();
  expect(await visible()).toEqual([true, false]);
  await page.goForward();
  await page.click("#close");
  expect(await visible()).toEqual([true, false]);
});

test("explain's page gives each chosen statement of a line its row, and fits a narrow window", async () => {
  const source = `int f(int n) {\n  if (n > 9) return ${"n + ".repeat(60)}n;\n${"  n++;\n".repeat(20)}}\n`;
  const rest = Array.from({ length: 20 }, (_, at) => ({
    node: at + 3,
    line: at + 3,
    endLine: at + 3,
    column: 3,
    weight: 0.01,
  }));
  const statements = [
    { node: 2, line: 2, endLine: 2, column: 14, weight: 0.5 },
    { node: 1, line: 2, endLine: 2, column: 7, weight: 0.3 },
    ...rest,
  ];
  const explainers = ["gnnexplainer", "pgexplainer", "subgraphx", "gnn-lrp", "deeplift", "gradcam", "counterfactual"];
  const agreement = {
    explainers,
    dice: explainers.map(() => explainers.map(() => 1)),
    mean: 1,
    chance: 0.1,
    top: 2,
    percent: 10,
  };
  const explained = {
    ...listed({ name: "f", endLine: 23 }),
    agreement,
    explanations: explainers.map((explainer) => ({ explainer, statements })),
  };
  const result = { model: { name: "fake" }, unavailable: [], skipped: [], functions: [explained] };
  const { page, texts } = await open(explainAsHtml(result, source), { width: 390 });
  const rows = ".source tr:has(th:text-is('2'))";
  expect((await texts(`${rows} .code`)).map((code) => code.trim().slice(0, 10))).toEqual(["if (n > 9)", "return n +"]);
  expect(await texts(`${rows} .top[data-explainer=deeplift]:visible`)).toEqual(["2", "1"]);
  expect(await page.$$eval("body *", scrollBoxesIn)).toEqual([]);
});
