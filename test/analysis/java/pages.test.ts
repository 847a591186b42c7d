// biome-ignore-all lint/suspicious/noTemplateCurlyInString: JSP and MyBatis spell their variables so.
import { describe, expect, it } from "vitest";
import { controller, file, reportedIn, servlet, twins } from "./helpers.js";

const page = (text: string) => ({ "web/page.jsp": text });
const placesIn = (files) => reportedIn(files).map(({ witness }) => `${witness.at(-1)?.path}:${witness.at(-1)?.line}`);

describe("a JSP page", () => {
  twins(
    "cross-site-scripting",
    {
      "an expression": `<p><%= request.[[getParameter("a")|getContextPath()]] %></p>`,
      "a local across scriptlets": `<% String a = request.getParameter("a"); if (a != null[[| && a.matches("\\\\w+")]]) { %><b><%= a %></b><% } %>`,
      "a scriptlet that prints": `<% out.println([[|org.owasp.encoder.Encode.forHtml]](request.getParameter("a"))); %>`,
      "a declared method": `<%! String show(String s) { return s[[|.replace("<", "&lt;")]]; } %><%= show(request.getParameter("a")) %>`,
      "a comment of JSP, not of HTML": `[[<!--|<%--]] <%= request.getParameter("a") %> [[-->|--%>]]`,
      "a content type": `<%@ page contentType="[[text/html|application/json]]; charset=UTF-8" %><%= request.getParameter("a") %>`,
      "a line comment at a scriptlet's end": `<% String a = [[request.getParameter("a")|"a"]]; // the name %><%= a %>`,
      "an expression in a tag's attribute": `<[[a href|c:out value]]="<%= request.getParameter("a") %>"/>`,
      EL: `<p>[[\${param.a}|<c:out value="\${param.a}"/>]]</p>`,
      "EL by a key": `<p>[[|\\]]\${header['Referer']}</p>`,
      "EL that is escaped": `<input value="\${[[fn:trim|fn:escapeXml]](param.a)}">`,
      "EL that chooses": `\${empty param.a ? 'none' : [[param.a|'some']]}`,
      "EL that tests": `\${param.a[[| == 'b']]}`,
      "EL over several lines": `\${empty param.a\n  ? 'none'\n  : [[param.a|'some']]}`,
      "EL with a brace in a text": `\${param.b == '}' ? [[param.a|'a']] : ''}`,
      "EL of a cookie": `\${cookie.a.[[value|maxAge]]}`,
      "EL of the request": `\${pageContext.request.[[queryString|contextPath]]}`,
      "EL that is turned off": `<%@ page isELIgnored="[[false|true]]" %>\${param.a}`,
      "c:out that does not escape": `<c:out value="\${param.a}" escapeXml="[[false|true]]"/>`,
      "c:out under another prefix": `<%@ taglib prefix="core" uri="http://java.sun.com/jsp/jstl/core" %><core:out value="\${param.a}" escapeXml="[[false|true]]"/>`,
      "EL under a test for constants": `<c:if test="\${param.a [[!= null|== 'x' or param.a eq 'y']]}">\${param.a}</c:if>`,
      "a variable set from a body": `<c:set var="a">Hello, \${param.a}</c:set>[[\${a}|<c:out value="\${a}"/>]]`,
      "a bean's property by a tag": `<jsp:useBean id="f" class="shop.Form"/><jsp:setProperty name="[[f|g]]" property="*"/><jsp:getProperty name="f" property="name"/>`,
      "a variable": `<c:set var="a" value="\${[[param.a|'a']]}"/>\${a}`,
      "a variable set twice": `<c:set var="a" value="\${param.a}"/><c:set var="[[b|a]]" value="\${fn:escapeXml(a)}"/>\${a}`,
      "a variable set on one branch": `<c:set var="a" value="\${[[param.a|'b']]}"/><c:if test="\${empty a}"><c:set var="a" value="none"/></c:if>\${a}`,
      "a loop": `<c:forEach items="\${paramValues.a}" var="a"><li>[[\${a}|<c:out value="\${a}"/>]]</li></c:forEach>`,
      "an attribute that a scriptlet sets": `<% pageContext.setAttribute("a", [[request.getParameter("a")|"a"]]); %>\${a}`,
      "a bean filled from the request": {
        "web/page.jsp": `<jsp:useBean id="f" class="shop.Form"/><jsp:setProperty name="f" property="*"/><%= f.[[getName|getAge]]() %>`,
        "src/shop/Form.java": file("@Data public class Form { String name; int age; }"),
      },
      "the XML syntax": {
        "page.jspx": `<jsp:root><jsp:scriptlet><![CDATA[ String a = [[request.getParameter("a")|"a"]]; ]]></jsp:scriptlet><jsp:expression>a</jsp:expression></jsp:root>`,
      },
    },
    page,
  );
  twins(
    "sql-injection",
    {
      "a scriptlet's query": `<%@ page import="java.util.*,\n java.sql.*" %><% Connection c = (Connection) application.getAttribute("db"); c.createStatement().execute([[request.getParameter("a")|"a"]]); %>`,
      "a query tag's attribute": `<sql:query var="r" sql="SELECT a WHERE b = [[\${param.b}|?]]"/>`,
      "a query tag's body": `<sql:query var="r">SELECT a WHERE b = [['\${param.b}'|?<sql:param value="\${param.b}"/>]]</sql:query>`,
      "a class of the project": {
        "web/page.jsp": `<%@ page import="shop.Books" %><% Books.find([[request.getParameter("a")|"a"]]); %>`,
        "src/shop/Books.java": file(
          "public class Books { static Statement db; public static void find(String s) throws Exception { db.execute(s); } }",
        ),
      },
    },
    page,
  );
  twins("open-redirect", { "a redirect": `<c:redirect url="[[|/books/]]\${param.a}"/>` }, page);
  twins(
    "path-traversal",
    {
      "an include": `<jsp:include page="[[\${param.a}|a.jsp]]"><jsp:param name="a" value="\${param.a}"/></jsp:include>`,
    },
    page,
  );

  for (const end of ["\n", "\r\n", "\r"])
    it(`keeps its lines when they end in ${JSON.stringify(end)}`, () => {
      const lines = [
        "<%-- a",
        "--%><%",
        `String a = request.getParameter("a");`,
        "out.print(a); %>",
        "",
        `<p><%= a %>`,
        "${param.b}",
      ];
      expect(placesIn(page(lines.join(end)))).toEqual([4, 6, 7].map((line) => `web/page.jsp:${line}`));
    });
});

