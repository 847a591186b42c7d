import { describe, expect, it } from "vitest";
import { controller, expectTwins, file, hazardsIn, rulesIn, servlet, twins } from "./helpers.js";

const OPEN = `new FileInputStream(new File("/srv", v));`;
const RUN = `db.execute("SELECT a FROM t WHERE b = '" + v + "'");`;
const SHELF = "static class Shelf {} Shelf[] all;";
const FINDER = `${SHELF} Shelf getShelf(String name) { return all[name.length()]; }`;
const evidenceIn = (files) => hazardsIn(files).map(({ rule, evidence }) => `${rule} ${evidence}`);

describe("a name by which a record is found", () => {
  twins("sql-injection", {
    "by the project's finder": `if (getShelf(v) [[!=|==]] null) return; ${RUN} --- ${FINDER}`,
    "in a helper that throws": `need(v); ${RUN} --- ${FINDER}
      void need(String name) { if (getShelf(name) == null) [[log("none")|throw new IllegalStateException()]]; }`,
    "but not a file": `if (getIt(v) == null) return; ${RUN} --- static class Shelf {} static class ShelfFile {}
      [[ShelfFile|Shelf]][] all; [[ShelfFile|Shelf]] getIt(String name) { return all[name.length()]; }`,
    "as an Optional": `shelves.findByCode(v).[[orElse(null)|orElseThrow()]]; ${RUN}
      --- ${SHELF} Shelves shelves; interface Shelves { Optional<Shelf> findByCode(String code); long count(); }`,
    "tested by a library": `if (Objects.[[nonNull|isNull]](getShelf(v))) return; ${RUN} --- ${FINDER}`,
  });
});

describe("a project's own assertion", () => {
  const CHECK = "static void check(boolean holds) { if (!holds) throw new IllegalStateException(); }";
  twins("sql-injection", {
    "that a test holds": `check([[!|]]v.matches("\\\\w+")); ${RUN} --- ${CHECK}`,
    "that a test fails": `failIf([[!|]]v.contains("'")); ${RUN} --- void failIf(boolean b) { if (b) throw new Error(); }`,
    "that only logs": `check(v.matches("\\\\w+")); ${RUN} --- void check(boolean b) { if (!b) [[log("no")|throw new Error()]]; }`,
    "through another": `need(v.matches("[[.*|\\\\w+]]"), "bad"); ${RUN} --- ${CHECK} void need(boolean b, String why) { check(b); }`,
    "that a record is there": `need(getShelf(v)); ${RUN} --- ${FINDER} void need(Object o) { if (o [[!=|==]] null) throw new Error(); }`,
    "of each element": `List<String> all = Arrays.asList(request.getParameterValues("a"));
      all.[[stream().findFirst().ifPresent|forEach]](s -> check(s.matches("\\\\d+"))); db.execute(String.join(",", all)); --- ${CHECK}`,
  });

  it("counts against a flow when it lies too deep to be followed", () => {
    const chain = Array.from({ length: 11 }, (_, at) => `void f${at}(String v) throws Exception { f${at + 1}(v); }`);
    const scoreWith = (guard: string) =>
      hazardsIn(
        servlet(`f0(v); --- ${chain.join("\n")} void f11(String v) throws Exception { ${guard} ${OPEN} }
          void check(String v) { if (v.contains("..")) throw new Error(); }`),
      )[0].score;
    expect(scoreWith("")).toBeGreaterThan(0.5);
    expect(scoreWith("check(v);")).toBeLessThan(0.5);
  });
});

describe("a part of the request's path", () => {
  const handler = (route: string, mark: string, before = "") =>
    controller(`@GetMapping("${route}") void get(@${mark} String v) throws Exception { ${before} ${OPEN} }`);
  const secured = (setup: string) => ({
    "Page.java": servlet(`v = request.getRequestURI(); ${OPEN}`),
    "Setup.java": file(setup),
  });
  twins("path-traversal", {
    "one segment": { "Page.java": handler("/{v}", "[[RequestParam|PathVariable]]") },
    "all the rest": { "Page.java": handler("/{[[*|]]v}", "PathVariable") },
    "decoded again": { "Page.java": handler("/{v}", "PathVariable", `[[v = URLDecoder.decode(v, "UTF-8");|]]`) },
    "given its slashes back": { "Page.java": handler("/{v}", "PathVariable", `v = v.replace("~", "[[/|-]]");`) },
    "through code out of sight": {
      "Page.java": handler("/{v}", "PathVariable", "v = [[acme.Names.plain(v)|v.trim()]];"),
    },
    "as a folder": `new FileInputStream("/srv" + request.[[getRequestURI|getServletPath]]() + "/index.html");`,
    "as the file that is asked for": `new FileInputStream(getServletContext().getRealPath(request.[[getPathInfo|getServletPath]]()));`,
    "as a page's own path": {
      "a.jsp": `<% new java.io.FileInputStream("/srv" + request.[[getPathInfo|getServletPath]]()); %>`,
    },
    "behind a firewall": secured("[[|@EnableWebSecurity]] class Setup {}"),
    "behind a loosened one": secured("@EnableWebSecurity class Setup { [[DefaultHttpFirewall|Object]] wall; }"),
  });

  it("may still climb by backslashes once the server has resolved it", () =>
    expect(evidenceIn(servlet(`v = request.getPathInfo(); ${OPEN}`))).toEqual(["path-traversal backslash"]));
});

