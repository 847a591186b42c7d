import type { Step } from "../../../scan/types.js";
import { INKS, LINES_OF_CONTEXT, type SourceLine, type Subject } from "./data.js";
import { type Child, element, markCurrent, reveal, shade } from "./dom.js";

function coloured([, text, ...runs]: SourceLine): Child[] {
  let end = 0;
  return runs.map((run) => {
    const start = end;
    end += Math.floor(run / INKS.length);
    return element("span", { class: INKS[run % INKS.length] }, text.slice(start, end));
  });
}

/** The function's source, and the lines around steps that lie outside it. */
export class SourcePane {
  readonly root: HTMLElement = element("div", {
    class: "pane source",
    tabindex: 0,
    role: "group",
    "aria-label": "Source",
  });
  private readonly lines: Map<string, HTMLElement> = new Map();

  constructor(
    { listings, statements, startLine, endLine }: Subject,
    steps: readonly Step[],
    onPick: (path: string, line: number) => void,
  ) {
    const sums = new Map<number, number>();
    for (const { line, weight } of statements) sums.set(line, (sums.get(line) ?? 0) + weight);
    const largest = [...sums.values()].reduce((most, sum) => Math.max(most, Math.abs(sum)), Number.MIN_VALUE);

    for (const [file, { path, lines: all }] of listings.entries()) {
      // The function's other findings may lead into other places.
      const here = steps.filter((step) => step.path === path);
      if (file > 0 && here.length === 0) continue;
      const lines = all.filter(
        ([number]) =>
          (file === 0 && number >= startLine && number <= endLine) ||
          here.some(({ line }) => Math.abs(line - number) <= LINES_OF_CONTEXT),
      );
      const block = element("div", { class: "listing" }, element("h4", {}, element("span", {}, path)));
      if (lines.length === 0) block.append(element("p", { class: "soft" }, "The file could not be read."));
      for (const [at, line] of lines.entries()) {
        const [number] = line;
        if (at > 0 && lines[at - 1][0] < number - 1) block.append(element("div", { class: "gap" }, "⋯"));
        const marks = steps.flatMap((step, order) =>
          step.path === path && step.line === number ? [element("span", { class: "mark" }, String(order + 1))] : [],
        );
        const own = file === 0 ? sums.get(number) : undefined;
        const row = element(
          "div",
          { class: "line", "data-line": number },
          element("span", { class: "marks" }, ...marks),
          element("span", { class: "weight" }, own?.toFixed(2)),
          element("span", { class: "position" }, String(number)),
          element("code", {}, ...coloured(line)),
        );
        const begun = file === 0 ? statements.find((each) => each.line < number && number <= each.endLine) : undefined;
        const weight = own ?? begun?.weight;
        if (weight !== undefined) shade(row, weight, largest);
        row.addEventListener("click", () => onPick(path, number));
        this.lines.set(`${number} ${path}`, row);
        block.append(row);
      }
      this.root.append(block);
    }
  }

  show(path: string, line: number): void {
    const row = this.lines.get(`${line} ${path}`);
    markCurrent(this.lines.values(), [row]);
    reveal(this.root, row);
  }
}
