import { expect, it } from "vitest";
import { DEFAULT_THRESHOLD } from "../../../src/analysis/hazard.js";
import { indexJavaFile, JavaAnalysis, type JavaOptions } from "../../../src/analysis/java.js";
import { treeOf } from "../../../src/analysis/project/project.js";

/** Texts by path, or the text of `Page.java`. */
export type Files = string | Record<string, string>;

export const byPath = (files: Files) => (typeof files === "string" ? { "Page.java": files } : files);

export const codeIn = (files: Files) => Object.keys(byPath(files)).filter((path) => !/\.(xml|properties)$/.test(path));

export function analysisOf(files: Files, options?: JavaOptions) {
  const indexes = Object.entries(byPath(files)).map(([path, text]) => indexJavaFile(path, text));
  return new JavaAnalysis(treeOf(byPath(files)), indexes, options);
}

/** The hazards of all files. Each function must be understood whole, so that silence means something. */
export function hazardsIn(files: Files, options?: JavaOptions) {
  const analysis = analysisOf(files, options);
  const results = codeIn(files).map((path) => ({ path, ...analysis.hazardsIn(path) }));
  const functions = results.flatMap(({ path, functions }) => functions.map((each) => ({ path, ...each })));
  expect(results.flatMap(({ skipped }) => skipped)).toEqual([]);
  expect(functions.filter(({ isPartial }) => isPartial).map(({ name }) => name)).toEqual([]);
  return functions.flatMap(({ path, hazards }) => hazards.map((hazard) => ({ path, ...hazard })));
}

/** The hazards that a default scan reports. */
export const reportedIn = (files: Files, options?: JavaOptions) =>
  hazardsIn(files, options).filter(({ score }) => score >= DEFAULT_THRESHOLD);

export const rulesIn = (files: Files, options?: JavaOptions) => reportedIn(files, options).map(({ rule }) => rule);

/** One side of each `[[flawed|safe]]`. The first lone bar divides them, so Java's `||` may stand on both. */
export function twinOf(files: Files, side: "flawed" | "safe") {
  const choose = (_: string, flawed: string, safe: string) => (side === "flawed" ? flawed : safe);
  const twins = Object.entries(byPath(files));
  return Object.fromEntries(
    twins.map(([path, text]) => [path, text.replace(/\[\[(.*?)(?<!\|)\|(?!\|)(.*?)\]\](?!\])/gs, choose)]),
  );
}

/** The flawed twin has one hazard, of `rule`, and the safe twin none. */
export function expectTwins(rule: string, files: Files, options?: JavaOptions): void {
  const [flawed, safe] = [rulesIn(twinOf(files, "flawed"), options), rulesIn(twinOf(files, "safe"), options)];
  expect({ flawed, safe }).toEqual({ flawed: [rule], safe: [] });
}

/** A test for each pair of twins, by its title. `wrap` makes a program of a text. */
export function twins(rule: string, cases: Record<string, Files>, wrap: (code: string) => Files = servlet): void {
  for (const [title, code] of Object.entries(cases))
    it(title, () => expectTwins(rule, typeof code === "string" ? wrap(code) : code));
}

const IMPORTS =
  `java.io java.net java.nio.file java.nio.charset java.sql java.util java.util.concurrent java.util.function
  java.util.regex java.util.stream javax.servlet javax.servlet.http lombok org.springframework.beans.factory.annotation
  org.springframework.http org.springframework.stereotype org.springframework.web.bind.annotation`
    .split(/\s+/)
    .map((name) => `import ${name}.*;`)
    .join(" ");

/** A file with the usual imports. Those that `code` has, on lines of their own, go to its top. */
export function file(code: string, inPackage = "shop"): string {
  const own = /^\s*(import .*;)$/gm;
  return `package ${inPackage}; ${IMPORTS} ${code.match(own)?.join("") ?? ""}\n${code.replace(own, "")}`;
}

/** Statements of a servlet, in which `v` is a parameter of the request. Its other members follow a `---`. */
export function servlet(code: string): string {
  const [statements, members = ""] = code.split("---");
  return file(`public class Page extends HttpServlet {
    static Statement db;
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws Exception {
      String v = request.getParameter("v");
      ${statements}
    }
    ${members}
  }`);
}

/** Members of a Spring controller. */
export const controller = (members: string) => file(`@Controller public class Page { Statement db;\n${members}\n}`);
