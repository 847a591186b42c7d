import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import { csvOf } from "../../src/report/common/csv.js";
import { html, table } from "../../src/report/common/html.js";
import { htmlPage } from "../../src/report/common/html-page.js";

it("keeps any text as text in a page", () => {
  const shapeOf = (text) =>
    htmlPage({
      title: text,
      lead: html`<a title="${text}">${[text]}</a>`,
      sections: [{ title: text, body: table([text], [[text, text]]) }],
    }).replace(/[^<>"']/g, "");
  const text = fc.string({ unit: fc.constantFrom(..."<>\"'&a/ ") });
  fc.assert(
    fc.property(text, (one) => shapeOf(one) === shapeOf("")),
    { seed: 1 },
  );
  expect(html`${0}${undefined}${false}${html`<b>`}${"&"}`.markup).toBe("0<b>&#38;");
});

it("keeps formulas out of a spreadsheet, and negative numbers numbers", () => {
  const formulas = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "＝1"];
  const plain = ["a;=1", 'a,"b"\n=c', "é"];
  const text = csvOf(
    ["name", "value"],
    [...formulas, ...plain].map((name) => [name, -0.5]),
  );
  expect(parse(text, { bom: true, from: 2 }).map(([name]) => name)).toEqual([
    ...formulas.map((one) => `'${one}`),
    ...plain,
  ]);
  expect(text).toContain('"a;=1",-0.5\r\n');
});
