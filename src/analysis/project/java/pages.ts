/** A JSP page as the tokens of a class, each with its place in the page. */
import type { Token } from "../../../code/source/syntax.js";
import { TokenRun } from "../../../code/source/tokens/run.js";
import { tokensOf } from "../../ir/java/tokens.js";

const OPENING =
  `public void page(javax.servlet.http.HttpServletRequest request, javax.servlet.http.HttpServletResponse response,
  javax.servlet.http.HttpSession session, javax.servlet.jsp.PageContext pageContext, javax.servlet.ServletContext application) {
  java.io.PrintWriter out = response.getWriter();`.replaceAll("\n", "");
const PIECE =
  /<%--[\s\S]*?(?:--%>|$)|<%(?<mark>[@!=]?)(?<code>[\s\S]*?)(?:%>|$)|<jsp:(?<element>scriptlet|expression|declaration)>(?<content>[\s\S]*?)(?:<\/jsp:\k<element>>|$)|<(?<tag>\w+:[\w.]+)(?<attributes>(?:\s+[\w:-]+\s*=\s*(?:"(?:<%=.*?%>|[^"])*"|'(?:<%=.*?%>|[^'])*'))*)\s*\/?>|(?<!\\)\$\{(?<el>[^}\n]*)\}/g;
const ATTRIBUTE = /([\w:-]+)\s*=\s*("(?:<%=.*?%>|[^"])*"|'(?:<%=.*?%>|[^'])*')/gs;
const MARKS: Readonly<Record<string, string>> = { scriptlet: "", expression: "=", declaration: "!" };
const INPUTS: Readonly<Record<string, string>> = {
  param: "getParameter",
  paramValues: "getParameterValues",
  header: "getHeader",
  headerValues: "getHeaders",
  requestScope: "getAttribute",
};
/** The tags that do something with an attribute other than print it safely. */
const ACTIONS: Readonly<Record<string, readonly [attribute: string, call: string]>> = {
  "c:redirect": ["url", "response.sendRedirect"],
  "c:import": ["url", "pageContext.include"],
  "jsp:include": ["page", "pageContext.include"],
  "jsp:forward": ["page", "pageContext.forward"],
  "sql:query": ["sql", "((java.sql.Statement) application).execute"],
  "sql:update": ["sql", "((java.sql.Statement) application).execute"],
};
const CONTEXT_LENGTH = 80;

export function isPage(path: string): boolean {
  return /\.jsp[fx]?$/i.test(path);
}

/** The Java for what an EL expression can give of the request. A test of it, or an escaped copy, gives nothing. */
function inputsOf(expression: string, variables: ReadonlySet<string>): string {
  const given = expression
    .replace(/\w+:(escape|encode|for|length|contains|html|xml|url)\w*\((?:[^()]|\([^()]*\))*\)/gi, "0")
    .replace(/^[^?]*\?/, "");
  if (/[=!<>]=|[<>*/%]|\b(empty|eq|ne|lt|gt|le|ge|not|and|or)\b/.test(given.replace(/'[^']*'|"[^"]*"/g, "")))
    return '""';
  const reads = [...given.matchAll(/(?<![.\w'"])(\w+)(?:\.(\w+)|\[['"]([^'"]*)['"]\])?((?:\.\w+)*)/g)].flatMap(
    ([, name, member, key, rest]) => {
      if (variables.has(name)) return `_${name}`;
      if (name === "cookie") return "request.getCookies()";
      if (name === "pageContext" && member === "request" && rest)
        return `request.get${rest[1].toUpperCase()}${rest.slice(2).split(".")[0]}()`;
      return Object.hasOwn(INPUTS, name) ? `request.${INPUTS[name]}(${JSON.stringify(member ?? key ?? "")})` : [];
    },
  );
  return ['""', ...reads].join(" + ");
}

/** An attribute's value, with its expressions spelt as Java. */
function attributeOf(value: string, variables: ReadonlySet<string>): string {
  const parts = value
    .split(/(<%=.*?%>|\$\{[^}]*\})/s)
    .map((part, at) =>
      at % 2 === 0
        ? JSON.stringify(part)
        : `(${part[0] === "$" ? inputsOf(part.slice(2, -1), variables) : part.slice(3, -2)})`,
    );
  return parts.join(" + ");
}

export function pageTokens(text: string): TokenRun {
  const [imports, members, body]: Token[][] = [[], [], []];
  const variables = new Set<string>();
  let [line, lineStart, passed] = [1, 0, 0];
  /** Code that the page spells out keeps its own lines. */
  const add = (to: Token[], code: string, offset: number, isSpelt: boolean = false): void => {
    for (; passed < offset; passed++)
      if (text[passed] === "\n" || (text[passed] === "\r" && text[passed + 1] !== "\n"))
        [line, lineStart] = [line + 1, passed + 1];
    for (const token of tokensOf(code).tokens) {
      const [down, right] = isSpelt ? [token.line - 1, token.column] : [0, 1];
      const column = down === 0 ? offset - lineStart + right : right;
      to.push({ ...token, offset, line: line + down, endLine: line + down, column });
    }
  };
  add(body, OPENING, 0);
  for (const { groups = {}, index, 0: whole } of text.matchAll(PIECE)) {
    const { code = groups.content, element, tag, attributes = groups.code ?? "", el } = groups;
    const mark = element ? MARKS[element] : groups.mark;
    const values = new Map(
      Array.from(tag || mark === "@" ? attributes.matchAll(ATTRIBUTE) : [], ([, name, value]) => [
        name,
        value.slice(1, -1),
      ]),
    );
    const context = JSON.stringify(
      text.slice(Math.max(0, index - CONTEXT_LENGTH), index).replace(/<%.*?%>|^.*%>/gs, ""),
    );
    const print = (value: string): void => add(body, `out.print(${context} + ${value});`, index);
    if (mark === "@" || tag === "jsp:directive.page") {
      for (const name of values.get("import")?.split(",") ?? []) add(imports, `import ${name};`, index);
      if (values.has("contentType"))
        add(body, `response.setContentType(${JSON.stringify(values.get("contentType"))});`, index);
    } else if (code !== undefined) {
      const start = index + whole.indexOf(code, 2);
      if (mark === "=") add(body, `out.print(${context} + (`, index);
      add(
        mark === "!" ? members : body,
        code.replace(/<!\[CDATA\[|\]\]>/g, (each) => " ".repeat(each.length)),
        start,
        true,
      );
      if (mark === "=") add(body, "));", start + code.length);
    } else if (el !== undefined) {
      const value = inputsOf(el, variables);
      if (value !== '""') print(value);
    } else if (tag) {
      const given = (name: string): string => attributeOf(values.get(name) ?? "", variables);
      const [variable, action] = [values.get("var"), Object.hasOwn(ACTIONS, tag) ? ACTIONS[tag] : undefined];
      if (action) add(body, `${action[1]}(${given(action[0])});`, index);
      else if (tag === "c:out" && values.get("escapeXml") === "false") print(given("value"));
      else if (/^c:(set|forEach)$/.test(tag) && variable && /^\w+$/.test(variable)) {
        add(body, `String _${variable} = ${given(tag === "c:set" ? "value" : "items")};`, index);
        variables.add(variable);
      }
    }
  }
  add(body, "}", Math.max(passed, text.trimEnd().length - 1));
  return new TokenRun([...imports, ...members, ...body]);
}
