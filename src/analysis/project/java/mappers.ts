/** MyBatis pastes what `${name}` names into a statement's text, where `#{name}` binds it. */
import { checkDepth, LimitError, MAX_SCOPE_DEPTH } from "../../../code/source/limits.js";
import { append } from "../memo.js";
import { locatorOf, matchAt, offsetOf, type Pasted, type Tag, tagAt } from "./markup.js";

interface Text {
  readonly text: string;
  readonly offset: number;
}

interface Element extends Pick<Tag, "name" | "attributes"> {
  readonly children: (Element | Text)[];
}

export interface Mapper {
  readonly path: string;
  readonly namespace: string;
  /** Its statements and fragments. An id has several when it is written for several databases. */
  readonly byId: ReadonlyMap<string, readonly Element[]>;
  lineAt(offset: number): number;
}

/** What a local name stands for: parameters' properties, or none of them if it is a constant. */
type Scope = ReadonlyMap<string, readonly Pasted["names"][]>;

const STATEMENT = /^(select|insert|update|delete|sql)$/;
const MARKUP = /<(?:!--|!\[CDATA\[|[!?]|\/?[A-Za-z])/g;
const PASTE = /(?<!\\)\$\{([^{}]*)\}/g;
/** A constant, a static member or a function is matched so as to be passed over. */
const PROPERTY = /'[^']*'|"[^"]*"|@[\w.@]*(?:\([^()]*\))?|\d\w*|([A-Za-z_][\w.]*)(\()?/g;
const EQUALITY = /([\w.]+) ?(?:==| eq ) ?(?:'[^']*'|"[^"]*")|(?:'[^']*'|"[^"]*") ?(?:==| eq |\.equals\w*\() ?([\w.]+)/g;
const LONGEST_EXPRESSION = 2000;
const CONTEXT_LENGTH = 60;
/** Elements and texts for one statement. Fragments that include each other many times would never end. */
const MOST_VISITS = 20_000;

function* piecesOf(text: string): Generator<Tag | Text> {
  for (let at = 0; at < text.length; ) {
    const { 0: mark = "", index = text.length } = matchAt(MARKUP, text, at) ?? {};
    if (index > at) yield { text: text.slice(at, index), offset: at };
    const offset = index + mark.length;
    if (mark === "") return;
    if (mark === "<![CDATA[") {
      at = offsetOf("]]>", text, offset) + "]]>".length;
      yield { text: text.slice(offset, at - "]]>".length), offset };
    } else if (/^<[!?]/.test(mark))
      at = offsetOf(">", text, mark === "<!--" ? offsetOf("-->", text, offset) : offset) + 1;
    else {
      const tag = tagAt(text, index);
      at = tag.end;
      yield tag;
    }
  }
}

/** Undefined for any other XML file. */
export function namespaceOf(text: string): string | undefined {
  for (const piece of piecesOf(text))
    if ("name" in piece) return piece.name === "mapper" ? piece.attributes.get("namespace")?.trim() : undefined;
  return undefined;
}

function elementsOf(text: string): Element[] {
  const all: Element[] = [{ name: "", attributes: new Map(), children: [] }];
  const open = [...all];
  for (const piece of piecesOf(text)) {
    const parent = open[open.length - 1];
    if ("text" in piece) parent.children.push(piece);
    else if (piece.opens) {
      const element: Element = { name: piece.name, attributes: piece.attributes, children: [] };
      parent.children.push(element);
      all.push(element);
      if (!piece.closes) checkDepth(open.push(element), MAX_SCOPE_DEPTH);
    } else {
      const depth = open.findLastIndex(({ name }) => name === piece.name);
      if (depth > 0) open.length = depth;
    }
  }
  return all;
}

export function mapperOf(path: string, text: string): Mapper {
  const byId = new Map<string, Element[]>();
  for (const element of elementsOf(text))
    if (STATEMENT.test(element.name)) append(byId, element.attributes.get("id") ?? "", element);
  const locate = locatorOf(text);
  return { path, namespace: namespaceOf(text) ?? "", byId, lineAt: (offset) => locate(offset).line };
}

/** The properties that an OGNL expression reads. */
function readsOf(expression: string, scope: Scope): Pasted["names"][] {
  return [...expression.slice(0, LONGEST_EXPRESSION).matchAll(PROPERTY)].flatMap(({ 1: dotted, 2: isCalled }) => {
    const names = dotted?.split(".").slice(0, isCalled ? -1 : undefined) ?? [];
    if (names.length === 0 || scope.get(names.join("."))?.length === 0) return [];
    return scope.get(names[0])?.map((start) => [...start, ...names.slice(1)]) ?? [names];
  });
}

/** The properties that must equal a constant for a test to hold. */
function fixedBy(written: string): string[] {
  const test = written.slice(0, LONGEST_EXPRESSION).replace(/\s+/g, " ");
  if (/!(?!=)|\bnot\b/.test(test)) return [];
  const ways = test
    .split(/ or |\|\|/)
    .map((way) => Array.from(way.matchAll(EQUALITY), (match) => match[1] ?? match[2]));
  return ways[0].filter((name) => ways.every((way) => way.includes(name)));
}

function scopeWithin({ name, attributes, children }: Element, around: Scope): Map<string, readonly Pasted["names"][]> {
  const scope = new Map(around);
  for (const fixed of fixedBy(attributes.get("test") ?? "")) scope.set(fixed, []);
  if (name === "foreach") {
    const lists = readsOf(attributes.get("collection") ?? "", around);
    scope.set(attributes.get("index") ?? "", []);
    scope.set(
      attributes.get("item") ?? "",
      lists.map((list) => [...list, "[]"]),
    );
  }
  for (const child of name === "include" ? children : []) {
    if ("text" in child) continue;
    const pastes = [...(child.attributes.get("value") ?? "").matchAll(PASTE)];
    scope.set(
      child.attributes.get("name") ?? "",
      pastes.flatMap((paste) => readsOf(paste[1], around)),
    );
  }
  return scope;
}

class Statement {
  readonly pasted: Pasted[] = [];
  private before = "";
  private visits = 0;
  private readonly open: Set<Element> = new Set();

  constructor(private readonly mappersOf: (namespace: string) => readonly Mapper[]) {}

  read(element: Element, mapper: Mapper, around: Scope): void {
    if (this.open.has(element)) return;
    checkDepth(this.open.add(element).size, MAX_SCOPE_DEPTH);
    const scope = scopeWithin(element, around);
    if (element.name === "include") this.include(element.attributes.get("refid") ?? "", mapper, scope);
    for (const child of element.children) {
      if (++this.visits > MOST_VISITS)
        throw new LimitError(`${mapper.path} has a statement of more than ${MOST_VISITS} parts`);
      if ("text" in child) this.paste(child, mapper, scope);
      else if (child.name !== "bind") this.read(child, mapper, scope);
      else scope.set(child.attributes.get("name") ?? "", readsOf(child.attributes.get("value") ?? "", scope));
    }
    this.open.delete(element);
  }

  private include(reference: string, from: Mapper, scope: Scope): void {
    const dot = reference.lastIndexOf(".");
    for (const mapper of dot < 0 ? [from] : this.mappersOf(reference.slice(0, dot)))
      for (const fragment of mapper.byId.get(reference.slice(dot + 1)) ?? [])
        if (fragment.name === "sql") this.read(fragment, mapper, scope);
  }

  private paste({ text, offset }: Text, { path, lineAt }: Mapper, scope: Scope): void {
    const upTo = (end: number): string =>
      (this.before + text.slice(Math.max(0, end - CONTEXT_LENGTH), end)).slice(-CONTEXT_LENGTH);
    for (const { 0: written, 1: expression, index } of text.matchAll(PASTE))
      for (const names of readsOf(expression, scope))
        this.pasted.push({ names, written, before: `SELECT ${upTo(index)}`, path, line: lineAt(offset + index) });
    this.before = upTo(text.length);
  }
}

/** In the statement `id` and in the fragments that it includes. */
export function pastedIn(mapper: Mapper, id: string, mappersOf: (namespace: string) => readonly Mapper[]): Pasted[] {
  const statement = new Statement(mappersOf);
  for (const element of mapper.byId.get(id) ?? [])
    if (element.name !== "sql") statement.read(element, mapper, new Map());
  return statement.pasted;
}

/** An annotation's statement, as a mapper in which its id is empty. Only one that starts with `<script>` has tags. */
export function mapperOfAnnotation(sql: string, path: string, line: number): Mapper {
  const children = /^\s*<script>/.test(sql) ? elementsOf(sql).slice(0, 1) : [{ text: sql, offset: 0 }];
  const byId = new Map([["", [{ name: "select", attributes: new Map(), children }]]]);
  return { path, namespace: "", byId, lineAt: () => line };
}