describe("what a page is given", () => {
  const [SHOWN, HELLO] = [`<p>\${name}</p>`, "web/WEB-INF/views/hello.jsp"];
  const given = (statements: string, text: string) => ({
    "shop/Page.java": controller(`import org.springframework.web.servlet.ModelAndView;
      @GetMapping ${statements.includes("View") ? "ModelAndView" : "String"} f(String a, org.springframework.ui.Model model) { ${statements} }
      @Data static class User { String name, role; }`),
    [HELLO]: text,
  });
  const NAMED = `model.addAttribute("name", a); return "hello";`;
  twins("cross-site-scripting", {
    "by a controller": given(NAMED, `<p>[[\${name}|<c:out value="\${name}"/>]]</p>`),
    "under another name": given(`model.addAttribute("[[name|title]]", a); return "hello";`, SHOWN),
    "for another page": given(`model.addAttribute("name", a); return "[[hello|goodbye]]";`, SHOWN),
    "escaped by the controller": given(
      `model.addAttribute("name", [[a|org.owasp.encoder.Encode.forHtml(a)]]); return "hello";`,
      SHOWN,
    ),
    "in a ModelAndView": given(`return new ModelAndView("hello").addObject("name", [[a|"a"]]);`, SHOWN),
    "in a bean of a list": given(
      `User u = new User(); u.setName(a); model.addAttribute("all", List.of(u)); return "hello";`,
      `<c:forEach items="\${all}" var="u">\${u.[[name|role]]}</c:forEach>`,
    ),
    "by a servlet": {
      "shop/Page.java": servlet(
        `request.setAttribute("name", v); show(request, response); --- void show(HttpServletRequest q, HttpServletResponse r) throws Exception { q.getRequestDispatcher("/WEB-INF/views/hello.jsp").forward(q, r); }`,
      ),
      [HELLO]: `\${[[requestScope|sessionScope]].name}`,
    },
  });
});

