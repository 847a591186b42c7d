/** Idioms of real applications that look like flaws, each beside the nearest thing that is one. */
import { describe, expect, it } from "vitest";
import { controller, file, hazardsIn, rulesIn, servlet, twins } from "./helpers.js";

describe("a caller's constant", () => {
  twins("sql-injection", {
    "a flag":
      "go(v, [[true|false]]); --- void go(String s, boolean isRaw) throws Exception { if (isRaw) db.execute(s); }",
    "a null": 'go(v, [["x"|null]]); --- void go(String s, String o) throws Exception { if (o != null) db.execute(s); }',
    "a pattern":
      'if (fits(v, "[[.*|\\\\w+]]")) db.execute("SELECT \'" + v); --- boolean fits(String s, String p) { return s.matches(p); }',
  });
});

describe("a path", () => {
  twins("path-traversal", {
    "by which a record was found": `[[|if (files.findByName(v) == null) return;]] new File("/srv", v).delete();
      --- Files files; interface Files { Object findByName(String name); void clear(); }`,
    "that is a key of the program's table": `[[|if (KNOWN.get(v) == null) return;]] new File("/srv", v).delete();
      --- static final Map<String, Integer> KNOWN = new HashMap<>();`,
    "of which only the extension is input": `import org.apache.commons.lang3.StringUtils;
      new File("/srv/a." + [[v|StringUtils.substringAfterLast(v, ".")]]).delete();`,
    "tested for dots and an unseen separator": `if (v.contains([["."|".."]] + sep)) return; new File("/srv", v).delete(); --- String sep;`,
    "by which an outside repository found a record": `[[|if (files.selectByPrimaryKey(v) == null) return;]] new File("/srv", v).delete(); --- FileMapper files;`,
    "that has come a long way through several files": {
      "Page.java": servlet(
        `String a = v;\n${"[[|a = a.trim();\n]]".repeat(6)} new File(Second.tidy(First.tidy(a))).delete();`,
      ),
      "First.java": file("class First { static String tidy(String s) { return s; } }"),
      "Second.java": file("class Second { static String tidy(String s) { return s; } }"),
    },
    "that another file fetches through a long helper": {
      "Page.java": servlet('new File([[Second.fetch(request)|"a"]]).delete();'),
      "First.java": file(`class First { static String tidy(String s) {${"\ns = s.trim();".repeat(6)}\nreturn s; } }`),
      "Second.java": file(
        'class Second { static String fetch(HttpServletRequest q) {\nString a = q.getParameter("a");\nreturn First.tidy(a); } }',
      ),
    },
    "whose dot segments are removed as a URL's are": `String p = io.vertx.core.http.impl.HttpUtils.removeDots(v[[|.replace('\\\\', '/')]]);
      new File("/srv", p).delete();`,
    "that Hutool joins to a folder, which it must not leave": `cn.hutool.core.io.FileUtil.file([[v, "a"|"/srv", v]]).delete();`,
    "of an entry whose library has no rows": `--- void f(acme.[[CpioEntry|LedgerEntry]] entry) { new File("/srv", entry.getName()).delete(); }`,
    "of an entry that the project reads itself": `--- void f(OwnTarEntry entry) { new File("/srv", entry.getName()).delete(); }
      static class OwnTarEntry { OwnTarEntry([[byte[] header|File source]]) {} String name; String getName() { return name; } }`,
    "that is made canonical unless that throws": `File f = new File("/srv", v);
      try { f = f.[[getAbsoluteFile|getCanonicalFile]](); } catch (IOException ignored) {}
      if (f.getPath().startsWith("/srv/")) f.delete();`,
    "from an SSH packet": `--- void f(org.apache.sshd.common.util.buffer.Buffer packet) { new File("/srv/" + packet.[[getString|getInt]]()).delete(); }`,
    "that is an upload's name, and not its content": `--- void f(org.springframework.web.multipart.MultipartFile upload) {
      org.springframework.core.io.Resource r = [[new org.springframework.core.io.FileSystemResource(upload.getOriginalFilename())|upload.getResource()]]; r.getInputStream(); }`,
    "joined to its folder by a helper": `new File(join([["", |"/srv", "/", ]]v.replace("..", ""))).delete();
      --- static String join(Object... all) { StringBuilder b = new StringBuilder(); for (Object o : all) b.append(o); return b.toString(); }`,
    "given to the overload that takes a map": `open([[new File(v)|Map.of("a", v)]]);
      --- void open(File f) { f.delete(); } void open(Map<String, String>... all) {}`,
  });
  twins("loose-folder-test", {
    "tested by its absolute name, once another helper has made it canonical": `drop(new File("/srv"), v);
      --- File resolve(File d, String name) throws IOException { return new File(d, name).getCanonicalFile(); }
      void drop(File d, String name) throws IOException {
        File f = resolve(d, name);
        if (!f.getAbsolutePath().startsWith(d.getAbsolutePath()[[| + "/"]])) throw new IOException();
        f.delete();
      }`,
    "compared as a text, and not by whole names": `--- boolean isInside(File d, File f) throws IOException {
        return [[f.getCanonicalPath().startsWith(d.getCanonicalPath())|f.getCanonicalFile().toPath().startsWith(d.getCanonicalFile().toPath())]];
      }`,
    "tested loosely by a helper, which is the one finding": `File f = new File("/srv", v); check(new File("/srv"), f); f.delete();
      --- void check(File d, File f) throws IOException {
        if (!f.getCanonicalPath().startsWith(d.getCanonicalPath()[[| + "/"]])) throw new IOException();
      }`,
  });
});

