import { expect, test } from "vitest";
import { excerpt } from "../../../src/report/common/excerpt.js";
import { painter } from "../../../src/report/common/terminal.js";
import { listed, SOURCES } from "../../support/reports.js";

test("it points at the finding's line, though no ranked statement is there, and makes room for a minus sign", () => {
  const statements = [{ node: 1, line: 3, endLine: 3, column: 2, weight: -0.5 }];
  const rows = excerpt(listed({ statements }), SOURCES["a.c"].split("\n"), painter(false)).trimEnd().split("\n");
  expect(rows.map((row) => row.split(" |")[0])).toEqual([
    "        2",
    "  -0.50 3",
    "        4",
    "        5",
    ">       6",
    "        7",
  ]);
});
