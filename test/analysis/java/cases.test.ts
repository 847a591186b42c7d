import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { JAVA_CHECKERS } from "../../../src/analysis/checkers/java/index.js";
import { packagePath } from "../../../src/base/package.js";
import { testExamples } from "../rule-examples.js";
import { analysisOf, file, hazardsIn, reportedIn } from "./helpers.js";

const CASES = packagePath("test", "analysis", "java", "cases");
/** Model-labelled. Each says whether a line of its program has a flaw of one kind. */
const answers = JSON.parse(readFileSync(`${CASES}/answers.json`, "utf8"));

const reportedOf = (folder: string, name: string) => reportedIn({ [name]: readFileSync(`${folder}/${name}`, "utf8") });

describe("the labelled programs", () => {
  const linesOf = (name: string, cwe: number) =>
    reportedOf(CASES, name).flatMap((hazard) => (hazard.cwe === cwe ? hazard.line : []));

  it("each have an answer", () => {
    expect([...new Set(answers.map(({ file }) => file)), "answers.json"].sort()).toEqual(readdirSync(CASES).sort());
  });

  it.each(answers.filter(({ isFlawed }) => isFlawed))("$file has CWE-$cwe at line $line", ({ file, cwe, line }) => {
    expect(linesOf(file, cwe)).toContain(line);
  });

  it.each(answers.filter(({ isFlawed }) => !isFlawed))(
    "$file has no CWE-$cwe in the method of line $line",
    ({ file, cwe, line }) => {
      const { functions } = analysisOf(readFileSync(`${CASES}/${file}`, "utf8")).hazardsIn("Page.java");
      const [{ startLine, endLine }] = functions.filter((each) => each.startLine <= line && line <= each.endLine);
      const flawed = answers.filter((each) => each.isFlawed && each.file === file && each.cwe === cwe);
      const lines = linesOf(file, cwe).filter((at) => startLine <= at && at <= endLine);
      expect(lines.filter((at) => !flawed.some((each) => each.line === at))).toEqual([]);
    },
  );
});

describe.each([
  ["ArchiveExtractor", "path-traversal"],
  ["FeedReader", "xml-entities"],
  ["OrderSearch", "sql-injection"],
])("the example %s", (name, rule) => {
  const found = (stem: string) => reportedOf(packagePath("examples", "java"), `${stem}.java`).map(({ rule }) => rule);

  it(`has ${rule}, and its twin has no hazard`, () => {
    expect([found(name), found(`${name}Fixed`)]).toEqual([[rule], []]);
  });

  it("is found beside a call of another class's method of the same name", () => {
    const files = {
      [`${name}.java`]: readFileSync(packagePath("examples", "java", `${name}.java`), "utf8"),
      "Other.java": "class Other { void f(Index index) { index.search(1, null); index.titles(null); } }",
    };
    expect(reportedIn(files).map(({ rule }) => rule)).toEqual([rule]);
  });
});

describe.each(JAVA_CHECKERS.flatMap(({ rules }) => rules))("the rule $id", (rule) => {
  testExamples(rule, hazardsIn);
});

describe("a witness", () => {
  const stepsIn = (files) =>
    reportedIn(files).map(({ line, witness }) => [line, ...witness.map((step) => `${step.path}:${step.line}`)]);

  it("goes from the source into callees and back, in running order", () => {
    const files = {
      A: `class A { B b;
        void get(HttpServletRequest request) throws Exception {
          String title = B.read(request);
          String query = B.quote(title);
          b.run(query); } }`,
      B: `class B { Statement db;
        void run(String query) throws Exception {
          db.execute(query); }
        static String quote(String text) {
          return "SELECT 1 WHERE a = '" + text + "'"; }
        static String read(HttpServletRequest request) {
          return request.getParameter("t"); } }`,
    };
    // `file` adds the first line.
    expect(stepsIn({ "A.java": file(files.A), "B.java": file(files.B) })).toEqual([
      [6, "B.java:8", "A.java:4", "A.java:5", "B.java:6", "A.java:5", "A.java:6", "B.java:4"],
    ]);
  });

  it("has lines and whole sentences", () => {
    const all = [...new Set<string>(answers.map(({ file }) => file))].flatMap((name) => reportedOf(CASES, name));
    const messages = all.flatMap(({ witness }) => witness.map(({ message }) => message));
    expect(all.length).toBeGreaterThan(40);
    expect(all.filter(({ witness }) => witness.length === 0 || witness.some(({ line }) => !(line >= 1)))).toEqual([]);
    expect(
      messages.filter((message) => !/^[A-Z`].*\.$/.test(message) || /undefined|[\ue000-\ue002]/.test(message)),
    ).toEqual([]);
  });
});
