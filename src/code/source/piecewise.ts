import { assemble } from "./assembly.js";
import type { BodyParser, GrammarNode, GrammarTree } from "./grammar.js";
import { LimitError } from "./limits.js";
import type { Rendered } from "./rendering.js";

/** In characters. Longer texts seldom come twice. */
const LONGEST_KEPT = 200;
const MOST_KEPT = 20_000;
const BLOCK_OPENING = "{ ";

/**
 * Parses a C or C++ body statement by statement. With every name spelt `x`, most statements have been met before, and
 * copying a tree is much cheaper than parsing. What is remembered affects only the time taken.
 */
export class PiecewiseParser implements BodyParser {
  /** Trees whose spans are offsets into their text; null for a text that is not one clean statement. */
  private readonly known = new Map<string, GrammarNode | null>();
  private offsets = new Int32Array(0);

  constructor(private readonly parser: BodyParser) {}

  parse(input: Rendered): GrammarTree | undefined {
    const root = assemble(input, this);
    // Recovery from an error depends on all that surrounds it.
    return root ? { root, hasError: false } : this.parser.parse(input);
  }

  statementIn(text: string): GrammarNode | null {
    let statement = this.known.get(text);
    if (statement !== undefined) return statement;
    statement = this.parseInBlock(`${BLOCK_OPENING}${text} }`);
    if (this.known.size === MOST_KEPT) this.known.clear();
    if (text.length <= LONGEST_KEPT) this.known.set(text, statement);
    return statement;
  }

  private parseInBlock(text: string): GrammarNode | null {
    if (this.offsets.length <= text.length) {
      this.offsets = new Int32Array(2 * text.length + 1).map((_, at) => at - BLOCK_OPENING.length);
    }
    try {
      const tree = this.parser.parse({ text, firstTokenAt: this.offsets, lastTokenAt: this.offsets });
      const items = tree?.hasError === false ? tree.root.children[0].children : [];
      return items.length === 1 ? items[0] : null;
    } catch (error) {
      if (error instanceof LimitError) return null;
      throw error;
    }
  }
}
