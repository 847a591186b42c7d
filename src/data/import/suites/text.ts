/**
 * The suites are generated code in a few regular shapes, with line feeds for line ends once read. Patterns over their
 * text are many times quicker than parsing, and keep the layout and the comments.
 */

export const COMMENT: string = String.raw`/\*[^]*?\*/|//[^\n]*`;
export const STRING: string = String.raw`"(?:\\.|[^"\\\n])*"`;
export const CHARACTER: string = String.raw`'(?:\\.|[^'\\\n])*'`;

const COMMENT_OR_LITERAL = new RegExp(`${COMMENT}|${STRING}|${CHARACTER}`, "g");

export function withoutComments(text: string): string {
  return text.replace(COMMENT_OR_LITERAL, (piece) => (piece[0] === "/" ? " " : piece));
}

/** The code alone, at the same offsets: comments become spaces, and literals become quotes. */
export function masked(text: string): string {
  return text.replace(COMMENT_OR_LITERAL, (piece) => (piece[0] === "/" ? " " : '"').repeat(piece.length));
}

export function namesIn(text: string): Set<string> {
  return new Set(text.replace(COMMENT_OR_LITERAL, " ").match(/\b[A-Za-z_]\w*/g));
}

/** A removed comment would otherwise leave a gap that marks its place. */
export function withoutBlankLines(text: string): string {
  return text
    .replace(/[ \t]+$/gm, "")
    .replace(/\n{2,}/g, "\n")
    .trim();
}
