/** A JSP page as the tokens of a class, each with its place in the page. */
import type { Token } from "../../../code/source/syntax.js";
import { PackedRun } from "../../ir/java/packed-run.js";
import { tokenListOf } from "../../ir/java/tokens.js";
import { locatorOf, type Pasted, type Tag } from "./markup.js";
import { fixedBy, type Read, readsOf } from "./page-expressions.js";
import { type Piece, piecesOf } from "./page-pieces.js";

const OPENING = `public void page(javax.servlet.http.HttpServletRequest request, javax.servlet.http.HttpServletResponse response,
  javax.servlet.http.HttpSession session, javax.servlet.jsp.PageContext pageContext, javax.servlet.ServletContext application) {
  java.io.PrintWriter out = response.getWriter();`;
const IMPORTS = "import javax.servlet.*; import javax.servlet.http.*; import javax.servlet.jsp.*;";
/** A test whose answer is not known. */
const PERHAPS = "request.isSecure()";
const QUERY = "((java.sql.Statement) application).execute";
const INPUTS: ReadonlyMap<string, string> = new Map([
  ["param", "getParameter"],
  ["paramValues", "getParameterValues"],
  ["header", "getHeader"],
  ["headerValues", "getHeaders"],
]);
/** The tags that do something with an attribute other than print it safely. */
const ACTIONS: ReadonlyMap<string, readonly [attribute: string, call: string]> = new Map([
  ["c:redirect", ["url", "response.sendRedirect"]],
  ["c:import", ["url", "pageContext.include"]],
  ["jsp:include", ["page", "pageContext.include"]],
  ["jsp:forward", ["page", "pageContext.forward"]],
  ["sql:query", ["sql", QUERY]],
  ["sql:update", ["sql", QUERY]],
]);
const CONTEXT_LENGTH = 160;
const MOST_ALIASES = 8;

export function isPage(path: string): boolean {
  return /\.jsp[fx]?$/i.test(path);
}

function accessor(verb: string, property: string): string {
  return verb + property.replace(/\W/g, "").replace(/^./, (first) => first.toUpperCase());
}

/** An open tag whose end matters. */
interface Block {
  readonly name: string;
  /** The Java that its end stands for. */
  readonly end: string;
  /** Its body is not shown, but given to this call or assignment. */
  readonly taker?: string;
  readonly fixed?: string;
}

class Page {
  readonly shown: Omit<Pasted, "path">[] = [];
  private readonly imports: Token[] = [];
  private readonly members: Token[] = [];
  private readonly body: Token[] = [];
  private readonly locate: ReturnType<typeof locatorOf>;
  /** EL's variables, each with what it may hold of the attributes that the page is given. */
  private readonly variables: Map<string, readonly Read[]> = new Map();
  private readonly beans: Set<string> = new Set();
  private readonly open: Block[] = [];
  private before = "";
  private offset = 0;

  constructor(text: string) {
    this.locate = locatorOf(text);
    for (const piece of piecesOf(text)) {
      this.offset = piece.offset;
      this.read(piece);
    }
    this.offset = Math.max(0, text.trimEnd().length - 1);
    this.add(`${this.open.map(({ end }) => end).join("")}}`);
  }

  tokens(): PackedRun {
    const start: Token[] = [];
    this.offset = 0;
    this.add(IMPORTS, this.imports);
    this.add(OPENING + Array.from(this.variables.keys(), (name) => `String _${name} = "";`).join(""), start);
    return new PackedRun([...this.imports, ...this.members, ...start, ...this.body]);
  }

  /** Code that the page spells out keeps its own places. All other code stands where its piece starts. */
  private add(code: string, to: Token[] = this.body, isSpelt: boolean = false): void {
    for (const { kind, text, offset: within } of tokenListOf(code)) {
      const offset = this.offset + (isSpelt ? within : 0);
      const { line, column } = this.locate(offset);
      to.push({ kind, text, offset, line, endLine: line, column });
    }
  }

  private read(piece: Piece): void {
    if (piece.is === "tag") {
      if (piece.opens) this.start(piece);
      if (piece.closes && this.open.at(-1)?.name === piece.name) this.add(this.open.pop()?.end ?? "");
    } else if (piece.is === "text") this.before = (this.before + piece.text).slice(-CONTEXT_LENGTH);
    else if (piece.is === "el") this.show(`\${${piece.text}}`, readsOf(piece.text));
    else {
      if (piece.is === "expression") this.add(`${this.output()} (`);
      this.add(piece.text, piece.is === "declaration" ? this.members : this.body, true);
      this.offset += piece.text.length;
      if (piece.is === "expression") this.add("));");
    }
  }

  /** The start of a statement that takes what the page gives at this point. */
  private output(): string {
    return `${this.open.at(-1)?.taker ?? "out.print"}(${JSON.stringify(this.before)} +`;
  }

  private show(written: string, all: readonly Read[]): void {
    const reads = all.filter((read) => this.open.at(-1)?.fixed !== String(read));
    if (reads.length > 0) this.add(`${this.output()} ${this.javaOf(reads)});`);
    for (const names of this.open.at(-1)?.taker ? [] : this.attributesOf(reads))
      this.shown.push({ names, written, before: this.before, line: this.locate(this.offset).line });
  }

  private attributesOf(reads: readonly Read[]): Read[] {
    return reads.flatMap(([name, ...rest]) => {
      if (name === "requestScope") return rest.length > 0 ? [rest] : [];
      return this.variables.get(name)?.map((start) => [...start, ...rest]) ?? [[name, ...rest]];
    });
  }

