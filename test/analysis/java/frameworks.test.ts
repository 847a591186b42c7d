import { describe, expect, it } from "vitest";
import { expectTwins, file, hazardsIn, reportedIn, rulesIn, servlet, twins } from "./helpers.js";

const page = (members: string) => file(`public class Page { File dir; Path root; Statement db;\n${members} }`);
const OPEN = `new FileInputStream(new File("/srv", v));`;
const scoresIn = (files) => hazardsIn(files).map(({ rule, score }) => [rule, score < 0.5 ? "doubted" : "reported"]);

describe("a test of a path", () => {
  twins("path-traversal", {
    "of the cleaned path": `if (org.springframework.util.StringUtils.cleanPath(v).contains("[[WEB-INF|../]]")) return; ${OPEN}`,
    "at its start and within": `if ([[|v.startsWith("../") || ]]v.contains("/../")) return; ${OPEN}`,
    "within, once it is below a folder": `String p = "/srv/" + v; if ([[v|p]].contains("/../")) return; new FileInputStream(p);`,
    "before its backslashes become slashes": `if (v.contains("../") || [[v.isEmpty()|v.contains("..\\\\")]]) return; v = v.replace('\\\\', '/'); ${OPEN}`,
    "of its names": `if (Arrays.asList(v.split("/")).contains("[[.|..]]")) return; ${OPEN}`,
    "for any of some texts": `if (org.apache.commons.lang3.StringUtils.containsAny(v, "[[;|..]]", "%")) return; ${OPEN}`,
    "of the way to it": `Path root = Path.of("/srv"); Path p = root.resolve(v); if ([[p.normalize()|root.relativize(p)]].startsWith("..")) return; Files.delete(p);`,
  });

  it("is reported as loose though a library's parameter is in sight, and once if that reaches a file", () => {
    const test = `File f = new File(dir, name); if (!f.getCanonicalPath().startsWith(dir.getCanonicalPath())) throw new IOException();`;
    const rulesWith = (rest: string) =>
      rulesIn(page(`public void f(String name) { ${test} ${rest} }`), { threats: ["library"] });
    expect([rulesWith(""), rulesWith("f.delete();")]).toEqual([["loose-folder-test"], ["path-traversal"]]);
  });

  it("is needed where a library resolves a name against its folder", () =>
    expectTwins(
      "path-traversal",
      page("public void f(String name) { Files.delete([[root.resolve|Path.of]](name)); }"),
      {
        threats: ["library"],
      },
    ));
});

describe("a guard that is not in sight", () => {
  it.each([
    [`if (!acme.Names.isValidFileName(v)) return; ${OPEN}`, "path-traversal", "doubted"],
    [`if (acme.Names.isIllegalPath(v)) return; ${OPEN}`, "path-traversal", "doubted"],
    [`if (acme.Names.isValidFileName(v)) return; ${OPEN}`, "path-traversal", "reported"],
    [`if (!acme.Names.isValidLength(v)) return; ${OPEN}`, "path-traversal", "reported"],
    [`if (acme.Names.isValidName(v)) db.execute("SELECT '" + v + "'");`, "sql-injection", "doubted"],
    [`response.getWriter().print(acme.Texts.escapeHtml(v));`, "cross-site-scripting", "doubted"],
    [`response.getWriter().print(acme.Texts.unescapeHtml(v));`, "cross-site-scripting", "reported"],
    [`db.execute("SELECT " + acme.Texts.escapeHtml(v));`, "sql-injection", "reported"],
    [
      `hook(); new URL(v).openStream(); --- void hook() { Socket.setSocketImplFactory(null); }`,
      "request-forgery",
      "doubted",
    ],
    [`new URL(v).openStream(); Socket.setSocketImplFactory(null);`, "request-forgery", "reported"],
    [`Socket.setSocketImplFactory(null); ${OPEN}`, "path-traversal", "reported"],
  ])("%s leaves %s %s", (code, ...expected) => expect(scoresIn(servlet(code))).toEqual([expected]));
});

describe("input", () => {
  const SERVICE = (base: string, type: string) =>
    file(`import acme.*;\npublic class Page ${base} { Statement db;
      @Override public void find(FindRequest request, ${type} answer) { db.execute(request.getQuery()); } }`);

  twins(
    "sql-injection",
    {
      "of a framework's own servlet request": page(
        'void f(acme.[[AcmeHttpServletRequest|AcmeSettings]] r) { db.execute(r.getHeader("q")); }',
      ),
      "of any request that has parameters": page(
        'void f(acme.AcmeRequest r) { db.execute(r.[[getParameter|getHeader]]("q")); }',
      ),
      "of a generated service": SERVICE("extends AbstractFinder", "[[Observer|Settings]]"),
      "that the container keeps in an attribute": servlet(
        `db.execute("SELECT " + request.getAttribute("[[javax.servlet.include.path_info|user]]"));`,
      ),
      "that the only writer of an attribute has left": {
        "Page.java": page(`void f(HttpServletRequest r) { db.execute("SELECT " + r.getAttribute(acme.Keys.SORT)); }`),
        "Sort.java": file(
          `class Sort { void f(HttpServletRequest r) { r.setAttribute(acme.Keys.[[SORT|PAGE]], r.getParameter("s")); } }`,
        ),
      },
    },
    (code) => code,
  );

  it("is not doubted for the getters that fetch it", () => {
    const getter = (name: string, from: string) =>
      file(`class ${name} { static String get(HttpServletRequest r) {\nString a = ${from};\nreturn a; } }`);
    const files = {
      "A.java": getter("A", `r.getParameter("q")`),
      "B.java": getter("B", "A.get(r)"),
      "Page.java": page(
        "void f(HttpServletRequest r) {\nString a = B.get(r);\nString b = a;\nString c = b;\ndb.execute(c); }",
      ),
    };
    expect(reportedIn(files).map(({ witness }) => witness.length >= 8)).toEqual([true]);
  });
});

describe("a separate argument", () => {
  twins("command-injection", {
    "of a program whose options run commands": `new ProcessBuilder([["git", "clone"|"host", "a"]], v).start();`,
    "before the end of the options": `new ProcessBuilder("git", "clone", [[|"--", ]]v).start();`,
    "that is not an option's value": `new ProcessBuilder("git", "commit", [[|"-m", ]]v).start();`,
    "in Jenkins' builder": `hudson.util.ArgumentListBuilder a = new hudson.util.ArgumentListBuilder("git"); a.add("[[ls-remote|ls-remote", "--]]"); a.add(v); new ProcessBuilder(a.toCommandArray()).start();`,
  });
});

describe("Blade and Jboot", () => {
  const blade = (members: string) => ({
    "Page.java": page(`\nimport com.blade.mvc.annotation.*;\nimport com.blade.mvc.http.*;\n${members}`),
  });
  twins("path-traversal", {
    "a route's parameter": blade(`@GetRoute void get(@Param [[String|int]] v) { new File(dir, "a" + v).delete(); }`),
    "a request's query": blade(`void get(Request r) { String v = r.[[query("v", "")|method()]]; ${OPEN} }`),
    "a Jboot controller": {
      "Page.java": file(`class Page extends io.jboot.web.controller.JbootController {
        public void get() { String v = getPara("v"); if (v.contains("..")) [[renderText("no")|renderError(404)]]; ${OPEN} } }`),
    },
  });
  twins("cross-site-scripting", {
    "a response's HTML": blade(`@GetRoute void get(@Param String v, Response r) { r.[[html|text]](v); }`),
  });
});
