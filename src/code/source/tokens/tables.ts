import { MAX_TABLE_TOKENS } from "../limits.js";
import type { Token } from "../syntax.js";

/** More tokens than this with no semicolon are a table of data. */
export const LONGEST_STATEMENT = 1000;
/** A list keeps this many items, so the parameters of a function that follows a table stay whole. */
const KEPT_ITEMS = 32;

/**
 * Drops the items of a file's tables once they are past `MAX_TABLE_TOKENS` in all. No analysis reads them, and a token
 * takes a hundred times the memory of its text. An item is whole brackets and holds no semicolon, so the code around it
 * reads the same.
 */
export class TableTrimmer {
  /** The offsets of the tokens after which some were dropped, ascending. */
  readonly gaps: number[] = [];
  /** For each bracket that is open, where its present item starts and how many came before. */
  private lists: { start: number; items: number }[] = [];
  private statement = -1;
  private isEnum = false;
  private seen = 0;

  constructor(private readonly tokens: Token[]) {}

  /** Call for each new token of the long statement that starts at `statement`. Tokens before `fixed` stay. */
  trim(statement: number, fixed: number): void {
    const { tokens } = this;
    if (statement !== this.statement) this.begin(statement);
    if (this.isEnum) return;
    this.seen++;
    const { lists } = this;
    const { text } = tokens[tokens.length - 1];
    if (text === "(" || text === "[" || text === "{") lists.push({ start: tokens.length, items: 0 });
    else if (text === "," || text === "+") this.endItem(fixed);
    else if (text === ")" || text === "]" || text === "}") {
      lists.pop();
      const start = lists.at(-1)?.start;
      // Rows such as `X(1, 2)` need no comma between them.
      if (start === undefined || (text === ")" && this.isRow(start))) this.endItem(fixed);
    }
  }

  private begin(statement: number): void {
    this.statement = statement;
    this.lists = [];
    // An enum's constants take their values from their places.
    const words = this.tokens.slice(statement).map(({ text }) => text);
    const head = words.slice(0, words.indexOf("{") + 1);
    this.isEnum = head.includes("enum") && !head.includes("=");
  }

  private isRow(start: number): boolean {
    return this.tokens[start].kind === "identifier" && this.tokens[start + 1].text === "(";
  }

  private endItem(fixed: number): void {
    const { tokens, gaps } = this;
    const { start, items } = this.lists.pop() ?? { start: 0, items: 0 };
    if (items >= KEPT_ITEMS && start >= fixed && this.seen > MAX_TABLE_TOKENS) {
      tokens.length = start;
      const { offset } = tokens[start - 1];
      while ((gaps.at(-1) ?? -1) >= offset) gaps.pop();
      gaps.push(offset);
    }
    this.lists.push({ start: tokens.length, items: items + 1 });
  }
}
