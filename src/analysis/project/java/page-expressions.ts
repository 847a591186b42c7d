/** What an expression of JSP's language, EL, can give of the values that it reads. */

/** A variable and then its properties, of which `[]` is one that the expression computes. */
export type Read = readonly string[];

const TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[\w$]+:[\w$]+(?=\()|[\w$]+|[=!<>+]=|&&|\|\||\S/g;
/** Their results are numbers or booleans. */
const OPERATOR = /^([=!<>]=|&&|\|\||[-+*/%<>!]|empty|eq|ne|lt|gt|le|ge|not|and|or|div|mod|instanceof)$/;
const HARMLESS_FUNCTION = /:(escape|encode|for[A-Z]|length|contains|indexOf|startsWith|endsWith|html|xml|url)/i;
const CONSTANT = /^(['"\d]|(true|false|null)$)/;
const DEEPEST = 50;

/** A token, or a bracket with what it holds. */
interface Term {
  readonly text: string;
  readonly inner: Term[];
}

function termsOf(expression: string): Term[] {
  const open: Term[][] = [[]];
  for (const [text] of expression.matchAll(TOKEN)) {
    if (text === ")" || text === "]") open.length = Math.max(1, open.length - 1);
    else {
      const inner: Term[] = [];
      open[open.length - 1].push({ text, inner });
      if ((text === "(" || text === "[") && open.length < DEEPEST) open.push(inner);
    }
  }
  return open[0];
}

/** The runs of terms between separators, each with the separator that ends it. */
function split(terms: readonly Term[], separator: RegExp): { terms: Term[]; end?: string }[] {
  const parts: { terms: Term[]; end?: string }[] = [{ terms: [] }];
  for (const term of terms) {
    if (!separator.test(term.text)) parts[parts.length - 1].terms.push(term);
    else {
      parts[parts.length - 1].end = term.text;
      parts.push({ terms: [] });
    }
  }
  return parts;
}

function readsOfOperand([first, ...rest]: readonly Term[]): Read[] {
  if (!first || CONSTANT.test(first.text) || rest.some(({ text }) => OPERATOR.test(text)) || OPERATOR.test(first.text))
    return [];
  if (first.text === "(" || first.text === "[") return readsOfTerms(first.inner);
  if (first.text.includes(":")) return HARMLESS_FUNCTION.test(first.text) ? [] : readsOfTerms(rest[0]?.inner ?? []);
  const names = [first.text];
  for (const { text, inner } of rest) {
    if (text === "(") {
      const method = names.pop() ?? "";
      const property = /^get([A-Z])(.*)/.exec(method);
      if (/^(length|size|is[A-Z].*|equals.*|contains.*)$/.test(method)) return [];
      if (property) names.push(property[1].toLowerCase() + property[2]);
    } else if (text === "[")
      names.push(inner.length === 1 && /^['"]/.test(inner[0].text) ? inner[0].text.slice(1, -1) : "[]");
    else if (text !== ".") names.push(text);
  }
  return names.length > 0 ? [names] : [];
}

function readsOfTerms(terms: readonly Term[]): Read[] {
  return split(terms, /^([?:,]|\+=)$/).flatMap((part) => (part.end === "?" ? [] : readsOfOperand(part.terms)));
}

/** A test of a value, or an escaped copy, gives nothing of it. */
export function readsOf(expression: string): Read[] {
  return readsOfTerms(termsOf(expression));
}

/** What must equal one of some constants for a test to hold, as in `a == 'x' or a == 'y'`. */
export function fixedBy(test: string): Read | undefined {
  const ways = split(termsOf(test), /^(or|\|\|)$/).map(({ terms }) => {
    const sides = split(terms, /^(==|eq)$/).map((side) => side.terms);
    const hasConstant = sides.length === 2 && sides.some((side) => side.length === 1 && /^['"]/.test(side[0].text));
    return hasConstant ? sides.flatMap(readsOfOperand)[0] : undefined;
  });
  return ways.every((way) => String(way) === String(ways[0])) ? ways[0] : undefined;
}
