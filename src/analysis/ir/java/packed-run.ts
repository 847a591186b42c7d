import type { Span, Token, TokenKind } from "../../../code/source/syntax.js";
import { PackedTokens } from "../../../code/source/tokens/packed.js";
import { TokenRun } from "../../../code/source/tokens/run.js";

/** A run over packed tokens, so that a large project's need not be dropped. */
export class PackedRun extends TokenRun {
  override readonly tokens: readonly never[] = [];
  readonly texts: readonly string[];
  private readonly packed: PackedTokens;

  constructor(tokens: readonly Token[]) {
    super(tokens);
    this.packed = PackedTokens.of(tokens);
    this.texts = this.packed.texts;
  }

  override text(at: number): string {
    return at >= 0 && at < this.length ? this.texts[at] : "";
  }

  override kind(at: number): TokenKind | undefined {
    return at >= 0 && at < this.length ? this.packed.kindAt(at) : undefined;
  }

  /** Past the end, that of the last token. */
  line(at: number): number {
    return this.packed.lineAt(Math.min(at, this.length - 1));
  }

  column(at: number): number {
    return this.packed.columnAt(Math.min(at, this.length - 1));
  }

  textsIn({ first, last }: Span): string[] {
    return this.texts.slice(first, last + 1);
  }

  unpacked(): Token[] {
    return this.packed.slice();
  }
}