describe("an address", () => {
  twins("request-forgery", {
    "with input only in its query": 'new URL([[v|base + "&a=" + v]]).openStream(); --- String base;',
    "that Hutool formats": 'new URL(cn.hutool.core.util.StrUtil.format("https://[[|a.example/]]{}", v)).openStream();',
  });
  twins("reflected-origin", {
    "that may read a response with credentials": `response.setHeader("Access-Control-Allow-Origin", v);
      response.setHeader("Access-Control-Allow-Credentials", "[[true|false]]");`,
  });
  twins("open-redirect", { "that is the request's own": "response.sendRedirect([[v|request.getRequestURI()]]);" });
  twins("code-injection", {
    "in the program's own JNDI context": 'new javax.naming.InitialContext().lookup([[|"java:comp/env/" + ]]v);',
  });
});

describe("a page", () => {
  twins(
    "cross-site-scripting",
    {
      "that a form can ask for": "@[[Post|Put]]Mapping @ResponseBody String f(String v) { return v; }",
      "among whose methods is GET":
        "@RequestMapping(method = {RequestMethod.DELETE, RequestMethod.[[GET|PATCH]]}) @ResponseBody String f(String v) { return v; }",
    },
    controller,
  );
  twins("cross-site-scripting", {
    "that shows what the session holds": `request.getSession().setAttribute("a", v);
      response.getWriter().print(request.getSession().getAttribute("[[a|b]]"));`,
    "that shows what another handler has put in the session": `response.getWriter().print(request.getSession().getAttribute("[[a|b]]"));
      --- void keep(HttpServletRequest other) { other.getSession().setAttribute("a", other.getParameter("a")); }`,
    "that prints an object by its own method": `Box box = new Box(); box.[[shown|hidden]] = v; response.getWriter().println(box);
      --- static class Box { String shown, hidden; public String toString() { return shown; } }`,
    "that shows a task's result": `response.getWriter().print(Executors.newFixedThreadPool(1).submit(() -> [[v|"a"]]).get());`,
    "that shows a field which is set and read by reflection": `Box box = new Box(); Box.class.getField("a").set(box, v);
      response.getWriter().print(Box.class.getField("[[a|b]]").get(box)); --- static class Box { public String a, b; }`,
    "whose attribute is opened by an earlier write": `PrintWriter out = response.getWriter();
      out.print("<img alt=\\"[[|\\">]]"); out.print(v.replace("<", "&lt;"));`,
    "whose script has a quote that the escaper leaves": `response.getWriter().print(
      "<script>go([['|\\"]]" + org.apache.commons.text.StringEscapeUtils.escapeHtml4(v));`,
    "with a link that may be a script": `response.getWriter().print("<a href=\\"[[|/]]" + org.owasp.encoder.Encode.forHtml(v));`,
    "that shows what a callee has thrown": `try { outer(v); } catch (Exception e) { response.getWriter().print(e.getMessage()); }
      --- void outer(String s) { check(s); } void check(String s) { if (s.length() > 9) throw new IllegalStateException("long: " + [[s|s.length()]]); }`,
    "that shows an exception of that class": `try { check(v); } catch ([[Refusal|IOException]] e) { response.getWriter().print(e.getMessage()); }
      --- void check(String s) { throw new Refusal(s); } static class Refusal extends Exception { Refusal(String m) { super(m); } }`,
    "that shows an exception which the callee has not caught": `try { check(v); } catch (Exception e) { response.getWriter().print(e.getMessage()); }
      --- void check(String s) { try { refuse(s); } catch ([[IOException|RuntimeException]] e) {} } void refuse(String s) { throw new SecurityException(s); }`,
    "that shows why a number does not parse, in that try": `[[|Integer.parseInt(v);]]
      try { Integer.parseInt([[v|"1"]]); } catch (NumberFormatException e) { response.getWriter().print(e.getMessage()); }`,
    "whose escaper copies whole runs": `response.getWriter().print(quick(v));
      --- static String quick(String s) {
        StringBuilder b = new StringBuilder(); int last = 0;
        for (int i = 0; i < s.length(); i++) {
          char c = s.charAt(i);
          if (c == '&' || c == [['"'|'<']]) { b.append(s, last, i).append("&#" + 1 + ";"); last = i + 1; }
        }
        return last == 0 ? s : b.append(s.substring(last)).toString();
      }`,
    "under WEB-INF, given its parameter by another": {
      "WEB-INF/part.jsp": `<p>\${param.id}</p>`,
      "main.jsp": '<jsp:include page="WEB-INF/part.jsp"><jsp:param name="[[other|id]]" value="1"/></jsp:include>',
    },
    "written by a writer that is not in sight": `w.write([["<td>"|"name: "]] + v); --- Writer w;`,
    "whose escaper adds tags of its own":
      'response.getWriter().print(v[[|.replace("<", "&lt;")]].replace("\\n", "<br/>"));',
  });
});

