/** What JSP pages and MyBatis' mappers share: tags, lines, and values that are pasted by name. */

export interface Tag {
  readonly name: string;
  readonly attributes: ReadonlyMap<string, string>;
  readonly opens: boolean;
  readonly closes: boolean;
  /** The offset after it. */
  readonly end: number;
}

/** A value that a statement or a page takes in as it is. */
export interface Pasted {
  /** A parameter's name, and then its properties. `[]` is any element. */
  readonly names: readonly string[];
  readonly written: string;
  /** The text before it. */
  readonly before: string;
  readonly path: string;
  readonly line: number;
}

const NAME = /<(\/|%@\s*)?([\w:.-]*)/y;
const ATTRIBUTE = /\s*([\w:.-]+)\s*=\s*(["'])/y;
const TAG_END = /\s*([/%?]?)>/y;

export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Where `end` next stands, or where the text ends. */
export function offsetOf(end: string, text: string, from: number): number {
  const found = text.indexOf(end, from);
  return found < 0 ? text.length : found;
}

/** The tag or JSP directive at a `<`. A broken one ends where it stops making sense, so no text is read twice. */
export function tagAt(text: string, offset: number): Tag {
  const [start, mark, name] = matchAt(NAME, text, offset) as RegExpExecArray;
  const attributes = new Map<string, string>();
  let at = offset + start.length;
  for (let next = matchAt(ATTRIBUTE, text, at); next; next = matchAt(ATTRIBUTE, text, at)) {
    const first = at + next[0].length;
    const last = offsetOf(next[2], text, text.startsWith("<%=", first) ? offsetOf("%>", text, first) : first);
    attributes.set(next[1], text.slice(first, last));
    at = Math.min(last + 1, text.length);
  }
  const [ending = "", slash] = matchAt(TAG_END, text, at) ?? [];
  return { name, attributes, opens: mark !== "/", closes: mark === "/" || slash === "/", end: at + ending.length };
}

/** Gives the line and column of an offset, each counted from 1. */
export function locatorOf(text: string): (offset: number) => { line: number; column: number } {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle;
    }
    return { line: low + 1, column: offset - starts[low] + 1 };
  };
}
