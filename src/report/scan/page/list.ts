import type { Row } from "./data.js";
import { arrowOf, button, byId, element, markCurrent } from "./dom.js";

/** Only one page of rows is ever in the document, which keeps a long report quick. */
const PAGE = 100;
const SEVERITIES: readonly Row["severity"][] = ["high", "medium", "low", "none"];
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

export function badge(severity: Row["severity"]): HTMLElement {
  return element("span", { class: `badge ${severity}` }, severity);
}

function weaknessOf({ title, cwe }: Row): string {
  return cwe ? `${title} (${cwe})` : title;
}

/** The table of findings, with its filters, order and pages. */
export class FindingList {
  private readonly table: HTMLTableElement = byId("findings");
  private readonly search: HTMLInputElement = byId("search");
  private readonly severity: HTMLSelectElement = byId("severity");
  private readonly weakness: HTMLSelectElement = byId("weakness");
  private column: Column = COLUMNS[3];
  private isDescending = true;
  private matches: Row[] = [];
  private at = 0;
  private pageStart = -1;

  constructor(
    private readonly rows: readonly Row[],
    private readonly onSelect: (row: Row | undefined) => void,
  ) {
    const present = SEVERITIES.filter((severity) => rows.some((row) => row.severity === severity));
    this.severity.append(...present.map((name) => new Option(name)));
    this.weakness.append(...[...new Set(rows.map(weaknessOf))].sort(compare).map((name) => new Option(name)));
    for (const filter of [this.search, this.severity, this.weakness]) {
      filter.addEventListener("input", () => this.arrange(this.matches[this.at]));
    }
    const heads = COLUMNS.map((column) =>
      element(
        "th",
        { scope: "col" },
        button(() => this.sortBy(column), {}, column.name),
      ),
    );
    this.table.tHead?.append(element("tr", {}, ...heads));
    byId("earlier").addEventListener("click", () => this.select(this.pageStart - PAGE));
    byId("later").addEventListener("click", () => this.select(this.pageStart + PAGE));
    this.table.tBodies[0].addEventListener("keydown", (event) => {
      const jumps: Record<string, number> = { Home: -Infinity, End: Infinity, PageUp: -PAGE, PageDown: PAGE };
      const step = arrowOf(event) || jumps[event.key];
      if (step) this.move(step);
      else if (event.key === "Enter") byId("detail").focus();
      else return;
      event.preventDefault();
    });
  }

  /** Selects the row with this id, lifting filters that hide it, or else the first. */
  open(id: string): void {
    const row = this.rows.find((each) => each.id === id);
    if (row && !this.matches.includes(row)) this.search.value = this.severity.value = this.weakness.value = "";
    this.arrange(row);
  }

  move(step: number): void {
    this.select(this.at + step);
    this.focus();
  }

  focus(): void {
    this.table.tBodies[0].rows[this.at - this.pageStart]?.focus();
  }

  private sortBy(column: Column): void {
    this.isDescending = column === this.column ? !this.isDescending : column.isDescending;
    this.column = column;
    this.arrange(undefined);
  }

  private arrange(keep: Row | undefined): void {
    const words = this.search.value.toLowerCase().split(/\s+/);
    const [severity, weakness] = [this.severity.value, this.weakness.value];
    const passes = (row: Row): boolean => {
      if ((severity && row.severity !== severity) || (weakness && weaknessOf(row) !== weakness)) return false;
      const text = `${row.path}:${row.line} ${row.name} ${weaknessOf(row)}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const sign = this.isDescending ? -1 : 1;
    this.matches = this.rows.filter(passes).sort((a, b) => sign * this.column.order(a, b));
    for (const [at, head] of this.table.querySelectorAll("th").entries()) {
      head.ariaSort = COLUMNS[at] !== this.column ? null : this.isDescending ? "descending" : "ascending";
    }
    this.pageStart = -1;
    this.select(keep ? this.matches.indexOf(keep) : 0);
  }

  private select(wanted: number): void {
    this.at = Math.max(0, Math.min(wanted, this.matches.length - 1));
    const start = this.at - (this.at % PAGE);
    if (start !== this.pageStart) this.showPage(start);
    const lines = [...this.table.tBodies[0].rows];
    const current = lines.at(this.at - start);
    markCurrent(lines, [current]);
    for (const line of lines) line.tabIndex = line === current ? 0 : -1;
    current?.scrollIntoView({ block: "nearest" });
    this.onSelect(this.matches[this.at]);
  }

  private showPage(start: number): void {
    this.pageStart = start;
    const page = this.matches.slice(start, start + PAGE);
    this.table.tBodies[0].replaceChildren(...page.map((row, at) => this.lineOf(row, start + at)));
    const [shown, all] = [this.matches.length, this.rows.length];
    const span = shown > PAGE ? `${start + 1}–${start + page.length} of ${shown}` : String(shown);
    byId("count").textContent = shown < all ? `${span} matching, of ${all} listed` : `${span} listed`;
    for (const [id, isLast] of Object.entries({ earlier: start === 0, later: start + PAGE >= shown })) {
      Object.assign(byId(id), { disabled: isLast, hidden: shown <= PAGE });
    }
  }

  private lineOf(row: Row, at: number): HTMLElement {
    const line = element(
      "tr",
      {},
      element("td", {}, badge(row.severity)),
      element("td", {}, row.title, element("small", {}, row.cwe)),
      element("td", {}, element("code", {}, row.name), element("small", {}, `${row.path}:${row.line}`)),
      element("td", {}, row.score.toFixed(3)),
    );
    line.addEventListener("click", () => this.select(at));
    return line;
  }
}
