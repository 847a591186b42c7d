/** Cuts a JSP page into text, code, EL expressions and tags, in one pass. */
import { matchAt, offsetOf, type Tag, tagAt } from "./markup.js";

export type Piece = { readonly offset: number } & (
  | { readonly is: "text" | "el" | "scriptlet" | "expression" | "declaration"; readonly text: string }
  | ({ readonly is: "tag" } & Tag)
);

const START = /<%(?:--|[@!=])?|<\/?\w[\w-]*:|\\?\$\{/g;
const EL = /((?:[^'"{}\\]|'(?:[^'\\]|\\.){0,2000}'|"(?:[^"\\]|\\.){0,2000}"){0,2000})\}/y;
const CODE = { "<%": "scriptlet", "<%=": "expression", "<%!": "declaration" } as const;
const LIBRARY = /(?:jstl\/|jakarta\.tags\.)(core|sql)(?:_rt)?$/;

/** A directive is a tag as the XML syntax spells it, and JSTL's tags have their usual prefixes, `c` and `sql`. */
export function* piecesOf(page: string): Generator<Piece> {
  const prefixes = new Map<string, string>();
  const declare = (prefix: string = "", uri: string = ""): void => {
    const library = LIBRARY.exec(uri)?.[1];
    if (library) prefixes.set(prefix, library === "core" ? "c" : library);
  };
  let hasEl = true;
  for (let at = 0; at < page.length; ) {
    const { 0: mark = "", index = page.length } = matchAt(START, page, at) ?? {};
    const offset = index + mark.length;
    const el = hasEl && mark === "${" ? matchAt(EL, page, offset) : null;
    const isText = mark.endsWith("{") && !el;
    yield { is: "text", text: page.slice(at, isText ? offset : index), offset: at };
    at = offset + (el?.[0].length ?? 0);
    if (el) yield { is: "el", text: el[1], offset: index };
    else if (mark === "<%--") at = offsetOf("--%>", page, offset) + "--%>".length;
    else if (mark === "<%" || mark === "<%=" || mark === "<%!") {
      at = offsetOf("%>", page, offset) + "%>".length;
      yield { is: CODE[mark], text: page.slice(offset, at - "%>".length), offset };
    } else if (mark[0] === "<") {
      const tag = tagAt(page, index);
      const { attributes, end } = tag;
      const name =
        mark === "<%@" ? `jsp:directive.${tag.name}` : tag.name.replace(/^[^:]*/, (own) => prefixes.get(own) ?? own);
      if (name === "jsp:directive.taglib") declare(attributes.get("prefix"), attributes.get("uri"));
      for (const [key, uri] of attributes) if (key.startsWith("xmlns:")) declare(key.slice("xmlns:".length), uri);
      if (attributes.get("isELIgnored") === "true") hasEl = false;
      const is = tag.closes ? undefined : Object.values(CODE).find((each) => name === `jsp:${each}`);
      at = is ? offsetOf(`</${name}`, page, end) : end;
      yield is ? { is, text: codeIn(page.slice(end, at)), offset: end } : { is: "tag", ...tag, name, offset: index };
    }
  }
}

const ENTITIES: Readonly<Record<string, string>> = {
  "&lt;": "<",
  "&gt;": ">",
  "&amp;": "&",
  "&amp;&amp;": "&&",
  "&lt;=": "<=",
  "&gt;=": ">=",
  "&quot;": '"',
};

/** Padded, so that each token keeps its column. */
function codeIn(element: string): string {
  const marks = element.includes("<![CDATA[") ? /<!\[CDATA\[|\]\]>/g : /&amp;&amp;|&[lg]t;=?|&amp;|&quot;/g;
  return element.replace(marks, (mark) => (ENTITIES[mark] ?? "").padEnd(mark.length));
}
