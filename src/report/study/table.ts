import { type Content, type Html, html, table } from "../common/html.js";

/** A number with what is known about it. */
export interface Figure {
  readonly value: number;
  readonly low?: number | null;
  readonly high?: number | null;
  /** The best explainer's, or not significantly different from it. */
  readonly mark?: "best" | "level";
  /** Lines of small print, which LaTeX leaves out. */
  readonly notes?: readonly string[];
}

export type Cell = string | number | Figure | undefined;

/** A table that can be written as HTML or as LaTeX. The first `labels` cells of a row name it. */
export interface StudyTable {
  readonly caption: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
  readonly labels?: number;
}

export const NONE: string = "–";
export const LEVEL_MARK: string = "†";

export function fixed(value: number): string {
  return value.toFixed(3).replace(/^-(?=0\.000)/, "");
}

function intervalText({ low, high }: Figure): string | undefined {
  return low != null && high != null ? `${fixed(low)} to ${fixed(high)}` : undefined;
}

export function cellAsHtml(cell: Cell): Content {
  if (typeof cell !== "object") return cell ?? NONE;
  const { value, mark, notes = [] } = cell;
  const small = [intervalText(cell) ?? [], notes].flat().map((line) => html`<br><small>${line}</small>`);
  return html`${mark === "best" ? html`<b>${fixed(value)}</b>` : fixed(value)}${mark === "level" && LEVEL_MARK}${small}`;
}

export function tableAsHtml({ caption, header, rows, labels }: StudyTable): Html {
  const cells = rows.map((row) => row.map(cellAsHtml));
  return html`<div class="table"><h4>${caption}</h4>${table(header, cells, labels)}</div>`;
}