describe("a MyBatis mapper", () => {
  const CALLER = controller(
    `Books books; @GetMapping void f(String a, Query q, @RequestParam List<String> all, @RequestParam Map<String, Object> m) { books.CALL; }`,
  );
  const project = (call: string, method: string, statements?: string, more = {}) => ({
    "shop/Page.java": CALLER.replace("CALL", call),
    "shop/Query.java": file("@Data public class Query { String sort; int size; Map<String, Object> params; }"),
    "shop/Books.java": file(`import org.apache.ibatis.annotations.*;\ninterface Books { ${method}; }`),
    ...(statements && {
      "mappers/Books.xml": `<?xml version="1.0"?>\n<mapper namespace="shop.Books">\n${statements}\n</mapper>`,
    }),
    ...more,
  });
  const byName = (statements: string, more?) => project("find(a)", `void find(@Param("a") String a)`, statements, more);
  const select = (sql: string) => `<select id="find" resultType="map">SELECT * FROM book ${sql}</select>`;

  twins("sql-injection", {
    "in an annotation": project("find(a)", `@Select("SELECT * FROM book WHERE a = [[$|#]]{a}") void find(String a)`),
    "in an annotation of several texts": project(
      `find("x", a)`,
      `@Select({"SELECT * FROM book", "ORDER BY " + "\${[[c|b]]}"}) void find(@Param("b") String x, @Param("c") String y)`,
    ),
    "in a provider": project(
      "find(a)",
      `@SelectProvider(type = P.class, method = "sql") void find(String a); class P { public String sql(String a) { return "SELECT * FROM book WHERE a = [[" + a|#{a}"]]; } }`,
    ),
    "in a provider that takes a map": project(
      `find("x", a)`,
      `@SelectProvider(type = P.class, method = "sql") void find(@Param("b") String x, @Param("c") String y); class P { public static String sql(Map<String, Object> m) { return "SELECT * FROM book ORDER BY " + m.get("[[c|b]]"); } }`,
    ),
    "in an annotation's script": project(
      "find(all)",
      `@Select("<script>SELECT 1 <foreach collection='all' item='i'>[[$|#]]{i}</foreach></script>") void find(@Param("all") List<String> all)`,
    ),
    "in a file": byName(select("WHERE a LIKE [['%${a}%'|#{a}]]")),
    "a bean's text, not its number": project("find(q)", "void find(Query q)", select("ORDER BY ${[[sort|size]]}")),
    "a named bean": project("find(q)", `void find(@Param("q") Query query)`, select("ORDER BY ${q.[[sort|size]]}")),
    "a map's entry": project("find(m)", "void find(Map<String, Object> m)", select("ORDER BY [[$|#]]{sort}")),
    "a loop's item": project(
      "find(all)",
      "void find(List<String> all)",
      select(`WHERE a IN <foreach collection="list" item="i" separator=",">[[$|#]]{i}</foreach>`),
    ),
    "a bound name": byName(select(`<bind name="b" value="'%' + a + '%'"/> WHERE a LIKE [['\${b}'|#{b}]]`)),
    "in CDATA": byName(select("<![CDATA[ WHERE a < [[$|#]]{a} ]]>")),
    "not in a comment": byName(select("[[|<!--]] ORDER BY ${a} [[|-->]]")),
    "not in another statement": byName(
      `<select id="[[other|find]]">SELECT 1</select><select id='[[find|findAll]]'>SELECT \${a}</select>`,
    ),
    "under a test for constants": byName(
      select(`<if test="[[a != null|a == 'id' or a == 'title']]">ORDER BY \${a}</if>`),
    ),
    "after a test with a bracket": byName(
      `<select databaseId="h2" id="find">SELECT 1 <if test="a.length() > 0">ORDER BY [[$|#]]{a}</if></select>`,
    ),
    "in a fragment": byName(`<sql id="order">ORDER BY [[$|#]]{a}</sql>${select(`<include refid="order"/>`)}`),
    "in a fragment of another file": byName(select(`<include refid="shop.Common.order"/>`), {
      "mappers/Common.xml": `<mapper namespace="shop.Common"><sql id="order">ORDER BY [[$|#]]{a}</sql></mapper>`,
    }),
    "a fragment's property": byName(
      `<sql id="order">ORDER BY \${b}</sql>${select(`<include refid="order"><property name="b" value="[[\${a}|id]]"/></include>`)}`,
    ),
    "a statement called by its name": {
      ...byName(select("ORDER BY [[$|#]]{a}")),
      "shop/Page.java": controller(
        `org.apache.ibatis.session.SqlSession s; @GetMapping void f(String a) { s.selectList("shop.Books.find", a); }`,
      ),
    },
  });

  it("names the line that pastes", () => {
    expect(placesIn(byName(`<!-- a\r\nb -->\r\n${select("\r\nORDER BY ${a}")}`))).toEqual(["mappers/Books.xml:6"]);
  });
});