it.each([
  ["new File(name).isAbsolute() ? new File(name) : new File(folder, name)", []],
  [`new File(name.startsWith("/") ? name : "/srv/" + name)`, []],
  ["new File(folder, name)", ["path-traversal"]],
  ["folder.toPath().resolve(name).toFile()", ["path-traversal"]],
  [`name.startsWith("/") ? null : new File(folder, name)`, ["path-traversal"]],
])("a library that opens %s has %j", (path, rules) => {
  const code = `public class Page { File folder; public void drop(String name) { File f = ${path}; f.delete(); } }`;
  expect(rulesIn(file(code), { threats: ["library"] })).toEqual(rules);
});

it("a value that is passed through eight files is doubted", () => {
  const scoreThrough = (count: number) => {
    const body = (at: number) => (at === count ? OPEN : `C${at + 1}.f(v);`);
    const chain = Array.from({ length: count - 1 }, (_, at) => [
      `C${at + 2}.java`,
      file(`class C${at + 2} { static void f(String v) throws Exception { ${body(at + 2)} } }`),
    ]);
    return hazardsIn({ "Page.java": servlet(body(1)), ...Object.fromEntries(chain) })[0].score;
  };
  expect([scoreThrough(8) > 0.5, scoreThrough(9) > 0.5]).toEqual([true, false]);
});

it("wrappers that hand a getter's call on do not make its way long", () => {
  const wrapper = (at: number, body: string) => [
    `C${at}.java`,
    file(`class C${at} { static HttpServletRequest q; static String name() {\n${body} } }`),
  ];
  const wrappers = [1, 2, 3, 4].map((at) => wrapper(at, `return C${at + 1}.name();`));
  const getter = wrapper(5, `String a = q.getParameter("a");\nString b = a;\nreturn b;`);
  const page = file(`class Page { void f() throws Exception {\nString v = C1.name();\n${OPEN} } }`);
  expect(hazardsIn({ "Page.java": page, ...Object.fromEntries([...wrappers, getter]) })[0].score).toBeGreaterThan(0.5);
});

describe("a header", () => {
  twins("cross-site-scripting", {
    "in a page": `response.getWriter().print(request.getHeader("[[Referer|Host]]").trim());`,
  });
  twins("open-redirect", {
    "that leads back": `response.sendRedirect(request.[[getParameter|getHeader]]("Referer"));`,
    "a query's value": `response.sendRedirect(request.getScheme() + "[[://|x=]]" + v);`,
  });
});

describe("a field that is set anew", () => {
  const posted = (statements: string, type: string) =>
    controller(`@PostMapping void save(@RequestBody Form form) throws Exception { ${statements} }
      ${type}`);
  const copy = "Form kept = new Form(); org.springframework.beans.BeanUtils.copyProperties(form, kept);";
  twins("sql-injection", {
    "before a copy": {
      "Page.java": posted(
        `form.[[setName|setId]]("1"); ${copy} db.execute("SELECT " + kept.getId());`,
        "@Data static class Form { String id; String name; }",
      ),
    },
    "in a class that is out of sight": {
      "Page.java": posted(
        `[[if (form.isNew())|]] form.setId("1"); db.execute("SELECT " + form.getId());`,
        "static class Form extends acme.Generated {}",
      ),
    },
    "by an aspect": {
      "Page.java": servlet(`db.execute("SELECT " + request.getParameterMap().get("scope"));`),
      "Scopes.java": file(
        `@Aspect class Scopes { void clear(Map<String, String> m) { m.put("[[user|scope]]", ""); } }`,
      ),
    },
  });
});

describe("what a program offers or makes itself", () => {
  twins("sql-injection", {
    "a parameter that is named as SQL": `db.execute(request.getParameter("[[title|querySql]]"));`,
    "but is only part of a statement": `db.execute([["SELECT " +|]] request.getParameter("sql"));`,
    "a field that is named as SQL": {
      "Page.java":
        controller(`@PostMapping void run(@RequestBody Form f) throws Exception { db.execute(f.[[title|sql]]); }
        static class Form { String title; String sql; }`),
    },
  });
  twins("unsafe-reflection", {
    "a class that is only loaded": "Class.forName(v)[[.getConstructor().newInstance()|]];",
  });
  twins("weak-hash", {
    "the key of a pool": `--- public String [[getStored|getPoolKey]](String password) {
      return org.apache.commons.codec.digest.DigestUtils.md5Hex(password); }`,
  });
  it("a library's setting", () =>
    expectTwins(
      "path-traversal",
      file(`public class Page { File dir; String name; public void [[choose|setName]](String n) { name = n; }
        public void drop() { new File(dir, name).delete(); } }`),
      { threats: ["library"] },
    ));
  twins("unsafe-deserialisation", {
    "a bean's JSON": {
      "Page.java": controller(`
        import com.alibaba.fastjson.JSON;
        @PostMapping void save(@RequestBody [[Map<String, Object>|Form]] f) { JSON.parse(JSON.toJSONString(f)); }
        static class Form { String name; }`),
    },
  });
  twins("path-traversal", {
    "a name in its own jar": {
      "Page.java": file(`class Page { void f(java.util.jar.JarEntry e) throws Exception {
        [[new FileInputStream|getClass().getResourceAsStream]]("/db/" + e.getName()); } }`),
    },
  });
});
