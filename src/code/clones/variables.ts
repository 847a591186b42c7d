import type { Call, Syntax, Variable } from "../source/syntax.js";
import { descendants, type Subject } from "./subject.js";
import { isScalar, typeOf } from "./value-types.js";

/** Well-known macros that take a field's name, which may be a local's too. */
const TAKES_FIELD = /offsetof|container_of|_entry|^(?:S?LIST|S?TAILQ|SIMPLEQ|CIRCLEQ|RB|SPLAY)_/i;
const BEFORE_OTHER_NAME = new Set([".", "->", "::", "goto", "struct", "union", "enum"]);

export interface Variables {
  /** The tokens that name each variable. */
  readonly mentions: ReadonlyMap<Variable, ReadonlySet<number>>;
  /** Whether a name may be used where the tree does not show it, or matters for its spelling. */
  isPinned(name: string): boolean;
}

export function findVariables(subject: Subject): Variables {
  const { source, tokens, file } = subject;
  const mentions = new Map<Variable, Set<number>>();
  const explained = new Set<number>();
  const pinned = new Set(subject.hidden);
  const pin = (node: Syntax): void => {
    for (let at = node.first; at <= node.last; at++) pinned.add(tokens[at].text);
  };
  const mention = (variable: Variable, at: number): void => {
    mentions.set(variable, (mentions.get(variable) ?? new Set<number>()).add(at));
    explained.add(at);
  };

  for (const node of [...source.parameters, ...descendants(source.body)]) {
    if (node.kind === "declarator") {
      mention(node.variable, node.variable.token);
      // `T name(a)` may declare a function, or be a call after a macro.
      if (subject.language === "c" && subject.text(node.variable.token + 1) === "(") pinned.add(node.variable.name);
    } else if (node.kind === "name") {
      if (node.variable) mention(node.variable, node.first);
      else if (subject.text(node.first + 1) === "(") explained.add(node.first);
      if (node.variable && subject.text(node.first + 1) === "(" && subject.text(node.variable.token + 1) === "(")
        pin(node);
    } else if (node.kind === "call") {
      if (!subject.java) for (const argument of spelledArguments(subject, node)) pin(argument);
    } else if (node.kind === "case") {
      // An enum's constant needs no qualifier here, and a pattern's scope depends on the flow.
      pin(node);
    } else if (node.kind === "binary" && node.operator === "instanceof") pin(node.right);
  }
  tokens.forEach(({ kind, text }, at) => {
    if (kind !== "identifier" || explained.has(at)) return;
    const before = subject.text(at - 1);
    if (BEFORE_OTHER_NAME.has(before) && !(subject.java && before === "->")) return;
    if (!subject.java || subject.text(at + 1) !== "(") pinned.add(text);
  });

  const record =
    subject.java && source.owners.at(-1) === source.name && file.original.includes(`record ${source.name}`);
  if (record || file.macros.isMacro(source.name))
    for (const { variable } of source.parameters) pinned.add(variable.name);

  const fragments: string[] = [];
  for (const name of new Set([...subject.hidden, ...tokens.map((token) => token.text)])) {
    if (!file.macros.isDefined(name)) continue;
    pinned.add(name);
    for (const word of file.macros.expansion(name)) pinned.add(word);
    if (file.macros.pastes(name)) fragments.push(name);
  }
  // Included text and pasted tokens can spell any name.
  const all = fragments.length > 0 || pinned.has("#include");
  return { mentions, isPinned: (name) => all || pinned.has(name) };
}

/** The arguments that a macro turns into strings, or may use as names of fields. */
function spelledArguments(subject: Subject, { callee, arguments: values }: Call): readonly Syntax[] {
  if (callee.kind !== "name") return [];
  const { macros } = subject.file;
  if (macros.isDefined(callee.text)) {
    const words = macros.expansion(callee.text);
    if (words.has("#") || words.has("assert")) return values;
    if (words.has(".") || words.has("->") || words.has("offsetof")) return values.filter(({ kind }) => kind === "name");
  }
  if (callee.text === "assert") return values;
  const takesField = TAKES_FIELD.test(callee.text) || values.some(({ kind }) => kind === "type");
  return takesField && values.length > 1 ? values.slice(-1).filter(({ kind }) => kind === "name") : [];
}

const PRIVATE = new WeakMap<Subject, ReadonlySet<Variable>>();

/** Nothing but its own name can read or write the variable. */
export function isPrivate(subject: Subject, variable: Variable): boolean {
  const found = PRIVATE.get(subject) ?? privateVariables(subject);
  PRIVATE.set(subject, found);
  return found.has(variable);
}

function privateVariables(subject: Subject): Set<Variable> {
  const { mentions, isPinned } = findVariables(subject);
  const found = new Set(
    [...mentions.keys()].filter(({ name, storage, type }) => {
      if (subject.java) return true;
      return storage !== "static" && !type.reference && type.dimensions === 0 && !isPinned(name);
    }),
  );
  if (subject.java) return found;
  const release = (node: Syntax | undefined): void => {
    if (!node) return;
    for (const inner of descendants(node)) if (inner.kind === "name" && inner.variable) found.delete(inner.variable);
  };
  const bind = (node: Syntax | undefined): void => {
    // A reference can bind to any of these, but not to a computed value.
    if (node && /^(?:name|conditional|assignment|update|cast)$/.test(node.kind)) release(node);
  };
  for (const node of descendants(subject.source.body)) {
    if ((node.kind === "unary" && node.operator === "&") || node.kind === "lambda" || node.kind === "opaque")
      release(node);
    else if (subject.isMacroCall(node)) release(node);
    else if (node.kind === "member" && !node.arrow) bind(node.object);
    else if (subject.language !== "cpp") continue;
    else if (node.kind === "call" || node.kind === "new") node.arguments.forEach(bind);
    else if (node.kind === "list") node.items.forEach(bind);
    else if (node.kind === "declarator") {
      if (node.variable.type.reference || !isScalar(node.variable.type, false)) bind(node.value);
    } else if (node.kind === "assignment") {
      if (!isScalar(typeOf(node.target, false), false)) bind(node.value);
    } else if (node.kind === "binary" && /^(?:>>|&|,)$/.test(node.operator)) bind(node.right);
  }
  return found;
}
