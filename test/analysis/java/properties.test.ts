import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, it } from "vitest";
import { tokensOf } from "../../../src/analysis/ir/java/tokens.js";
import { packagePath } from "../../../src/base/package.js";
import { analysisOf, file, hazardsIn } from "./helpers.js";

const COUNT = 9;
const CLASSES = ["A", "B", "C"];
const PATHS = CLASSES.map((name) => `${name}.java`);
const indexes = [...Array(COUNT).keys()];
const shuffled = <Item>(items: Item[]) => fc.shuffledSubarray(items, { minLength: items.length });

/** Any method may call any other, so there is recursion within and between files. */
const callee = fc.nat(COUNT - 1).map((at) => `${CLASSES[at % 3]}.f${at}`);
const owner = fc.constantFrom(...CLASSES);
const statement = fc.oneof(
  callee.map((name) => `text = ${name}(text, request);`),
  callee.map((name) => `if (text.length() > 3) return ${name}("a" + text, request);`),
  callee.map((name) => `${name}(request.getHeader("h"), request);`),
  owner.map((name) => `${name}.kept = text;`),
  owner.map((name) => `text += ${name}.kept;`),
  owner.map((name) => `if (!text.matches(${name}.PATTERN)) return "";`),
  owner.map((name) => `text = ${name}.step.on(text);`),
  fc.constant("A.db.execute(text);"),
  fc.constantFrom(`text = request.getParameter("p");`, "new File(text).delete();", `text = "b";`),
);
const body = fc.array(statement, { minLength: 1, maxLength: 4 });
const project = fc.record({
  bodies: fc.array(body, { minLength: COUNT, maxLength: COUNT }),
  patterns: fc.array(fc.constantFrom(".*", "[a-z]+"), { minLength: 3, maxLength: 3 }),
  steps: fc.array(fc.constantFrom("text", `"c"`), { minLength: 3, maxLength: 3 }),
});

function filesOf({ bodies, patterns, steps }, order = indexes): Record<string, string> {
  const method = (at: number) =>
    `static String f${at}(String text, HttpServletRequest request) throws Exception {\n${bodies[at].join("\n")}\nreturn text; }\n`;
  const texts = CLASSES.map((name, own) =>
    file(`class ${name} implements ${name === "C" ? "Cloneable" : "C.Step"} { static Statement db; static String kept; static C.Step step;
      static final String PATTERN = "${patterns[own]}"; public String on(String text) { return ${steps[own]}; }
      interface Step { String on(String text); }
      ${order
        .filter((at) => at % 3 === own)
        .map(method)
        .join("")} }`),
  );
  return Object.fromEntries(PATHS.map((path, at) => [path, texts[at]]));
}

it("gives a function the same hazards whatever was analysed before, and in whichever order the files come", () => {
  let hazards = 0;
  fc.assert(
    fc.property(project, shuffled(indexes), shuffled(PATHS), (parts, order, paths) => {
      const files = filesOf(parts);
      const one = (analysis, at: number) =>
        analysis.hazardsIn(PATHS[at % 3], ({ name }) => name === `f${at}`).functions[0];
      const alone = order.map((at) => one(analysisOf(files), at));
      hazards += alone.flatMap((each) => each.hazards).length;
      const shared = analysisOf(Object.fromEntries(paths.map((path) => [path, files[path]])));
      expect(order.map((at) => one(shared, at))).toEqual(alone);
    }),
    { seed: 1, numRuns: 10 },
  );
  expect(hazards).toBeGreaterThan(5);
});

it("finds the same whatever the order of a class's methods", () => {
  const summaryOf = (files) => {
    const analysis = analysisOf(files);
    return PATHS.flatMap((path) => analysis.hazardsIn(path).functions)
      .flatMap(({ name, startLine, hazards }) =>
        hazards.map(({ rule, line, score }) => `${name} ${line - startLine} ${rule} ${score}`),
      )
      .sort();
  };
  fc.assert(
    fc.property(project, shuffled(indexes), (parts, order) => {
      expect(summaryOf(filesOf(parts, order))).toEqual(summaryOf(filesOf(parts)));
    }),
    { seed: 2, numRuns: 8 },
  );
});