describe("what only seems to be input", () => {
  twins("sql-injection", {
    "a class's description": 'db.execute("SELECT " + Beans.[[getProperty|getPropertyDescriptors]](v)[0]);',
    "an administrator's whole query": {
      "Page.java": controller(
        `[[|@PreAuthorize("hasRole('ADMIN')")]] @GetMapping void f(String q) throws Exception { db.execute(q); }`,
      ),
    },
    "a handler's input that an aspect checks": {
      "Page.java": controller(
        "[[@Logged|@SqlChecked]] @GetMapping void f(String q) throws Exception { db.execute(q); }",
      ),
    },
    "an argument that the project resolves itself": {
      "Page.java": controller("@GetMapping void f(Store s) throws Exception { db.execute(s.name); }"),
      "Store.java": file("class Store { String name; }"),
      "Resolver.java": file(`import org.springframework.web.method.support.*;
        class Resolver implements HandlerMethodArgumentResolver {
          public boolean supportsParameter(Object p) { return p.equals([[Page|Store]].class); }
        }`),
    },
  });

  it("doubts the sinks behind one call after the third", () => {
    const sinks = Array.from({ length: 5 }, (_, at) => `db.execute("SELECT ${at}, " + s);`).join("\n");
    const page = servlet(`go(v); --- void go(String s) throws Exception { ${sinks} }`);
    expect([rulesIn(page).length, hazardsIn(page).length]).toEqual([3, 5]);
  });
});

describe("reflection", () => {
  twins("unsafe-reflection", {
    "that only routes": {
      "Page.java": servlet("new Router().route(v);"),
      "Router.java": file(
        "class Router { void route(String s) throws Exception { [[Class.forName(s).newInstance()|getClass().getMethod(s)]]; } }",
      ),
    },
  });
});

describe("a secret", () => {
  twins("hard-coded-credential", {
    "in a constant that a password is compared with": `String password = v; if (PASSWORD.equals(password)) response.flushBuffer();
      --- static final String PASSWORD = [["admin"|System.getenv("A")]];`,
  });
});

describe("a helper that nothing calls", () => {
  const others = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`C${at}.java`, file(`class C${at} {}`)]));
  const helper = file(`class Pages { static void echo(HttpServletRequest q, HttpServletResponse r) throws Exception {
    r.getWriter().print(q.getParameter("a")); } }`);

  it("is doubted in a whole project", () => {
    expect(rulesIn({ ...others, "Pages.java": helper })).toEqual([]);
  });

  it("is doubted if only a test calls it", () => {
    const test = servlet("Pages.echo(request, response);");
    expect(rulesIn({ ...others, "Pages.java": helper, "src/test/Page.java": test })).toEqual([]);
  });

  it("is not once it is called, nor in a few files", () => {
    const caller = servlet("Pages.echo(request, response);");
    expect(rulesIn({ ...others, "Pages.java": helper, "Page.java": caller })).toEqual(["cross-site-scripting"]);
    expect(rulesIn({ "Pages.java": helper })).toEqual(["cross-site-scripting"]);
  });
});
