import type { Token } from "../source/syntax.js";

/** Text on its way to being a clone. */
export interface Draft {
  readonly text: string;
  /** For each character, the offset in the original text that it came from, or -1. */
  readonly origins: Int32Array;
}

/** Offsets into a draft's text. The end is left out. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** New text, which takes the origin of the token `from`. Junk has `null`. */
export interface Insertion {
  readonly text: string;
  readonly from: Token | null;
}

/** A string is new text with the origin of the edit's first character. A range is copied, with the edits inside it. */
export type Piece = string | Insertion | Range;

export interface Edit extends Range {
  readonly pieces: readonly Piece[];
}

export function draftOf(text: string): Draft {
  const origins = new Int32Array(text.length);
  for (let at = 0; at < text.length; at++) origins[at] = at;
  return { text, origins };
}

/** Edits may nest, but not overlap. */
export function applyEdits(draft: Draft, unordered: readonly Edit[]): Draft {
  const edits = unordered.toSorted((a, b) => a.start - b.start || b.end - a.end);
  const parts: string[] = [];
  const sources: (Int32Array | number)[] = [];

  function keep(start: number, end: number): void {
    parts.push(draft.text.slice(start, end));
    sources.push(draft.origins.subarray(start, end));
  }

  function copy({ start, end }: Range, firstEdit: number): void {
    let at = start;
    for (let index = firstEdit; index < edits.length && edits[index].start < end; index++) {
      const edit = edits[index];
      if (edit.start < at || edit.end > end) continue;
      keep(at, edit.start);
      for (const piece of edit.pieces) {
        if (typeof piece === "string") {
          parts.push(piece);
          sources.push(draft.origins[edit.start]);
        } else if ("text" in piece) {
          parts.push(piece.text);
          sources.push(piece.from ? draft.origins[piece.from.offset] : -1);
        } else copy(piece, index + 1);
      }
      at = edit.end;
    }
    keep(at, end);
  }

  copy({ start: 0, end: draft.text.length }, 0);
  const text = parts.join("");
  const origins = new Int32Array(text.length);
  let at = 0;
  sources.forEach((source, index) => {
    if (typeof source === "number") origins.fill(source, at, at + parts[index].length);
    else origins.set(source, at);
    at += parts[index].length;
  });
  return { text, origins };
}
