import type { Row } from "./data.js";
import { arrowOf, button, byId, element, markCurrent } from "./dom.js";
import { SEVERITIES } from "./filters.js";
import type { Marks } from "./marks.js";

/** Only one page of rows is ever in the document, which keeps a long report quick. */
const PAGE = 100;
const { compare } = new Intl.Collator("en", { numeric: true });

interface Column {
  readonly name: string;
  readonly order: (a: Row, b: Row) => number;
  /** What a first click gives. */
  readonly isDescending: boolean;
}

const COLUMNS: readonly Column[] = [
  {
    name: "Severity",
    order: (a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity),
    isDescending: true,
  },
  { name: "Weakness", order: (a, b) => compare(a.title, b.title), isDescending: false },
  { name: "Place", order: (a, b) => compare(a.path, b.path) || a.line - b.line, isDescending: false },
  { name: "Score", order: (a, b) => a.score - b.score, isDescending: true },
];

export interface ListActions {
  /** A row that is picked, and not only passed by, is opened. */
  select(row: Row, isPicked: boolean): void;
  sort(order: string): void;
}

export function badge(kind: string): HTMLElement {
  return element("span", { class: `badge ${kind}` }, kind);
}

/** The address names a column, with a minus sign if it descends. */
function orderNamed(column: Column, isDescending: boolean): string {
  return (isDescending ? "-" : "") + column.name.toLowerCase();
}

/** The table of findings, with its order and pages. */
export class FindingList {
  private readonly table: HTMLTableElement = byId("findings");
  private order = "";
  private matches: readonly Row[] = [];
  private hasExtra = false;
  /** -1 when none is selected. */
  private at = 0;
  private pageStart = -1;

  constructor(
    private readonly total: number,
    private readonly marks: Marks,
    private readonly actions: ListActions,
  ) {
    const heads = COLUMNS.map((column) => {
      const [usual, other] = [column.isDescending, !column.isDescending].map((way) => orderNamed(column, way));
      const sort = (): void => actions.sort(this.order === usual ? other : usual);
      return element("th", { scope: "col" }, button(sort, {}, column.name));
    });
    this.table.tHead?.append(element("tr", {}, ...heads));
    byId("earlier").addEventListener("click", () => this.select(this.pageStart - PAGE));
    byId("later").addEventListener("click", () => this.select(this.pageStart + PAGE));
    this.table.tBodies[0].addEventListener("keydown", (event) => {
      const jumps: Record<string, number> = { Home: -Infinity, End: Infinity, PageUp: -PAGE, PageDown: PAGE };
      const step = arrowOf(event) || jumps[event.key];
      if (step) this.move(step);
      else if (event.key === "Enter") {
        this.select(this.at, true);
        byId("detail").focus({ preventScroll: true });
      } else return;
      event.preventDefault();
    });
  }

  /** Lists rows, those in tests last, and gives the one that it selects: that one, the first, or none. An extra one matches no filter. */
  show(rows: readonly Row[], order: string = "-score", chosen?: Row | 0, hasExtra: boolean = false): Row | undefined {
    const isDescending = order.startsWith("-");
    const column = COLUMNS.find((each) => orderNamed(each, isDescending) === order) ?? COLUMNS[3];
    this.matches = rows.toSorted(
      (a, b) => Number(a.aside ?? 0) - Number(b.aside ?? 0) || (isDescending ? -1 : 1) * column.order(a, b),
    );
    for (const [at, head] of this.table.querySelectorAll("th").entries()) {
      head.ariaSort = COLUMNS[at] !== column ? null : isDescending ? "descending" : "ascending";
    }
    [this.order, this.hasExtra, this.pageStart] = [order, hasExtra, -1];
    this.highlight(chosen === 0 ? 0 : chosen ? this.matches.indexOf(chosen) : -1);
    return this.matches[this.at];
  }

  move(step: number): void {
    this.select(this.at + step);
    this.focus();
  }

  focus(): void {
    this.table.tBodies[0].rows[Math.max(0, this.at) - this.pageStart]?.focus();
  }

  showMarks(): void {
    for (const [at, cell] of this.table.querySelectorAll(".marked").entries()) {
      const verdict = this.marks.of(this.matches[this.pageStart + at])?.verdict;
      cell.replaceChildren(...(verdict ? [badge(verdict)] : []));
    }
  }

  private select(wanted: number, isPicked: boolean = false): void {
    if (this.matches.length === 0) return;
    this.highlight(Math.max(0, Math.min(wanted, this.matches.length - 1)));
    this.actions.select(this.matches[this.at], isPicked);
  }

  private highlight(at: number): void {
    this.at = at;
    const start = Math.max(0, at - (at % PAGE));
    if (start !== this.pageStart) this.showPage(start);
    const lines = [...this.table.tBodies[0].rows];
    const current: HTMLElement | undefined = lines[at - start];
    markCurrent(lines, [current]);
    for (const line of lines) line.tabIndex = line === (current ?? lines[0]) ? 0 : -1;
    current?.scrollIntoView({ block: "nearest" });
  }

  private showPage(start: number): void {
    this.pageStart = start;
    const page = this.matches.slice(start, start + PAGE);
    this.table.tBodies[0].replaceChildren(...page.map((row, at) => this.lineOf(row, start + at)));
    this.showMarks();
    const shown = this.matches.length - Number(this.hasExtra);
    const span = shown > PAGE ? `${start + 1}–${start + page.length} of ${shown}` : String(shown);
    const extra = this.hasExtra ? ", and the one that is linked to" : "";
    byId("count").textContent =
      shown < this.total ? `${span} matching, of ${this.total} listed${extra}` : `${span} listed`;
    for (const [id, isLast] of Object.entries({ earlier: start === 0, later: start + PAGE >= this.matches.length })) {
      Object.assign(byId(id), { disabled: isLast, hidden: this.matches.length <= PAGE });
    }
  }

  private lineOf(row: Row, at: number): HTMLElement {
    const place = element("small", {}, `${row.path}:${row.line}`);
    const line = element(
      "tr",
      {},
      element("td", {}, badge(row.severity), element("span", { class: "marked" })),
      element("td", {}, row.title, element("small", {}, row.cwe)),
      element("td", {}, element("code", {}, row.name), place, row.role && badge(row.role)),
      element("td", {}, row.score.toFixed(3)),
    );
    line.addEventListener("click", () => this.select(at, true));
    return line;
  }
}