  private javaOf(reads: readonly Read[]): string {
    const values = reads.map(([name, ...rest]) => {
      const getters = (names: Read): string => names.map((each) => `.${accessor("get", each)}()`).join("");
      const key = JSON.stringify(rest[0] ?? "");
      if (INPUTS.has(name)) return `request.${INPUTS.get(name)}(${key})`;
      if (name === "cookie") return `request.getCookies()[0]${getters(rest.slice(1))}`;
      if (name === "requestScope") return `request.getAttribute(${key})`;
      if (name === "pageContext") return rest[0] === "request" ? `request${getters(rest.slice(1))}` : '""';
      if (this.beans.has(name)) return name + getters(rest);
      const [own, ...others] = name === "pageScope" ? rest : [name, ...rest];
      if (this.variables.has(own)) return `_${own}`;
      return ["pageContext", "request"]
        .map((holder) => `${holder}.getAttribute(${JSON.stringify(own ?? "")})${getters(others)}`)
        .join(" + ");
    });
    return values.length === 0 ? "String.valueOf(page)" : values.join(" + ");
  }

  private valueOf(attribute: string = ""): string {
    const parts = Array.from(piecesOf(attribute), (piece) => {
      if (piece.is === "el") return this.javaOf(readsOf(piece.text));
      return piece.is === "expression" ? `(${piece.text}\n)` : JSON.stringify(piece.is === "text" ? piece.text : "");
    });
    return ['""', ...parts].join(" + ");
  }

  private enter(name: string, code: string, own: Omit<Block, "name">): void {
    this.add(code);
    this.open.push({ ...this.open.at(-1), name, ...own });
  }

  private assign(variable: string, attribute: string | undefined, isElement: boolean): string {
    const code = `_${variable} = ${this.valueOf(attribute)};`;
    const held = this.attributesOf(readsIn(attribute)).map((read) => (isElement ? [...read, "[]"] : read));
    const kept = this.open.length > 0 && !isElement ? (this.variables.get(variable) ?? []) : [];
    this.variables.set(variable, [...held, ...kept].slice(0, MOST_ALIASES));
    return code;
  }

  private start({ name, attributes }: Tag): void {
    const named = (attribute: string): string | undefined => /^\w+$/.exec(attributes.get(attribute) ?? "")?.[0];
    const [variable, value, action] = [named("var"), attributes.get("value"), ACTIONS.get(name)];
    if (action && attributes.has(action[0])) this.add(`${action[1]}(${this.valueOf(attributes.get(action[0]))});`);
    else if (action?.[1] === QUERY) this.enter(name, "", { end: "", taker: QUERY });
    else if (name === "jsp:directive.page") this.direct(attributes);
    else if (name === "c:out" && attributes.get("escapeXml")?.toLowerCase() === "false") {
      if (value?.startsWith("<%=")) this.add(`${this.output()} ${this.valueOf(value)});`);
      else this.show(value ?? "", readsIn(value));
    } else if (name === "c:set" && variable) {
      this.add(this.assign(variable, value, false));
      if (value === undefined) this.enter(name, "", { end: "", taker: `_${variable} += ` });
    } else if (/^c:for(Each|Tokens)$/.test(name)) {
      const element = variable ? this.assign(variable, attributes.get("items"), true) : "";
      this.enter(name, `while (${PERHAPS}) { ${element}`, { end: "}" });
    } else if (/^c:(if|when|otherwise)$/.test(name)) {
      const fixed = fixedBy(attributes.get("test")?.trim().slice("${".length, -1) ?? "");
      this.enter(name, `if (${PERHAPS}) {`, fixed ? { end: "}", fixed: String(fixed) } : { end: "}" });
    } else if (/^jsp:(useBean|[gs]etProperty)$/.test(name))
      this.useBean(name, named("id") ?? named("name"), attributes);
  }

  private direct(attributes: Tag["attributes"]): void {
    for (const name of attributes.get("import")?.split(/[,;]/) ?? [])
      if (name.trim()) this.add(`import ${name};`, this.imports);
    if (attributes.has("contentType"))
      this.add(`response.setContentType(${JSON.stringify(attributes.get("contentType"))});`);
  }

  private useBean(tag: string, bean: string | undefined, attributes: Tag["attributes"]): void {
    const property = attributes.get("property") ?? "";
    const input = `request.getParameter(${JSON.stringify(attributes.get("param") ?? property)})`;
    if (bean === undefined) return;
    if (tag === "jsp:useBean") {
      this.beans.add(bean);
      this.add(
        `${attributes.get("type") ?? attributes.get("class") ?? "Object"} ${bean} = pageContext.getAttribute("${bean}");`,
      );
    } else if (tag === "jsp:getProperty") this.show(`${bean}.${property}`, [[bean, property]]);
    else if (property === "*") this.add(`${bean} = ${input};`);
    else
      this.add(
        `${bean}.${accessor("set", property)}(${attributes.has("value") ? this.valueOf(attributes.get("value")) : input});`,
      );
  }
}

function readsIn(attribute: string = ""): Read[] {
  return [...piecesOf(attribute)].flatMap((piece) => (piece.is === "el" ? readsOf(piece.text) : []));
}

export function pageTokens(text: string): PackedRun {
  return new Page(text).tokens();
}

/** What a page shows unescaped of the attributes that a servlet or a controller gives it. */
export function shownIn(path: string, text: string): Pasted[] {
  return new Page(text).shown.map((each) => ({ ...each, path }));
}
