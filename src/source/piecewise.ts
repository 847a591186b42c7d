import type { BodyParser, GrammarNode, GrammarTree } from "./grammar.js";
import { LimitError, MAX_SYNTAX_DEPTH } from "./limits.js";
import type { Rendered } from "./rendering.js";

/** Offsets into a rendered text. `end` is the one after the last character. */
interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** A body with one `;` in place of each run of plain statements. */
interface Outline {
  readonly text: string;
  /** For each offset in the text, the one in the whole body. */
  readonly origins: readonly number[];
  /** By the offset of their `;`. */
  readonly runs: ReadonlyMap<number, readonly Stretch[]>;
}

/** In characters. Longer texts seldom come twice. */
const LONGEST_KEPT = 200;
const MOST_KEPT = 10_000;
/** A statement of the longest length that lies no deeper than this is within the limit on depth. */
const DEEPEST_RUN = MAX_SYNTAX_DEPTH - 2 * LONGEST_KEPT;
const BLOCK_OPENING = "{ ";
/** Text up to a `;` that is, or may be, only part of a statement. */
const NOT_PLAIN = /^(?:;|while )|\b(?:else|do|case|default)\b/;
/** The grammars allow fewer things after a `case` than in a block. */
const FOLLOWS_CASE = /_statement$|^declaration$/;

/** Statements with no braces that follow a brace or another statement. */
function plainStatements(text: string): Stretch[] {
  const statements: Stretch[] = [];
  let brackets = 0;
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === "(") brackets++;
    else if (character === ")") brackets--;
    else if (character === "{" || character === "}") start = brackets === 0 ? at + 1 : -1;
    else if (character === ";" && brackets === 0) {
      while (text[start] === " ") start++;
      const isShort = start > 0 && at - start < LONGEST_KEPT;
      if (isShort && !text.startsWith(" else", at + 1) && !NOT_PLAIN.test(text.slice(start, at + 1))) {
        statements.push({ start, end: at + 1 });
      }
      start = at + 1;
    }
  }
  return statements;
}

function outlineOf(whole: string): Outline {
  const origins: number[] = [];
  const runs = new Map<number, Stretch[]>();
  let text = "";
  let done = 0;
  let run: Stretch[] | undefined;
  function copyThrough(last: number): void {
    text += whole.slice(done, last);
    for (let at = done; at <= last; at++) origins.push(at);
  }
  for (const statement of plainStatements(whole)) {
    if (run && statement.start <= done + 1) run.push(statement);
    else {
      copyThrough(statement.start);
      run = [statement];
      runs.set(text.length, run);
      text += ";";
    }
    done = statement.end;
  }
  copyThrough(whole.length);
  return { text, origins, runs };
}

/** A copy of a tree of offsets, moved by `shift`, with tokens for its offsets. */
function placed(node: GrammarNode, shift: number, input: Rendered): GrammarNode {
  return {
    type: node.type,
    field: node.field,
    first: input.firstTokenAt[node.first + shift],
    last: input.lastTokenAt[node.last + shift],
    children: node.children.length === 0 ? node.children : node.children.map((child) => placed(child, shift, input)),
  };
}

/**
 * Parses a C or C++ body's plain statements apart from its outline. With every name spelt `x`, most statements have been met
 * before, and copying a tree is much cheaper than parsing. What is remembered affects only the time taken.
 */
export class PiecewiseParser implements BodyParser {
  /** Trees whose spans are offsets into their text; null for a text with an error. */
  private readonly known = new Map<string, GrammarNode | null>();
  private offsets = new Int32Array(0);

  constructor(private readonly parser: BodyParser) {}

  parse(input: Rendered): GrammarTree | undefined {
    const root = this.assemble(input);
    // Recovery from an error depends on all that surrounds it.
    return root ? { root, hasError: false } : this.parser.parse(input);
  }

  /** Undefined unless every piece parses cleanly and finds its place. */
  private assemble(input: Rendered): GrammarNode | undefined {
    const { text, origins, runs } = outlineOf(input.text);
    const outline = this.treeOf(text);
    if (!outline) return undefined;
    let unplaced = runs.size;

    const fill = (node: GrammarNode, depth: number): GrammarNode => {
      const children: GrammarNode[] = [];
      for (const child of node.children) {
        const isItem = child.type === "expression_statement" && child.field === null && depth < DEEPEST_RUN;
        const run = isItem ? runs.get(child.first) : undefined;
        if (!run) children.push(fill(child, depth + 1));
        else if (run.every((statement) => this.addStatement(children, node.type, statement, input))) unplaced--;
      }
      const [first, last] = [input.firstTokenAt[origins[node.first]], input.lastTokenAt[origins[node.last]]];
      return { type: node.type, field: node.field, first, last, children };
    };
    const root = fill(outline, 0);
    return unplaced === 0 ? root : undefined;
  }

  private addStatement(siblings: GrammarNode[], parent: string, { start, end }: Stretch, input: Rendered): boolean {
    const items = this.treeOf(`${BLOCK_OPENING}${input.text.slice(start, end)} }`)?.children[0].children;
    if (items?.length !== 1 || (parent !== "compound_statement" && !FOLLOWS_CASE.test(items[0].type))) return false;
    siblings.push(placed(items[0], start - BLOCK_OPENING.length, input));
    return true;
  }

  private treeOf(text: string): GrammarNode | null {
    let root = this.known.get(text);
    if (root !== undefined) return root;
    root = this.parseToOffsets(text);
    if (this.known.size === MOST_KEPT) this.known.clear();
    if (text.length <= LONGEST_KEPT) this.known.set(text, root);
    return root;
  }

  private parseToOffsets(text: string): GrammarNode | null {
    if (this.offsets.length <= text.length) this.offsets = new Int32Array(2 * text.length + 1).map((_, at) => at);
    try {
      const tree = this.parser.parse({ text, firstTokenAt: this.offsets, lastTokenAt: this.offsets });
      return tree?.hasError === false ? tree.root : null;
    } catch (error) {
      if (error instanceof LimitError) return null;
      throw error;
    }
  }
}