it("changes a file's result only if the answer to one of its lookups changes", () => {
  let changes = 0;
  fc.assert(
    fc.property(project, project, fc.constantFrom(...PATHS), shuffled(PATHS), (first, second, edited, paths) => {
      const files = filesOf(first);
      const [before, after] = [analysisOf(files), analysisOf({ ...files, [edited]: filesOf(second)[edited] })];
      for (const path of paths) {
        const lookups = new Set<string>();
        const result = before.hazardsIn(path, undefined, lookups);
        if (path === edited || JSON.stringify(result) === JSON.stringify(after.hazardsIn(path))) continue;
        changes++;
        expect([...lookups].filter((key) => before.answerStamp(key) !== after.answerStamp(key))).not.toEqual([]);
      }
    }),
    { seed: 3, numRuns: 20 },
  );
  expect(changes).toBeGreaterThan(5);
});

const CASES = packagePath("test", "analysis", "java", "cases");
const programs = readdirSync(CASES)
  .filter((name) => name.endsWith(".java"))
  .map((name) => tokensOf(readFileSync(`${CASES}/${name}`, "utf8")).texts);
const foundIn = (text: string) =>
  hazardsIn(text)
    .map(({ rule, evidence, score }) => `${rule} ${evidence} ${score}`)
    .sort();
const laidOut = (tokens: string[], gap = " ") => tokens.join(gap).replaceAll(`${gap};${gap}`, `${gap};\n`);

it("finds the same in any layout", () => {
  for (const tokens of programs) {
    const spread = tokens.join(" /* a */\r\n\t");
    expect([spread, foundIn(spread)]).toEqual([spread, foundIn(laidOut(tokens))]);
  }
});

it("finds the same flows whatever the locals are called", () => {
  const flowsIn = (tokens: string[]) => foundIn(laidOut(tokens)).filter((found) => !/^(weak|hard)/.test(found));
  let renamed = 0;
  for (const tokens of programs) {
    const isLocal = (name: string) =>
      tokens.some((text, at) => text === name && tokens[at + 1] === "=" && /^[A-Z]\w*$|^var$/.test(tokens[at - 1])) &&
      !tokens.some((text, at) => text === name && (tokens[at - 1] === "." || tokens[at + 1] === "("));
    const locals = [...new Set(tokens)].filter(isLocal);
    renamed += locals.length;
    expect(flowsIn(tokens.map((text) => (locals.includes(text) ? `n${locals.indexOf(text)}` : text)))).toEqual(
      flowsIn(tokens),
    );
  }
  expect(renamed).toBeGreaterThan(50);
});

const JUNK = [
  "(",
  ")",
  "{",
  "}",
  "<",
  ">",
  ";",
  ",",
  ".",
  "@",
  "->",
  "::",
  "=",
  "?",
  "[",
  "]",
  "class",
  "new",
  "case",
  "this",
  "a",
  "1",
];
const edit = fc.tuple(fc.nat(), fc.nat(3), fc.array(fc.constantFrom(...JUNK), { maxLength: 2 }));

it("never fails on damaged source", () => {
  fc.assert(
    fc.property(fc.constantFrom(...programs), fc.array(edit, { minLength: 1, maxLength: 4 }), (tokens, edits) => {
      const start = tokens.indexOf("class");
      const damaged = edits.reduce(
        (all, [at, count, junk]) => all.toSpliced(start + (at % (tokens.length - start)), count, ...junk),
        tokens,
      );
      const { skipped } = analysisOf(laidOut(damaged)).hazardsIn("Page.java");
      expect(skipped.filter(({ reason }) => reason !== "it does not parse")).toEqual([]);
    }),
    { seed: 4, numRuns: 400 },
  );
});

it("counts source that has lost a bracket as partial or skipped", () => {
  fc.assert(
    fc.property(fc.constantFrom(...programs), fc.nat(), (tokens, pick) => {
      const brackets = tokens.flatMap((text, at) => (/^[(){}]$/.test(text) ? at : []));
      const damaged = laidOut(tokens.toSpliced(brackets[pick % brackets.length], 1));
      const { skipped, functions } = analysisOf(damaged).hazardsIn("Page.java");
      expect([damaged, skipped.length > 0 || functions.some(({ isPartial }) => isPartial)]).toEqual([damaged, true]);
    }),
    { seed: 5, numRuns: 200 },
  );
});
