import type { Declaration, Expanded } from "../ir/c/unit.js";
import type { Piece } from "./split.js";
import type { FileUnit } from "./unit.js";

export class FileDeclaration implements Declaration {
  readonly kind: "function" | "other";
  readonly name: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly size: number;

  constructor(
    readonly unit: FileUnit,
    readonly piece: Piece,
    readonly owners: readonly string[],
  ) {
    const { tokens } = unit.split;
    const { first, last } = piece.site ?? piece;
    this.kind = piece.site ? "function" : "other";
    this.name = piece.site?.name ?? "";
    this.startLine = tokens.at(first).line;
    this.endLine = tokens.at(last).endLine;
    this.size = last - first + 1;
  }

  tokens(): readonly Expanded[] {
    return this.unit.expand(this.piece, this.name);
  }

  head(): readonly Expanded[] {
    const { first, last, site } = this.piece;
    return this.unit.expand({ first, last: site?.body ?? last }, this.name);
  }
}
